"""Getting around report.html: the browser's history, the keyboard, the mouse and the filters."""

import pytest
from dashboard_page import case, listed, run_of, shop, texts
from playwright.sync_api import expect

from gate.results.record import Before, SuiteInfo

pytest_plugins = ["dashboard_browser"]
pytestmark = pytest.mark.browser

FOCUS_IS_VISIBLE = "getComputedStyle(document.activeElement).outlineStyle !== 'none'"


def test_each_press_of_back_undoes_one_step(show):
    page = show(shop())
    states = []

    def state():
        return listed(page), page.is_visible("#case") and page.inner_text("#case-title")

    def arrive(action):
        with page.expect_navigation():
            action()
        page.evaluate("new Promise((done) => setTimeout(done))")

    for step in [
        lambda: page.click(".row"),
        lambda: page.keyboard.press("j"),
        lambda: page.keyboard.press("Escape"),
        lambda: page.click(".row"),
        lambda: page.click("#close"),
        lambda: page.click(".chip[value=fail]"),
        lambda: page.locator("[name=q]").press_sequentially("invoice"),
        lambda: page.click("#clear"),
    ]:
        states.append(state())
        arrive(step)
        assert state() != states[-1]
    for earlier in reversed(states):
        arrive(lambda: page.evaluate("history.back()"))
        assert state() == earlier


def test_closing_a_case_keeps_the_place_in_a_long_list(show):
    page = show(run_of([case(f"c{number}") for number in range(1, 301)]), "#case=c118")
    for key in ["j", "j", "Escape"]:
        page.keyboard.press(key)
    assert texts(page, ".row:focus .id") == ["c120"]
    expect(page.locator(".row:focus")).to_be_in_viewport()
    page.click("#earlier")
    assert texts(page, ".row:focus .id") == ["c100"]
    assert listed(page) == [f"c{number}" for number in range(51, 151)]


def test_a_link_to_a_filtered_view_shows_the_list(show):
    expect(show(shop(), "#status=fail").locator(".row").first).to_be_in_viewport(ratio=1)
    expect(show(shop()).locator("#verdict")).to_be_in_viewport()


def test_the_focus_is_always_visible_and_kept(show):
    page = show(run_of([case("long", output="word " * 2000, context=list("abcdefg"))]))
    page.focus("[name=sort]")
    page.keyboard.press("/")
    expect(page.locator("[name=q]")).to_be_focused()
    for key in ["Enter", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#case-body")).to_be_focused()
    assert page.evaluate(FOCUS_IS_VISIBLE)
    for revealed in ["word word", "f"]:
        page.keyboard.press("Tab")
        expect(page.locator(":focus")).to_contain_text("Show more")
        page.keyboard.press("Enter")
        assert page.inner_text("#case :focus").startswith(revealed)
        assert page.evaluate(FOCUS_IS_VISIBLE)
    page.keyboard.press("/")
    expect(page.locator("[name=q]")).to_be_focused()


def test_a_double_click_acts_once(show):
    page = show(shop(), "#sort=dataset")
    page.locator(".row .id").first.hover()
    for opens in [True, False]:  # the pointer is then on the backdrop
        for count in [1, 2]:
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            expect(page.locator("#case")).to_be_visible(visible=opens)
            assert ("case=" in page.url) == opens


def test_counts_follow_the_other_filters(show):
    page = show(shop(), "#status=fail")
    assert texts(page, "[name=tag] option") == ["Any tag", "billing (2)", "chat (0)"]
    assert "scored by exact (1)" in texts(page, "[name=scorer] option")
    assert texts(page, "#look-count, #flaky-count") == ["1", "0"]
    page.select_option("[name=change]", "same")
    assert texts(page, "[name=change] option")[1:3] == ["Regressed (1)", "Fixed (0)"]
    assert texts(page, "[name=tag] option")[1] == "billing (1)"
    assert texts(page, ".chip") == ["All 1", "Failed 1", "Errors 0", "Passed 0"]


def test_search_finds_what_looks_the_same_and_the_baselines_answer(show):
    cases = [
        case("curly", output="I can’t help\nwith that – sorry…"),
        case("straight", output="I can't help with this"),
        case("changed", output="New.", before=Before(status="pass", output="An old reply")),
        case("rival", baseline="The answer to beat"),
    ]
    page = show(run_of(cases))
    for query, ids in {
        "can't": ["curly", "straight"],
        "can’t": ["curly", "straight"],
        "“help with that - sorry...”": ["curly"],
        "“with help”": [],
        "old reply": ["changed"],
        "beat": ["rival"],
    }.items():
        page.fill("[name=q]", query)
        assert listed(page) == ids, query


def test_broken_rules_come_first_and_link_to_their_cases(show):
    tags = [f"tag-{number}" for number in range(11)]
    cases = [case(tag, passed=tag not in tags[-3:], tags=[tag]) for tag in tags]
    cases.append(case("vital", passed=False, critical=True))
    suite = SuiteInfo(name="shop", path="gate.yaml", threshold=0.5, thresholds=dict.fromkeys(tags, 1))
    page = show(run_of(cases, suite=suite))
    assert texts(page, ".rules .symbol")[:5] == ["✕", "✕", "✕", "✕", "✓"]
    assert page.inner_text("#verdict").count("tag-8") == 1
    for link, id in zip(page.locator(".rules a").all(), [*tags[-3:], "vital"], strict=True):
        link.click()
        expect(page.locator(".row .id")).to_have_text([id])


def test_the_theme_is_remembered(show):
    show(shop()).click("#theme")
    page = show(shop())
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"
    assert page.inner_text("#theme") == "Light theme"
