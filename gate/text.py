"""Small text helpers that every stage shares."""

import hashlib
import json
import math
from collections.abc import Sequence
from fractions import Fraction
from types import UnionType
from typing import Any, TypeGuard

from pydantic_core import to_json


def as_text(value: Any) -> str:
    """Text as it is; anything else as JSON."""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def dig(value: Any, *path: str | int, kind: type | UnionType = object) -> Any:
    """The value at a path, or None where it is missing or of another kind."""
    for step in path:
        try:
            value = value[step]
        except LookupError, TypeError:
            return None
    return value if isinstance(value, kind) else None


def objects(value: Any, *path: str | int) -> list[dict[str, Any]]:
    """The objects in the list at a path."""
    return [item for item in dig(value, *path, kind=list) or () if isinstance(item, dict)]


def text_at(value: Any, *path: str | int) -> str:
    return dig(value, *path, kind=str) or ""


def is_chat(value: Any) -> TypeGuard[list[dict[str, Any]]]:
    return isinstance(value, list) and bool(value) and all(map(_is_turn, value))


def _is_turn(turn: Any) -> bool:
    """Other records can have a `role` too, but hold no message."""
    has_role = isinstance(turn, dict) and isinstance(turn.get("role"), str)
    return has_role and not turn.keys().isdisjoint(("content", "parts", "tool_calls", "function_call"))


def conversation(asked: Sequence[Any], answers: Sequence[str | None]) -> list[dict[str, Any]]:
    """Chat messages that end with the user's last."""
    messages: list[dict[str, Any]] = []
    for at, said in enumerate(asked):
        if 0 < at <= len(answers):
            messages.append({"role": "assistant", "content": answers[at - 1]})
        messages.append({"role": "user", "content": said})
    return messages


def turn_text(turn: dict[str, Any]) -> str:
    """What a chat message says, with any tool calls it holds."""
    extras = {key: value for key, value in turn.items() if key not in ("role", "content")}
    return "\n".join(as_text(part) for part in (turn.get("content"), extras) if part)


def readable(value: Any) -> str:
    """A case's input for a person to read: a conversation gets a line for each turn."""
    if is_chat(value):
        return "\n".join(f"{turn['role']}: {turn_text(turn)}" for turn in value)
    return as_text(value)


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def clip_start(text: str, limit: int) -> str:
    return text if len(text) <= limit else "…" + text[1 - limit :]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(part: int | Fraction, whole: int) -> str:
    """A rate, rounded down so that it never appears to reach a threshold that it misses."""
    return f"{math.floor(Fraction(1000 * part, whole or 1)) / 10:g}%"


def digest(*parts: Any) -> str:
    """A stable name for JSON values. Stored runs, labels and caches depend on it."""
    return hashlib.blake2b(to_json(parts), digest_size=16).hexdigest()


def quote(text: str, limit: int = 80) -> str:
    """A user's word inside one of gate's sentences."""
    return f"`{clip(' '.join(text.split()), limit).replace('`', chr(39))}`"


def quote_some(names: list[str], shown: int = 5) -> str:
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(map(quote, names[:shown])) + more
