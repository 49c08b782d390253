"""What report.html shows of history, retrials and the pass rate."""

import pytest
from dashboard_page import case, listed, run_of, texts
from test_history import App
from test_stored import STORED

from gate.reports.markdown import render_comment
from gate.results.loading import load_run
from gate.results.record import Before, PastRun

pytest_plugins = ["dashboard_browser"]
pytestmark = pytest.mark.browser


def strips(page, within):
    """Such as "11|0": the baseline's results, then this run's."""
    read = """(strips) => strips.map((strip) => Array.from(strip.children,
        (part) => Array.from(part.children, (mark) => Number(mark.matches(".pass"))).join("")).join("|"))"""
    return page.eval_on_selector_all(f"{within} .strip", read)


def test_a_run_with_retrials_shows_its_evidence_in_the_comments_words(project, show):
    app = App(project)
    app.fields[3] = {"known_failure": "Not built yet."}
    app.suite["scorers"] = [{"regex": "[yY]"}, {"not_contains": "z"}]
    first = app.baseline("yY", "yY", "yY", "n")
    assert strips(show(first), "#rows") == ["00000", "11111", "11111", "11111"]

    run = app("y", "ny", "n", "n")
    page = show(run)
    assert listed(page) == ["c2", "c3", "c1", "c0"]
    assert texts(page, ".row .badge") == ["regressed", "known failure", "flaky"]
    assert strips(page, "#rows") == ["11111|000000000", "00000|0", "11111|01", "11111|1"]
    assert texts(page, ".tile a") == ["1 regressed", "1 flaky"]
    assert "chance" not in page.inner_text("#overview")
    for view, ids in {"#change=flaky": ["c1"], "#known=1": ["c3"], "#q=built": ["c3"]}.items():
        assert listed(show(run, view)) == ids

    page = show(run, "#case=c2")
    assert page.inner_text(".evidence") == "Failed 9 of 9 here; passed 5 of 5 in the baseline"
    assert page.inner_text(".evidence")[1:] in render_comment(run)
    assert strips(page, "#case") == ["11111|000000000", "11111|000000000", "11111|111111111"]
    assert ["a retrial" in text for text in texts(page, "#case summary")] == [False] + [True] * 8
    page.keyboard.press("j")
    assert texts(page, "#case .callout li") == ["Not built yet."]
    page.keyboard.press("j")
    assert page.inner_text(".evidence") == "Flaky: passed 1 of 2 here; passed 5 of 5 in the baseline"


def test_the_pass_rate_is_the_share_of_answers(project, show):
    app = App(project)
    app.fields = {number: {"tags": ["all"]} for number in range(2)}
    page = show(app("yny", "y", repeats=3))
    assert page.inner_text(".huge") == "83.3% of 6 answers"
    assert "2 of 2 cases passed" in page.inner_text("#verdict")
    assert texts(page, ".rate b")[-1] == "83.3%"
    passing, failing = (part.bounding_box()["width"] for part in page.locator("#verdict .bar span").all())
    assert passing / failing == pytest.approx(5, rel=0.01)


def test_trends_cover_the_runs_that_have_the_figure(show):
    history = [
        PastRun(commit="a" * 40, pass_rate=1, latency=0.5),
        PastRun(commit="b" * 40, pass_rate=0.8999, latency=0.5, tokens=1200),
        PastRun(commit="c" * 40, pass_rate=0.95, tokens=1500.4),
    ]
    page = show(run_of([case("a")], history=history))
    assert [chart.get_attribute("aria-label") for chart in page.locator(".trend svg").all()] == [
        "Pass rate: 100%, 89.9%, 95%",
        "Tokens per answer: 1,200, 1,500",
        "Latency, 95th percentile: 500 ms, 500 ms",
    ]
    best, worst, latest = (dot.bounding_box() for dot in page.locator(".trend circle").all()[:3])
    assert best["y"] < latest["y"] < worst["y"]
    assert best["x"] < worst["x"] < latest["x"]
    assert texts(page, ".trend title")[1] == "89.9%: bbbbbbb"
    assert show(run_of([case("a")], history=history[:1])).locator(".trends").count() == 0


def test_a_baseline_with_no_history_gives_a_strip_of_one(show):
    before = Before(status="pass", passed={"exact": True})
    assert strips(show(run_of([case("a", passed=False, before=before)])), "#rows") == ["1|0"]


@pytest.mark.parametrize("file", sorted(STORED.glob("run*.json")), ids=lambda file: file.name)
def test_every_case_of_a_stored_run_opens(show, file):
    run = load_run(file)
    page = show(run, "#case=gone")
    for _ in run.cases:
        page.keyboard.press("j")
        assert not {"undefined", "null", "NaN", "NaN%"} & set(page.inner_text("body").split())
    assert page.inner_text("#place") == f"{len(run.cases)} of {len(run.cases)}"
