"""The suite file: what each key means, and how a mistake is worded."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gate.errors import SetupError
from gate.runner.options import Options
from gate.runner.plan import make_plan
from gate.suite.loader import load_suite, parse_threshold
from gate.tasks.registry import build_task

DATASET = "dataset: [{input: q, expected: a, output: a, tags: billing}]\n"


def load(project, text):
    project.file("gate.yaml", text)
    suite = load_suite(project.folder / "gate.yaml")
    return replace(suite, task=suite.task and build_task(suite))


def refusal(project, text):
    project.file("gate.yaml", text)
    with pytest.raises(SetupError) as raised:
        make_plan(Options(suite=project.folder / "gate.yaml"))
    return str(raised.value).replace(f"{project.folder}/", "")


def test_defaults(project):
    suite = load(project, DATASET)
    assert (suite.name, suite.task, suite.judge, suite.threshold) == ("gate", None, [], Fraction(9, 10))
    assert (suite.thresholds, suite.max_regressions, suite.max_cost) == ({}, None, None)
    assert (suite.repeats, suite.confirm) == (1, True)


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("---\n", "\n")])
def test_every_key(project, start, newline):
    lines = ["name: 1.10", "task: python bot.py", "judge: [local, {model: b}]", "scorers: exact"]
    lines += ["threshold: 80", "thresholds: {billing: 95%, 2024: 0.50}", "max_regressions: 0", "repeats: 3"]
    lines += ["confirm: no", "max_cost: 2.50", "review_below: 0.7", DATASET]
    suite = load(project, start + newline.join(lines))
    assert (suite.name, suite.task.command, suite.task.protocol) == ("1.10", "python bot.py", "text")
    assert [(judge.model, judge.is_local) for judge in suite.judge] == [("local", True), ("b", False)]
    assert [entry.written for entry in suite.scorers] == ["exact"]
    assert suite.threshold == Fraction(4, 5)
    assert suite.thresholds == {"billing": Fraction(19, 20), "2024": Fraction(1, 2)}
    assert (suite.max_regressions, suite.repeats, suite.confirm) == (0, 3, False)
    assert (suite.max_cost, suite.review_below) == (2.5, 0.7)


@pytest.mark.parametrize(
    ("typed", "percent"),
    [("90%", 90), ("0.9", 90), ("90", 90), ("'90 %'", 90), ("1", 100), ("1.0", 100), ("1%", 1), ("0", 0)],
)
def test_threshold_spellings(project, typed, percent):
    assert load(project, f"{DATASET}threshold: {typed}").threshold == Fraction(percent, 100)


@given(st.integers(0, 1000))
def test_a_threshold_is_exact(thousandths):
    spellings = (f"{thousandths / 10}%", thousandths / 1000)
    assert set(map(parse_threshold, spellings)) == {Fraction(thousandths, 1000)}


@pytest.mark.parametrize(
    ("more", "line", "words"),
    [
        ("treshold: 1", 2, "unknown key `treshold`\nDid you mean `threshold`?"),
        ("Scorers: [exact]", 2, "Did you mean `scorers`?"),
        ("task:\n  command: cat\n  timout: 5", 4, "Did you mean `timeout`?"),
        ("task:\n  comand: cat", 3, "Did you mean `command`?"),
        ("task: {command: cat, protocol: jsonlines}", 2, "Did you mean `jsonl`?"),
        ("task: {command: cat, python: 'a:b'}", 2, "cannot have both `command` and `python`"),
        ("task: [python, bot.py]", 2, "Write the command on one line"),
        ("judge:\n  model: m\n  price:\n    input: 1\n    ouput: 2", 6, "Did you mean `output`?"),
        ("judge: []", 2, "this panel has no judges"),
        ("threshold: 1\nthreshold: 0", 3, "the key `threshold` is repeated\nIt is also on line 2"),
        ("task:\n  command: a\n  command: b", 4, "the key `command` is repeated"),
        ("scorers:\n  - exakt", 3, "Did you mean `exact`?"),
        ("scorers:\n  - exact:\n      minscore: 1", 4, "Did you mean `min_score`?"),
        ("scorers:\n  - exact:\n      min_score: 4", 4, "scores run from 0 to 1"),
        ("scorers:\n  - exact: {tags: biling}", 3, "no case has the tag `biling`\nDid you mean `billing`?"),
        ("scorers: exact\nthresholds:\n  biling: 1", 4, "Did you mean `billing`?"),
        *((f"threshold: {rate}", 2, "from 0% to 100%") for rate in ("101", "-1", ".nan", "yes", "0,9")),
        ("threshold: 1.5", 2, "Write 1.5% if you mean that."),
        ("threshold:", 2, "the threshold is empty"),
        ("repeats: 0", 2, "`repeats` should be greater than or equal to 1"),
        ("repeats: true", 2, "`repeats` should be a number"),
        ("max_regressions: 1.5", 2, "should be a whole number"),
        ("confirm: maybe", 2, "should be true or false"),
        ("max_cost: $2", 2, "`max_cost` should be a number"),
        ("max_cost: 2\njudge: home-made\nscorers: factuality", 3, "needs the price of `home-made`"),
        ("task:\n\tcommand: cat", 3, "Indent with spaces"),
        ("name: 'open\nrepeats: 2", 2, "not valid YAML"),
        ("name: !!python/name:os.system ''", 2, "is not supported"),
        ("---\nname: b", 3, "a second YAML document"),
    ],
)
def test_a_mistake_is_named_with_its_line(project, more, line, words):
    message = refusal(project, DATASET + more)
    assert message.startswith(f"gate.yaml:{line}: ")
    assert words in message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "this suite file is empty"),
        ("- input: q", "this file is not a suite"),
        ("scorers: [exact]", "`dataset` is missing"),
        ("dataset: []", "the dataset has no cases"),
        ("dataset: nothing/*.csv", "no dataset file matches"),
        ("dataset: .", "is a folder"),
        ("dataset: {path: a.csv, colums: {}}", "Did you mean `columns`?"),
        ("dataset: {path: a.csv, columns: {Frage: input}}", "gate's name comes first: `input: Frage`"),
        ("dataset: {path: a.csv, encoding: utf9}", "unknown encoding `utf9`"),
    ],
)
def test_a_suite_without_cases_is_refused(project, text, words):
    assert words in refusal(project, text)


def test_anchors_and_merges(project):
    text = "judge:\n  - &first {model: a, timeout: 5}\n  - {<<: *first, model: b}\n"
    judges = load(project, DATASET + text).judge
    assert [(judge.model, judge.timeout) for judge in judges] == [("a", 5), ("b", 5)]


def test_paths_and_the_task_start_in_the_suites_folder(gate, project):
    for name in (".git", "evals"):
        (project.folder / name).mkdir()
    project.file("evals/gate.yaml", "name: Title\ndataset: cases.csv\ntask: cat answer.txt\nscorers: [exact]")
    project.file("evals/cases.csv", "input,expected\nq,here")
    project.file("evals/answer.txt", "here")
    assert gate("run", "evals/gate.yaml").returncode == 0
    assert project.record("evals/.gate/gate")["suite"]["path"] == "evals/gate.yaml"

    project.file("evals/cases.csv", "input,expected,critical\nq,here,maybe")
    refused = gate("run", "evals/gate.yaml")
    assert refused.returncode == 2
    assert refused.stderr == (
        "Error: evals/cases.csv:2: `critical` is `maybe`, which is not a clear yes or no\n"
        "Write yes, no, true, false, 1 or 0.\n"
    )
