"""`gate review --export` and `--import`."""

import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from label_helpers import case, saved_labels

from gate.reports.review_sheet import render_csv

FORMULAS = ['=HYPERLINK("x")', "+1+1", "-1+1", "@SUM(1)", "\t=1+1", "\r=1+1", "#N/A"]


@pytest.fixture
def rows(project, judge, call):
    """The exported queue: a header, then b (failed), a and c."""
    project.run([case("a", "C"), case("b", "D"), case("c", "C")], judge=judge.judge, scorers=["factuality"])
    call("review", "--export", "queue.csv")
    return read_csv(project.folder / "queue.csv")


def read_csv(file):
    with file.open(encoding="utf-8-sig", newline="") as text:
        return list(csv.reader(text))


def write_csv(project, rows, encoding="utf-8", **dialect):
    with (project.folder / "back.csv").open("w", encoding=encoding, newline="") as text:
        csv.writer(text, **dialect).writerows(rows)


def answers(project):
    return {label["case"]: (label["passed"], label["note"]) for label in saved_labels(project)}


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")])
def test_csv_round_trip_as_a_colleague_saves_it(project, rows, call, separator, encoding):
    header, b, a, c = rows
    b[1:3], a[1] = ["Pass ", "zu früh"], "NO"
    resaved = [
        ["Checked on Monday"],
        [],
        [name.title() for name in header[::-1]],
        c[::-1],
        a[::-1],
        [],
        b[::-1],
    ]
    write_csv(project, resaved, encoding, delimiter=separator)
    if encoding != "utf-8":
        assert "--encoding" in call("review", "--import", "back.csv", exits=2)
    assert "Saved 2 labels" in call("review", "--import", "back.csv", "--encoding", encoding)
    assert "2 already there" in call("review", "--import", "back.csv", "--encoding", encoding)
    assert answers(project) == {"a": (False, ""), "b": (True, "zu früh")}
    assert [one.status for one in project.run().cases] == ["fail", "pass", "pass"]


def test_xlsx_round_trip_has_no_formula(project, judge, call):
    cases = [case(f"={at}", "D", input=text, output=f"{text} says-D") for at, text in enumerate(FORMULAS)]
    cases.append(case("long", "D", tail=" \x00\x1b" + "😀" * 20_000))
    project.run(cases, judge=judge.judge, scorers=["factuality"])
    call("review", "--export", "queue.xlsx")
    workbook = openpyxl.load_workbook(project.folder / "queue.xlsx")
    sheet = workbook.active
    cells = [cell for row in sheet for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    assert FORMULAS[0] in [cell.value for cell in cells]
    assert max(len(cell.value.encode("utf-16-le")) for cell in cells) <= 2 * 32_767
    for row in range(2, sheet.max_row + 1):
        sheet.cell(row, 2, True)
    workbook.create_sheet("Read me", 0).append(["Thanks for helping"])
    workbook.save(project.folder / "queue.xlsx")
    call("review", "--import", "queue.xlsx")
    assert project.run().verdict.passed == len(cases)


@given(st.text("=+-@;,\t\r\n\"' a", max_size=12), st.sampled_from(",;\t"))
def test_no_csv_cell_starts_a_formula_under_any_separator(text, separator):
    written = render_csv([["q-1", text, "end"]]).decode("utf-8-sig")
    cells = [
        cell for row in csv.reader(io.StringIO(written, newline=""), delimiter=separator) for cell in row
    ]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]


def test_a_late_sheet_labels_the_output_that_was_sent(project, judge, rows, call):
    project.run([case("b", "D", tail=" reworded")], judge=judge.judge, scorers=["factuality"])
    rows[1][1] = "pass"
    write_csv(project, rows)
    call("review", "--import", "back.csv")
    assert saved_labels(project)[0]["output"] == "says-D"
    assert project.run().verdict.failed == 1


@pytest.mark.parametrize(
    ("ref", "label", "message"),
    [
        ("q-000", "pass", "no output has the `ref` `q-000`"),
        ("", "pass", "a label but no `ref`"),
        (None, "dunno", "`dunno` is not a label"),
        (None, "fail", "contradicts row 2"),
    ],
)
def test_one_bad_row_saves_nothing(project, rows, call, ref, label, message):
    good = rows[1][0]
    write_csv(project, [["ref", "label"], [good, "pass"], [good if ref is None else ref, label]])
    error = call("review", "--import", "back.csv", exits=2)
    assert "back.csv:3:" in error
    assert message in error
    assert not saved_labels(project)


def test_an_export_never_overwrites(project, rows, call):
    assert "may hold someone's labels" in call("review", "--export", "queue.csv", exits=2)
    assert read_csv(project.folder / "queue.csv") == rows


def test_a_sample_is_blind_to_the_verdicts_and_can_grow(project, judge, call):
    def sample(name, size):
        call("review", "--sample", size, "--export", name)
        header, *drawn = read_csv(project.folder / name)
        assert "judge" not in header
        return [int(row[header.index("case")]) for row in drawn]

    cases = [case(str(at), "C", tail=" unsure" * (at < 30)) for at in range(60)]
    project.run(cases, judge=judge.judge, scorers=["factuality"])
    drawn = sample("large.csv", 20)
    assert 5 <= sum(at < 30 for at in drawn) <= 15
    assert sample("small.csv", 5) == drawn[:5]
