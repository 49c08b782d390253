"""Reads a suite file and spells out its shorthands."""

import re
import shlex
from fractions import Fraction
from pathlib import Path
from typing import Any

from gate.errors import SetupError, Where
from gate.suite import limits
from gate.suite.dataset_parts import dataset_parts
from gate.suite.schema import (
    Suite,
    SuiteKeys,
    scorer_entries,
)
from gate.suite.source import open_text
from gate.suite.validation import validate
from gate.suite.values import as_typed, locate
from gate.suite.yaml_reader import read_yaml
from gate.text import as_text, clip

_RATE = re.compile(r"((?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,2})?)\s*(%?)")


def load_suite(path: Path) -> Suite:
    file = Where(str(path))
    written = _read(path)
    keys = validate(SuiteKeys, written, file)

    def at(*names: str) -> Where:
        return locate(written, file, *names)

    dataset_parts(keys.dataset, at("dataset"))  # reports a mistake in this key before any file is read
    return Suite(
        file=path,
        name=keys.name or path.stem,
        dataset=keys.dataset,
        task=keys.task,
        judge=keys.judge,
        scorers=scorer_entries(keys.scorers, at("scorers")),
        threshold=parse_threshold(keys.threshold, at("threshold")),
        thresholds={
            tag: parse_threshold(rate, at("thresholds", tag)) for tag, rate in (keys.thresholds or {}).items()
        },
        max_regressions=keys.max_regressions,
        repeats=keys.repeats,
        confirm=keys.confirm,
        max_cost=keys.max_cost,
        replay=keys.replay,
        max_increase=keys.max_increase.model_dump(exclude_none=True) if keys.max_increase else {},
        review_below=keys.review_below,
        written=written,
    )


def parse_threshold(text: Any, where: Where | None = None) -> Fraction:
    """A pass rate, exactly: `90%`, `0.9` and `90` are the same, and `1` is 100%."""
    typed = "" if text is None else as_text(as_typed(text)).strip()
    match = _RATE.fullmatch(typed)
    if not match or Fraction(match[1]) > 100:
        cause = f"the threshold `{clip(typed, 40)}` is not a rate from 0% to 100%"
        raise SetupError(cause if typed else "the threshold is empty", "Write it as 90%, 0.9 or 90.", where)
    number = Fraction(match[1])
    if not match[2] and 1 < number < 2:  # read as a percentage, a slip would open the gate
        raise SetupError(f"the threshold `{typed}` is above 1", f"Write {typed}% if you mean that.", where)
    return number / 100 if match[2] or number > 1 else number


def _read(path: Path) -> dict[str, Any]:
    where = Where(str(path))
    if not path.exists():
        for config in sorted(path.parent.glob("promptfooconfig.*")):
            fix = f"Give its path, or make one with `gate import {shlex.quote(str(config))}`."
            raise SetupError("there is no such suite file", fix, where)
        raise SetupError(
            "there is no such suite file", "Give its path, or start one with `gate init`.", where
        )
    if path.stem == "promptfooconfig":  # it may be a program, which cannot be read as YAML
        raise _of_promptfoo(path)
    with open_text(path) as file:
        text = file.read(limits.SUITE_BYTES + 1)
    if len(text.encode()) > limits.SUITE_BYTES:
        fix = "Move the cases to a file of their own: `dataset: cases.yaml`."
        raise SetupError("this suite file is larger than the limit of 1 MB", fix, where)
    written = read_yaml(text, str(path))
    if not isinstance(written, dict):
        cause = "this suite file is empty" if written is None else "this file is not a suite"
        raise SetupError(cause, "A suite has keys such as `dataset`, `task` and `scorers`.", where)
    if "dataset" not in written and written.keys() & {"providers", "prompts", "targets", "defaultTest"}:
        raise _of_promptfoo(path)
    return written


def _of_promptfoo(path: Path) -> SetupError:
    fix = f"Convert it with `gate import {shlex.quote(str(path))} --out DIR`."
    return SetupError("this is a promptfoo config, not a suite", fix, Where(str(path)))
