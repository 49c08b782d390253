"""Loads a suite's cases."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice
from pathlib import Path

from gate.dataset.builder import CaseBuilder
from gate.dataset.case import Case
from gate.dataset.columns import Columns, Row
from gate.dataset.formats import read_rows
from gate.dataset.ids import assign_ids
from gate.errors import SetupError, Where
from gate.suite import limits
from gate.suite.dataset_parts import dataset_parts, matching_files
from gate.suite.schema import DatasetFile, Suite
from gate.text import clip


def load_cases(suite: Suite, task_reads_other_fields: bool = False) -> list[Case]:
    cases: list[Case] = []
    for source, mapped in _sources(suite):
        rows = list(islice(source, limits.CASES - len(cases) + 1))
        if len(cases) + len(rows) > limits.CASES:
            raise limits.too_many_cases(rows[-1].where)
        builder = CaseBuilder(rows, mapped, suite, task_reads_other_fields)
        columns = builder.columns
        rows.reverse()
        while rows:  # each row is freed as its case is made
            row = rows.pop()
            case = builder.build(row)
            if case.input is None and not _works_without_input(case, suite, columns, task_reads_other_fields):
                raise _no_input(row)
            cases.append(case)
    assign_ids(cases)
    _unify_tags(cases)
    return cases


def dataset_files(suite: Suite) -> list[Path]:
    """The files that the cases come from; inline cases add none."""
    files = (
        file
        for part, where in dataset_parts(suite.dataset, suite.where("dataset"))
        if isinstance(part, DatasetFile)
        for file in matching_files(part.path, suite.file, where)
    )
    return list(dict.fromkeys(files))


def _unify_tags(cases: list[Case]) -> None:
    """A case tagged `Billing` must not escape the rules for `billing`. The commonest spelling stays."""
    counts = Counter(tag for case in cases for tag in case.tags)
    usual = {tag.casefold(): tag for tag in sorted(counts, key=lambda tag: (counts[tag], tag))}
    if len(usual) < len(counts):
        for case in cases:
            case.tags = list(dict.fromkeys(usual[tag.casefold()] for tag in case.tags))


def _sources(suite: Suite) -> Iterator[tuple[Iterator[Row], dict[str, str]]]:
    """Each file, or run of inline cases, with its `columns`."""
    seen = set()
    parts = dataset_parts(suite.dataset, suite.where("dataset"))
    for inline, run in groupby(parts, key=lambda part: isinstance(part[0], dict)):
        if inline:
            yield (Row(part, where) for part, where in run if isinstance(part, dict)), {}
            continue
        for spec, where in run:
            assert isinstance(spec, DatasetFile)
            for file in matching_files(spec.path, suite.file, where):
                reading = (file.resolve(), spec.sheet, *sorted(spec.columns.items()))
                if reading not in seen:  # overlapping globs name a file once
                    seen.add(reading)
                    yield _some_rows(file, spec), spec.columns


def _some_rows(file: Path, spec: DatasetFile) -> Iterator[Row]:
    rows = read_rows(file, spec)
    first = next(rows, None)
    if first is None:
        raise SetupError("this file has no cases", "Add one, or take it out of `dataset`.", Where(str(file)))
    yield first
    yield from rows


def _works_without_input(case: Case, suite: Suite, columns: Columns, task_reads_other_fields: bool) -> bool:
    if task_reads_other_fields:
        return bool(case.extra or case.context)
    # Among other fields, one is probably the input under a name that gate does not know.
    return (
        suite.task is None and case.output is not None and not case.extra and "input" not in columns.by_field
    )


def _no_input(row: Row) -> SetupError:
    found = clip(", ".join(f"`{name}`" for name in row.values), 200) or "no fields"
    fix = "Add `input`, or name its column: `dataset: {path: FILE, columns: {input: NAME}}`."
    return SetupError("this case has no `input`", f"It has {found}. {fix}", row.where)
