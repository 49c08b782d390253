"""OpenAI's Responses API."""

from typing import Any

from gate.providers.completion import Completion, Finish, Tokens, ToolCall
from gate.providers.formats.base import Body, WireFormat, count_at, read_logprob
from gate.providers.request import (
    Message,
    Request,
    content_text,
    image_part,
    image_url,
    split_system,
    tool_call,
)
from gate.text import dig, objects, text_at

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


class Responses(WireFormat):
    path = "/responses"
    prompt_fields = ("input", "instructions")
    schema_field = ("text", "format")

    def _write(self, request: Request) -> Body:
        system, messages = split_system(request.messages)
        # Unless told otherwise, OpenAI stores each response for at least 30 days.
        body: Body = {"input": [item for message in messages for item in _items(message)], "store": False}
        if system:
            body["instructions"] = system
        if request.schema:
            schema = {"name": request.schema_name, "strict": True, "schema": request.schema}
            body["text"] = {"format": {"type": "json_schema", **schema}}
        if request.top_logprobs:
            body |= {"include": ["message.output_text.logprobs"], "top_logprobs": request.top_logprobs}
        if request.no_cache_write:
            body["prompt_cache_options"] = {"mode": "explicit"}
        return body

    def _read_messages(self, body: Body) -> list[Body]:
        texts = (("system", text_at(body, "instructions")), ("user", text_at(body, "input")))
        messages: list[Message] = [{"role": role, "content": text} for role, text in texts if text]
        for item in objects(body, "input"):
            if item.get("type") == "function_call":
                call = tool_call(item.get("call_id"), item.get("name"), item.get("arguments"))
                if dig(messages, -1, "role") != "assistant":
                    messages.append({"role": "assistant", "content": None})
                messages[-1].setdefault("tool_calls", []).append(call)
            elif item.get("type") == "function_call_output":
                result = _read_content(item.get("output"))
                messages.append({"role": "tool", "tool_call_id": item.get("call_id"), "content": result})
            elif role := text_at(item, "role"):
                messages.append({"role": role, "content": _read_content(item.get("content"))})
        return messages

    def _read_reply(self, body: Any) -> Completion | None:
        items = objects(body, "output")
        status = text_at(body, "status") or "completed"
        reason = text_at(body, "incomplete_details", "reason") or status
        finish: Finish = "whole" if status == "completed" else "failed"
        if status == "incomplete":
            finish = "blocked" if reason == "content_filter" else "length"
        if not items and finish == "whole":
            return None
        messages = [item for item in items if item.get("type") == "message"]
        answers = [item for item in messages if item.get("phase") != "commentary"] or messages
        parts = [part for item in answers for part in objects(item, "content")]
        thoughts = (
            content_text(objects(item, "content") or objects(item, "summary"))
            for item in items
            if item.get("type") == "reasoning"
        )
        return Completion(
            text=content_text(parts),
            reasoning="\n".join(thoughts).strip(),
            refusal="".join(text_at(part, "refusal") for part in parts) or None,
            finish=finish,
            finish_reason=reason,
            tool_calls=[
                ToolCall(text_at(item, "name"), item.get("arguments"))
                for item in items
                if item.get("type") == "function_call"
            ],
            logprobs=[read_logprob(entry) for part in parts for entry in objects(part, "logprobs")],
        )

    def is_reply(self, body: Any) -> bool:
        return dig(body, "object") == "response" and isinstance(body.get("output"), list)

    def starts_stream(self, event: Body) -> bool:
        return event.get("type") == "response.created"

    def read_usage(self, body: Any) -> Tokens | None:
        usage = dig(body, "usage")
        cached = (
            count_at(usage, "input_tokens_details", name) for name in ("cached_tokens", "cache_write_tokens")
        )
        tokens = Tokens(count_at(usage, "input_tokens"), count_at(usage, "output_tokens"), *cached)
        return tokens if tokens.input else None

    def join_stream(self, events: list[Body]) -> Body | None:
        for event in reversed(events):
            if event.get("type") in _LAST_EVENTS:
                whole: Body | None = dig(event, "response", kind=dict)
                return whole
            if event.get("type") == "error":
                return {"error": event.get("error") or event}
        return None


def _items(message: Message) -> list[Body]:
    role, content = message["role"], message.get("content")
    if role == "tool":
        output = content_text(content)
        return [{"type": "function_call_output", "call_id": message.get("tool_call_id"), "output": output}]
    calls = [
        {
            "type": "function_call",
            "call_id": call.get("id"),
            "name": text_at(call, "function", "name"),
            "arguments": content_text(dig(call, "function", "arguments")),
        }
        for call in objects(message, "tool_calls")
    ]
    has_parts = isinstance(content, list) and role != "assistant"
    written = [_write_part(part) for part in objects(content)] if has_parts else content_text(content)
    return [{"type": "message", "role": role, "content": written}, *calls] if written or not calls else calls


def _write_part(part: Body) -> Body:
    if part.get("type") == "image_url":
        detail = text_at(part, "image_url", "detail") or "auto"
        return {"type": "input_image", "image_url": image_url(part), "detail": detail}
    return part | {"type": "input_text"} if part.get("type") == "text" else part


def _read_content(content: Any) -> Any:
    return [_read_part(part) for part in objects(content)] if isinstance(content, list) else content


def _read_part(part: Body) -> Body:
    if part.get("type") == "input_image" and part.get("image_url"):
        return image_part(part["image_url"])
    return {"type": "text", "text": part["text"]} if "text" in part else part


FORMAT = Responses()
