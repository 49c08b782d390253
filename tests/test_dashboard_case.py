"""The panel of report.html that shows one case."""

from pathlib import Path

import pytest
from dashboard_page import case, listed, run_of, texts
from playwright.sync_api import expect

from gate.reports.markdown import render_comment
from gate.reports.terminal import render_terminal
from gate.results.record import Attempt, Before, ScorerInfo, SuiteInfo
from gate.scorers.score import Score, Vote

pytest_plugins = ["dashboard_browser"]
pytestmark = pytest.mark.browser

BRACKET_MARKS = """(node) => [...node.childNodes]
    .map((part) => (part.nodeName === "MARK" ? `[${part.textContent}]` : part.textContent)).join("")"""


def unsupported(id, output, claim, **fields):
    score = Score(scorer="faithfulness", score=0, passed=False, rationale="Not `so`.", unsupported=[claim])
    return case(id, passed=False, output=output, scores=[score], **fields)


def test_a_quote_is_marked_in_whole_words_wherever_it_occurs(show):
    examples = [
        ("5 days", "Shipping takes 15 days. Refunds take [5 days]."),
        ("5 days", "[5 days], or 2.5 days, or [5 days]"),
        ("costs 5", "It costs 5.50, or it [costs 5]."),
        ("ten days.", "Often days pass. [Ten  days]!"),
        ("1.5 days", "It takes 15 days."),
        ("für", "dafür, [für] fürs"),
        ("五天", "退款需要[五天]时间"),
        ("5일", "15일 또는 [5일]입니다"),
    ]
    cases = [
        unsupported(str(number), marked.replace("[", "").replace("]", ""), claim)
        for number, (claim, marked) in enumerate(examples)
    ]
    page = show(run_of(cases), "#case=0")
    for _, marked in examples:
        assert page.eval_on_selector(".output .text", BRACKET_MARKS) == marked
        page.keyboard.press("j")


def test_a_mark_deep_in_a_long_output_is_shown_at_once(show):
    output = ("Nothing here. " * 1000 + "It is free. ") * 2
    page = show(run_of([unsupported("long", output, "It is free")]), "#case=long")
    assert texts(page, ".output mark") == ["It is free"] * 2
    assert len(page.inner_text(".output")) < 2000
    for _ in range(2):
        page.locator(".gap").first.click()
    assert page.text_content(".output") == output


def test_a_reworded_regression_gives_the_reason_first_then_old_beside_new(show):
    old = "You can return any item within 30 days of delivery, and we refund the price to your card. " * 3
    new = "Sure! We take returns for 90 days, and the money goes to the card that you paid with. " * 3
    before = Before(status="pass", output=old)
    page = show(run_of([unsupported("a", new, "90 days", before=before, input="Well?\n" * 60)]), "#case=a")
    expect(page.locator(".score .text")).to_be_in_viewport()
    assert texts(page, ".beside .text") == [old, new]
    left, right = (box.bounding_box() for box in page.locator(".beside .box").all())
    assert left["y"] == right["y"]
    assert page.locator("del, ins").count() == 0
    assert texts(page, ".row code, .score code") == ["so", "so"]


def test_a_case_needs_a_look_if_any_attempt_does(show):
    sure = Score(scorer="tone", score=1, passed=True)
    unsure = Score(scorer="tone", score=1, passed=True, needs_look=True, rationale="Hard to say.")
    attempts = [Attempt(status="pass", scores=[sure]), Attempt(status="pass", output="Hm.", scores=[unsure])]
    run = run_of([case("plain"), case("later", scores=[sure], attempts=attempts)])
    page = show(run, "#look=1&case=later")
    assert listed(page) == ["later"]
    assert ["needs a look" in text for text in texts(page, "#case summary")] == [False, True]
    assert "Needs a look (`gate review`): later" in render_terminal(run, Path("out"))
    assert all(text in render_comment(run) for text in ["Needs a look (1)", "`Hm.`", "Hard to say."])


def test_grades_are_the_scorers_own_and_a_persons_pass_has_none(show):
    vote = Vote(judge="judge", verdict="2", score=0.25, passed=False)
    scores = [
        Score(scorer="tone", score=1, passed=True, verdict="2", confidence=1, human=True, votes=[vote]),
        Score(scorer="facts", score=1, passed=True, verdict="C"),
        Score(scorer="mine", score=1, passed=True, verdict="C"),
    ]
    kinds = {"tone": "rubric", "facts": "factuality", "mine": "python"}
    scorers = [ScorerInfo(name=name, type=kind) for name, kind in kinds.items()]
    suite = SuiteInfo(name="shop", path="gate.yaml", scorers=scorers)
    page = show(run_of([case("a", scores=scores)], suite=suite), "#case=a")
    assert texts(page, ".score > .facts") == ["", "the same facts as expected", "C"]
    assert "2 of 5" not in page.inner_text("#case")
    page.get_by_text("What the judge had said").click()
    assert "rated 2 of 5" in page.inner_text(".vote")


def test_records_with_a_role_are_not_a_conversation(show):
    run = run_of([case("a", passed=False, input=[{"name": "Ada", "role": "admin"}, {"role": "user"}])])
    assert '"role": "admin"' in render_comment(run)
    page = show(run, "#case=a")
    assert page.locator(".turn").count() == 0
    assert '"role": "admin"' in page.inner_text("#case")
