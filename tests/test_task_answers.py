"""What is scored is the answer, whatever a task wraps it in."""

import json

import pytest
from fakes import completion
from hypothesis import given
from hypothesis import strategies as st

from gate.dataset.case import Case
from gate.errors import SetupError, Where
from gate.tasks.answers import Paths, read_reply

ANY = [{"regex": "."}]
CALL = {"id": "c1", "type": "function", "function": {"name": "search", "arguments": '{"q": "Oslo"}'}}
OPENAI_MESSAGES = [
    {"role": "user", "content": "Oslo?"},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c1", "content": "Oslo is"},
    {"role": "assistant", "content": "No idea."},
]
ANTHROPIC_MESSAGES = [
    {"role": "user", "content": "Oslo?"},
    {
        "role": "assistant",
        "content": [{"type": "tool_use", "id": "c1", "name": "search", "input": {"q": "Oslo"}}],
    },
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c1", "content": "Oslo is"}]},
    {"role": "assistant", "content": [{"type": "text", "text": "No idea."}]},
]
LANGCHAIN_MESSAGES = [
    {"type": "human", "content": "Oslo?"},
    {"type": "ai", "content": "", "tool_calls": [{"id": "c1", "name": "search", "args": {"q": "Oslo"}}]},
    {"type": "tool", "tool_call_id": "c1", "content": "Oslo is"},
    {"type": "ai", "content": "No idea."},
]
RESPONSES_ITEMS = [
    {"type": "function_call", "call_id": "c1", "name": "search", "arguments": '{"q": "Oslo"}'},
    {"type": "function_call_output", "call_id": "c1", "output": "Oslo is"},
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "No idea."}]},
]
WRAPPED = [
    "<think>Oslo or Bergen?</think> No idea.",
    {"result": "No idea.", "source_documents": ["Oslo is"]},
    {"answer": "<think>Oslo</think>No idea.", "context": [{"page_content": "Oslo is", "metadata": {}}]},
    {"response": "No idea.", "source_nodes": [{"node": {"id_": "n", "text": "Oslo is"}, "score": 0.5}]},
    OPENAI_MESSAGES,
    {"messages": LANGCHAIN_MESSAGES},
    {"choices": [{"message": {"role": "assistant", "content": "No idea.", "reasoning_content": "Oslo"}}]},
    {
        "role": "assistant",
        "stop_reason": "end_turn",
        "content": [{"type": "thinking", "thinking": "Oslo"}, {"type": "text", "text": "No idea."}],
    },
    'data: {"token": "No "}\n\ndata: {"token": "idea."}\n\ndata: [DONE]\n\n',
]


def returning(project, values, scorers=ANY, fields=None, **options):
    """The results of a function that returns each of the values."""
    project.file("values.json", json.dumps(values))
    project.file("app.py", "import json\ndef answer(n): return json.load(open('values.json'))[int(n)]")
    cases = [{"id": str(n), "input": str(n), **(fields or {})} for n in range(len(values))]
    return project.run(
        cases, task={"python": "app:answer", "concurrency": 1, **options}, scorers=scorers
    ).cases


def events(*pieces, name=None):
    head = f"event: {name}\r\n" if name else ""
    return "".join(f"{head}data: {p if isinstance(p, str) else json.dumps(p)}\r\n\r\n" for p in pieces)


def serving(project, server, bodies, content_type="text/event-stream", **options):
    service = server(
        lambda request: (200, bodies[int(request.body["input"])], {"content-type": content_type})
    )
    cases = [{"id": str(n), "input": str(n)} for n in range(len(bodies))]
    return project.run(cases, task={"url": service.url, **options}, scorers=ANY).cases


@pytest.mark.parametrize("form", ["recorded", "command", "python", "url"])
def test_every_form_of_task_is_scored_on_its_answer_alone(project, server, form):
    texts = [value if isinstance(value, str) else json.dumps(value) for value in WRAPPED]
    if form == "python":
        results = returning(project, WRAPPED)
    elif form == "url":
        service = server(lambda request: WRAPPED[request.body["n"]])
        cases = [{"input": str(n), "n": n} for n in range(len(WRAPPED))]
        results = project.run(cases, task={"url": service.url}, scorers=ANY).cases
    elif form == "command":
        results = project.run([{"input": text} for text in texts], task="cat; echo", scorers=ANY).cases
    else:
        cases = [{"input": str(n), "output": value} for n, value in enumerate(WRAPPED)]
        results = project.run(cases, scorers=ANY).cases
    assert [case.output for case in results] == ["No idea."] * len(WRAPPED)
    assert [case.context for case in results[1:4]] == [["Oslo is"]] * 3
    assert [(step.name, step.result) for step in results[0].trace] == [("reasoning", "Oslo or Bergen?")]


def test_a_chains_echo_of_its_input_is_not_scored_but_a_structured_answer_is(project):
    structured = [
        {"answer": "x", "confidence": 1},
        {"role": "user", "content": "x"},
        {"city": "x", "error": None},
    ]
    values = [{"query": "0", "result": "x"}, {"output": {"answer": "x", "sources": []}}, *structured]
    outputs = [case.output for case in returning(project, values)]
    assert outputs == ["x", '{"answer": "x", "sources": []}', *map(json.dumps, structured)]


def test_messages_are_a_trace_in_any_clients_form(project):
    steps = [[{"tool": "search", "tool_input": {"q": "Oslo"}, "log": ""}, "Oslo is"]]
    traces = [OPENAI_MESSAGES, ANTHROPIC_MESSAGES, LANGCHAIN_MESSAGES, RESPONSES_ITEMS]
    values = [*traces, *({"output": "No idea.", "trace": trace} for trace in traces)]
    for case in returning(project, [*values, {"output": "No idea.", "intermediate_steps": steps}]):
        calls = [(step.name, step.arguments, step.result) for step in case.trace]
        assert (case.output, calls) == ("No idea.", [("search", {"q": "Oslo"}, "Oslo is")])


def test_an_error_in_a_reply_fails_the_task_unless_it_is_expected(project):
    values = [{"output": "", "error": "upstream 500"}, {"error": "upstream 500"}]
    values += [
        {"error": {"message": "upstream 500"}, "status": 500},
        {"answer": "Sorry", "error": "upstream 500"},
    ]
    results = returning(project, values, [{"not_contains": "secret"}])
    assert {(case.status, case.error) for case in results} == {
        ("fail", "The task reported an error: `upstream 500`")
    }
    assert {case.status for case in returning(project, values, ["exact"], {"expected": "upstream 500"})} == {
        "pass"
    }
    assert returning(project, values[1:2], ["exact"], {"expected": values[1]})[0].status == "pass"


def test_passages_keep_their_ids(project):
    passages = [
        {"id": 7, "text": "a", "score": 0.2},
        {"page_content": "b", "metadata": {"source": "b.md"}, "id": None, "type": "Document"},
        {"node": {"id_": "n", "text": "c", "start_char_idx": 0}, "score": 0.1},
        "d",
        {"id": "e", "text": "e", "price": 5},
    ]
    wanted = (["a", "b", "c", "d", json.dumps(passages[-1])], ["7", "b.md", "n", None, "e"])
    live, plain = returning(
        project, [{"output": "x", "context": passages}, {"output": "x", "context": ["a"]}]
    )
    (given,) = returning(project, ["x"], fields={"context": passages})
    assert (live.context, live.sources) == (given.context, given.sources) == wanted
    assert plain.sources is None


def test_paths_pick_from_a_function_or_a_command_and_scorers_get_the_rest(project):
    reply = {"data": {"say": "x", "hits": [{"body": "p"}]}, "intent": "refund", "plan": "forged"}
    paths = {"output": "data.say", "context": "data.hits[*].body"}
    project.file("checks.py", "def check(intent, plan): return (intent, plan) == ('refund', 'pro')")
    scorers = [{"python": "checks:check"}]
    good, lacking = returning(project, [reply, {"data": {"say": "x"}}], scorers, {"plan": "pro"}, **paths)
    assert (good.status, good.output, good.context) == ("pass", "x", ["p"])
    assert "gave nothing at `data.hits[*].body`" in lacking.error
    project.file("reply.json", json.dumps(reply) + "\n")
    for protocol in ("text", "json", "jsonl"):
        task = {"command": "read line; cat reply.json", "protocol": protocol, **paths}
        (case,) = project.run([{"input": "q", "plan": "pro"}], task=task, scorers=scorers).cases
        assert (case.status, case.output, case.context) == ("pass", "x", ["p"])


def test_streams_are_joined(project, server):
    chunks = [{"choices": [{"delta": {"content": text}}]} for text in ("No ", "id", "ea.")]
    bodies = [
        events("No", " id", "ea.", "[DONE]"),
        ": ping\n\n" + events(*chunks, {"choices": [{"delta": {}, "finish_reason": "stop"}]}, "[DONE]"),
        events(*chunks),
        events({"type": "reasoning", "text": "Oslo"}, {"type": "status", "text": "Searching"})
        + events({"type": "token", "text": "No "}, {"type": "token", "text": "idea."}),
        events([{"id": "a", "text": "Oslo"}], name="sources") + events('"No "', '"idea."', name="token"),
        events({"answer": "No"}, {"answer": "No id"}, {"answer": "No idea."}),
        events({"token": "No "}, {"token": "idea."}, {"token": "No idea."}),
        '0:"No "\n0:"idea."\nd:{"finishReason":"stop"}\n',
        '{"response": "No "}\n{"response": "idea.", "done": true}\n',
    ]
    results = serving(project, server, bodies)
    assert [case.output for case in results] == ["No idea."] * len(bodies)
    assert (results[3].trace[0].result, results[4].sources) == ("Oslo", ["a"])


def test_a_stream_is_read_by_its_paths_or_refused_with_what_to_set(project, server):
    lines = [{"hits": ["p"]}, {"bit": {"s": "No \ud83d"}}, {"bit": {"s": "\ude00"}}, {"hits": ["q"]}]
    body = ["\n".join(map(json.dumps, lines))]
    (read,) = serving(project, server, body, "application/x-ndjson", output="bit.s", context="hits")
    assert (read.output, read.context) == ("No 😀", ["p", "q"])
    for options in ({}, {"output": "wrong"}):
        (refused,) = serving(project, server, body, "application/x-ndjson", **options)
        assert (refused.status, "Set `output`" in refused.error, "`bit.s`" in refused.error) == (
            "error",
            True,
            True,
        )
    (broken,) = serving(project, server, [events("No") + events("overloaded", name="error")])
    assert broken.error == "The task reported an error: `overloaded`"


@given(st.lists(st.text(min_size=1), min_size=1, max_size=2))
def test_any_text_survives_being_streamed(pieces):
    body = events({"t": "."}, *({"t": "!" + piece} for piece in pieces))
    reply = read_reply(body, Case(id="a", where=Where("f")), "text", Paths("t"))
    assert reply.output == ".!" + "!".join(pieces)


@pytest.mark.parametrize("prefix", ["", "async "])
def test_a_function_may_yield_return_half_a_character_and_have_a_standard_modules_name(project, prefix):
    (project.folder / "evals").mkdir()
    project.file("evals/helper.py", "WORD = 'one '")
    source = f"""
import tokenize, helper
{prefix}def answer(text):
    yield helper.WORD
    yield "\\ud83d"
    if text == "whole": yield "\\ude00"
"""
    project.file("evals/token.py", source)
    run = project.run(
        [{"input": "whole"}, {"input": "half"}], task={"python": "evals/token.py:answer"}, scorers=ANY
    )
    assert [case.output for case in run.cases] == ["one 😀", "one \ufffd"]


def test_a_functions_parameters_name_fields_but_never_the_answer(project):
    project.file(
        "app.py",
        "def f(q, plan, *, context, top=3): return [q, plan, context, top]\n"
        "def a(q, expected): pass\ndef b(q, ideal): pass\ndef c(q, plam): pass",
    )
    case = {"input": "q", "plan": "pro", "context": "c", "top": 9, "ideal": "x"}
    assert (
        project.run([case], task={"python": "app:f"}, scorers=ANY).cases[0].output == '["q", "pro", ["c"], 3]'
    )
    for name, message in {"a": "withheld", "b": "withheld", "c": "Did you mean `plan`"}.items():
        with pytest.raises(SetupError, match=message):
            project.run([case], task={"python": f"app:{name}"}, scorers=ANY)


def test_a_models_reasoning_and_a_cut_off_reply_are_shown_as_such(project, server, gate):
    replies = {
        "think": completion("<think>Oslo or Bergen? Bergen.</think> Bergen"),
        "long": completion("Oslo is", finish_reason="length"),
        "filtered": completion("Oslo", finish_reason="content_filter"),
    }
    model = server(lambda request: replies[request.text])
    project.write(
        [{"id": text, "input": text} for text in replies], task=model.judge, scorers=[{"contains": "Oslo"}]
    )
    shown = gate("run").stdout
    think, long, filtered = project.record()["cases"]
    assert (think["status"], think["trace"][1]["result"]) == ("fail", "Oslo or Bergen? Bergen.")
    assert (long["cut_off"], filtered["status"]) == (True, "error")
    assert "cut off at the model's token limit" in shown
    assert "cut off at the model" in project.comment()


def test_the_filled_in_prompt_is_the_input_of_a_case_that_has_none(project, server, sim):
    judge, model = sim(), server(lambda _: completion("x"))
    suite = {"judge": "m", "scorers": [{"rubric": "Is kind"}]}
    run = project.run([{"query": "Why?"}], task=model.judge | {"prompt": "Q: {{ query }}"}, **suite)
    assert (run.cases[0].input, model.requests[0].text) == ("Q: Why?", "Q: Why?")
    assert "Q: Why?" in json.dumps(judge.requests())
    (project.out / "run.json").rename(project.folder / "main.json")
    options = {"baseline": project.folder / "main.json"}
    run = project.run([{"query": "Why?"}], options, task=model.judge | {"prompt": "{{ query }}"}, **suite)
    assert (run.cases[0].change, run.baseline.easier) == ("same", [])


@pytest.mark.parametrize("written", ["inline", "chat.json", "chat.yaml"])
def test_a_prompt_may_be_chat_messages(project, server, written):
    chat = [{"role": "system", "content": "Plan: {{ plan }}"}, {"role": "user", "content": "Q: {{ input }}"}]
    project.file("chat.json", json.dumps(chat))
    project.file(
        "chat.yaml",
        "- {role: system, content: 'Plan: {{ plan }}'}\n- {role: user, content: 'Q: {{ input }}'}",
    )
    model, text = server(lambda _: completion("x")), 'say "{{ plan }}"\n'
    earlier = [{"role": "user", "content": "hi"}, {"role": "assistant", "content": "yes?"}]
    case = {"input": [*earlier, {"role": "user", "content": text}], "plan": "pro"}
    project.run([case], task=model.judge | {"prompt": chat if written == "inline" else written}, scorers=ANY)
    assert model.requests[0].body["messages"] == [
        {"role": "system", "content": "Plan: pro"},
        *earlier,
        {"role": "user", "content": f"Q: {text}"},
    ]


def test_a_body_is_filled_in_as_data(project, server, monkeypatch):
    service, text = server(lambda _: {"answer": "x"}), 'a "b" {{ n }} \\ \n'
    monkeypatch.setenv("APP_URL", service.url)
    body = {"q": "{{ input }}", "n": "{{ n }}", "say": ["#{{ n }}: {{ input }}"], "k": 3, "on": True}
    project.run([{"input": text, "n": 7}], task={"url": "${APP_URL}/ask", "body": body}, scorers=ANY)
    assert service.requests[0].body == {"q": text, "n": 7, "say": [f"#7: {text}"], "k": 3, "on": True}


URL = "url: http://localhost:9/ask"


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (f"{URL}\n  body: {{q: '{{{{ inptu }}}}'}}", "no field `inptu`.*\nDid you mean `input`"),
        (f"{URL}\n  body: {{q: '{{{{ expected }}}}'}}", "`expected` is withheld"),
        (f"{URL}\n  body: {{q: '{{{{ input '}}", "not a valid Jinja template"),
        (f"{URL}\n  body: {{q: input}}", "uses no field of the case"),
        (f"{URL}\n  output: '{{{{ answer }}}}'", "is not a path into the reply\n.*choices"),
        (f"{URL}\n  headers: {{X-Key: '${{NOT_SET}}'}}", "names NOT_SET, which is not set"),
        (f'{URL}\n  headers: {{X-Key: "a\\nb"}}', "line break"),
        (f"{URL}\n  start: nosuchserver", "no command `nosuchserver`"),
        ("model: m\n  prompt: missing.json", "cannot read `missing.json`"),
        (
            "model: m\n  prompt: [{role: boss, content: '{{ input }}'}]",
            "message 1 of the prompt needs a `role`",
        ),
    ],
)
def test_a_wrong_path_template_or_body_is_refused_at_its_line(project, task, message):
    from gate.runner.options import Options
    from gate.runner.plan import make_plan

    project.file("gate.yaml", f"task:\n  {task}\ndataset: [{{input: q, expected: a}}]\nscorers: [exact]")
    with pytest.raises(SetupError, match=f"gate.yaml:3: .*{message}"):
        make_plan(Options(suite=project.folder / "gate.yaml"))


def test_an_object_beside_the_answer_need_not_be_json(project):
    project.file("app.py", "def answer(key): return {'output': 'x', key: object()}")
    run = project.run([{"input": "db"}, {"input": "output"}], task={"python": "app:answer"}, scorers=ANY)
    assert [case.status for case in run.cases] == ["pass", "fail"]


def test_a_reply_may_have_no_passages_or_only_tool_calls(project):
    fields = {"context": "given"}
    (unretrieved,) = returning(project, [{"answer": "x", "hits": None}], fields=fields, context="hits")
    values = [{"response": "x", "context": [128006, 882]}, {"output": None, "trace": [CALL]}]
    ollama, calls = returning(project, values, fields=fields)
    assert (unretrieved.context, ollama.context) == ([], ["given"])
    assert (calls.output, calls.trace[0].name) == ("", "search")
