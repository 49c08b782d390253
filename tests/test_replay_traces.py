"""What the proxy sees of an app: its traces, tokens and cost, each tied to the right case."""

import random
import socket
import time

import pytest
from fakes import completion, verdict
from replay_helpers import outputs, questions, start_provider, suite, write_app

from gate.errors import SetupError

SERVICE = """
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        question = json.loads(self.rfile.read(int(self.headers["content-length"])))["input"]
        output = answer(question)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(output.encode())

ThreadingHTTPServer.request_queue_size = 128
ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""
# The second call does not hold the question, so only the way that it arrives can tie it to its case.
TWO_CALLS = "def answer(q): return chat(q) + '|' + chat(q[::-1])\n"
WARM_UP = "post('/embeddings', {'model': 'm', 'input': 'the help pages'}).read()\n"
FORMS = {
    "command": ("python app.py", "print(answer(sys.stdin.read()))"),
    "workers": (
        {"command": "python app.py", "protocol": "jsonl"},
        WARM_UP + "for line in sys.stdin: print(json.dumps({'output': answer(json.loads(line)['input'])}))",
    ),
    "function": ({"python": "app:answer"}, WARM_UP),
    "threads": ({"python": "app:answer", "shared": True}, WARM_UP),
    "async": (
        {"python": "app:wait"},
        "import asyncio, concurrent.futures as futures\npool = futures.ThreadPoolExecutor(8)\n"
        "async def wait(q): return await asyncio.wrap_future(pool.submit(answer, q))",
    ),
}


@pytest.fixture
def model(server, monkeypatch, project):
    write_app(project)
    return start_provider(server, monkeypatch)


@pytest.fixture
def slow_model(model):
    """Its calls overlap, and end in no particular order."""
    answer, delays = model.answer, random.Random(1)
    model.answer = lambda request: time.sleep(delays.uniform(0.05, 0.15)) or answer(request)
    return model


def service():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    return {"url": f"http://127.0.0.1:{port}/", "start": f"python app.py {port}"}


def traced(attempt):
    return "|".join(step.result for step in attempt.trace)


def attempts(run):
    return [attempt for case in run.cases for attempt in case.all_attempts]


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_each_call_is_in_the_trace_of_its_own_attempt(project, slow_model, form):
    task, code = FORMS[form]
    write_app(project, TWO_CALLS + code)
    first, second = project.run(questions(4), **suite(task=task, repeats=2)), project.run()
    for run in (first, second):
        assert [traced(each) for each in attempts(run)] == [each.output for each in attempts(first)]
        assert {each.tokens for each in attempts(run)} == {2200}
    assert len(slow_model.requests) == 16 + (WARM_UP in code)


def test_a_services_calls_are_told_apart_by_their_questions_and_replies(project, slow_model):
    write_app(project, "def answer(q): return (draft := chat(q)) + '|' + chat(draft[:-1] + '?!')\n" + SERVICE)
    first, second = project.run(questions(12), **suite(task=service(), repeats=2)), project.run()
    for run in (first, second):
        assert [traced(each) for each in attempts(run)] == [each.output for each in attempts(first)]
    assert len(slow_model.requests) == 48


def test_a_services_call_that_could_be_any_cases_goes_to_none(project, slow_model):
    write_app(project, TWO_CALLS + SERVICE)
    first = project.run(questions(8), **suite(task=service()))
    assert all(case.output.startswith(traced(case)) for case in first.cases)
    assert {case.tokens for case in first.cases if traced(case) != case.output} == {None}
    assert "could not tie to one case" in " ".join(first.notes)
    assert (outputs(project.run()), len(slow_model.requests)) == (outputs(first), 16)


def test_a_service_takes_one_case_at_a_time_when_the_verdict_needs_every_call(project, slow_model):
    write_app(project, TWO_CALLS + SERVICE)
    run = project.run(questions(8), **suite(task=service(), scorers=[{"cost": 1}]))
    assert [traced(case) for case in run.cases] == outputs(run)
    assert (run.verdict.passed, len(slow_model.requests)) == (8, 16)


def test_a_call_that_outlives_its_case_is_not_given_to_the_next(project, model):
    code = """
earlier = None
for line in sys.stdin:
    question = json.loads(line)["input"]
    earlier and chat("Summarise: " + earlier)
    print(json.dumps({"output": chat(earlier := question)}))
"""
    write_app(project, code)
    run = project.run(
        questions(3), **suite(task={"command": "python app.py", "protocol": "jsonl", "concurrency": 1})
    )
    assert [traced(case) for case in run.cases] == outputs(run)


TOOL_APP = """
def answer(q):
    messages = [{"role": "system", "content": "Pens cost $2."}]
    messages.append({"role": "user", "content": "FAQ: Ink is blue.\\n" + q})
    body = {"model": "gpt-4o-mini", "messages": messages, "tools": [{"name": "stock"}], "temperature": 0.5}
    messages.append(json.load(post("/chat/completions", body))["choices"][0]["message"])
    messages.append({"role": "tool", "tool_call_id": "call_1", "content": "7 left"})
    return json.load(post("/chat/completions", body))["choices"][0]["message"]["content"]
"""


def test_a_trace_holds_each_request_and_the_tool_calls_with_their_results(project, model):
    write_app(project, TOOL_APP)
    run = project.run(questions(1, expected_tools=["stock"]), **suite(scorers=["tool_calls"]))
    first, tool, last = run.cases[0].trace
    assert run.verdict.status == "pass"
    assert (first.type, first.name, first.input_tokens, first.output_tokens) == (
        "model",
        "gpt-4o-mini",
        1000,
        100,
    )
    assert first.arguments == {
        "messages": [
            {"role": "system", "content": "Pens cost $2."},
            {"role": "user", "content": "FAQ: Ink is blue.\nWhat is item 0?"},
        ],
        "tools": [{"name": "stock"}],
        "temperature": 0.5,
    }
    assert (tool.type, tool.name, tool.arguments, tool.result) == ("tool", "stock", {"item": "pen"}, "7 left")
    assert last.result == run.cases[0].output


def test_context_prompt_is_what_the_app_gave_its_model(project, model, server):
    write_app(project, TOOL_APP)
    judge = server(lambda _: verdict("5", unsupported=[]))
    keys = suite(scorers=[{"faithfulness": {"context": "prompt"}}], judge=judge.judge)
    assert project.run(questions(1), **keys).verdict.status == "pass"
    shown = judge.requests[0].text
    assert all(passage in shown for passage in ("Pens cost $2.", "FAQ: Ink is blue.", "7 left"))
    assert shown.count("What is item 0?") == 1
    with pytest.raises(SetupError, match="replay: true"):
        project.run(questions(1), **keys | {"replay": False, "task": "python app.py"})


def test_a_label_lapses_with_the_prompt_that_its_output_was_judged_against(project, model, server, gate):
    model.answer = lambda request: "Ink is red."
    judge = server(lambda _: verdict("1", unsupported=["Ink is red."]))
    keys = suite(scorers=[{"faithfulness": {"context": "prompt"}}], judge=judge.judge, confirm=False)
    project.run(questions(1), **keys)
    assert gate("accept", "c0", "--note", "It is.").returncode == 0
    assert project.run().verdict.status == "pass"
    write_app(project, "def answer(q): return chat(q, 'Ink is blue.')")
    assert project.run().verdict.status == "fail"


def test_geminis_own_api_is_traced(project, model, monkeypatch):
    monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", model.url.removesuffix("/v1"))
    usage = {"promptTokenCount": 30, "candidatesTokenCount": 4, "thoughtsTokenCount": 6}
    model.answer = lambda _: {
        "candidates": [{"content": {"parts": [{"text": "good"}]}}],
        "usageMetadata": usage,
    }
    body = {
        "systemInstruction": {"parts": [{"text": "Be brief."}]},
        "contents": [{"parts": [{"text": "Hi"}]}],
    }
    call = f"post('/v1beta/models/gemini-x:generateContent', {body}, 'GOOGLE_GEMINI_BASE_URL')"
    write_app(project, f"def answer(q): return str(json.load({call}))")
    project.run(questions(1), **suite())
    case = project.run().cases[0]
    assert (case.trace[0].name, case.trace[0].result, case.tokens, len(model.requests)) == (
        "gemini-x",
        "good",
        40,
        1,
    )
    assert [message["role"] for message in case.trace[0].arguments["messages"]] == ["system", "user"]


def test_the_cost_scorer_never_takes_unknown_for_zero(project, model):
    model.answer = lambda request: (
        completion("good") | ({"usage": None} if "unmetered" in request.text else {})
    )
    code = """def answer(q):
        calls = {"cheap": 1, "dear": 3, "free": 0}.get(q, 1)
        model = "own" if q == "unpriced" else "mine"
        return "good " + " ".join(chat(q, model=model) for _ in range(calls))"""
    write_app(project, code)
    cases = [{"input": name} for name in ("free", "cheap", "dear", "unmetered", "unpriced")]
    prices = {"prices": {"mine": {"input": 5, "output": 10}}}
    run = project.run(cases, **suite(replay=prices, scorers=[{"cost": {"max_dollars": 0.01}}], confirm=False))
    assert [case.status for case in run.cases] == ["pass", "pass", "fail", "error", "error"]
    assert run.cases[2].scores[0].rationale == "3 model calls cost $0.018000; the limit is $0.01."
    assert "reported no usage" in run.cases[3].error
    assert "`own` has no known price" in run.cases[4].error
    write_app(project, "def answer(q): return 'good'")
    assert {case.status for case in project.run().cases} == {"error"}
