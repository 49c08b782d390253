"""`gate accept`, and the precedents that it leaves."""

import json
import re

import pytest
from fakes import verdict
from label_helpers import case, saved_labels

from gate.review.accept import label_line

NOTE = "A working week is five days."
# No two of its answers are worded alike.
APP = 'read q; echo "$(cat answer.txt), for $q (reference $$)"'
CASES = [{"id": "refund", "input": "refunds", "expected": "Five days", "critical": True}]


def strict(request):
    """Passes "Five days", and what starts like a precedent."""
    output = re.search(r"<output-\w+>\n([^,]*)", request.text)[1]
    precedents = [json.loads(text) for text in re.findall(r"<precedent-\w+>\n(.*)", request.text)]
    is_told = "precedent" in request.body["messages"][0]["content"]
    follows = is_told and any(
        one["answer"].startswith(output) and one["reason"] == NOTE for one in precedents
    )
    return verdict("C" if output == "Five days" or follows else "D")


@pytest.mark.slow
@pytest.mark.parametrize("repeats", [1, 3])
def test_an_accepted_case_is_green_in_the_pull_request_and_after_the_merge(project, server, call, repeats):
    api = server(strict)
    suite = {
        "task": APP,
        "judge": api.judge,
        "scorers": ["factuality"],
        "max_regressions": 0,
        "repeats": repeats,
    }
    project.write(CASES, **suite)
    project.file("answer.txt", "Five days")
    call("run", "--as-baseline", "--out", "main")
    project.file("answer.txt", "A working week")
    call("run", "--baseline", "main", exits=1)
    assert project.record()["cases"][0]["change"] == "regressed"

    assert "Accepted `refund` for `factuality`: A working week" in call("accept", "refund", "--note", NOTE)
    call("accept", "refund", "--note", NOTE)
    assert len(saved_labels(project)) == repeats
    call("run", "--baseline", "main")
    assert "label" in project.record()["baseline"]["easier"][0]

    call("run", "--baseline", "main", "--as-baseline", "--out", "merged")
    assert set(project.record("merged")["cases"][0]["history"]["results"]) == {"1"}
    call("run", "--baseline", "merged")
    assert project.record()["baseline"]["easier"] == []
    project.file("answer.txt", "Never")
    call("run", "--baseline", "merged", exits=1)


@pytest.mark.parametrize(
    ("edit", "shown_to"),
    [
        ({}, ["factuality", "faithfulness"]),
        ({"context": ["Other"]}, ["factuality"]),
        ({"expected": "No"}, []),
        ({"input": "Other"}, []),
        ({"id": "b"}, []),
    ],
)
def test_a_precedent_is_for_its_case_and_lapses_with_it(project, server, call, edit, shown_to):
    def kind(request):
        return request.body["response_format"]["json_schema"]["name"]

    api = server(lambda request: verdict("D" if kind(request) == "factuality" else "1"))
    suite = {"judge": api.judge, "scorers": ["factuality", "faithfulness"], "confirm": False}
    project.run([case("a", "D", context=["Terms"])], **suite)
    call("accept", "a", "--note", NOTE)
    assert project.run().verdict.status == "pass"
    call("calibrate", "--no-cache", exits=1)
    assert not any(NOTE in request.text for request in api.requests)
    project.run([case("a", "D", tail=" reworded", context=["Terms"]) | edit], **suite)
    assert sorted(kind(request) for request in api.requests if NOTE in request.text) == shown_to


def test_a_later_failure_withdraws_a_precedent(project, judge, call):
    project.run([case("a", "D")], judge=judge.judge, scorers=["factuality"])
    call("accept", "a", "--note", NOTE)
    (label,) = saved_labels(project)
    project.file("gate.labels.jsonl", f"{json.dumps(label)}\n{json.dumps(label | {'passed': False})}")
    project.run([case("a", "D", tail=" reworded")], judge=judge.judge, scorers=["factuality"])
    assert not any(NOTE in request.text for request in judge.requests)


def test_what_a_label_cannot_mend_is_refused_and_nothing_is_saved(project, call):
    cases = [{"id": name, "input": name, "expected": "good"} for name in ("good", "bad", "crash", "slow")]
    cases[-1]["scorers"] = [{"latency": 0.000001}]
    project.run(
        cases, {"out": project.folder / "ci"}, task="read q; [ $q != crash ] && echo $q", scorers=["exact"]
    )
    assert "cannot read this run" in call("accept", "bad", "--note", NOTE, exits=2)
    problems = {
        "good": "nothing to accept",
        "crash": "its task broke",
        "slow": "fails `latency`",
        "bda": "`bad`?",
    }
    for name, problem in problems.items():
        assert problem in call("accept", "bad", name, "--note", NOTE, "--run", "ci", exits=2)
    assert "--note is empty" in call("accept", "bad", "--note", " ", "--run", "ci", exits=2)
    assert saved_labels(project) == []
    assert "only until the app rewords" in call("accept", "bad", "--note", NOTE, "--run", "ci")
    assert project.run().cases[1].status == "pass"


def test_the_line_for_the_browser_is_short_and_holds_only_for_what_was_seen(project, judge, monkeypatch):
    def run(**edit):
        fields = {
            "context": ["Terms. " * 500],
            "input": "My key is app-key-123. " * 6,
            "trace": [{"name": "find", "result": "x" * 900}],
        }
        return project.run([case("a", "D", **fields | edit)], judge=judge.judge, scorers=["factuality"])

    monkeypatch.setenv("APP_KEY", "app-key-123")
    red = run()
    line = label_line(red, red.cases[0], red.cases[0].scores[0], NOTE)
    assert len(line) < 450 and "app-key-123" not in line
    project.file("gate.labels.jsonl", line)
    monkeypatch.delenv("APP_KEY")
    assert run().verdict.status == "pass"
    assert run(context=["Terms. " * 499]).verdict.status == "fail"
    assert NOTE in judge.requests[-1].text
