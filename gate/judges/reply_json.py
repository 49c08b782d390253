"""Finding the one JSON object in a judge's reply, on a server that enforces no schema."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

LONGEST_REPAIR = 50_000  # characters; repair is slow

_START = re.compile(r"""\{\s*["']?\w+["']?\s*:""")
_STRING_OR_BRACE = re.compile(r'(?s)"(?:[^"\\]|\\.)*+"?|[{}]')
_FENCE = re.compile(r"(?i)```(json)?")
_VERDICT_KEY = re.compile(r"""(?i)[{,\n]\s*["']?verdict["']?\s*:""")
_VERDICT_IN_PROSE = re.compile(r"(?i:\bverdict\b)\W{1,8}(?:(?:is|of|would be|should be)\W{1,8})?(\w+)")


class NoObject(ValueError):
    """The message reads after "the reply"."""


def read_object(text: str, choices: tuple[str, ...], judged: Callable[[], str]) -> dict[str, Any]:
    """`judged` gives the text under judgement, whose own JSON must not pass for the judge's."""
    if (fields := _strict(text)) is not None:
        return fields
    start, end = _span(text)
    prose = _FENCE.sub("", f"{text[:start]}\n{text[end:]}").strip()
    if (fields := _strict(text[start:end])) is None:
        fields = _repaired(text[start:end])
    if prose:
        others = {word for word in _VERDICT_IN_PROSE.findall(prose) if word in choices}
        if others - {str(fields.get("verdict"))} or re.search(r"""["']verdict["']\s*:""", prose):
            raise NoObject("holds more than one verdict")
        if _START.search(text, end) and text.count("{", end) > text.count("}", end):
            raise NoObject("was cut off")
        if "rationale" not in fields or _squeezed(text[start:end]) in _squeezed(judged()):
            raise NoObject("only quotes a verdict")
    return fields


def _strict(text: str) -> dict[str, Any] | None:
    try:
        fields = from_json(text)
    except ValueError:
        return None
    if not isinstance(fields, dict):
        return None
    if text.count('"verdict"') > 1:
        pairs = json.loads(text, object_pairs_hook=list)
        if sum(name == "verdict" for name, _ in pairs) > 1:
            raise NoObject("holds more than one verdict")
    return fields


def _span(text: str) -> tuple[int, int]:
    """The first object that names a verdict or steps. The prose before it may quote other JSON."""
    end = 0
    while found := _START.search(text, end):
        depth = 0
        for token in _STRING_OR_BRACE.finditer(text, found.start()):
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            if not depth:
                break
        if depth:
            raise NoObject("was cut off")
        end = token.end()
        if re.search(r"""\b(verdict|steps)["']?\s*:""", text[found.start() : end]):
            return found.start(), end
    raise NoObject("holds no verdict")


def _repaired(text: str) -> dict[str, Any]:
    from json_repair import repair_json

    if len(_VERDICT_KEY.findall(text)) > 1:
        raise NoObject("holds more than one verdict")
    # Repair would pick the first of `"verdict": "C" / "D"`.
    hedged = re.search(r"""verdict["']?\s*:\s*["']\w+["'][ \t]*+(?![,}\r\n])""", text)
    if len(text) <= LONGEST_REPAIR and not hedged:
        with suppress(ValueError, RecursionError):
            if isinstance(fields := from_json(repair_json(text, skip_json_loads=True)), dict):
                return fields
    raise NoObject("holds no verdict")


def _squeezed(text: str) -> str:
    return re.sub(r"[\s\\]+", "", text)
