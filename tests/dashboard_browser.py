"""Fixtures that open a report in Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from gate.reports.html import render_html


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"]).new_page()


@pytest.fixture
def show(tab, tmp_path):
    """show(run, "#case=x") opens a report. A script error, policy violation or request fails the test."""
    problems, opened = [], []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda request: request.url in opened or problems.append(request.url),
    }

    def open_report(run, fragment=""):
        report = tmp_path / f"report-{len(opened)}.html"
        report.write_bytes(run if isinstance(run, bytes) else render_html(run))
        opened.append(report.as_uri())
        tab.goto(report.as_uri() + fragment)
        return tab

    tab.set_viewport_size({"width": 1100, "height": 700})
    tab.emulate_media(color_scheme="light")
    for event, listener in listeners.items():
        tab.on(event, listener)
    open_report.problems = problems
    yield open_report
    if opened:
        tab.evaluate("localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []
