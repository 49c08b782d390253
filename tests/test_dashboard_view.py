"""`gate view`, and the page as a file."""

import json
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_core import to_json

from gate.reports.html import render_html
from gate.results.loading import load_run
from gate.results.record import CaseResult, NotStarted, Run, SuiteInfo


def run_of(text):
    return Run(suite=SuiteInfo(name=text, path="gate.yaml"), cases=[CaseResult(id=text, status="pass")])


def save(file):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(run_of("shop").to_json())


@pytest.fixture(autouse=True)
def no_browser(monkeypatch, tmp_path_factory):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "TERM", "BROWSER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("temporary")))


@given(st.lists(st.sampled_from(["</script>", "<!--", "\\", "<", "$run", "\r"]) | st.text()).map("".join))
def test_the_page_embeds_the_whole_run_and_no_markup(text):
    run = run_of(text)
    data, after = render_html(run).split(b'type="application/json">', 1)[1].split(b"<", 1)
    assert after.startswith(b"/script>")
    assert json.loads(data) == json.loads(run.to_json())


def test_view_renders_the_default_run_afresh_and_opens_it(gate, project):
    save(project.out / "run.json")
    report = project.out / "report.html"
    report.write_bytes(render_html(run_of("stale")))
    project.file("browser", '#!/bin/sh\nprintf %s "$1" > opened')
    (project.folder / "browser").chmod(0o755)
    result = gate("view", env={"BROWSER": "./browser"})
    assert (result.returncode, result.stdout, result.stderr) == (0, f"{report}\n", "")
    assert report.read_bytes() == render_html(load_run(project.out))
    assert (project.folder / "opened").read_text() == report.as_uri()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always find a browser")
def test_another_run_gets_its_own_page_and_needs_no_browser(gate, tmp_path):
    save(tmp_path / "main.json")
    result = gate("view", "main.json")
    assert (result.returncode, result.stdout) == (0, f"{tmp_path / 'main.report.html'}\n")
    assert "no browser" in result.stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["main.json", "main.report.html"]


def test_a_page_that_is_not_gates_is_left_alone(gate, tmp_path):
    save(tmp_path / "run.json")
    (tmp_path / "report.html").write_text("my thesis")
    result = gate("view", ".", "--no-open")
    assert (result.returncode, result.stderr) == (0, "")
    assert (tmp_path / "report.html").read_text() == "my thesis"
    assert Path(result.stdout.strip()).read_bytes() == render_html(load_run(tmp_path))


def test_a_surviving_baseline_is_not_taken_for_a_run_that_could_not_start(gate, project):
    save(project.out / "run.json")
    (project.out / "not-started.json").write_bytes(to_json(NotStarted(path="gate.yaml", reason="no cases")))
    result = gate("view")
    assert result.returncode == 2
    assert "could not start" in result.stderr
    assert "no cases" in result.stderr
    assert not (project.out / "report.html").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((), "no run here yet"), (("nowhere",), "cannot read this run"), (("other.json",), "not a gate run")],
)
def test_without_a_run_it_says_what_to_do(gate, project, arguments, message):
    project.file("other.json", "[1]")
    result = gate("view", *arguments)
    assert result.returncode == 2
    assert message in result.stderr
    assert "gate run" in result.stderr
