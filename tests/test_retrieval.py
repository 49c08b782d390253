"""Scorers of the passages that an app retrieved."""

import pytest
from fakes import verdict

CASE = {"input": "q", "expected": "Oslo, since 1814", "output": "the app's words"}


def test_context_precision_is_the_average_precision_of_the_judged_passages(project, sim):
    judge = sim()
    table = {"+-+": (1 + 2 / 3) / 2, "--+": 1 / 3, "++-": 1, "--": 0, "": 0}
    dataset = [
        CASE
        | {
            "id": f"{marks}.",
            "context": [f"{n} {'[[sim:no]]' if m == '-' else ''}" for n, m in enumerate(marks)],
        }
        for marks in table
    ]
    run = project.run(dataset, judge="m", scorers=["context_precision"])
    assert [case.scores[0].score for case in run.cases] == pytest.approx(list(table.values()))
    assert [case.status for case in run.cases] == ["pass", "fail", "pass", "fail", "fail"]
    assert run.cases[0].scores[0].rationale.startswith("Useful passages, of 3: 1, 3. Passage 2: ")
    assert "the app's words" not in str(judge.requests())


def test_context_recall_names_what_the_passages_lack(project, server):
    claims = [{"quote": "Oslo", "supported": True}, {"quote": "since 1814", "supported": False}]
    judge = server(lambda request: verdict("5") if "In 1814" in request.text else verdict("3", claims=claims))
    dataset = [CASE | {"id": "a", "context": ["Oslo"]}, CASE | {"context": ["Oslo", "In 1814"], "output": ""}]
    partial, whole = project.run(dataset, judge=judge.judge, scorers=["context_recall"]).cases
    assert (partial.status, partial.scores[0].score, partial.scores[0].unsupported) == ("fail", 0.5, [])
    assert partial.scores[0].rationale.endswith("Not in the passages: `since 1814`.")
    assert whole.status == "pass"
    assert not any("the app's words" in request.text for request in judge.requests)


def test_expected_sources_never_reach_the_app(project):
    project.file("app.py", "import json, sys\nprint(json.dumps({'output': 'saw ' + sys.stdin.read()}))")
    task = {"command": "python app.py", "protocol": "json"}
    scorers = [
        {"not_contains": "{{ expected_sources }}"},
        {"python": "expected_sources == ['doc-7', '1.10']"},
    ]
    run = project.run([CASE | {"expected_sources": ["doc-7", "1.10"]}], task=task, scorers=scorers)
    assert run.cases[0].status == "pass"


def passages(*ids):
    return [{"id": name, "text": f"About {name}."} for name in ids]


RETRIEVED = [
    (passages("a", 7, "c"), 1, "Found 2 of 2 in the first 2: `a` at rank 1, `7` at rank 2."),
    (passages("a", "a", 7), 0.5, "Found 1 of 2 in the first 2: `a` at rank 1, `7` at rank 3."),
    (passages("x", "a"), 0.5, "`a` at rank 2, `7` not retrieved. Retrieved: `x`, `a`."),
    (["7", "a"], 1, "`a` at rank 2, `7` at rank 1."),
    (["About a."], 0, "The passages have no ids: give each as {id, text}."),
    ([], 0, "No passage was retrieved. Expected: `a`, `7`."),
]


@pytest.mark.parametrize("task", [None, {"python": "app:answer"}])
def test_retrieval_is_recall_among_the_first_passages(project, task):
    project.file("app.py", "def answer(asked):\n    return {'output': 'a', 'context': asked['found']}")
    dataset = [
        {"input": {"found": found}, "expected_sources": ["a", 7]}
        | ({} if task else {"output": "a", "context": found})
        for found, _, _ in RETRIEVED
    ]
    run = project.run(dataset, task=task, scorers=[{"retrieval": {"k": 2}}])
    for case, (_, score, words) in zip(run.cases, RETRIEVED, strict=True):
        assert (case.scores[0].score, case.scores[0].passed) == (score, score == 1)
        assert case.scores[0].rationale.endswith(words)
