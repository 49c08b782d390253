"""Reading the calls that only apps make: Gemini's own API, embeddings and plain text."""

from typing import Any, Protocol

from gate.providers.completion import Completion, Tokens, ToolCall
from gate.providers.formats.base import Body, count_at, wire_format, without
from gate.providers.request import Message, Request, content_text, tool_call
from gate.text import dig, objects, text_at


class Reader(Protocol):
    """The reading half of a `WireFormat`."""

    def read_request(self, body: Any) -> Request: ...
    def read_reply(self, body: Any) -> Completion | None: ...
    def read_usage(self, body: Any) -> Tokens | None: ...
    def read_error(self, body: Any) -> Any: ...
    def join_stream(self, events: list[Body]) -> Body | None: ...


class Embeddings:
    def read_request(self, body: Any) -> Request:
        return Request(messages=[], params=body)

    def read_reply(self, body: Any) -> Completion | None:
        return None

    def read_usage(self, body: Any) -> Tokens | None:
        read = count_at(body, "usage", "prompt_tokens") or count_at(body, "usage", "total_tokens")
        return Tokens(read, 0) if read else None

    def read_error(self, body: Any) -> Any:
        return dig(body, "error")

    def join_stream(self, events: list[Body]) -> Body | None:
        return None


class TextCompletions(Embeddings):
    def read_request(self, body: Any) -> Request:
        message = {"role": "user", "content": body.get("prompt")}
        return Request(messages=[message], params=without(body, ["prompt"]))

    def read_reply(self, body: Any) -> Completion | None:
        return Completion(text=text_at(body, "choices", 0, "text"))

    def read_usage(self, body: Any) -> Tokens | None:
        return wire_format("chat").read_usage(body)

    def join_stream(self, events: list[Body]) -> Body | None:
        if not any(dig(event, "choices", 0, "finish_reason") for event in events):
            return None
        text = "".join(text_at(event, "choices", 0, "text") for event in events)
        usage = next((event["usage"] for event in reversed(events) if event.get("usage")), None)
        return {"choices": [{"text": text}], "usage": usage}


class Gemini(Embeddings):
    def read_request(self, body: Any) -> Request:
        system = content_text(objects(body, "systemInstruction", "parts"))
        messages: list[Message] = [{"role": "system", "content": system}] if system else []
        for content in objects(body, "contents"):
            parts = objects(content, "parts")
            messages += [
                {"role": "tool", "tool_call_id": result.get("name"), "content": result.get("response")}
                for result in objects([part.get("functionResponse") for part in parts])
            ]
            calls = [tool_call(call.name, call.name, call.arguments) for call in _function_calls(parts)]
            if (text := content_text(parts)) or calls:
                role = "assistant" if content.get("role") == "model" else "user"
                messages.append({"role": role, "content": text} | ({"tool_calls": calls} if calls else {}))
        return Request(messages=messages, params=without(body, ("contents", "systemInstruction")))

    def read_reply(self, body: Any) -> Completion | None:
        parts = objects(body, "candidates", 0, "content", "parts")
        text = content_text([part for part in parts if not part.get("thought")])
        return Completion(text=text, tool_calls=_function_calls(parts))

    def read_usage(self, body: Any) -> Tokens | None:
        usage = dig(body, "usageMetadata")
        read = count_at(usage, "promptTokenCount")
        written = count_at(usage, "candidatesTokenCount") + count_at(usage, "thoughtsTokenCount")
        return Tokens(read, written, count_at(usage, "cachedContentTokenCount")) if read else None

    def join_stream(self, events: list[Body]) -> Body | None:
        if not any(dig(each, "candidates", 0, "finishReason") or "promptFeedback" in each for each in events):
            return None
        parts = [part for event in events for part in objects(event, "candidates", 0, "content", "parts")]
        return events[-1] | {"candidates": [{"content": {"parts": parts}}]}


def _function_calls(parts: list[Body]) -> list[ToolCall]:
    calls = objects([part.get("functionCall") for part in parts])
    return [ToolCall(text_at(call, "name"), call.get("args")) for call in calls]
