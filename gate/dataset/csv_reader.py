"""CSV and TSV, with whichever separator the header uses."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from gate.dataset.cells import Cells
from gate.dataset.table import HEADER_SEARCH_ROWS, Line, filled, find_header, name_cells
from gate.errors import SetupError, Where
from gate.suite import limits
from gate.suite.schema import DatasetFile
from gate.suite.source import bounded_lines, open_text

_QUOTED_BY_A_SPREADSHEET = re.compile(r'(?:^|\t)"(?:[^"\t]*""|[^"\t]*$)')


def read_delimited(path: Path, spec: DatasetFile) -> Iterator[tuple[Cells, Where]]:
    csv.field_size_limit(limits.LINE_CHARACTERS)
    dialect = _dialect(path, spec)
    with open_text(path, spec.encoding) as file:
        lines = _lines(bounded_lines(file), path, dialect)
        yield from name_cells(lines, str(path), spec.columns, check_width=True)


def _lines(file: Iterable[str], path: Path, dialect: dict[str, Any]) -> Iterator[Line]:
    reader = csv.reader(file, strict=True, **dialect)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.too_long("cell", Where(str(path), start)) from error
        fix = 'Close the quote at the end of the cell, and write a quote inside it twice: "a ""b"" c".'
        raise SetupError(
            "a quote that opens a cell in this row does not close it", fix, Where(str(path), start)
        ) from error


def _dialect(path: Path, spec: DatasetFile) -> dict[str, Any]:
    with open_text(path, spec.encoding) as file:
        start = list(islice(bounded_lines(file), 500))
    candidates = []
    for separator in "\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|":
        top: list[Line] = []
        with suppress(SetupError):  # the wrong separator, or a mistake that the full reading reports
            lines = _lines(start, path, {"delimiter": separator, "skipinitialspace": True})
            top.extend(islice(filled(lines), HEADER_SEARCH_ROWS))
        known, position = find_header(top, spec.columns)
        number, header = top[position] if top else (0, [])
        candidates.append(((known, len(header)), separator, start[number - 1] if top else ""))
    _, separator, header_text = max(candidates, key=lambda candidate: candidate[0])
    # Space after a separator is part of the text, unless the header has one after every separator.
    spaced = 0 < header_text.count(separator + " ") == header_text.rstrip(separator + "\n").count(separator)
    dialect = {"delimiter": separator, "skipinitialspace": spaced}
    return dialect | {"quoting": csv.QUOTE_NONE} if separator == "\t" and _unquoted(path, spec) else dialect


def _unquoted(path: Path, spec: DatasetFile) -> bool:
    """Spreadsheets quote TSV as they do CSV, but other tools write a quote as any other character."""
    with open_text(path, spec.encoding) as file:
        try:
            for _ in csv.reader(bounded_lines(file), delimiter="\t", strict=True):
                pass
        except csv.Error:
            file.seek(0)
            return not any(map(_QUOTED_BY_A_SPREADSHEET.search, bounded_lines(file)))
    return False
