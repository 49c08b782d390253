"""Finds the header of a CSV file or sheet, and names the cells of the rows under it."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from gate.dataset.cells import Cells
from gate.dataset.columns import is_known_name
from gate.errors import SetupError, Where
from gate.suite.field_names import FIELDS, fold
from gate.text import plural

Line = tuple[int, list[str]]  # where a row starts, and its cells

HEADER_SEARCH_ROWS = 30


class Header(NamedTuple):
    known: int  # how many of its cells are names that gate looks for
    position: int


def filled(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if any(map(str.strip, line[1])))


def find_header(top: list[Line], mapped: dict[str, str]) -> Header:
    """The first row that names two fields, or else one that names a single field under only titles."""
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in top]
    best = Header(0, 0)
    for position, (_, cells) in enumerate(top):
        known = len({fold(cell) for cell in cells if len(cell) < 200 and is_known_name(cell, mapped)})
        under_titles = all(width == 1 or width < widths[position] for width in widths[:position])
        if known > 1 and (under_titles or not best.known):
            return Header(known, position)
        if known and under_titles and (not best.known or widths[best.position] == 1 < widths[position]):
            best = Header(known, position)
    return best


def name_cells(
    lines: Iterable[Line], file: str, mapped: dict[str, str], *, check_width: bool
) -> Iterator[tuple[Cells, Where]]:
    """With `check_width`, a cell under no heading is an error: in CSV it comes from an unquoted separator."""
    rows = filled(lines)
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if not top:
        return
    position = find_header(top, mapped).position
    header_line, header = top[position]
    names = [cell.strip().lstrip("\ufeff") for cell in header]
    named = [index for index, name in enumerate(names) if name]
    if len({names[index] for index in named}) < len(named):
        repeated = next(names[index] for index in named if names.count(names[index]) > 1)
        raise SetupError(f"the column `{repeated}` is repeated", "Rename one.", Where(file, header_line))
    width = named[-1] + 1
    inputs = {fold(name) for name in ([mapped["input"]] if "input" in mapped else FIELDS["input"])}
    input_index = next((index for index in named if fold(names[index]) in inputs), 0)
    for number, cells in chain(top[position + 1 :], rows):
        # Files joined end to end repeat the header, and one copied from a chat ends in a code fence.
        if (cells == header and len(named) > 1) or cells == ["```"]:
            continue
        if check_width and (len(cells) <= input_index or any(map(str.strip, cells[width:]))):
            cause = f"this row has {plural(len(cells), 'cell')}, but the header has {width}"
            fix = "Put double quotes around text that holds the separator or a line break."
            raise SetupError(cause, fix, Where(file, number))
        row = Cells(zip(names, chain(cells, [""] * (width - len(cells))), strict=False))
        row.pop("", None)  # such as the index that pandas writes
        if len(named) == len(cells) or any(map(str.strip, row.values())):
            yield row, Where(file, number)
