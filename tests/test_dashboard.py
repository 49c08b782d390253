"""report.html, driven in Chromium."""

import pytest
from dashboard_page import case, listed, run_of, shop, texts
from playwright.sync_api import expect

from gate.results.record import Shard
from gate.scorers.score import Score

pytest_plugins = ["dashboard_browser"]
pytestmark = pytest.mark.browser


def test_the_overview_gives_the_verdict_and_what_qualifies_it(show):
    run = shop()
    page = show(run)
    assert page.title() == "Failed · shop · gate"
    shown = page.inner_text("#overview")
    wanted = ["33.3% of 7 answers", "2 of 5 cases passed", "1 error", "The threshold was lowered."]
    wanted += ["$0.0123", "12,345 tokens in", "1 regressed", "1 fixed"]
    wanted += ["1 case: The service answered 503.", "The judge gave no logprobs."]
    wanted += [rule.text[1:] for rule in run.verdict.rules]
    assert [text for text in wanted if text not in shown] == []
    assert page.get_by_role("img", name="Scores: 1 from 0.2 to 0.3").count() == 1
    assert page.get_by_role("img", name="0 passed, 2 failed, 0 without a verdict").count() == 1  # billing


def test_rates_and_scores_are_never_rounded_up(show):
    near_miss = case("near", passed=False, scores=[Score(scorer="exact", score=0.499, passed=False)])
    cases = [near_miss, *(case(str(index), passed=index >= 200) for index in range(2000))]
    page = show(run_of(cases))  # 1800 / 2001 is 89.955%
    assert texts(page, ".huge, .rate b") == ["89.9%", "89.9%"]
    assert texts(page, ".marks b")[0] == "0.49"


def test_a_shard_is_no_verdict(show):
    page = show(run_of([case("a")], partial=True, shard=Shard(index=2, count=4, plan="p", total=4)))
    assert "Shard 2 of 4: not a verdict" in page.inner_text("#verdict")
    assert "Passed" not in page.inner_text("#verdict") + page.title()
    assert page.locator("#verdict.pass").count() == 0


def test_search_looks_through_all_of_a_case(show):
    page = show(shop())
    searches = {
        "KÖLN": ["hello"],
        "grounded postage": ["refund"],
        '"postage grounded"': [],
        "find_order 12345678901234567890": ["refund"],
        "503": ["outage"],
        "billing": ["refund", "invoice"],
        ".*": [],
    }
    for query, ids in searches.items():
        page.fill("[name=q]", query)
        assert listed(page) == ids, query
    assert page.inner_text("#count") == "No case matches."


def test_filters_combine_sort_and_survive_a_reload(show):
    page = show(shop())
    assert listed(page) == ["refund", "invoice", "outage", "polite", "hello"]
    for name, value, ids in [
        ("change", "fixed", ["hello"]),
        ("tag", "billing", ["refund", "invoice"]),
        ("scorer", "scored:exact", ["invoice", "hello"]),
        ("scorer", "failed:exact", ["invoice"]),
        ("sort", "dataset", ["hello", "invoice", "refund", "polite", "outage"]),
        ("sort", "latency", ["hello", "refund", "invoice", "polite", "outage"]),
        ("sort", "score", ["invoice", "refund", "hello", "polite", "outage"]),
    ]:
        page.select_option(f"[name={name}]", value)
        assert listed(page) == ids, value
        page.select_option(f"[name={name}]", "")
    page.get_by_role("button", name="Failed 2").click()
    assert listed(page) == ["refund", "invoice"]
    page.check("[name=look]")
    page.reload()
    assert listed(page) == ["refund"]
    assert page.is_checked("[name=look]")
    page.click("#clear")
    page.check("[name=flaky]")
    assert listed(page) == ["polite"]
    page.get_by_role("link", name="chat", exact=True).click()
    expect(page.locator(".row .id")).to_have_text(["hello"])


def test_a_case_shows_why_it_failed(show):
    page = show(shop())
    page.click(".row")
    expect(page.locator("#case-title")).to_have_text("refund")
    assert texts(page, ".turn") == ["systemBe brief.", "userCan I return it?"]
    assert texts(page, ".output mark") == ["within 90 days", "we pay postage"]
    assert texts(page, ".claims li")[-1] == "gift cards never expire (not a quote from the output)"
    assert texts(page, ".diff del, .diff ins") == ["30", "90"]
    assert texts(page, ".vote .text") == [
        "The policy says 30 days.",
        "Looks grounded.",
        "The request timed out.",
    ]
    shown = page.inner_text("#case")
    wanted = ["Within 30 days.", "Returns are accepted", '"order": 12345678901234567890', "200 ms", "1.5 s"]
    wanted += ["$0.0021", "split vote", "gate run evals/gate.yaml --case refund"]
    assert [text for text in wanted if text not in shown] == []
    page.go_back()
    expect(page.locator("#case")).to_be_hidden()


def test_a_link_opens_a_case_with_its_label_steps_and_repeats(show):
    page = show(shop(), "#status=fail&case=polite")
    panel = page.locator("#case")
    panel.get_by_text("Evaluation steps").click()
    panel.get_by_text("Attempt 2").click()
    for text in [
        "label decided",
        "The policy says",
        "flaky",
        "2 of 3 passed",
        "Check the greeting",
        "said fail",
    ]:
        expect(panel).to_contain_text(text)
    expect(panel.locator(".callout li")).to_have_text("expected was edited")
    panel.get_by_text("Copy link").click()
    expect(panel).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.url.replace("status=fail&", "")
    page.evaluate("location.hash = 'case=gone'")
    expect(panel).to_contain_text("This run has no case with that id.")


def test_the_keyboard_reaches_every_case(show):
    page = show(run_of([case(f"c{index}") for index in range(60)] + [case("other")]))
    press = page.keyboard.press
    for key in ["/", "c", "Enter", "j", "ArrowDown", "k", "Enter"]:
        press(key)
    expect(page.locator("#case-title")).to_have_text("c1")
    press("j")
    assert page.inner_text("#place") == "3 of 60"
    press("Escape")
    assert page.is_hidden("#case")
    assert texts(page, ".row:focus .id") == ["c2"]
    assert len(listed(page)) == 50
    page.locator(".row").last.focus()
    press("j")
    assert texts(page, ".row:focus .id") == ["c50"]
    assert page.is_hidden("#more")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_fits_a_phone_in_either_theme(show, tab, scheme):
    run = shop()
    run.suite.name = run.cases[2].id = run.cases[2].output = run.summary.tags[0].name = "x" * 300
    tab.set_viewport_size({"width": 320, "height": 640})
    tab.emulate_media(color_scheme=scheme)
    page = show(run)

    def is_dark():
        return page.evaluate(r"getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128")

    assert is_dark() == (scheme == "dark")
    page.click("#theme")
    assert is_dark() != (scheme == "dark")
    page.click(".row")
    page.wait_for_selector("#case[open]")
    too_wide = "(nodes) => nodes.filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.id)"
    assert page.eval_on_selector_all("html, #cases, #case, #case-body", too_wide) == []
