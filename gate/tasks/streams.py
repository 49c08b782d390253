"""A streamed reply, joined: server-sent events, JSON lines, or what a generator yields."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from gate.errors import Unavailable
from gate.providers.formats.base import format_of_stream, split_events
from gate.suite.paths import at_path
from gate.tasks.reply import json_in, read_json
from gate.text import as_text, dig, quote, text_at

_STREAM_START = re.compile(r"(data|event|id|retry|[0-9a-k]|):")
_AI_SDK_LINE = re.compile(r'([0-9a-k]):(["{\[].*)')  # Vercel's, before it took to server-sent events
_AI_SDK_PARTS = {"0": "text", "3": "error", "g": "reasoning"}
_EVENT_LINE = re.compile(r"(data|event|id|retry|):.*|")
_REASONING = re.compile(r"(?i)reason|think|thought")
_PLAIN_NAMES = {"", "message", "data", "token", "text", "chunk", "delta", "content", "answer", "output"}
_PIECE_PATHS = (
    *("output", "answer", "token", "token.text", "delta", "delta.text", "delta.content", "text"),
    *("content", "message.content", "response", "chunk", "data", "choices.0.delta.content", "choices.0.text"),
)


class Event(NamedTuple):
    data: Any
    name: str = ""

    @property
    def kind(self) -> str:
        return text_at(self.data, "type") or text_at(self.data, "event") or self.name


class Stream(list[Event]):
    pass


def stream_in(text: str) -> Stream | None:
    """For a text that came with no content type."""
    if not _STREAM_START.match(text):
        return None
    lines = text.replace("\r\n", "\n").split("\n")
    parts = [_AI_SDK_LINE.fullmatch(line) for line in lines if line]
    if len(parts) > 1 and all(parts):
        return Stream(Event(_json_or_text(p[2]), _AI_SDK_PARTS.get(p[1], p[1])) for p in parts if p)
    several = sum(line.startswith("data:") for line in lines) > 1 and "" in lines
    return server_sent_events(text) if several and all(map(_EVENT_LINE.fullmatch, lines)) else None


def has_event_fields(text: str) -> bool:
    return all(map(_EVENT_LINE.fullmatch, text.splitlines()))


def server_sent_events(text: str) -> Stream:
    events = list(split_events(text))
    # In a stream of plain text, a piece such as `[1]` or `"so"` is text too.
    parsed = [_json_or_text(data) for data, _ in events]
    plain_names = {name for (_, name), data in zip(events, parsed, strict=True) if data is None}
    return Stream(
        Event(raw if name in plain_names and not (data and isinstance(data, dict)) else data, name)
        for (raw, name), data in zip(events, parsed, strict=True)
    )


def json_lines(text: str) -> Stream:
    return Stream(Event(read_json(line)) for line in text.split("\n") if line.strip())


def provider_reply(stream: Stream) -> Any:
    """The whole reply, if this is a model provider's stream that reached its end."""
    events = [event.data for event in stream if isinstance(event.data, dict)]
    wire = format_of_stream(events[0]) if events else None
    return wire.join_stream(events) if wire else None


def join(stream: Stream, path: str | None) -> dict[str, Any]:
    """A reply object: the joined `output` and `reasoning`, and the events' other fields."""
    fields: dict[str, Any] = {}
    for event in stream:
        if event.kind == "error":
            return {"error": dig(event.data, "error") or dig(event.data, "message") or event.data or "error"}
        held = event.data if isinstance(event.data, dict) else {event.name: event.data}
        for name, value in held.items():
            if isinstance(value, list) and isinstance(fields.get(name), list):
                fields[name] += value
            elif value or name not in fields:
                fields[name] = value.copy() if isinstance(value, list) else value
    if fields.get("error"):
        return {"error": fields["error"]}
    fields.pop("", None)
    thoughts = [event for event in stream if _REASONING.search(event.kind)]
    said = [event for event in stream if not _REASONING.search(event.kind)]
    pieces = _pieces_at(said, path) if path else _usual_pieces(said)
    if not pieces and said:
        lack = f"no text at {quote(path)}" if path else "no piece of an answer that gate can be sure of"
        raise Unavailable(
            f"the task's stream has {lack}. Set `output` to the path of the text within each event"
            f"{_example(said)}."
        )
    reasoning = "".join(_usual_pieces(thoughts))
    return fields | {"output": _joined(pieces), "reasoning": reasoning}


def collect(stream: Stream, path: str) -> list[Any] | None:
    """What the events hold at a path, or in an event of that name."""
    found = []
    for event in stream:
        value = at_path(event.data, path)
        if (value := at_path({event.kind: event.data}, path) if value is None else value) is not None:
            found.append(value if isinstance(value, list) else [value])
    distinct = [items for at, items in enumerate(found) if not at or items != found[at - 1]]
    return [item for items in distinct for item in items] if found else None


def _json_or_text(data: str) -> Any:
    """None for text that is not a JSON object, list or string."""
    value = json_in(f"[{data}]") if data.startswith(("{", "[", '"')) else None
    return value[0] if isinstance(value, list) and len(value) == 1 else None


def _pieces_at(events: list[Event], path: str) -> list[str]:
    found = (at_path(event.data, path) for event in events)
    return [as_text(piece) for piece in found if piece is not None]


def _usual_pieces(events: list[Event]) -> list[str]:
    """Empty unless one kind of event holds the text, in one usual place."""
    found: dict[tuple[str, str], list[str]] = {}
    for event in events:
        for path in ("", *_PIECE_PATHS):
            if isinstance(piece := at_path(event.data, path), str) and piece:
                found.setdefault((event.kind, path), []).append(piece)
    if len(found) > 1:
        found = {place: pieces for place, pieces in found.items() if _names_the_answer(place[0])}
    return next(iter(found.values())) if len(found) == 1 else []


def _names_the_answer(kind: str) -> bool:
    return _PLAIN_NAMES.issuperset(re.split(r"[._-]", kind.removeprefix("response.")))


def _joined(pieces: list[str]) -> str:
    """Some streams end with the whole answer, and some repeat all of it so far in each event."""
    pieces = [piece for piece in pieces if piece]
    if len(pieces) > 2:
        grows = len(pieces[-1]) > len(pieces[0]) and all(b.startswith(a) for a, b in pairwise(pieces))
        if grows or pieces[-1] == "".join(pieces[:-1]):
            return pieces[-1]
    return "".join(pieces)


def _example(events: list[Event]) -> str:
    middle = events[len(events) // 2].data
    paths = [path for path in _text_paths(middle, "") if path not in ("type", "event", "id")]
    guess = f" (perhaps {quote(paths[-1])})" if paths and paths[-1] else ""
    return guess or f", which look like {quote(as_text(middle), 100)}"


def _text_paths(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, str):
        yield path
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _text_paths(item, f"{path}.{key}".lstrip("."))
