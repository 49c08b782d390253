"""Each form of task, as real processes and servers."""

import json
import socket

import psutil
import pytest
from fakes import completion

AWKWARD = "{{ 7*7 }} {% raw %} $(touch pwned) `id` 'ä' \"你好\" \\n \u2028\n  second line"
ANY = [{"regex": "."}]


def cases(*inputs):
    return [{"id": str(n), "input": text, "expected": text} for n, text in enumerate(inputs)]


def app(project, source, protocol="jsonl", **options):
    project.file("app.py", "import json, os, sys, time\n" + source)
    return {"command": "python -S app.py", "protocol": protocol, **options}


def test_text_reaches_the_task_unaltered(project):
    run = project.run(cases(AWKWARD), task="cat", scorers=["exact"])
    assert (run.cases[0].output, run.verdict.status) == (AWKWARD, "pass")
    assert not (project.folder / "pwned").exists()


def test_outputs_are_never_replayed(project):
    project.file("answer", "one")
    assert project.run(cases("one"), task="cat answer", scorers=["exact"]).verdict.status == "pass"
    project.file("answer", "two")
    assert project.run().verdict.status == "fail"


@pytest.mark.parametrize("protocol", ["json", "jsonl"])
def test_a_json_task_sees_no_answers_and_its_context_wins(project, protocol):
    task = app(
        project, "for line in sys.stdin: print(json.dumps({'output': line, 'context': 'found'}))", protocol
    )
    case = {"id": "a", "question": "q", "reference": "x", "response": "x", "baseline": "x", "label": "pass"}
    case |= {"context": "given", "plan": "pro", "scorers": ["json_schema"], "expected_tools": ["x"]}
    (result,) = project.run([case], task=task, scorers=ANY).cases
    assert json.loads(result.output) == {"id": "a", "input": "q", "context": ["given"], "plan": "pro"}
    assert result.context == ["found"]


def test_a_task_that_was_to_supply_the_context_and_does_not_fails_the_case(project, sim):
    judge = sim()
    task = {"command": """echo '{"output": "x"}'""", "protocol": "json"}
    (result,) = project.run(cases("q"), task=task, judge="m", scorers=["faithfulness"]).cases
    assert (result.status, judge.stats()["requests"]) == ("fail", 0)
    assert "gave no `context`" in result.scores[0].rationale


def test_workers_start_once_and_end_with_the_run(project):
    source = "for line in sys.stdin: print(json.dumps({'output': os.getpid()}))"
    run = project.run(cases(*"abcdefgh"), task=app(project, source, concurrency=2), scorers=ANY)
    assert len({case.output for case in run.cases}) == 2
    assert not any(psutil.pid_exists(int(case.output)) for case in run.cases)


def test_a_worker_that_misbehaves_fails_that_case_alone(project):
    source = """
for line in sys.stdin:
    text = json.loads(line)["input"]
    if text == "crash": sys.exit("broken")
    if text == "hang": time.sleep(60)
    if text == "chatter": print("loading")
    if text == "log": print('{"level": "info"}')
    reply = json.dumps({"output": text}) + "\\n"
    sys.stdout.write(reply * (2 if text == "twice" else 1))
    if text == "retire": break
"""
    inputs = ["crash", "a", "hang", "b", "chatter", "c", "log", "d", "twice", "e", "retire", "f"]
    run = project.run(cases(*inputs), task=app(project, source, concurrency=1, timeout=2), scorers=["exact"])
    failed = {case.input: case.error for case in run.cases if case.status != "pass"}
    assert list(failed) == ["crash", "hang", "chatter", "log"]
    assert failed["crash"] == "The task exited with code 1:\nbroken"
    assert failed["hang"] == "The task timed out after 2 s"
    assert "Logs belong on stderr" in failed["chatter"]


def test_a_timeout_ends_the_whole_process_tree(project):
    daemon = "python -S -c 'import os, time; os.setsid(); time.sleep(60)'"
    command = f"sleep 60 & echo $! > pids; env -i PATH=$PATH {daemon} & echo $! >> pids; "
    command += f"({daemon} & echo $! >> pids); wait"
    run = project.run(cases("q"), task={"command": command, "timeout": 1}, scorers=ANY)
    assert (run.cases[0].status, run.exit_code) == ("fail", 1)
    pids = [int(pid) for pid in (project.folder / "pids").read_text().split()]
    assert len(pids) == 3
    alive = [process for process in psutil.process_iter(["status"]) if process.pid in pids]
    assert all(process.info["status"] == psutil.STATUS_ZOMBIE for process in alive)


def test_a_background_process_that_holds_the_pipe_does_not_hold_the_case(project):
    assert project.run(cases("q"), task="sleep 600 & cat", scorers=["exact"]).verdict.status == "pass"


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ("yes", "more than 10 MB of output"),
        ({"command": "cat /dev/zero", "protocol": "jsonl"}, "more than 10 MB of output"),
        ("yes >&2", "logged more than 100 MB"),
        (r"printf '\377'", "not UTF-8"),
        ("kill -9 $$", "killed by signal 9"),
        ({"command": "echo '[]'", "protocol": "json"}, "not an object with an `output`"),
        ({"command": f"echo '{'[' * 101}{']' * 101}'", "protocol": "json"}, "nested more than 100 deep"),
        ({"command": """echo '{"output": "x", "trace": [1]}'""", "protocol": "json"}, "`trace.0.name`"),
    ],
)
def test_nonsense_from_a_task_fails_its_case(project, task, message):
    (result,) = project.run(cases("q"), task=task, scorers=ANY).cases
    assert result.status == "fail"
    assert message in result.error


def test_an_unavailable_task_is_retried_and_then_an_error(project, short_waits):
    task = 'read q; echo >> "$q"; [ "$q" = later ] && [ $(wc -l < later) -ge 3 ] && echo later || exit 75'
    run = project.run(cases("later", "never"), task=task, scorers=["exact"])
    assert [case.status for case in run.cases] == ["pass", "error"]
    assert (run.exit_code, (project.folder / "never").read_text()) == (3, "\n" * 6)


def test_a_python_task_may_print_be_async_and_raise(project):
    source = """
import asyncio
print("importing")
async def answer(text):
    print("working")
    await asyncio.sleep(0)
    if text == "raise": raise ValueError("no luck")
    if text == "none": return None
    return {"output": text, "context": [str(id(asyncio.get_running_loop()))]}
"""
    project.file("app.py", source)
    task = {"python": "app:answer", "concurrency": 1}
    first, raised, none, last = project.run(
        cases(AWKWARD, "raise", "none", "z"), task=task, scorers=["exact"]
    ).cases
    assert [first.status, raised.status, none.status, last.status] == ["pass", "fail", "fail", "pass"]
    assert raised.error.endswith("ValueError: no luck")
    assert first.context == last.context


def test_python_workers_import_side_by_side_and_no_more_than_there_are_cases(project):
    source = """
import glob, os, time
open(f"worker-{os.getpid()}", "w").close()
while len(glob.glob("worker-*")) < 3: time.sleep(0.01)
def answer(text): return text
"""
    project.file("app.py", source)
    run = project.run(cases("a", "b", "c"), task={"python": "app:answer"}, scorers=["exact"])
    assert (run.exit_code, len(list(project.folder.glob("worker-*")))) == (0, 3)


def test_a_python_task_runs_in_the_users_python(project):
    project.file("mine", '#!/bin/sh\nWHOSE=mine exec python "$@"')
    (project.folder / "mine").chmod(0o755)
    project.file("app.py", "import os\ndef answer(_): return os.environ['WHOSE']")
    task = {"python": "app.py:answer", "interpreter": "./mine"}
    assert project.run(cases("mine"), task=task, scorers=["exact"]).verdict.status == "pass"


def test_a_url_task_tells_a_broken_service_from_a_busy_one(project, server, monkeypatch, short_waits):
    def answer(request):
        text = request.body["input"]
        status = {"broken": 500, "down": 503, "busy": 429 if request.seen < 2 else 200}.get(text, 200)
        return status, {"data": [{"text": text, "auth": request.headers["authorization"]}], "context": "c"}

    service = server(answer)
    monkeypatch.setenv("SERVICE_PIN", "0123456789")
    task = {
        "url": service.url,
        "headers": {"Authorization": "Bearer ${SERVICE_PIN}"},
        "output": "data[0].text",
    }
    run = project.run(cases("fine", "busy", "broken", "down"), task=task, scorers=["exact"])
    assert [case.status for case in run.cases] == ["pass", "pass", "fail", "error"]
    assert run.cases[0].context == ["c"]
    assert service.requests[0].headers["authorization"] == "Bearer 0123456789"
    assert "expected" not in service.requests[0].body
    assert "Bearer ***" in run.cases[2].error


def test_a_service_that_is_not_running_is_an_outage(project, short_waits):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        task = {"url": f"http://127.0.0.1:{unused.getsockname()[1]}"}
        run = project.run(cases(*map(str, range(40))), task=task, scorers=["exact"])
    assert (run.exit_code, run.verdict.failed) == (3, 0)
    assert "the task keeps failing: no connection" in run.stopped


def test_a_model_task_fills_its_prompt_keeps_turns_and_records_a_trace(project, server):
    model = server(lambda request: completion("hello"))
    project.file("prompt.txt", "{{ context }}\nQ: {{ input }}")
    turns = [{"role": "user", "content": "hi"}, {"role": "assistant", "content": "yes?"}]
    case = {
        "input": [*turns, {"role": "user", "content": AWKWARD}],
        "context": ["a", "b"],
        "expected": "hello",
    }
    task = model.judge | {"system": "Be {{ brief }}", "prompt": "prompt.txt"}
    run = project.run([case], task=task, scorers=["exact"], repeats=2)
    assert [request.body["messages"] for request in model.requests] == 2 * [
        [
            {"role": "system", "content": "Be {{ brief }}"},
            *turns,
            {"role": "user", "content": f"a\n\nb\nQ: {AWKWARD}"},
        ]
    ]
    (step,) = run.cases[0].trace
    assert (step.type, step.name, step.result, step.input_tokens) == ("model", "gpt-6-luna", "hello", 1000)
    assert run.cases[0].cost == pytest.approx(2 * 0.00015)


@pytest.mark.parametrize(("judge", "warned"), [("gpt-6.2-sol", True), ("claude-haiku-5-5", False)])
def test_a_judge_of_the_tasks_own_family_is_named(project, sim, judge, warned):
    sim()
    project.run(cases("q"), task={"model": "gpt-6-luna"}, judge=judge, scorers=["relevancy"])
    assert ("may favour its own" in project.comment()) is warned


def test_repeats_decide_by_strict_majority_and_mark_mixed_cases(project):
    task = {
        "command": 'read n; echo >> "$n"; [ $(wc -l < "$n") -le "$n" ] && echo "$n" || echo no',
        "concurrency": 1,
    }
    run = project.run(cases("0", "2", "3", "4"), task=task, scorers=["exact"], repeats=4)
    assert [(case.status, case.flaky, case.output) for case in run.cases] == [
        ("fail", False, "no"),
        ("fail", True, "no"),
        ("pass", True, "3"),
        ("pass", False, "4"),
    ]
