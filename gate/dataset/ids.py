"""Ids for the cases that have none. Baselines and labels pair cases by id, so the rule must not change."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from gate.dataset.case import Case
from gate.errors import SetupError
from gate.text import digest

# The fields that tell cases with one input apart. Those least likely to be edited come first.
_BEFORE_EXTRA = ("context",)
_AFTER_EXTRA = (
    "tags",
    "expected",
    "expected_tools",
    "output",
    "baseline",
    "label",
    "critical",
    "expected_sources",
    "turn_demands",
)


def assign_ids(cases: list[Case]) -> None:
    taken: dict[str, Case] = {}
    by_input: defaultdict[str, list[Case]] = defaultdict(list)
    for case in cases:
        if not case.id:
            by_input[_digest(case.input)[:12]].append(case)
        elif (first := taken.setdefault(case.id, case)) is not case:
            fix = f"It is also at {first.where}. Give each case its own id."
            raise SetupError(f"the id `{case.id}` is repeated", fix, case.where)
    for stem, sharing in by_input.items():
        for name, twins in [(stem, sharing)] if len(sharing) == 1 else _tell_apart(stem, sharing):
            number = 0
            for case in twins:
                while not case.id or case.id in taken:
                    number += 1
                    case.id = name if number == 1 else f"{name}-{number}"
                taken[case.id] = case


def derived_stem(case_id: str) -> str | None:
    """The part of a derived id that stands for the input."""
    found = re.fullmatch(r"([0-9a-f]{12})(-[0-9a-f]+)*", case_id)
    return found[1] if found else None


def _tell_apart(stem: str, cases: list[Case]) -> Iterator[tuple[str, list[Case]]]:
    """Name each case by only the fields that it takes to set it apart, so that the rest may be edited."""
    extras = sorted({name for case in cases for name in case.own_fields})
    groups: list[tuple[str, list[Case]]] = [("", cases)]
    for field in (*_BEFORE_EXTRA, *((name,) for name in extras), *_AFTER_EXTRA):
        finer = []
        for marks, group in groups:
            parts: defaultdict[str, list[Case]] = defaultdict(list)
            for case in group if len(group) > 1 else ():
                value = getattr(case, field) if isinstance(field, str) else case.own_fields.get(field[0])
                parts[_digest(value)].append(case)
            finer += (
                [(marks + mark, part) for mark, part in parts.items()] if len(parts) > 1 else [(marks, group)]
            )
        groups = finer
    for marks, group in groups:
        yield f"{stem}-{digest(marks)[:8]}" if marks else stem, group


def _digest(value: Any) -> str:
    """The order of an object's keys does not count."""
    return digest(value if isinstance(value, str) else [json.dumps(value, sort_keys=True)])
