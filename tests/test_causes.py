"""What a red comment says caused its failures, and the ways out that it offers."""

import json
import re
import subprocess

import pytest
from fakes import completion, verdict
from hypothesis import given
from records import assert_snapshot, hostile_text, record, regressed
from test_comment_safety import Page, assert_inert

from gate.reports.markdown import render_comment
from gate.reports.ways_out import Branch
from gate.results.record import Difference

TOPICS = ["refunds", "shipping", "invoices", "accounts"]
CASES = [{"id": topic, "input": f"About {topic}?", "expected": "Yes."} for topic in TOPICS]
RULES = {"scorers": ["exact"], "max_regressions": 0, "threshold": 0}


def compare(project, cases, old, new):
    project.run(cases, {"as_baseline": True}, **RULES | old)
    return project.run(cases, {"baseline": project.set_aside()}, **RULES | old | new)


def headings(project):
    return re.findall("^### (.*)", project.comment(), re.MULTILINE)


@pytest.fixture
def model(server):
    def answer(request):
        broken = (
            re.search("Be brief|small|temperature", json.dumps(request.body))
            and "accounts" not in request.text
        )
        return completion("No." if broken else "Yes.")

    return server(answer).judge | {"system": "You help customers.\nAnswer in full.\nBe kind."}


def test_regressions_that_share_an_edit_are_grouped_under_it(project, model):
    edited = model | {"system": model["system"].replace("Answer in full", "Be brief")}
    run = compare(project, CASES, {"task": model}, {"task": edited})
    run.usage.calls = 0
    for case in run.cases:
        case.before.usage.latency = None
        for attempt in case.all_attempts:
            attempt.latency = None
    assert_snapshot("comment-shared-cause.md", render_comment(run))
    assert [case["before"]["trace"] for case in project.record()["cases"]] == [None] * 4


@pytest.mark.parametrize(
    ("edit", "claim", "line"),
    [
        ({"model": "small"}, "change of model", "+ small"),
        ({"params": {"temperature": 2}}, "change to a parameter", "+ temperature: 2"),
        ({"prompt": "{{ input }} Be brief."}, "edit to the prompt", "+ About refunds? Be brief."),
    ],
)
def test_each_part_of_a_request_can_be_the_cause(project, model, edit, claim, line):
    compare(project, CASES, {"task": model}, {"task": model | edit})
    assert headings(project)[0] == f"3 regressions share this {claim}"
    assert project.comment().count(f"\n{line}\n") == 1


APP = """
def good(question):
    return {"output": "Yes.", "context": ["Hello.", question + " Yes."], "trace": [{"name": "search"}]}
def other_passages(question):
    return good(question) | {"output": "No.", "context": ["Hello.", question.upper()]}
def reordered(question):
    return good(question) | {"output": "No.", "context": good(question)["context"][::-1]}
def other_tool(question):
    return good(question) | {"output": "No.", "trace": [{"name": "guess"}]}
def crashes(question):
    raise KeyError("region")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("function", "claim", "words"),
    [
        ("other_passages", "got other passages", "  - About refunds? Yes.\n  + ABOUT REFUNDS?"),
        ("reordered", "share this change to their passages", "- About refunds? Yes.\n+ About refunds? Yes."),
        ("other_tool", "share this change to their tool calls", "- search()\n+ guess()"),
        ("crashes", "share this failure of the task", "\nKeyError: 'region'"),
    ],
)
def test_passages_tools_and_crashes_are_compared_without_replay(project, function, claim, words):
    project.file("app.py", APP)
    compare(project, CASES, {"task": {"python": "app:good"}}, {"task": {"python": f"app:{function}"}})
    assert headings(project) == [f"4 regressions {claim}", "What to do"]
    assert project.comment().count(words) == 1
    assert all(f"`{topic}`" in project.comment() for topic in TOPICS)


@given(hostile_text, hostile_text)
def test_a_difference_stays_text(old, new):
    def comment(old, new):
        differences = [Difference(part="passages", removed=[f"a{old}"], added=[f"b{new}"])]
        return render_comment(record([regressed(name, differences=differences) for name in "ab"]))

    assert_inert(comment(old, new), Page(comment("", "")))


@pytest.fixture
def broken(project, server):
    """broken(**rules) is a run in which the judge fails `refunds`, which passed in the baseline."""
    judge = server(lambda request: verdict("D" if "Perhaps" in request.text else "C")).judge

    def run(case=None, **rules):
        cases = [each | {"output": "Yes."} for each in CASES]
        suite = RULES | {"judge": judge, "scorers": ["factuality"]} | rules
        project.run(cases, **suite)
        cases[0] |= {"output": "Perhaps."} | (case or {})
        return project.run(cases, {"baseline": project.out.rename(project.folder / "main")}, **suite)

    return run


@pytest.mark.parametrize(
    ("case", "rules", "offered"),
    [
        ({}, {}, ["Fix it", "judge is wrong", "change is intended"]),
        ({}, {"threshold": 0.9}, ["Fix it", "judge is wrong"]),
        ({"critical": True}, {}, ["Fix it", "judge is wrong"]),
        ({}, {"scorers": ["factuality", "exact"]}, ["Fix it", "change is intended"]),
        ({}, {"max_regressions": 1}, []),
    ],
)
def test_only_the_ways_out_that_would_turn_the_run_green_are_offered(project, broken, case, rules, offered):
    broken(case, **rules)
    assert re.findall("Fix it|judge is wrong|change is intended", project.comment()) == offered


@pytest.mark.slow
@pytest.mark.parametrize("way", ["command", "label line", "known_failure line"])
def test_each_way_out_works_as_written(project, broken, gate, monkeypatch, way):
    monkeypatch.chdir(project.folder)
    assert broken().exit_code == 1
    blocks = re.findall(r"```\w+\n(.*)\n```", project.comment())
    if way == "command":
        for command in blocks[:2]:
            subprocess.run(["sh", "-c", command], capture_output=True)
    elif way == "label line":
        project.file("gate.labels.jsonl", blocks[2] + "\n")
    else:
        project.file(
            "cases.jsonl", (project.folder / "cases.jsonl").read_text().replace("{", "{" + blocks[3], 1)
        )
    assert gate("run", "--baseline", "main").returncode == 0


def test_the_files_are_linked_to_their_editors_on_the_branch(project, broken, monkeypatch):
    monkeypatch.chdir(project.folder)
    run, branch = broken(), Branch("https://github.com/fork/bot", "fix/a(1)")
    assert re.findall(r"\]\((.*?)\)", render_comment(run, branch=branch)) == [
        "https://github.com/fork/bot/new/fix/a%281%29?filename=gate.labels.jsonl",
        "https://github.com/fork/bot/edit/fix/a%281%29/cases.jsonl#L1",
    ]
    run.suite.has_labels_file, run.cases[0].file = True, "../../../evil"
    assert re.findall(r"\]\((.*?)\)", render_comment(run, branch=branch)) == [
        "https://github.com/fork/bot/edit/fix/a%281%29/gate.labels.jsonl"
    ]


def test_one_new_line_is_a_shared_cause_whatever_it_replaced():
    edits = {name: [Difference(part="prompt", removed=[f"Q: {name}"], added=["Say hello."])] for name in "ab"}
    comment = render_comment(record([regressed(name, differences=edits[name]) for name in "ab"]))
    assert "### 2 regressions share this edit to the prompt" in comment
