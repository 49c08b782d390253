"""Filling in `{{ field }}` in a scorer's options. What is filled in is never read as a template itself."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from gate.dataset.case import Case
from gate.errors import SetupError, Where
from gate.scorers.base import Scorer
from gate.suite.field_names import FIELD_BY_NAME, fold
from gate.text import as_text, dig, quote, quote_some, readable

_MARKUP = re.compile(r"(?s)\{%-?\s*raw\s*-?%\}(?P<raw>.*?)\{%-?\s*endraw\s*-?%\}|\{\{(?P<name>[^{}]+)\}\}")
_PATH = re.compile(r"\w+(\.\w+|\[\d+\])*")
_OF_GATE = ("id", "input", "expected", "context", "output", "baseline", "tags", "label", "expected_sources")


def has_templates(scorer: Scorer) -> bool:
    return any(mark in repr(getattr(scorer, option)) for option in scorer.templates for mark in ("{{", "{%"))


class Templates:
    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = cases

    @cached_property
    def _names(self) -> set[str]:
        """The fields of all the cases, under gate's names and their files'."""
        of_turns = {"expected" for case in self._cases for turn in case.turns if turn.expected}
        return of_turns | {name for case in self._cases for name in (*_fields(case), *case.columns)}

    def fill(self, scorer: Scorer, case: Case, where: Where) -> Scorer:
        used: dict[str, Any] = {}

        def field(found: re.Match[str] | None) -> Any:
            name = ((found and found["name"]) or "").strip()
            value = self._look_up(name, case, where)
            if value is not None:
                used[name] = value
            return value

        def replace(found: re.Match[str]) -> str:
            if (value := field(found)) is not None:
                return scorer.literal(_as_text(value))
            return found[0] if found["raw"] is None else found["raw"]

        def items(text: str) -> list[str]:
            """An item that is just a field is that field as it is, or each of its items."""
            value = field(_MARKUP.fullmatch(text))
            if value is None:
                return [_MARKUP.sub(replace, text)]
            return [as_text(item) for item in (value if isinstance(value, list) else [value])]

        def filled(option: Any) -> Any:
            if isinstance(option, list):
                return [item for text in option for item in items(text)]
            if isinstance(option, dict):
                return {key: filled(text) for key, text in option.items()}
            return option and _MARKUP.sub(replace, option)

        return scorer.filled_in(used, **{name: filled(getattr(scorer, name)) for name in scorer.templates})

    def _look_up(self, name: str, case: Case, where: Where) -> Any:
        """None where the name is no field of any case."""
        fields = _fields(case)
        path = [name] if name in fields or name in self._names else re.findall(r"\w+", name)
        if not path or not name.startswith(path[0]) or (path[0] not in fields and path[0] not in self._names):
            return None
        if path != [name] and not _PATH.fullmatch(name):
            cause = f"{quote(name)} is more than a field, and a scorer's braces take no filter or expression"
            raise SetupError(
                cause, "Write the field alone, or put text in {% raw %} and {% endraw %}.", where
            )
        head = path[0] if path[0] in fields else FIELD_BY_NAME.get(fold(path[0]), "")
        value = dig(fields, head, *(int(step) if step.isdecimal() else step for step in path[1:]))
        if value is None:
            cause = f"case {quote(case.id)} has no {quote(name)}, which the scorer at {where} uses"
            fix = "Add it, or limit the scorer to other cases with `tags`."
            raise SetupError(cause, f"{fix} The case has {quote_some([*fields], 20)}.", case.where)
        return value


def _fields(case: Case) -> dict[str, Any]:
    fields = case.own_fields | {name: getattr(case, name) for name in _OF_GATE}
    return {name: value for name, value in fields.items() if value is not None}


def _as_text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return readable(value)
