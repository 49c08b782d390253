"""A model provider on loopback that samples, and small apps that call it."""

import json
from itertools import count
from types import SimpleNamespace

from fakes import claude, completion, response

KEY = "sk-test-0123456789"
SSE = {"content-type": "text/event-stream"}

# The standard library starts faster than a real client. tests/test_replay_clients.py uses those.
CLIENT = """
import json, os, sys, time, urllib.request

def post(path, body, variable="OPENAI_BASE_URL", key="OPENAI_API_KEY"):
    headers = {"authorization": "Bearer " + os.environ[key], "content-type": "application/json"}
    request = urllib.request.Request(os.environ[variable] + path, json.dumps(body).encode(), headers)
    return urllib.request.urlopen(request)

def chat(question, system="Be brief.", model="gpt-4o-mini", **more):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    reply = post("/chat/completions", {"model": model, "messages": messages, **more})
    if more.get("stream"):
        events = [json.loads(line[5:]) for line in reply if line.startswith(b"data: {")]
        return "".join(event["choices"][0]["delta"].get("content", "") for event in events)
    return json.load(reply)["choices"][0]["message"]["content"]
"""


def write_app(project, code="def answer(question): return chat(question)"):
    project.file("app.py", f"{CLIENT}\n{code}\n")


def questions(number, **fields):
    return [{"id": f"c{n}", "input": f"What is item {n}?", **fields} for n in range(number)]


def suite(**keys):
    return {"task": {"python": "app:answer"}, "replay": True, "scorers": [{"contains": "good"}]} | keys


def events(*items, named=False):
    lines = [
        (f"event: {item['type']}\n" if named else "") + f"data: {json.dumps(item)}\n\n" for item in items
    ]
    return "".join(lines)


def pieces(text):
    return [text[at : at + 4] for at in range(0, len(text), 4)]


def chat_stream(text, usage=True, ends=True):
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    deltas = [{"role": "assistant", "content": piece} for piece in pieces(text)]
    chunks = [head | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas]
    if not ends:
        return 200, events(*chunks), SSE
    chunks.append(head | {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]})
    if usage:
        chunks.append(head | {"choices": [], "usage": completion("")["usage"]})
    return 200, events(*chunks) + "data: [DONE]\n\n", SSE


def claude_stream(text):
    deltas = [{"type": "text_delta", "text": piece} for piece in pieces(text)]
    items = [
        {"type": "message_start", "message": claude(stop_reason=None)},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 100}},
        {"type": "message_stop"},
    ]
    return 200, events(*items, named=True), SSE


def reply_to(request, text):
    """In the request's own format. A model that is given a tool calls it once before it answers."""
    body, path = request.body, request.path.partition("?")[0]
    if path.endswith("/embeddings"):
        vector = {"object": "embedding", "index": 0, "embedding": [0.5, 0.25]}
        return {
            "object": "list",
            "model": "m",
            "data": [vector],
            "usage": {"prompt_tokens": 7, "total_tokens": 7},
        }
    if path.endswith("/messages"):
        return claude_stream(text) if body.get("stream") else claude(text)
    if path.endswith("/responses"):
        if body.get("tools") and "function_call_output" not in json.dumps(body):
            call = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "stock"}
            return response(call | {"arguments": '{"item": "pen"}'})
        return response(text)
    if body.get("tools") and body["messages"][-1]["role"] != "tool":
        call = {
            "id": "call_1",
            "type": "function",
            "function": {"name": "stock", "arguments": '{"item": "pen"}'},
        }
        return completion("", message={"role": "assistant", "tool_calls": [call]}, finish_reason="tool_calls")
    if body.get("stream"):
        return chat_stream(text, usage=body.get("stream_options", {}).get("include_usage"))
    return completion(text)


def start_provider(server, monkeypatch):
    """No two of its answers are the same. Set `answer` to a function of the request to change them."""
    samples, model = count(), SimpleNamespace()
    model.answer = lambda request: f"good, sample {next(samples)}, for {request.text}"

    def respond(request):
        answer = model.answer(request)
        return reply_to(request, answer) if isinstance(answer, str) else answer

    started = server(respond)
    model.url, model.requests = started.url, started.requests
    monkeypatch.setenv("OPENAI_BASE_URL", started.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    return model


def outputs(run):
    return [case.output for case in run.cases]
