"""The three wire formats, checked against the official SDKs' own types."""

import json
from collections.abc import Iterator
from functools import cache

import pytest
from fakes import claude, completion, response
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from gate.providers.completion import Tokens
from gate.providers.formats.base import read_events, wire_format
from gate.providers.rejection import Rejection
from gate.providers.request import Request, content_text, image_part, tool_call
from gate.text import dig

APIS = ["chat", "responses", "anthropic"]
REPLY = {"chat": completion, "responses": response, "anthropic": claude}
PATH = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "anthropic": "/v1/messages"}
PICTURES = [image_part("data:image/png;base64,AAAA"), image_part("https://example.com/a.png")]
CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Where?"}, *PICTURES]},
    {"role": "assistant", "content": None, "tool_calls": [tool_call("c1", "find", {"q": "it"})]},
    {"role": "tool", "tool_call_id": "c1", "content": "Oslo"},
    {"role": "assistant", "content": "In Oslo."},
    {"role": "user", "content": "Sure?"},
]


@cache
def sdk_type(api, part):
    import anthropic.types as messages
    import openai.types.chat as chat
    import openai.types.responses as responses

    types = {
        "chat": (
            chat.completion_create_params.CompletionCreateParamsNonStreaming,
            chat.ChatCompletion,
            chat.ChatCompletionChunk,
        ),
        "responses": (
            responses.response_create_params.ResponseCreateParamsNonStreaming,
            responses.Response,
            responses.ResponseStreamEvent,
        ),
        "anthropic": (
            messages.message_create_params.MessageCreateParamsNonStreaming,
            messages.Message,
            messages.RawMessageStreamEvent,
        ),
    }
    return TypeAdapter(types[api][("request", "reply", "event").index(part)])


def settled(value):
    """Pydantic checks an Iterable field only as it is read."""
    if isinstance(value, dict):
        return {name: settled(item) for name, item in value.items()}
    return [settled(item) for item in value] if isinstance(value, list | Iterator) else value


def check_request(api, body):
    # Validation drops the fields that the type lacks, so an unknown one makes the two differ.
    assert settled(sdk_type(api, "request").validate_python(body)) == body


def checked_reply(api, body):
    sdk_type(api, "reply").validate_python(body)
    return body


@pytest.mark.slow
@pytest.mark.parametrize("api", APIS)
def test_a_suite_runs_with_a_task_and_a_judge_in_each_format(gate, project, server, api):
    def answer(request):
        marked = json.dumps({"rationale": "r", "verdict": "5", "confidence": "high"})
        return REPLY[api](marked if "rationale" in json.dumps(request.body) else "<think>Bergen?</think>Yes")

    checked_reply(api, REPLY[api]("Yes"))
    model = server(answer)
    effort = {
        "chat": {"reasoning_effort": "low"},
        "responses": {"text": {"verbosity": "low"}},
        "anthropic": {"output_config": {"effort": "low"}},
    }[api]
    spec = model.judge | {"api": api, "api_key_env": "K", "params": effort}
    scorers = ["exact", {"geval": {"criteria": "c", "steps": ["s"]}}]
    project.write([{"input": CHAT, "expected": "Yes"}], task=spec, judge=spec, scorers=scorers)
    assert gate("run", env={"K": "the-key"}).returncode == 0
    task, judge = model.requests
    wire = wire_format(api)
    for request in model.requests:
        check_request(api, request.body)
        assert request.path == PATH[api]
        sent = request.headers.get_all("authorization"), request.headers["x-api-key"]
        assert sent == ((None, "the-key") if api == "anthropic" else (["Bearer the-key"], None))
        assert request.body.get("store") is (False if api == "responses" else None)
    assert wire.read_request(task.body).messages == CHAT
    assert '"enum"' in json.dumps(dig(judge.body, *wire.schema_field))
    assert '"low"' in json.dumps(judge.body[next(iter(effort))])
    assert project.record()["usage"]["input_tokens"] == 2000


@pytest.mark.slow
@pytest.mark.parametrize("api", APIS)
def test_the_check_of_requests_can_fail(api):
    body = {"model": "m"} | wire_format(api).write_request(Request(messages=CHAT))
    field = wire_format(api).prompt_fields[0]
    for wrong in ({"invented": 1}, {field: [{"role": "user", "content": [{"type": "invented"}]}]}):
        with pytest.raises((AssertionError, ValueError)):
            check_request(api, body | wrong)


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["", "/v1/"])
def test_claude_needs_only_its_name_and_key(gate, project, server, ending):
    usage = {
        "input_tokens": 100,
        "cache_read_input_tokens": 2000,
        "cache_creation_input_tokens": 400,
        "output_tokens": 50,
    }
    usage["cache_creation"] = {"ephemeral_1h_input_tokens": 100, "ephemeral_5m_input_tokens": 300}
    thinking = {"type": "thinking", "thinking": '{"verdict": "D"}', "signature": "s"}
    reply = checked_reply("anthropic", claude(thinking, '{"rationale": "r", "verdict": "C"}', usage=usage))
    judge = server(lambda _: reply)
    project.write(
        [{"input": "q", "expected": "a", "output": "b"}], judge="claude-haiku-5-5", scorers=["factuality"]
    )
    environment = {"ANTHROPIC_BASE_URL": judge.url.removesuffix("/v1") + ending, "ANTHROPIC_API_KEY": "mine"}
    others = {"OPENAI_API_KEY": "openai-only", "OPENAI_ORG_ID": "openai-only"}
    assert gate("run", env=environment | others).returncode == 0
    (request,) = judge.requests
    assert (request.path, request.headers["x-api-key"]) == ("/v1/messages", "mine")
    assert request.headers["anthropic-version"]
    assert "openai-only" not in str(request.headers)
    cost = 100 * 0.1 + 2000 * 0.01 + 300 * 0.125 + 100 * 0.2 + 50 * 0.5
    assert project.record()["usage"]["cost"] == pytest.approx(cost / 1e6)


def test_the_endpoint_and_format_are_part_of_a_judges_identity(project, server, monkeypatch):
    text = '{"rationale": "r", "verdict": "C"}'
    first, second = (server(lambda request: completion(text) | response(text)) for _ in range(2))
    monkeypatch.setenv("OPENAI_API_KEY", "k")

    def run(url, token="a", **judge):
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        monkeypatch.setenv("T", token)
        case = {"input": "q", "expected": "a", "output": "b"}
        done = project.run(
            [case], judge={"model": "m", "headers": {"t": "${T}"}} | judge, scorers=["factuality"]
        )
        return done.usage.calls, done.suite.scorers[0].fingerprint

    runs = [run(first.url), run(second.url), run(first.url, api="responses"), run(first.url, token="b")]
    assert [calls for calls, _ in runs] == [1, 1, 1, 0]
    assert len({fingerprint for _, fingerprint in runs}) == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    ("api", "reply", "finish"),
    [
        ("chat", completion("a", finish_reason="length"), "length"),
        (
            "responses",
            response("a", status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
            "length",
        ),
        ("responses", response(status="failed", error={"code": "server_error", "message": "m"}), "failed"),
        ("anthropic", claude("a", stop_reason="max_tokens"), "length"),
        ("anthropic", claude("a", stop_reason="model_context_window_exceeded"), "length"),
        ("anthropic", claude("a", stop_reason="schema_enforcement_failed"), "failed"),
    ],
)
def test_a_reply_that_is_not_whole_says_so(api, reply, finish):
    assert wire_format(api).read_reply(checked_reply(api, reply)).finish == finish


def chunk(delta=None, **more):
    choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": more.pop("end", None)}]
    return {
        "id": "c",
        "object": "chat.completion.chunk",
        "created": 1,
        "model": "m",
        "choices": choices,
    } | more


def block(index, start, *deltas):
    yield {"type": "content_block_start", "index": index, "content_block": start}
    yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
    yield {"type": "content_block_stop", "index": index}


THOUGHT = {"type": "reasoning", "id": "r", "summary": [{"type": "summary_text", "text": "Hm"}]}
CALL = {"type": "function_call", "call_id": "c1", "name": "find", "arguments": '{"q": 1}'}
STREAMS = {
    "chat": [
        chunk({"role": "assistant", "reasoning_content": "Hm"}),
        chunk({"content": "Os"}),
        chunk({"content": "lø"}),
        chunk({"tool_calls": [{"index": 0, "id": "c1", "function": {"name": "find", "arguments": '{"q"'}}]}),
        chunk({"tool_calls": [{"index": 0, "function": {"arguments": ": 1}"}}]}),
        chunk({}, end="tool_calls"),
        chunk(usage=completion("")["usage"]),
    ],
    "responses": [
        {
            "type": "response.created",
            "sequence_number": 0,
            "response": response(status="in_progress", usage=None),
        },
        {"type": "response.completed", "sequence_number": 1, "response": response(THOUGHT, "Oslø", CALL)},
    ],
    "anthropic": [
        {
            "type": "message_start",
            "message": claude(stop_reason=None, usage={"input_tokens": 1000, "output_tokens": 1}),
        },
        *block(
            0,
            {"type": "thinking", "thinking": "", "signature": ""},
            {"type": "thinking_delta", "thinking": "Hm"},
        ),
        *block(
            1, {"type": "text", "text": ""}, *({"type": "text_delta", "text": text} for text in ("Os", "lø"))
        ),
        *block(
            2,
            {"type": "tool_use", "id": "c1", "name": "find", "input": {}},
            *({"type": "input_json_delta", "partial_json": text} for text in ('{"q"', ": 1}")),
        ),
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use"},
            "usage": {"output_tokens": 100, "input_tokens": None},
        },
        {"type": "message_stop"},
    ],
}


@pytest.mark.parametrize("api", APIS)
def test_a_stream_reads_as_the_whole_reply_unless_it_broke_off(api):
    wire, events = wire_format(api), STREAMS[api]
    for event in events:
        sdk_type(api, "event").validate_python(event)
    stream = "".join(f": ping\r\n\r\nevent: e\r\ndata: {json.dumps(each)}\r\n\r\n" for each in events)
    reply = wire.read_reply(wire.join_stream(read_events(f"{stream}data: [DONE]\n\n".encode())))
    assert (reply.text, reply.reasoning, reply.finish, reply.usage) == (
        "Oslø",
        "Hm",
        "whole",
        Tokens(1000, 100),
    )
    assert [(name, content_text(arguments)) for name, arguments in reply.tool_calls] == [("find", '{"q": 1}')]
    assert wire.join_stream(events[:-2]) is None
    assert wire.read_error(wire.join_stream([*events[:-2], {"type": "error", "error": {"message": "m"}}]))


def test_a_stream_without_usage_has_unknown_usage():
    wire = wire_format("chat")
    assert wire.read_reply(wire.join_stream(STREAMS["chat"][:-1])).usage is None


def paths(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from paths(value[key], (*path, key))


def replaced(value, path, new):
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], new)
    return copy


@pytest.mark.parametrize("api", APIS)
@given(junk=st.sampled_from([None, True, -1, 1.5, "", "x", [], [None], [{}], {}, {"type": []}]))
def test_no_json_makes_a_reader_raise(api, junk):
    wire = wire_format(api)
    request, events = wire.write_request(Request(messages=CHAT)), STREAMS[api]
    reply = wire.join_stream(events)
    for path in paths(request):
        assert isinstance(wire.read_request(replaced(request, path, junk)).text(), str)
    bodies = [replaced(reply, path, junk) for path in paths(reply)]
    bodies += [wire.join_stream(replaced(events, path, junk)) for path in paths(events) if len(path) > 1]
    for body in bodies:
        read = wire.read_reply(body)
        assert read is None or isinstance(read.text, str)
        assert Rejection.of(400, body, {}).kind == "refused"
