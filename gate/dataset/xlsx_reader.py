"""A workbook's sheet, with each cell as the text that it shows."""

import re
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils import range_boundaries

from gate.dataset.cells import Cells
from gate.dataset.table import HEADER_SEARCH_ROWS, Line, filled, find_header, name_cells
from gate.dataset.xlsx_archive import check_size, merges_and_formulas, too_large
from gate.errors import SetupError, Where, suggest
from gate.suite.schema import DatasetFile
from gate.text import quote, quote_some

_LAST_ROW = 1_048_576
# How a control character, or the `_` that starts such a code, is stored. Tabs and line feeds never are.
_ESCAPE = re.compile("_x(00(?!0[9A])[01][0-9A-F]|005F)_")
_DIGITS = re.compile(r"([^#0?]*)[#,]*(0+)(?:\.(0+))?([^#0?]*)")
_CURRENCY = re.compile(r"\[\$([^]-]*)[^]]*]")  # such as [$€-407]
_LAYOUT = re.compile(r'[_*].|\[[^]]*]|["\\]')  # padding, colours and quoting


def read_workbook(path: Path, spec: DatasetFile) -> Iterator[tuple[Cells, Where]]:
    where = Where(str(path))
    try:
        # openpyxl warns of each feature that it skips.
        with path.open("rb") as file, ZipFile(file) as archive, warnings.catch_warnings(action="ignore"):
            check_size(archive, where)
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            titles = [s.title for s in sorted(book.worksheets, key=lambda s: s.sheet_state != "visible")]
            title = _find_sheet(titles, spec.sheet, where)
            merges, has_formulas = merges_and_formulas(archive, title)
            # One reading gives either the formulas or their results.
            formulas = _rows(load_workbook(file, read_only=True)[title]) if has_formulas else repeat(())
            lines = filled(_lines(zip(_rows(book[title]), formulas, strict=False), merges, where))
            top = list(islice(lines, HEADER_SEARCH_ROWS))
            if spec.sheet is None and titles[1:] and not find_header(top, spec.columns).known:
                fix = f"Set `columns`, or set `sheet` to another one: {quote_some(titles[1:])}."
                raise SetupError(f"the first sheet, {quote(title)}, has no `input` column", fix, where)
            yield from name_cells(chain(top, lines), str(path), spec.columns, check_width=False)
    except SetupError, MemoryError:
        raise
    except Exception as error:  # the zip and XML parsers raise errors of many kinds
        fix = "Save it again as .xlsx, with no password."
        raise SetupError(f"cannot read this as an xlsx workbook ({error})", fix, where) from error


def _find_sheet(titles: list[str], name: str | None, where: Where) -> str:
    for title in titles:
        if name is None or title.strip().casefold() == name.strip().casefold():
            return title
    cause = "this workbook has no sheet" + (f" `{name}`" if name else "")
    raise SetupError(cause, suggest(name or "", titles), where)


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some writers state too few rows, and the rest would be dropped
    return sheet.iter_rows()


def _lines(rows: Iterator[tuple[Any, Any]], merges: list[str], where: Where) -> Iterator[Line]:
    starting: dict[int, list[tuple[int, int]]] = {}
    for merge in merges:
        column, first, _, last = (bound or 1 for bound in range_boundaries(merge))
        starting.setdefault(first, []).append((column - 1, last))
    merged: dict[int, tuple[str, int]] = {}  # by column: a merged cell's text, and its last row
    for number, (cells, formulas) in enumerate(rows, 1):
        if number > _LAST_ROW:
            raise too_large("this sheet has more rows than the limit of a spreadsheet", where)
        for cell, formula in zip(cells, formulas, strict=False):
            if formula.data_type == "f" and cell.value is None and cell.data_type != "str":
                cause = f"the formula in {cell.coordinate} has no saved result"
                fix = "Open the workbook in a spreadsheet program and save it, or format the cell as text."
                raise SetupError(cause, fix, where._replace(line=number))
        texts = [_text(cell, where) for cell in cells]
        if not any(texts):
            continue
        for index, last in starting.get(number, ()):
            merged[index] = "".join(texts[index : index + 1]), last
        for index, (text, last) in merged.items():
            if number <= last:
                texts += [""] * (index + 1 - len(texts))
                texts[index] = text
        yield number, texts


def _text(cell: Any, where: Where) -> str:
    value = cell.value
    if value == "#VALUE!" and is_date_format(cell.number_format):  # openpyxl's value for too large a date
        cause = f"{cell.coordinate} is formatted as a date, but holds none"
        raise SetupError(cause, "Format it as a number or as text.", where._replace(line=cell.row))
    if value is None or isinstance(value, str):
        return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value or "").replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    return _date_or_time(value, with_seconds="s" in cell.number_format)


def _number(value: float, pattern: str) -> str:
    """With the zeros and signs of its format (007, 1.10, 15%, $5.00), but never rounded by it."""
    before, width, places, after = _digits(pattern)
    size = abs(value) * (100 if "%" in before + after else 1)
    exact = str(size) if isinstance(size, int) else f"{Decimal(f'{size:.15g}'):f}"
    whole, _, fraction = exact.partition(".")
    digits = f"{whole.zfill(width)}.{fraction.ljust(places, '0')}".rstrip(".")
    return f"{'-' if value < 0 else ''}{before}{digits}{after}"


@lru_cache
def _digits(pattern: str) -> tuple[str, int, int, str]:
    match = _DIGITS.fullmatch(_LAYOUT.sub("", _CURRENCY.sub(r"\1", pattern.partition(";")[0])))
    return (match[1], len(match[2]), len(match[3] or ""), match[4]) if match else ("", 0, 0, "")


def _date_or_time(value: date | time | timedelta, with_seconds: bool) -> str:
    """In ISO 8601, since a date format's look depends on the reader's locale."""
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds or with_seconds else "")
    if not isinstance(value, datetime | time):
        return value.isoformat()
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return value.isoformat(timespec="seconds" if value.second or with_seconds else "minutes").replace(
        "T", " "
    )
