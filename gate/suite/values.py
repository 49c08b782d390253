"""JSON values that remember how and where they were typed.

A reader cannot know whether `1.10` is meant as text or as a number. It keeps both, and the field decides.
"""

import math
from typing import Any

from gate.errors import SetupError, Where
from gate.suite import limits

WORDS = {"true": True, "false": False, "null": None}


class Number(float):
    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text

    @property
    def changes_spelling(self) -> bool:
        """Whether it would be written back differently, as `1.10` is."""
        return self.text != float.__repr__(self)


class YamlKeyword(str):
    """`True`, `FALSE`, `Null` and the like in YAML: text, except where JSON is meant."""

    __slots__ = ()


class LinedDict(dict[str, Any]):
    __slots__ = ("lines",)
    lines: dict[str, int]


class LinedList(list[Any]):
    __slots__ = ("lines",)
    lines: list[int]


def as_typed(value: Any) -> Any:
    """A scalar as the text that was typed. Nulls, lists and mappings are left alone."""
    if isinstance(value, Number):
        return value.text
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if isinstance(value, str | int | float) else value


def as_json(value: Any, depth: int = 1, keep_spelling: bool = False) -> Any:
    """A copy made of plain values. With `keep_spelling`, a number such as `1.10` becomes text."""
    if type(value) is str:
        return value
    if isinstance(value, dict | list):
        if depth > limits.NESTING:
            raise limits.too_deep()
        if isinstance(value, list):
            return [as_json(item, depth + 1, keep_spelling) for item in value]
        return {key: as_json(item, depth + 1, keep_spelling) for key, item in value.items()}
    if isinstance(value, YamlKeyword):
        return WORDS[value.lower()]
    if isinstance(value, Number):
        if keep_spelling and value.changes_spelling:
            return value.text
        if not math.isfinite(value):
            raise SetupError(f"the number {value.text} is too large", "Put it in quotes to make it text.")
        return float(value)
    return value


def locate(value: Any, where: Where, *keys: str | int) -> Where:
    """The line of a nested key, or of the closest enclosing one that has a line."""
    line = where.line
    for key in keys:
        if has_key(value, key):
            line = value.lines[key] if hasattr(value, "lines") else line
            value = value[key]
    return Where(where.file, line)


def has_key(value: Any, key: str | int) -> bool:
    return key in range(len(value)) if isinstance(value, list) else isinstance(value, dict) and key in value
