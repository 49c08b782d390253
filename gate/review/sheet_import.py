"""Tying a spreadsheet's rows to exact outputs, whatever a spreadsheet program does to the other cells."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gate.dataset.columns import Row
from gate.dataset.formats import read_rows
from gate.dataset.label_parser import read_opinions
from gate.dataset.labels import Label, ReviewedOutput, append_lines, read_lines
from gate.errors import SetupError, Where
from gate.files import default_out, make_folder
from gate.review.queue import Item
from gate.suite.field_names import fold
from gate.suite.schema import DatasetFile
from gate.suite.validation import validate
from gate.text import as_text, digest, quote

REF, LABEL, NOTE = "ref", "label", "note"
SHEET = "review"


def reference(output: ReviewedOutput) -> str:
    return _reference(output.sampled, output.identity)


def _reference(sampled: bool, identity: str) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number or a date."""
    return f"{'s' if sampled else 'q'}-{identity[:12]}"


def remember(suite: Path, items: list[Item]) -> None:
    """Keep what was sent out, since a newer run will often have replaced this one when the sheet returns."""
    known = _remembered(suite)
    make_folder(default_out(suite))
    outputs = (item.reviewed() for item in items)
    append_lines(_memory(suite), (output for output in outputs if reference(output) not in known))


def read_sheet(sheet: Path, encoding: str, suite: Path, items: list[Item]) -> list[Label]:
    """The labels in a returned sheet. One bad row refuses them all, so that none is dropped unseen."""
    rows = _filled_rows(sheet, encoding)
    if not rows:
        fix = f"Write `pass` or `fail` in its `{LABEL}` column, and save it."
        raise SetupError("this sheet has no labels", fix, Where(str(sheet)))
    known = _remembered(suite)
    if any(cells[REF].casefold() not in known for cells, _ in rows):  # exported from another checkout
        in_run = (replace(item, sampled=sampled).reviewed() for item in items for sampled in (False, True))
        known |= {reference(output): output for output in in_run}
    opinions = read_opinions([(cells[LABEL], where) for cells, where in rows])
    labels: dict[str, tuple[Label, Where]] = {}
    for (cells, where), opinion in zip(rows, opinions, strict=True):
        ref = cells[REF].casefold()
        reviewed = known.get(ref)
        if reviewed is None:
            cause = (
                f"no output has the `{REF}` {quote(ref)}" if ref else f"this row has a label but no `{REF}`"
            )
            fix = f"Leave `{REF}` as exported. Import where you exported, or name the run that you used."
            raise SetupError(cause, fix, where)
        label = reviewed.labelled(opinion.passed, cells.get(NOTE, ""))
        earlier, earlier_where = labels.setdefault(label.identity, (label, where))
        if earlier.passed != label.passed:
            cause = f"this row contradicts row {earlier_where.line}, which is about the same output"
            raise SetupError(cause, "Keep one of the two.", where)
    return [label for label, _ in labels.values()]


def _filled_rows(sheet: Path, encoding: str) -> list[tuple[dict[str, str], Where]]:
    rows = []
    for values, where in _all_rows(sheet, encoding):
        cells: dict[str, str] = {}
        for heading, value in values.items():
            name = fold(heading)
            if name in cells:
                raise SetupError(f"two columns are named `{name}`", "Rename one.", Where(str(sheet)))
            if name in (REF, LABEL, NOTE):
                cells[name] = as_text(value).strip()
        if missing := [name for name in (REF, LABEL) if name not in cells]:
            fix = "Keep the headings that `gate review --export` wrote."
            raise SetupError(f"this sheet has no `{missing[0]}` column", fix, Where(str(sheet)))
        if cells[LABEL]:
            rows.append((cells, where))
    return rows


def _all_rows(file: Path, encoding: str) -> list[Row]:
    written = {"path": str(file), "columns": {REF: REF, LABEL: LABEL}, "encoding": encoding}
    spec = validate(DatasetFile, written, Where("--encoding"))
    with suppress(SetupError):  # the exported sheet, even behind others; else the first, or a text file
        return list(read_rows(file, spec.model_copy(update={"sheet": SHEET})))
    try:
        return list(read_rows(file, spec))
    except SetupError as error:
        if not isinstance(error.__cause__, UnicodeError):
            raise
        fix = "Save it as xlsx or UTF-8 CSV, or name its encoding, such as `--encoding cp1252`."
        raise SetupError(error.cause, fix, error.where) from error


def _memory(suite: Path) -> Path:
    return default_out(suite) / "exported.jsonl"


def _remembered(suite: Path) -> dict[str, ReviewedOutput]:
    outputs = [output for output, _ in read_lines(_memory(suite), ReviewedOutput)]
    from_version_1 = {_reference(output.sampled, digest(output.key)): output for output in outputs}
    return from_version_1 | {reference(output): output for output in outputs}
