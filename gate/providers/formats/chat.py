"""OpenAI's Chat Completions, which most other servers speak too."""

from collections import defaultdict
from typing import Any

from gate.providers.completion import Completion, Finish, Tokens, ToolCall
from gate.providers.formats.base import Body, WireFormat, count_at, read_logprob
from gate.providers.request import Request, content_text, tool_call
from gate.text import dig, objects, text_at

# Servers have many words for an ordinary end, so only the others are listed.
_FINISH: dict[str, Finish] = {
    **dict.fromkeys(("length", "model_length", "max_tokens", "model_context_window_exceeded"), "length"),
    **dict.fromkeys(("content_filter", "content_filtered", "guardrail_intervened", "refusal"), "blocked"),
    **dict.fromkeys(("safety", "recitation", "prohibited_content", "sensitive"), "blocked"),
    **dict.fromkeys(("error", "abort", "insufficient_system_resource", "function_call_filter"), "failed"),
}
_STREAMED_TEXTS = ("content", "refusal", "reasoning_content", "reasoning")
LAST_EVENT = {"choices": [{"finish_reason": "stop"}]}  # for servers that end a stream without one


class Chat(WireFormat):
    path = "/chat/completions"
    prompt_fields = ("messages",)
    schema_field = ("response_format",)

    def _write(self, request: Request) -> Body:
        body: Body = {"messages": request.messages}
        if request.schema:
            schema = {"name": request.schema_name, "strict": True, "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif request.json_mode:
            body["response_format"] = {"type": "json_object"}
        if request.top_logprobs and request.params.get("logprobs", True):
            body |= {"logprobs": True, "top_logprobs": request.top_logprobs}
        if request.no_cache_write:
            body["prompt_cache_options"] = {"mode": "explicit"}
        return body

    def _read_messages(self, body: Body) -> list[Body]:
        return [message for message in objects(body, "messages") if text_at(message, "role")]

    def _read_reply(self, body: Any) -> Completion | None:
        choice = dig(body, "choices", 0)
        message, reason = dig(choice, "message", kind=dict), text_at(choice, "finish_reason")
        finish = _FINISH.get(reason.partition(":")[0].lower(), "whole")  # Gemini adds ": DETAIL"
        if message is None and finish == "whole":
            return None
        return Completion(
            text=content_text(dig(message, "content")),
            reasoning=text_at(message, "reasoning_content") or text_at(message, "reasoning"),
            refusal=text_at(message, "refusal") or None,
            finish=finish,
            finish_reason=reason,
            tool_calls=[
                ToolCall(text_at(call, "function", "name"), dig(call, "function", "arguments"))
                for call in objects(message, "tool_calls")
            ],
            logprobs=list(map(read_logprob, objects(choice, "logprobs", "content"))),
        )

    def read_error(self, body: Any) -> Any:
        return dig(body, "choices", 0, "error") or dig(body, "error") or dig(body, 0, "error")

    def is_reply(self, body: Any) -> bool:
        return dig(body, "choices", 0, "message", kind=dict) is not None

    def starts_stream(self, event: Body) -> bool:
        return "choices" in event

    def read_usage(self, body: Any) -> Tokens | None:
        usage = dig(body, "usage")
        read, details = count_at(usage, "prompt_tokens"), dig(usage, "prompt_tokens_details")
        # Gemini and xAI count thinking only in the total.
        written = max(count_at(usage, "completion_tokens"), count_at(usage, "total_tokens") - read)
        cached = count_at(details, "cached_tokens") or count_at(usage, "prompt_cache_hit_tokens")
        cache_write = count_at(details, "cache_write_tokens") or count_at(
            usage, "cache_creation_input_tokens"
        )
        return Tokens(read, written, cached, cache_write) if read else None

    def join_stream(self, events: list[Body]) -> Body | None:
        choices = [
            choice for event in events for choice in objects(event, "choices") if not choice.get("index")
        ]
        if failed := next((event for event in events if self.read_error(event)), None):
            return failed
        reasons = [reason for choice in choices if (reason := choice.get("finish_reason"))]
        if not reasons:
            return None
        deltas = [choice.get("delta") for choice in choices]
        message: Body = {name: "".join(text_at(delta, name) for delta in deltas) for name in _STREAMED_TEXTS}
        pieces = defaultdict(list)
        for delta in deltas:
            for piece in objects(delta, "tool_calls"):
                # Gemini gives each call whole, with no index.
                pieces[str(piece.get("index", piece.get("id")))].append(piece)
        message["tool_calls"] = [
            tool_call(
                call[0].get("id"),
                text_at(call[0], "function", "name"),
                "".join(text_at(piece, "function", "arguments") for piece in call),
            )
            for call in pieces.values()
        ]
        usage = next((event["usage"] for event in reversed(events) if event.get("usage")), None)
        return {"choices": [{"message": message, "finish_reason": reasons[-1]}], "usage": usage}


def omits_usage(request: Body) -> bool:
    """A stream reports its usage only when asked."""
    return request.get("stream") is True and not dig(request, "stream_options", "include_usage")


def asking_for_usage(request: Body) -> Body:
    options = dig(request, "stream_options", kind=dict) or {}
    return request | {"stream_options": options | {"include_usage": True}}


def holds_only_usage(event: Body) -> bool:
    return bool(event.get("usage")) and not event.get("choices")


FORMAT = Chat()
