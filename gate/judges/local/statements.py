"""A context as short statements: the sentences of its prose, and the fields of its JSON put into words."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import regex

from gate.judges.local.layout import read_layout, under_headings
from gate.judges.local.terms import Term, content_terms, terms

_RECORD_FIELDS = 8
_DEEPEST = 50
_FLAG_WORDS = {True: "yes", False: "no", None: "unknown"}


class Flag(NamedTuple):
    """A field that is true, false or null."""

    key: str  # of the last word of its name
    value: bool | None


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    terms: list[Term]
    keys: frozenset[str]
    flag: Flag | None = None


def statements(passage: str) -> Iterator[Statement]:
    try:
        data = json.loads(passage, parse_float=str, parse_int=str, parse_constant=str)
    except ValueError, RecursionError:
        data = None
    return _describe(data, ()) if isinstance(data, dict | list) else _prose(passage)


def _prose(text: str, flag: Flag | None = None) -> Iterator[Statement]:
    for part in read_layout(text):
        sentence = under_headings(part.headings, part.text)
        found = terms(sentence)
        yield Statement(sentence, found, frozenset(word.key for word in found if word.is_content), flag)


def _describe(data: Any, path: tuple[str, ...]) -> Iterator[Statement]:
    label = " ".join(path[-2:]).strip()
    if len(path) > _DEEPEST:
        yield from _prose(json.dumps(data, ensure_ascii=False))
    elif isinstance(data, dict):
        yield from _fields({_spaced(name): value for name, value in data.items()}, path)
    elif isinstance(data, list) and all(map(_is_short, data)):
        yield from _prose(f"{label}: {', '.join(data) or 'none'}")
    elif isinstance(data, list):
        for item in data:
            yield from _record(item, path) if isinstance(item, dict) else _describe(item, (*path, ""))
    elif isinstance(data, str) and data not in ("yes", "no"):
        yield from _prose(f"{label}: {data}")
    else:
        value = None if data is None else data in (True, "yes")
        name = content_terms(label)
        yield from _prose(f"{label}: {_FLAG_WORDS[value]}", Flag(name[-1].key, value) if name else None)


def _fields(data: dict[str, Any], path: tuple[str, ...]) -> Iterator[Statement]:
    """Fields with the same short value share a statement, as the days of a timetable do."""
    names_by_value = defaultdict(list)
    for name, value in data.items():
        if _is_short(value) and value not in ("yes", "no"):
            names_by_value[value].append(name)
    for value, names in names_by_value.items():
        yield from _prose(" ".join([*path[-1:], _field(", ".join(names), value)]))
    for name, value in data.items():
        if not (_is_short(value) and value in names_by_value):
            yield from _describe(value, (*path, name))


def _record(item: dict[str, Any], path: tuple[str, ...]) -> Iterator[Statement]:
    """The fields of a list's item stay together, or one item's price could pass for another's."""
    fields = [_field(_spaced(name), value) for name, value in item.items() if _is_cell(value)]
    for start in range(1, len(fields) + (len(fields) == 1), _RECORD_FIELDS):
        yield from _prose(" ".join([*path[-1:], ", ".join([fields[0], *fields[start:][:_RECORD_FIELDS]])]))
    yield from _describe({name: value for name, value in item.items() if not _is_cell(value)}, (*path, ""))


def _is_cell(value: Any) -> bool:
    return value is None or isinstance(value, bool) or _is_short(value)


def _is_short(value: Any) -> bool:
    return isinstance(value, str) and len(value) <= 60


def _spaced(name: str) -> str:
    return regex.sub(r"(?<=\p{Ll})(?=\p{Lu}\p{Ll}{2})|_", " ", name)


def _field(name: str, value: str | bool | None) -> str:
    if isinstance(value, bool):  # Among other fields, the model loses track of which a "no" belongs to.
        return f"{'with' if value else 'without'} {name}"
    return f"{name}: {'unknown' if value is None else _clock_times(value)}"


def _clock_times(value: str) -> str:
    """A range of 24-hour times as people say it, since the model cannot convert them."""
    if not (match := regex.fullmatch(r"(\d\d?):(\d\d?) ?- ?(\d\d?):(\d\d?)", value)):
        return value
    numbers = [int(number) for number in match.groups()]
    return " to ".join(
        f"{hour % 12 or 12}:{minute:02} {'PM' if 12 <= hour < 24 else 'AM'}"
        for hour, minute in (numbers[:2], numbers[2:])
    )
