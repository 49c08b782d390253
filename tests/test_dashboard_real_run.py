"""All that a real run records reaches the comment and the dashboard."""

import json
import re
import sys

import pytest
from dashboard_page import texts
from fakes import completion, verdict
from test_causes import APP as CAUSES_APP
from test_causes import CASES as TOPIC_CASES
from test_causes import compare

from gate.dataset.labels import Label, save_labels

pytest_plugins = ["dashboard_browser"]

APP = """
import json, os, sys
calls = 0
for line in sys.stdin:
    id = json.loads(line)["id"]
    calls += id == "moody"
    wrong = "BROKEN" in os.environ and (id in ("refund", "excused") or (id == "moody" and calls == 1))
    output = f"Refunds take {90 if wrong else 30} days."
    print(json.dumps({"output": output, "trace": [{"type": "model", "name": "gpt-6.2-sol"}]}), flush=True)
"""
FACTS = {"input": "How long do refunds take?", "context": "Refunds take 30 days."}
CASES = [
    *({"id": id, "tags": ["billing"], **FACTS} for id in ("refund", "excused", "moody")),
    {"id": "rival", "tags": ["style"], "baseline": "A month.", **FACTS},
]
PANEL = ["gpt-6-luna", "gpt-6.1-terra", "claude-haiku-5-5"]


def judge(request):
    fields = request.body["response_format"]["json_schema"]["schema"]["properties"]
    if "steps" in fields:
        return completion({"rationale": "", "steps": ["Look for a greeting."]})
    if "claims" not in fields:
        choices = fields["verdict"]["enum"]
        return verdict("5" if "5" in choices else choices[0])  # in a pair, always the one shown first
    if "90 days" in request.text and request.body["model"] != PANEL[2]:
        return verdict("2", claims=[{"quote": "90 days", "supported": False}])
    return verdict("5", claims=[])


@pytest.fixture
def reports(project, gate, server, monkeypatch):
    url = server(judge).url
    panel = [{"model": model, "base_url": url} for model in PANEL]
    suite = {
        "task": {"command": f"{sys.executable} app.py", "protocol": "jsonl", "concurrency": 1},
        "judge": panel[0],
        "repeats": 3,
        "scorers": [
            {"faithfulness": {"judge": panel, "tags": ["billing"]}},
            {"geval": {"criteria": "Is it polite?", "tags": ["style"]}},
            {"pairwise": {"tags": ["style"]}},
        ],
    }
    project.file("app.py", APP)
    project.run([*CASES, CASES[0] | {"id": "dropped"}], {"out": project.folder / "base"}, **suite)
    labelled = [
        {"id": f"labelled-{number}", "tags": ["billing"], **FACTS}
        | {"output": f"Answer {number}: {30 if number % 2 else 90} days.", "label": bool(number % 2)}
        for number in range(40)
    ]
    project.write([*labelled, CASES[3]], **suite)
    gate("calibrate")
    monkeypatch.setenv("BROKEN", "1")
    digest = project.run(CASES, {"no_cache": True}, **suite).cases[1].output_digest
    label = Label(case="excused", scorer="faithfulness", output_digest=digest, passed=True)
    save_labels(project.folder / "gate.yaml", [label])
    project.run(CASES, {"baseline": project.folder / "base"}, threshold="80%", **suite)
    return project.out


@pytest.mark.browser
def test_nothing_recorded_is_left_out(reports, show):
    usage = json.loads((reports / "run.json").read_bytes())["usage"]
    comment = (reports / "comment.md").read_text("utf-8")
    page = show((reports / "report.html").read_bytes())
    page.get_by_text("Evaluation steps").click()
    page.wait_for_selector(".steps")
    assert usage["cost"] > 0
    in_both = [
        f"{usage['input_tokens']:,} tokens in",
        f"${usage['cost']:.4f}",
        "hallucination rate 33.3%",
        "Look for a greeting.",
        "0 won, 1 tied, 0 lost; order changed 1 of 1 vote",
        "same model family",
        "Removed 1 case: dropped",
        "from 90% to 80%",
        "100% of 40 labels",
    ]
    for shown in (comment.replace("`", ""), page.inner_text("#overview")):
        assert [text for text in in_both if text not in shown] == []

    assert re.findall(r"Vote \d, `(.*?)`: (\w+)", comment)[:3] == list(
        zip(PANEL, ["fail", "fail", "pass"], strict=True)
    )
    sections = ["Regressions (1)", "Needs a look (", "Flaky (1)", "overriding the judge"]
    assert [text for text in sections if text not in comment] == []

    assert {"regressed", "needs a look", "flaky", "human label"} <= set(texts(page, ".row .badge"))
    page.click(".row")
    page.wait_for_selector("#case[open]")
    assert texts(page, ".vote .id") == PANEL
    assert texts(page, ".output mark, .diff del, .diff ins") == ["90 days", "30", "90"]
    assert not {"undefined", "null", "NaN"} & set(page.inner_text("body").split())


@pytest.mark.browser
def test_the_dashboard_shows_what_caused_a_regression(project, show):
    project.file("app.py", CAUSES_APP)
    run = compare(
        project, TOPIC_CASES, {"task": {"python": "app:good"}}, {"task": {"python": "app:other_tool"}}
    )
    page = show(run, "#case=refunds")
    assert texts(page, "#case .cause > *") == ["- search()", "+ guess()"]
    assert "4 regressions share this change to their tool calls" in page.inner_text("body")


@pytest.mark.browser
def test_a_conversation_is_shown_turn_by_turn(project, server, show):
    app = server(lambda request: f"<b>Answer {len(request.body['input'])}")
    turns = ["one", {"input": "two", "expected": "other"}, {"input": "three", "expected": "Answer 5"}]
    project.run([{"id": "chat", "turns": turns}], task={"url": app.url}, scorers=["contains"], repeats=2)
    page = show((project.out / "report.html").read_bytes(), "#case=chat")
    page.wait_for_selector(".exchange")
    assert texts(page, ".exchange .chips") == ["Turn 1", "Turn 2Failed", "Turn 3Passed"]
    assert texts(page, ".exchange .output") == ["<b>Answer 1", "<b>Answer 3", "<b>Answer 5"]
    assert "turn 2 of 3" in texts(page, "a.row .badge")
    page.get_by_text("Attempt 2").click()
    page.wait_for_selector("details .exchange")
