"""The labels file and the agreement file: what they override, and that stored ones still open."""

import json
import shutil

import pytest
from conftest import ROOT
from fakes import verdict
from label_helpers import case

from gate.dataset.labels import Label, read_lines, save_labels
from gate.suite.agreement import Agreement, load_agreements
from gate.text import digest

STORED = ROOT / "tests" / "stored"
SCORERS = ["factuality", {"factuality": {"name": "strict", "instructions": "Be strict."}}]


def label(project, name, output, passed, **fields):
    one = Label(case=name, scorer="factuality", output_digest=digest(output), passed=passed, **fields)
    save_labels(project.folder / "gate.yaml", [one])


def test_a_label_overrides_one_scorer_on_one_output_of_one_case(project, judge):
    label(project, "a", "says-D", True, note="Both dates are right.")
    run = project.run([case("a", "D"), case("b", "D")], judge=judge.judge, scorers=SCORERS)
    assert [[score.passed for score in one.scores] for one in run.cases] == [[True, False], [False, False]]
    assert "passed by a person's label, overriding the judge" in project.comment()
    assert "Both dates are right." in project.comment()
    run = project.run([case("a", "D", tail=" ")], judge=judge.judge, scorers=SCORERS)
    assert run.cases[0].scores[0].passed is False
    assert "person" not in project.comment()


def test_the_later_label_counts(project, judge):
    label(project, "a", "says-C", True)
    label(project, "a", "says-C", False)
    assert project.run([case("a", "C")], judge=judge.judge, scorers=["factuality"]).verdict.failed == 1


def test_calibration_tests_the_judge_not_the_override(project, judge, call):
    project.write([case("a", "D", "fail"), case("b", "C", "pass")], judge=judge.judge, scorers=["factuality"])
    label(project, "a", "says-D", True)
    label(project, "b", "an output that is stored nowhere", True)
    shown = call("calibrate", exits=1)
    assert "agreed with 50% of 2 labels" in shown
    assert "Left out: 1 label" in shown


def test_a_line_without_its_ending_is_not_run_into(project):
    label(project, "a", "x", True)
    file = project.folder / "gate.labels.jsonl"
    file.write_bytes(b"\xef\xbb\xbf\r\n" + file.read_bytes().rstrip())
    label(project, "b", "x", True)
    assert [one.case for one, _ in read_lines(file, Label)] == ["a", "b"]


@pytest.mark.parametrize(
    ("line", "message"), [("<<<<<<< HEAD", "merge conflict"), ('{"format": 2}', "newer gate")]
)
def test_a_damaged_line_is_named(project, judge, call, line, message):
    project.write([case("a", "C")], judge=judge.judge, scorers=["factuality"])
    project.file("gate.labels.jsonl", f"\n{line}\n")
    error = call("run", exits=2)
    assert "gate.labels.jsonl:2:" in error
    assert message in error


def test_stored_labels_open_whole_and_still_apply(project, judge, call):
    shutil.copy(STORED / "format-1.labels.jsonl", project.folder / "gate.labels.jsonl")
    lines = (STORED / "format-1.labels.jsonl").read_bytes().splitlines()
    labels = [one for one, _ in read_lines(project.folder / "gate.labels.jsonl", Label)]
    assert [one.model_dump(exclude_none=True) for one in labels] == list(map(json.loads, lines))
    run = project.run([case("refund", "D", tail=" Größe 中文")], judge=judge.judge, scorers=["factuality"])
    assert run.cases[0].scores[0].human
    assert "agreed with 50% of 2 labels" in call("calibrate", exits=1)  # one is of a case that is gone


def test_a_stored_line_with_digests_applies(project, judge):
    shutil.copy(STORED / "with-digests.labels.jsonl", project.folder / "gate.labels.jsonl")
    cases = [case("refund", "D", context=["Refunds take five days. " * 9])]
    assert project.run(cases, judge=judge.judge, scorers=["factuality"]).cases[0].scores[0].human


SEEN = {
    "context": ["Key: first-key-1", "***\nOld terms"],
    "baseline": "says-C",
    "trace": [{"name": "find", "arguments": 7}],
}


@pytest.mark.parametrize(
    ("edit", "lapsed"),
    [
        ({"tags": ["new"], "trace": [{"name": "find", "arguments": 7, "seconds": 2}]}, []),
        ({"baseline": "says-B"}, ["pairwise"]),
        ({"input": "Another question"}, ["factuality", "pairwise"]),
        ({"expected": "14 days"}, ["factuality", "pairwise"]),
        ({"context": None}, ["factuality", "pairwise"]),
        ({"context": ["Key: first-key-1", "Added", "***\nOld terms"]}, ["factuality", "pairwise"]),
        ({"context": ["Key: first-key-1", "***\nNew\n***\nOld terms"]}, ["factuality", "pairwise"]),
        ({"trace": [{"name": "delete", "arguments": 7}]}, ["factuality", "pairwise"]),
    ],
)
def test_a_label_holds_only_for_what_the_person_saw(project, server, call, monkeypatch, edit, lapsed):
    def label_all(name):
        call("review", "--export", name)
        sheet = (project.folder / name).read_text("utf-8")
        project.file(name, sheet.replace('","","","', '","fail","","'))
        return call("review", "--import", name)

    api = server(lambda request: verdict("tie" if "<first" in request.text else "C"))
    monkeypatch.setenv("APP_KEY", "first-key-1")
    project.run([case("a", "D", **SEEN)], judge=api.judge, scorers=["factuality", "pairwise"])
    assert "Saved 2 labels" in label_all("first.csv")
    monkeypatch.delenv("APP_KEY")
    run = project.run([case("a", "D", **SEEN | edit)], judge=api.judge, scorers=["factuality", "pairwise"])
    assert [score.scorer for score in run.cases[0].scores if not score.human] == lapsed
    if lapsed:
        assert f"Saved {len(lapsed)} label" in label_all("second.csv")
        assert all(score.human for score in project.run().cases[0].scores)
    assert "Nothing to review" in call("review")


def test_a_sheet_from_version_1_can_be_imported(project, judge, call):
    project.run([case("refund", "C")], judge=judge.judge, scorers=["factuality"])
    sent = json.loads((STORED / "format-1.labels.jsonl").read_bytes().splitlines()[0])
    del sent["passed"], sent["note"]
    (project.out / "exported.jsonl").write_text(json.dumps(sent))
    project.file(
        "back.csv", f"ref,label\ns-{digest(['refund', 'factuality', sent['output_digest']])[:12]},pass"
    )
    assert "Saved 1 label" in call("review", "--import", "back.csv")


def test_a_stored_agreement_file_opens():
    assert [(one.caught, one.bad) for one in load_agreements(STORED / "with-caught.yaml").values()] == [
        (9, 12)
    ]
    assert list(load_agreements(STORED / "format-1.yaml").values()) == [
        Agreement(scorer="factuality", n=2, agreement=0.5, date="2027-01-03")
    ]
