"""Anthropic's Messages API."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from gate.providers.completion import Completion, Finish, Tokens, ToolCall
from gate.providers.formats.base import Body, WireFormat, count_at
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

VERSION = "2026-10-21"
MAX_TOKENS = 16_000  # the API requires a limit, and thinking counts towards it

_FINISH: dict[str, Finish] = {
    **dict.fromkeys(("max_tokens", "model_context_window_exceeded", "pause_turn"), "length"),
    "refusal": "blocked",
    "schema_enforcement_failed": "failed",
}
_DATA_URL = re.compile(r"data:([^;,]+)[^,]*;base64,")


class Anthropic(WireFormat):
    default_url = "https://api.anthropic.com"
    url_variable = "ANTHROPIC_BASE_URL"
    key_variable = "ANTHROPIC_API_KEY"
    path = "/messages"
    prompt_fields = ("messages", "system")
    schema_field = ("output_config", "format")

    def url(self, base: str) -> str:
        return f"{base.removesuffix(self.path).removesuffix('/v1')}/v1{self.path}"

    def headers(self, key: str) -> dict[str, str]:
        return {"anthropic-version": VERSION} | ({"x-api-key": key} if key else {})

    def _write(self, request: Request) -> Body:
        system, messages = split_system(request.messages)
        body: Body = {"max_tokens": MAX_TOKENS, "messages": list(map(_write_message, messages))}
        if system:
            body["system"] = system
        if request.schema:
            body["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
        return body

    def _read_messages(self, body: Body) -> list[Body]:
        system = content_text(body.get("system"))
        messages: list[Message] = [{"role": "system", "content": system}] if system else []
        for message in objects(body, "messages"):
            blocks, role = objects(message, "content"), text_at(message, "role")
            messages += [
                {"role": "tool", "tool_call_id": block.get("tool_use_id"), "content": _read_content(block)}
                for block in _of_type(blocks, "tool_result")
            ]
            calls = [
                tool_call(block.get("id"), block.get("name"), block.get("input"))
                for block in _of_type(blocks, "tool_use")
            ]
            if (content := _read_content(message)) or calls:
                messages.append(
                    {"role": role, "content": content or None} | ({"tool_calls": calls} if calls else {})
                )
        return messages

    def _read_reply(self, body: Any) -> Completion | None:
        blocks, reason = objects(body, "content"), text_at(body, "stop_reason")
        if not blocks and not reason:
            return None
        return Completion(
            text=content_text(_of_type(blocks, "text")),
            reasoning="\n".join(text_at(block, "thinking") for block in _of_type(blocks, "thinking")),
            finish=_FINISH.get(reason, "whole"),
            finish_reason=f"{reason}: {text_at(body, 'stop_details', 'explanation')}".removesuffix(": "),
            tool_calls=[
                ToolCall(text_at(block, "name"), block.get("input")) for block in _of_type(blocks, "tool_use")
            ],
        )

    def is_reply(self, body: Any) -> bool:
        match body:
            case {"role": "assistant", "stop_reason": str(), "content": list()}:
                return True
        return False

    def starts_stream(self, event: Body) -> bool:
        return event.get("type") == "message_start"

    def read_usage(self, body: Any) -> Tokens | None:
        usage = dig(body, "usage")
        cached = count_at(usage, "cache_read_input_tokens"), count_at(usage, "cache_creation_input_tokens")
        read = count_at(usage, "input_tokens") + sum(cached)
        for_an_hour = count_at(usage, "cache_creation", "ephemeral_1h_input_tokens")
        return Tokens(read, count_at(usage, "output_tokens"), *cached, for_an_hour) if read else None

    def join_stream(self, events: list[Body]) -> Body | None:
        if errors := _of_type(events, "error"):
            return errors[0]
        if not _of_type(events, "message_stop"):
            return None
        body = dict(dig(_of_type(events, "message_start"), 0, "message", kind=dict) or {})
        for event in _of_type(events, "message_delta"):
            counts = {name: n for name, n in (dig(event, "usage", kind=dict) or {}).items() if n is not None}
            body |= dig(event, "delta", kind=dict) or {}
            body["usage"] = (dig(body, "usage", kind=dict) or {}) | counts
        deltas = defaultdict(list)
        for event in _of_type(events, "content_block_delta"):
            deltas[count_at(event, "index")].append(event.get("delta"))
        blocks = []
        for event in _of_type(events, "content_block_start"):
            block = dict(dig(event, "content_block", kind=dict) or {})
            for name in ("text", "thinking", "partial_json"):
                if joined := "".join(text_at(delta, name) for delta in deltas[count_at(event, "index")]):
                    block[name] = text_at(block, name) + joined
            if "partial_json" in block:
                block["input"] = _parsed(block.pop("partial_json"))
            blocks.append(block)
        return body | {"content": blocks}


def _of_type(items: list[Body], kind: str) -> list[Body]:
    return [item for item in items if item.get("type") == kind]


def _parsed(arguments: Any) -> Any:
    with suppress(ValueError):
        return from_json(arguments) if isinstance(arguments, str) else arguments
    return arguments


def _write_message(message: Message) -> Body:
    given = message.get("content")
    content = (
        [_write_part(part) for part in objects(given)] if isinstance(given, list) else content_text(given)
    )
    if message["role"] == "tool":
        result = {"type": "tool_result", "tool_use_id": message.get("tool_call_id"), "content": content}
        return {"role": "user", "content": [result]}
    calls = [
        {
            "type": "tool_use",
            "id": call.get("id"),
            "name": text_at(call, "function", "name"),
            "input": _parsed(dig(call, "function", "arguments") or {}),
        }
        for call in objects(message, "tool_calls")
    ]
    if calls and isinstance(content, str):
        content = [{"type": "text", "text": content}] if content else []
    return {"role": message["role"], "content": [*content, *calls] if calls else content}


def _write_part(part: Body) -> Body:
    if part.get("type") != "image_url" or not (url := image_url(part)):
        return part
    if inline := _DATA_URL.match(url):
        return {
            "type": "image",
            "source": {"type": "base64", "media_type": inline[1], "data": url[inline.end() :]},
        }
    return {"type": "image", "source": {"type": "url", "url": url}}


def _read_content(holder: Body) -> Any:
    if not isinstance(holder.get("content"), list):
        return holder.get("content")
    others = ("tool_use", "tool_result", "thinking", "redacted_thinking")
    return [_read_part(block) for block in objects(holder, "content") if block.get("type") not in others]


def _read_part(block: Body) -> Body:
    if block.get("type") == "image":
        inline = f"data:{text_at(block, 'source', 'media_type')};base64,{text_at(block, 'source', 'data')}"
        return image_part(text_at(block, "source", "url") or inline)
    return {"type": "text", "text": block.get("text")} if block.get("type") == "text" else block


FORMAT = Anthropic()
