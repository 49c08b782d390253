"""Conversations in a dataset, in the message forms of OpenAI, Azure, LangChain and ShareGPT."""

from typing import Any, NamedTuple

from gate.text import as_text, objects, text_at

Message = dict[str, Any]

_ROLES = {role: role for role in ("system", "developer", "user", "assistant", "tool", "function")}
_ROLES |= {"human": "user", "ai": "assistant", "gpt": "assistant", "model": "assistant"}


class ClosingAnswer(NamedTuple):
    """What the assistant said and did after the user's last message."""

    text: str
    calls: list[Any]
    context: Any  # Azure keeps it in the message


def read_chat(value: Any) -> list[Message] | None:
    """A message or a list of them, alone or under `messages`, each with a `role` and `content`."""
    if isinstance(value, dict):
        value = value.get("messages", [value])
    if not isinstance(value, list) or not value:
        return None
    messages = [message for item in value if (message := _message(item))]
    return messages if len(messages) == len(value) else None


def split_answer(messages: list[Message]) -> tuple[list[Message], ClosingAnswer | None]:
    """The messages up to the user's last, and the answer, if the conversation ends with one."""
    roles = [_ROLES[message["role"]] for message in messages]
    if roles[-1] != "assistant":
        return messages, None
    start = len(roles)
    while start and roles[start - 1] in ("assistant", "tool", "function"):
        start -= 1
    results = {
        m["tool_call_id"]: m.get("content") for m in messages if isinstance(m.get("tool_call_id"), str)
    }
    calls = []
    for message in messages[start:]:
        calls += objects(message, "tool_calls")
        for part in objects(message, "content"):
            if part.get("type") in ("tool_call", "tool_use"):
                calls.append(part.get("tool_call", part))
    calls = [{"result": results.get(str(call.get("id", call.get("tool_call_id"))))} | call for call in calls]
    content = messages[-1].get("content")
    if parts := objects(content):
        content = "".join(text_at(part, "text") for part in parts)
    return messages[:start], ClosingAnswer(as_text(content or ""), calls, messages[-1].get("context"))


def _message(item: Any) -> Message | None:
    if not isinstance(item, dict):
        return None
    role = _ROLES.get(str(item.get("role", item.get("type", item.get("from")))))
    body = item["data"] if isinstance(item.get("data"), dict) else item
    if role is None or body.keys().isdisjoint(("content", "tool_calls", "value")):
        return None
    if "role" in item:
        return item
    calls = {"tool_calls": body["tool_calls"]} if body.get("tool_calls") else {}
    return {"role": role, "content": body.get("content", body.get("value"))} | calls
