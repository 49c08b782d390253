"""Recording an app's model calls, and replaying them."""

import os
import signal
import sqlite3
import subprocess
import threading
import time
import zlib
from contextlib import closing

import pytest
from conftest import BIN
from fakes import completion, error, response, verdict
from replay_helpers import KEY, chat_stream, outputs, questions, start_provider, suite, write_app

from gate.errors import SetupError, Where
from gate.tasks.replay.routes import Routes


@pytest.fixture
def model(server, monkeypatch, project):
    write_app(project)
    return start_provider(server, monkeypatch)


def stored(project):
    """All that the recordings hold, unpacked as far as anybody can."""
    with closing(sqlite3.connect(project.folder / ".gate/cache/recordings-1.sqlite")) as database:
        values = [value for (value,) in database.execute("SELECT value FROM recordings")]
    bodies = [value.partition(b"\n")[2] for value in values if b'"salt":""' in value]
    return b"".join([*values, *map(zlib.decompress, bodies)]).decode(errors="replace")


def test_an_unchanged_app_makes_no_call_and_needs_no_key(project, model, monkeypatch):
    first = project.run(questions(5), **suite())
    assert (first.verdict.status, len(model.requests), first.usage.calls) == ("pass", 5, 5)
    assert model.requests[0].headers["authorization"] == f"Bearer {KEY}"
    monkeypatch.delenv("OPENAI_API_KEY")
    second = project.run()
    assert (outputs(second), len(model.requests), second.usage.cost) == (outputs(first), 5, 0)
    assert (second.replay.replayed, second.replay.live) == (5, 0)
    assert KEY not in stored(project)


def test_only_changed_requests_are_sent_and_the_apps_code_always_runs(project, model):
    project.run(questions(4), **suite())
    write_app(project, "def answer(q): return chat(q, 'Be kind.' if '2' in q else 'Be brief.').upper()")
    run = project.run(options={"threshold": "100%"})
    assert [request.text for request in model.requests[4:]] == ["What is item 2?"]
    assert all(output.startswith("GOOD") for output in outputs(run))


def test_live_records_afresh_and_no_cache_touches_nothing(project, model):
    project.run(questions(2), {"no_cache": True}, **suite())
    assert not (project.folder / ".gate/cache").exists()
    first, live = project.run(), project.run(options={"live": True})
    uncached, replayed = project.run(options={"no_cache": True}), project.run()
    assert outputs(first) != outputs(live) == outputs(replayed) != outputs(uncached)
    assert len(model.requests) == 8


def test_each_attempt_occurrence_and_case_has_its_own_sample(project, model):
    write_app(project, "def answer(q): return chat(q) + '|' + chat(q)")
    cases = [{"id": name, "input": "Same?"} for name in "ab"]

    def samples(run):
        return [part for case in run.cases for each in case.attempts for part in each.output.split("|")]

    first = samples(project.run(cases, **suite(repeats=3)))
    assert len(set(first)) == 12
    assert samples(project.run()) == first
    assert len(model.requests) == 12


def test_a_renamed_case_is_replayed(project, model):
    first = project.run([{"id": "old", "input": "Why?"}], **suite())
    assert outputs(project.run([{"id": "new", "input": "Why?"}], **suite())) == outputs(first)


def test_a_missing_key_leaves_only_the_changed_case_unjudged(project, model, monkeypatch):
    project.run(questions(3), **suite())
    monkeypatch.delenv("OPENAI_API_KEY")
    code = (
        "def answer(q):\n try: return chat(q.replace('1', 'one'))\n except OSError: return 'good: try later'"
    )
    write_app(project, code)
    run = project.run()
    assert [case.status for case in run.cases] == ["pass", "error", "pass"]
    assert "OPENAI_API_KEY is not set" in run.cases[1].error
    assert (run.exit_code, len(model.requests)) == (3, 3)


def test_the_judges_key_matters_at_its_first_call(project, model, server, monkeypatch):
    judge = server(lambda _: verdict("5"))
    keys = suite(scorers=["relevancy"], judge=judge.judge | {"api_key_env": "JUDGE_KEY"})
    monkeypatch.setenv("JUDGE_KEY", "judge-key-123")
    project.run(questions(2), **keys)
    monkeypatch.delenv("JUDGE_KEY")
    run = project.run(questions(3), **keys)
    assert [case.status for case in run.cases] == ["pass", "pass", "error"]
    assert "JUDGE_KEY is not set" in run.cases[2].error
    assert len(judge.requests) == 2


def test_a_model_task_is_replayed(project, model, monkeypatch):
    keys = suite(task={"model": "gpt-4o-mini", "system": "Be brief."}, repeats=2)
    first = project.run(questions(3), **keys)
    monkeypatch.delenv("OPENAI_API_KEY")
    second = project.run(questions(4), **keys)
    assert [case.attempts for case in first.cases] != [[]] * 3
    for old, new in zip(first.cases, second.cases, strict=False):
        assert [(each.output, each.latency) for each in old.attempts] == [
            (each.output, each.latency) for each in new.attempts
        ]
    assert (second.cases[3].status, len(model.requests)) == ("error", 6)
    assert second.cases[0].tokens == 1100


def test_passing_errors_are_retried_and_never_recorded(project, model, short_waits):
    model.answer = lambda request: (429, error("slow down")) if request.seen < 2 else "good"
    assert project.run(questions(2), **suite()).verdict.status == "pass"
    assert "slow down" not in stored(project)
    assert (project.run().verdict.status, len(model.requests)) == ("pass", 6)


def test_the_apps_own_bad_request_fails_its_case_each_time(project, model):
    model.answer = lambda request: (400, error("unknown parameter"))
    project.write(questions(1), **suite(confirm=False))
    assert [project.run().cases[0].status for _ in range(2)] == ["fail", "fail"]
    assert len(model.requests) == 2


@pytest.mark.parametrize("reply", [(503, error("down")), (401, error("bad key"))])
def test_an_outage_is_exit_3_for_a_command(project, model, short_waits, reply):
    model.answer = lambda request: reply
    write_app(project, "print(chat(sys.stdin.read()))")
    run = project.run(questions(2), **suite(task="python app.py"))
    assert (run.exit_code, run.verdict.failed) == (3, 0)


def test_a_provider_that_hangs_is_no_failure_of_the_app(project, model):
    model.answer = lambda request: time.sleep(3) or "good"
    run = project.run(questions(1), **suite(task={"python": "app:answer", "timeout": 0.8}))
    assert (run.exit_code, run.cases[0].status) == (3, "error")


def test_an_app_that_gives_up_while_gate_retries_is_run_again(project, model):
    model.answer = lambda request: "good" if request.seen else (503, error("busy"), {"retry-after": "5"})
    code = "def answer(q):\n try: return chat(q)\n except OSError: return 'Sorry.'"
    write_app(project, f"import socket; socket.setdefaulttimeout(1)\n{code}")
    assert outputs(project.run(questions(1), **suite())) == ["good"]


def test_a_call_that_the_task_makes_again_replaces_its_recording(project, model, short_waits):
    code = """
output = chat(sys.stdin.read())
if not os.path.exists("tried"):
    open("tried", "w")
    sys.exit(75)
print(output)
"""
    write_app(project, code)
    first = project.run(questions(1), **suite(task="python app.py"))
    assert outputs(first) == outputs(project.run()) == ["good, sample 1, for What is item 0?"]
    assert len(first.cases[0].trace) == 1


def test_live_calls_count_towards_max_cost(project, model):
    prices = {"prices": {"gpt-4o-mini": {"input": 1000, "output": 0}}}
    task = {"python": "app:answer", "concurrency": 1}
    run = project.run(questions(6), **suite(task=task, replay=prices, max_cost=2.5))
    assert (len(model.requests), run.usage.cost, run.exit_code) == (3, 3, 3)
    write_app(project, "def answer(q): return chat(q, model='own')")
    assert "needs the price of the app's model `own`" in project.run().stopped


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/threads/1/messages", {"role": "user", "content": "hi"}),
        ("/responses", {"model": "m", "input": "hi", "tools": [{"type": "mcp"}]}),
    ],
)
def test_a_call_with_side_effects_is_never_recorded(project, model, path, body):
    model.answer = lambda request: response("good")
    write_app(project, f"def answer(q): return str(json.load(post({path!r}, {body!r}))['output'])")
    project.write(questions(1), **suite())
    assert [project.run().verdict.status for _ in range(2)] == ["pass", "pass"]
    assert [request.path for request in model.requests] == [f"/v1{path}"] * 2


def test_a_stream_is_asked_for_its_usage_which_the_app_does_not_see(project, model):
    write_app(project, "def answer(q): return chat(q, stream=True)")  # it would crash on the usage chunk
    first, second = project.run(questions(1), **suite()), project.run()
    assert [request.body["stream_options"] for request in model.requests] == [{"include_usage": True}]
    assert outputs(first) == outputs(second) == ["good, sample 0, for What is item 0?"]
    assert first.cases[0].tokens == second.cases[0].tokens == 1100


def test_a_server_that_refuses_to_report_usage_leaves_it_unknown(project, model):
    model.answer = lambda request: (
        (422, error("no stream_options")) if "stream_options" in request.body else "good"
    )
    write_app(project, "def answer(q): return chat(q, stream=True)")
    run = project.run(questions(1), **suite())
    assert (run.verdict.status, run.cases[0].tokens, run.cases[0].dollars) == ("pass", None, None)


def test_a_broken_stream_is_tried_again_and_not_recorded(project, model):
    model.answer = lambda request: chat_stream("good" if request.seen else "bad", ends=request.seen)
    write_app(project, "def answer(q): return chat(q, stream=True)")
    assert outputs(project.run(questions(1), **suite())) == outputs(project.run()) == ["good"]
    assert len(model.requests) == 2


def test_a_streams_first_piece_is_not_held_back(project, model, server, monkeypatch):
    """The provider sends the rest only once the app has seen the first piece."""
    first, rest = chat_stream("good answer")[1].encode().split(b"\n\n", 1)

    def stream(handler):
        handler.rfile.read(int(handler.headers["content-length"]))
        handler.wfile.write(b"HTTP/1.0 200 OK\r\ncontent-type: text/event-stream\r\n\r\n" + first + b"\n\n")
        while not (project.folder / "seen").exists():
            time.sleep(0.01)
        handler.wfile.write(rest)

    slow = server(None)
    monkeypatch.setattr(slow.RequestHandlerClass, "do_POST", stream)
    monkeypatch.setenv("OPENAI_BASE_URL", slow.url)
    body = {"model": "m", "messages": [], "stream": True}
    read_one = f"line = post('/chat/completions', {body}).readline().decode()"
    write_app(project, f"def answer(q):\n {read_one}\n open('seen', 'w')\n return 'got ' + line")
    case = project.run(questions(1), **suite(task={"python": "app:answer", "timeout": 20})).cases[0]
    assert (case.status, case.trace[0].result) == ("pass", "good answer")  # though the app stopped reading


def test_a_chain_of_stored_responses_is_recorded_afresh_when_its_end_changes(project, model):
    model.answer = lambda request: response("good", id=f"resp_{len(model.requests)}")
    code = (
        "def answer(q):\n"
        " first = json.load(post('/responses', {'model': 'm', 'input': q}))['id']\n"
        " post('/responses', {'model': 'm', 'input': 'MORE', 'previous_response_id': first}).read()\n"
        " return 'good'"
    )
    write_app(project, code)
    project.run(questions(1), **suite())
    project.run()
    write_app(project, code.replace("MORE", "LESS"))
    assert project.run().verdict.status == "pass"
    chain = [request.body.get("previous_response_id") for request in model.requests]
    assert chain == [None, "resp_1", None, "resp_3"]


def test_latency_is_what_the_recorded_calls_took(project, model):
    model.answer = lambda request: time.sleep(0.3) or "good"
    project.run(questions(1), **suite(scorers=[{"latency": 0.25}], confirm=False))
    run = project.run()
    assert (run.replay.replayed, run.cases[0].status) == (1, "fail")
    assert run.cases[0].latency >= run.cases[0].trace[0].seconds >= 0.3


@pytest.mark.parametrize("stream", [False, True])
def test_a_secret_in_a_reply_is_replayed_but_not_readable(project, model, monkeypatch, stream):
    secret = "hunter2-Zx81-open-sesame"
    monkeypatch.setenv("VAULT_PASSWORD", secret)
    model.answer = lambda request: f"It is {secret}, as in postgres://admin:pa55word@db/x."
    write_app(project, f"def answer(q): return chat(q, stream={stream})")
    keys = suite(scorers=[{"not_contains": "open-sesame"}], confirm=False)
    first, second = project.run(questions(1), **keys), project.run()
    assert (first.verdict.status, second.verdict.status, len(model.requests)) == ("fail", "fail", 1)
    assert first.cases[0].output_digest == second.cases[0].output_digest
    assert not [part for part in ("hunter2", "sesa", "pa55", "It i") if part in stored(project)]
    monkeypatch.delenv("VAULT_PASSWORD")
    assert project.run().replay.replayed == 0


def test_a_secret_in_a_request_is_not_stored(project, model, monkeypatch):
    monkeypatch.setenv("VAULT_PASSWORD", "hunter2-Zx81")
    write_app(project, "def answer(q): return chat(q, 'Use ' + os.environ['VAULT_PASSWORD'])")
    project.run(questions(1), **suite())
    assert "Use ***" in stored(project)
    assert "hunter2" not in stored(project)


def test_the_proxy_forwards_to_the_address_in_the_apps_env_file(project, model, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.delenv("OPENAI_API_KEY")
    (project.folder / "backend").mkdir()
    project.file("backend/.env", f"OPENAI_BASE_URL={model.url}\nOPENAI_API_KEY=key-from-the-file\n")
    write_app(project, "import dotenv; dotenv.load_dotenv(); print(chat(sys.stdin.read()))")
    (project.folder / "app.py").rename(project.folder / "backend/app.py")
    routes = Routes([project.folder / "backend"], [], Where("gate.yaml"))
    assert routes.by_variable["OPENAI_BASE_URL"].url("/v1") == model.url
    run = project.run(questions(1), **suite(task="cd backend && python app.py"))
    assert (run.replay.live, model.requests[0].headers["authorization"]) == (1, "Bearer key-from-the-file")


def test_where_each_variable_leads(tmp_path, monkeypatch):
    def routes(**files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return Routes([tmp_path], [], Where("gate.yaml"))

    def origins(found):
        return {name: route.origin for name, route in found.by_variable.items() if "OPENAI" in name}

    found = routes()
    assert origins(found) == dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_BASE"), "https://api.openai.com")
    claude, openai = found.by_variable["ANTHROPIC_BASE_URL"], found.by_variable["OPENAI_BASE_URL"]
    assert claude.url("/messages") == claude.url("/v1/messages") == "https://api.anthropic.com/v1/messages"
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert [found.may_send(openai, key) for key in (KEY, "sk-proj-abc", "a-gateways-key")] == [
        True,
        True,
        False,
    ]
    assert origins(routes(**{".env": "OPENAI_API_BASE=https://a.test/v1"})) == {
        "OPENAI_API_BASE": "https://a.test"
    }
    found = routes(**{".env.local": "OPENAI_API_BASE=https://b.test/v1"})
    assert (origins(found), found.unclear) == ({}, ["OPENAI_API_BASE"])


def test_an_address_in_a_file_that_the_app_may_load_is_left_alone(project, model, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    (project.folder / "config").mkdir()
    project.file("config/app.env", f"OPENAI_BASE_URL={model.url}")
    assert "OPENAI_BASE_URL" not in Routes([project.folder], [], Where("gate.yaml")).by_variable
    write_app(project, "import dotenv; dotenv.load_dotenv('config/app.env'); answer = chat")
    run = project.run(questions(1), **suite())
    assert (run.verdict.status, len(model.requests)) == ("pass", 1)
    assert run.notes[0].startswith("Calls to OPENAI_BASE_URL are not replayed")


def test_a_command_that_lacks_another_providers_key_is_unjudged(project, model):
    write_app(project, "os.environ['ANTHROPIC_API_KEY']")
    run = project.run(questions(1), **suite(task="python app.py"))
    assert (run.exit_code, "ANTHROPIC_API_KEY is not set" in run.cases[0].error) == (3, True)


def test_check_says_where_calls_would_go(project, model, gate):
    project.write(questions(1), **suite(scorers=["relevancy"], judge="gpt-4o-mini"))
    said = gate("check", env={"OPENAI_API_KEY": ""}).stdout
    assert f"`replay` forwards OPENAI_BASE_URL to {model.url.removesuffix('/v1')}." in said
    assert "OPENAI_API_KEY is not set. A case that needs it would be unjudged." in said


def test_more_variables_can_be_named(project, model, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.setenv("GATEWAY_URL", model.url)
    monkeypatch.setenv("GATEWAY_KEY", "gateway-key-1")
    body = {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}
    call = f"post('/chat/completions', {body}, 'GATEWAY_URL', 'GATEWAY_KEY')"
    write_app(project, f"def answer(q): return json.load({call})['choices'][0]['message']['content']")
    project.run(questions(1), **suite(replay={"env": ["GATEWAY_URL"]}))
    monkeypatch.delenv("GATEWAY_KEY")
    assert (project.run().verdict.status, len(model.requests)) == ("pass", 1)
    monkeypatch.setenv("GATEWAY_URL", "gateway.test")
    with pytest.raises(SetupError, match="GATEWAY_URL is not an HTTP address"):
        project.run()


def test_an_app_that_chooses_its_provider_by_key_is_given_no_other(project, model, monkeypatch):
    write_app(project, "def answer(q): return 'bad' if os.getenv('ANTHROPIC_API_KEY') else chat(q)")
    assert project.run(questions(1), **suite()).verdict.status == "pass"
    monkeypatch.delenv("OPENAI_API_KEY")
    assert project.run().verdict.status == "pass"


def test_calls_to_the_proxy_avoid_an_http_proxy(project, model, server, monkeypatch):
    outer = server(lambda request: completion("good"))
    monkeypatch.setenv("http_proxy", outer.url.removesuffix("/v1"))
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert project.run(questions(1), **suite()).replay.live == 1
    assert [request.path for request in outer.requests] == [f"{model.url}/chat/completions"]


def test_the_proxy_serves_only_the_task_and_its_address_stays_out_of_answers(project, model):
    code = (
        "def answer(q):\n"
        " url = os.environ['OPENAI_BASE_URL']\n"
        " os.environ['OTHER'] = url.replace(url.split('/')[3], '0' * 32)\n"
        " try: post('/chat/completions', {'messages': []}, 'OTHER')\n"
        " except OSError as error: return f'good {error.code} {url}'"
    )
    write_app(project, code)
    assert outputs(project.run(questions(1), **suite())) == [f"good 404 {model.url}"]
    assert not model.requests


def test_the_run_says_when_it_saw_no_call(project, model):
    write_app(project, "def answer(q): return 'good'")
    assert "saw no model call" in " ".join(project.run(questions(1), **suite()).notes)


def test_the_run_shows_the_line_that_prevents_replay(project, model):
    write_app(project, "def answer(q): return chat(q, f\"Be brief.\\nIt is {os.environ['NOW']}.\")")
    project.write(questions(2), **suite())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NOW", "10:01")
        assert not project.run().notes
        patch.setenv("NOW", "10:02")
        assert "`It is 10:02.` where its recording has `It is 10:01.`" in project.run().notes[0]


def test_recordings_survive_a_killed_run_and_a_damaged_file_costs_only_calls(project, model):
    fourth = threading.Event()
    model.answer = lambda request: (
        (fourth.set() or time.sleep(2) if len(model.requests) == 4 else None) or "good"
    )
    project.write(questions(5), **suite(task={"python": "app:answer", "concurrency": 1}))
    with subprocess.Popen([BIN / "gate", "run"], cwd=project.folder, stdout=subprocess.DEVNULL) as process:
        assert fourth.wait(40)
        os.kill(process.pid, signal.SIGKILL)
    assert project.run().replay.replayed == 3
    assert [file.name for file in (project.folder / ".gate/cache").iterdir()] == ["recordings-1.sqlite"]
    project.file(".gate/cache/recordings-1.sqlite", "junk" * 5000)
    assert [project.run().replay.live for _ in range(2)] == [5, 0]


def test_a_missing_key_leaves_the_cases_of_a_shared_process_unjudged(project, model, monkeypatch):
    app = """
from openai import AsyncOpenAI
client = AsyncOpenAI()
async def answer(question):
    reply = await client.chat.completions.create(model="m", messages=[{"role": "user", "content": question}])
    return reply.choices[0].message.content
"""
    project.file("app.py", app)
    monkeypatch.setenv("OPENAI_API_KEY", "")
    run = project.run(questions(20), **suite())
    assert (run.exit_code, {case.status for case in run.cases}) == (3, {"error"})
    assert "OPENAI_API_KEY is not set" in project.comment()
