"""The review queue as a spreadsheet. Every cell is text."""

import csv
import io
import re
from collections.abc import Callable

from gate.reports.escape import visible
from gate.review.queue import Item
from gate.review.sheet_import import LABEL, NOTE, REF, SHEET, reference

CELL_UNITS = 32_000  # Excel holds 32,767 UTF-16 units in a cell
CUT = "\n[Cut: too long for a cell. `gate review` shows all of it.]"
WIDTHS = {REF: 16, LABEL: 9, NOTE: 20, "case": 16, "scorer": 13, "to decide": 26}
# Also after a semicolon, tab or line break: a spreadsheet set to another separator starts a cell there.
_FORMULA_START = re.compile(r"""(?:^|[;\t\r\n])(?=[ "]{0,100}[-+=@－＋＝＠])|^(?=\s)""")

Rows = list[list[str]]


def sheet_rows(items: list[Item], question: Callable[[Item], str]) -> Rows:
    """A header and a row for each item. Columns with nothing to read are left out."""
    rows = [
        {
            REF: reference(item.reviewed()),
            LABEL: "",
            NOTE: "",
            "case": item.case.id,
            "scorer": item.score.scorer,
            "to decide": question(item),
            **item.material(),
            "judge": item.judge_says(),
        }
        for item in items
    ]
    header = [name for name in rows[0] if name in (LABEL, NOTE) or any(row[name] for row in rows)]
    return [header, *([_fitted(row[name]) for name in header] for row in rows)]


def _fitted(text: str) -> str:
    units = visible(text).encode("utf-16-le")
    kept = units[: 2 * CELL_UNITS].decode("utf-16-le", "ignore")
    return kept + CUT if len(units) > 2 * CELL_UNITS else kept


def render_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    escaped = ([_fitted(_FORMULA_START.sub(r"\g<0>'", cell)) for cell in row] for row in rows)
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(escaped)
    return text.getvalue().encode("utf-8-sig")  # without a byte order mark, Excel assumes a legacy code page


def render_xlsx(rows: Rows) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, NamedStyle
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook(write_only=True)
    for name, bold in (("heading", True), ("text", False)):
        alignment = Alignment(wrap_text=True, vertical="top")
        workbook.add_named_style(
            NamedStyle(name, font=Font(name="Calibri", size=11, bold=bold), alignment=alignment)
        )
    sheet = workbook.create_sheet(SHEET)
    sheet.freeze_panes = "C2"
    for index, name in enumerate(rows[0], 1):
        sheet.column_dimensions[get_column_letter(index)].width = WIDTHS.get(name, 60)
    choices = DataValidation(type="list", formula1='"pass,fail"', allow_blank=True)
    choices.add(f"B2:B{len(rows)}")
    sheet.data_validations.append(choices)
    for number, row in enumerate(rows):
        cells = [WriteOnlyCell(sheet, text or None) for text in row]
        for cell in cells:
            cell.style = "text" if number else "heading"
            if cell.value:
                cell.data_type = "s"
                cell.quotePrefix = True  # it stays text even when someone edits the cell
        sheet.append(cells)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


RENDERERS = {".xlsx": render_xlsx, ".csv": render_csv}
