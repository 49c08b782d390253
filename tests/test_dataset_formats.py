"""Dataset files as people and their tools really save them."""

import csv
import json
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
import yaml
from conftest import ROOT
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gate.dataset.loader import load_cases
from gate.errors import SetupError
from gate.suite.loader import load_suite

FORMATS = ["jsonl", "json", "yaml", "csv", "tsv", "xlsx"]


def save(folder, suffix, rows):
    path = folder / f"cases.{suffix}"
    if suffix == "xlsx":
        book = workbook(list(rows[0]), *(list(row.values()) for row in rows))
        for cell in (cell for row in book.active for cell in row):
            cell.data_type = "s"  # even if it starts with =
        book.save(path)
        return path.name
    with path.open("w", encoding="utf-8", newline="") as file:
        if suffix in ("csv", "tsv"):
            lines = [rows[0], *(row.values() for row in rows)]
            csv.writer(file, delimiter="," if suffix == "csv" else "\t").writerows(lines)
        elif suffix == "yaml":
            yaml.safe_dump(rows, file, allow_unicode=True)
        elif suffix == "json":
            json.dump(rows, file, indent=2)
        else:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path.name


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def load(folder, dataset):
    (folder / "gate.yaml").write_text(f"dataset: {dataset}", "utf-8")
    return load_cases(load_suite(folder / "gate.yaml"))


def read(folder, suffix, content, options=""):
    path = folder / f"cases.{suffix}"
    if isinstance(content, openpyxl.Workbook):
        content.save(path)
    else:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load(folder, f"{{path: {path.name}, {options}}}")


def refusal(folder, *arguments):
    with pytest.raises(SetupError) as raised:
        read(folder, *arguments)
    return str(raised.value).replace(f"{folder}/", "")


def sheet_with(folder, rows):
    """A workbook with the header `input`, `output`, and then rows given as XML."""
    workbook(["input", "output"]).save(folder / "plain.xlsx")
    with (
        zipfile.ZipFile(folder / "plain.xlsx") as plain,
        zipfile.ZipFile(folder / "edited.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as edited,
    ):
        for name in plain.namelist():
            edited.writestr(name, plain.read(name).replace(b"</sheetData>", rows.encode() + b"</sheetData>"))
    return (folder / "edited.xlsx").read_bytes()


AWKWARD = [
    "no",
    "007",
    "1.10",
    "12:30",
    "NA",
    "null",
    "~",
    "=1+1",
    "{{ a }} {% b %} $(c) ${D}",
    ' "a",\t;|\n\\n ',
]
PIECES = st.one_of(
    st.characters(exclude_categories=["Cs", "Cc", "Cn"]), st.sampled_from(AWKWARD + list("\"'\n\t,;"))
)


@pytest.mark.parametrize("suffix", FORMATS)
@settings(max_examples=30)
@given(st.lists(st.lists(PIECES, max_size=8).map("".join).filter(str.strip), min_size=1, max_size=5))
@example([*AWKWARD, "a\u2028b\x85c 👩‍🔧", "input"])
def test_any_text_survives(tmp_path_factory, suffix, texts):
    folder = tmp_path_factory.getbasetemp()
    fields = ("input", "output", "mine")
    cases = load(folder, save(folder, suffix, [dict.fromkeys(fields, text) for text in texts]))
    assert [(case.input, case.output, case.extra["mine"]) for case in cases] == [
        (text,) * 3 for text in texts
    ]


A, B = '{"input": "q, 1", "output": "é"}', '{"input": "r", "output": "b"}'


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("jsonl", f"\ufeff{A}\r\n\r\n\ufeff{B}"),
        ("JSONL", f"[{A},\n{B}]"),
        ("json", f"{A}\n{B}\n"),
        ("json", f'{{"version": 1, "goldens": [{A}, {B}]}}'),
        ("yml", f"cases:\n- {A}\n- {B}"),
        ("csv", '\ufeffinput,output\r\n"q, 1",é\r\n,\r\n\r\nr,b'),
        ("csv", "Input;Output;;\nq, 1;é;;\nr;b;;"),
        ("csv", "sep=;\ninput;output\nq, 1;é\nr;b"),
        ("csv", "input|output\rq, 1|é\rr|b"),
        ("csv", 'input, output\n"q, 1", é\nr, b'),
        ("csv", 'Support cases, March\n\n,input,output\n0,"q, 1",é\n1,r,b'),
        ("csv", 'input,output\n"q, 1",é\ninput,output\nr,b'),
        ("tsv", "input\toutput\nq, 1\té\nr\tb"),
        (
            "xlsx",
            workbook(
                ["Support cases"], [], [None, "Input", "Output"], [None, "q, 1", "é"], [], [1, "r", "b"]
            ),
        ),
    ],
)
def test_an_untidy_file_reads_as_a_clean_one(tmp_path, suffix, content):
    cases = read(tmp_path, suffix, content)
    assert [(case.input, case.output, case.extra) for case in cases] == [("q, 1", "é", {}), ("r", "b", {})]


def test_a_tsv_need_not_quote(tmp_path):
    (case,) = read(tmp_path, "tsv", 'input\toutput\n"Hamlet" is by whom?\ta')
    assert case.input == '"Hamlet" is by whom?'


@pytest.mark.parametrize(
    ("suffix", "content", "start"),
    [
        *((suffix, "", ": this file has no cases") for suffix in FORMATS[:-1]),
        ("csv", "input,output\n", ": this file has no cases"),
        ("txt", "q", ": gate does not read this kind of file"),
        ("xlsx", "input,output", ": cannot read this as an xlsx workbook"),
        ("jsonl", f"{A}\n{B},", ":2: this is not valid JSON"),
        ("jsonl", '{"input": "a", "input": "b"}', ":1: the key `input` is repeated"),
        ("jsonl", '{"input": NaN}', ":1: NaN is not a JSON value"),
        ("jsonl", '{"input": "\\ud83d"}', ":1: \\ud83d is half of a character"),
        ("json", f"[{A},\n{B}\n{B}]", ":3: this is not valid JSON"),
        (
            "json",
            "// mine\n[]",
            ":1: this is not valid JSON: expecting value at column 1\nRemove the comment",
        ),
        ("yaml", "- input: q\n- input: r\n  critical: perhaps", ":3: `critical` is `perhaps`"),
        ("csv", 'input,output\n"q\nq",a\nr,b, c', ":4: this row has 3 cells, but the header has 2"),
        ("csv", 'input,output\n"q,a\nr,b', ":2: a quote that opens a cell"),
        ("csv", "input,output,input\nq,a,r", ":1: the column `input` is repeated"),
        ("csv", "input\nq\ncafé au lait".encode("cp1252"), ":3: this file is not in the UTF-8 encoding"),
        (
            "tsv",
            "input\nq".encode("utf-16"),
            ":1: this file is not in the UTF-8 encoding\nIt starts with the mark",
        ),
        ("jsonl", A.encode("utf-16-le"), ":1: this file is not in the UTF-8 encoding"),
        ("xlsx", workbook(["input", "output"], ["q", "=1+1"]), ":2: the formula in B2 has no saved result"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, suffix, content, start):
    assert refusal(tmp_path, suffix, content).startswith(f"cases.{suffix}{start}")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize(("suffix", "text"), [("csv", "input\ncafé"), ("jsonl", '{"input": "café"}')])
def test_a_stated_encoding(tmp_path, suffix, text, encoding):
    assert read(tmp_path, suffix, text.encode(encoding), f"encoding: {encoding}")[0].input == "café"


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (42, "General", "42"),
        (0.1 + 0.2, "General", "0.3"),
        (1e-7, "General", "0.0000001"),
        (7, "000", "007"),
        (1.1, "0.00", "1.10"),
        (1.234, "0.0", "1.234"),
        (1234, "0.00E+00", "1234"),
        (0.15, "0%", "15%"),
        (-5.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "-$5.50"),
        (5.5, "#,##0.00\\ [$€-407]", "5.50 €"),
        (True, "General", "TRUE"),
        (date(2024, 3, 15), "dd/mm/yyyy", "2024-03-15"),
        (datetime(2024, 3, 15, 9, 5), "m/d/yy h:mm", "2024-03-15 09:05"),
        (time(12, 30), "h:mm", "12:30"),
        (timedelta(hours=36), "[h]:mm", "36:00"),
    ],
)
def test_a_workbooks_cell_is_the_text_that_it_shows(tmp_path, value, pattern, text):
    book = workbook(["input", "output"], ["q", value])
    book.active["B2"].number_format = pattern
    assert read(tmp_path, "xlsx", book)[0].output == text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<c><f>1+1</f><v>2</v></c>", "2"),
        ('<c t="str"><f>""</f><v></v></c>', ""),
        (
            '<c t="inlineStr"><is><r><t>a</t></r><r><t>b</t></r><rPh sb="0" eb="1"><t>x</t></rPh></is></c>',
            "ab",
        ),
        ('<c t="inlineStr"><is><t>a_x000D_\nb_x005F_x000A_</t></is></c>', "a\nb_x000A_"),
        ('<c t="d"><v>2024-03-15T00:00:00</v></c>', "2024-03-15"),
        ('<c t="e"><v>#N/A</v></c>', "#N/A"),
    ],
)
def test_cells_as_spreadsheet_programs_store_them(tmp_path, cell, text):
    (case,) = read(tmp_path, "xlsx", sheet_with(tmp_path, f'<row r="1000000"><c><v>1</v></c>{cell}</row>'))
    assert (case.output, case.where.line) == (text, 1_000_000)


def test_a_number_too_large_for_its_date_format_is_refused(tmp_path):
    book = workbook(["input", "output"], ["q", 10**9])
    book.active["B2"].number_format = "dd/mm/yyyy"
    assert refusal(tmp_path, "xlsx", book).startswith("cases.xlsx:2: B2 is formatted as a date")


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    book = workbook(["input", "tags"], ["q", "billing"], ["r"], ["s"])
    book.active.merge_cells("B2:B3")
    assert [case.tags for case in read(tmp_path, "xlsx", book)] == [["billing"], ["billing"], []]


def test_the_first_visible_sheet_unless_one_is_named(tmp_path):
    book = workbook(["Read me"])
    for title in ("March", "April"):
        sheet = book.create_sheet(title)
        sheet["A1"], sheet["A2"] = "input", title
    assert "set `sheet` to another one: `March`, `April`" in refusal(tmp_path, "xlsx", book)
    assert "Did you mean `April`?" in refusal(tmp_path, "xlsx", book, "sheet: Apirl")
    assert read(tmp_path, "xlsx", book, "sheet: april")[0].input == "April"
    book["Sheet"].sheet_state, book.active = "hidden", 1
    assert read(tmp_path, "xlsx", book)[0].input == "March"


def test_a_workbook_from_another_writer(tmp_path):
    """Saved by XlsxWriter: shared and styled texts, a formula's result, and dates counted from 1904."""
    cases = read(tmp_path, "xlsx", (ROOT / "tests/stored/shared-strings.xlsx").read_bytes())
    assert [(case.input, case.output) for case in cases] == [
        ("Is it open?", "Yes"),
        (" Since\nwhen? _x000A_", "2024-03-15"),
        ("Price?", "$5.50"),
    ]
