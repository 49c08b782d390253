"""The terminal report and progress."""

import io
import re
import sys
from itertools import cycle
from pathlib import Path

import pytest
from click import unstyle
from hypothesis import given
from hypothesis import strategies as st
from records import (
    HOSTILE_PIECES,
    assert_snapshot,
    failing,
    hostile_text,
    inconclusive,
    record,
    red,
    with_text,
)

from gate.reports.escape import log_safe
from gate.reports.progress import PlainLines, progress_bar
from gate.reports.terminal import render_terminal

OUT = Path(".gate/gate")
COMMAND_OR_CONTROL = re.compile(r"^\s*::|##(vso)?\[|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", re.MULTILINE)


@pytest.mark.parametrize("build", [red, inconclusive])
def test_whole_report(build):
    assert_snapshot(f"terminal-{build.__name__}.txt", unstyle(render_terminal(build(), OUT)) + "\n")


def test_many_failures_are_counted_not_listed():
    report = unstyle(render_terminal(record([failing(f"case-{n}") for n in range(500)]), OUT))
    assert report.count("FAILED ") == 10
    assert "490 more failures not shown" in report


def test_command_works_from_the_folder_that_the_user_is_in(tmp_path, monkeypatch):
    for folder in (".git", "evals", "src"):
        (tmp_path / folder).mkdir()
    (tmp_path / "evals/gate.yaml").touch()
    monkeypatch.chdir(tmp_path / "src")
    assert "gate run ../evals/gate.yaml --case a\n" in render_terminal(record([failing("a")]), OUT)


def assert_inert(texts):
    report = render_terminal(with_text(cycle(texts).__next__), OUT)
    own_styles = r"\x1b\[[012]m|\x1b\[3[13]m(?=\x1b\[1m|Note:|Easier)"
    assert not COMMAND_OR_CONTROL.search(re.sub(own_styles, "", report).replace("\u200b", ""))
    report.encode()


@given(st.lists(hostile_text, min_size=1, max_size=7))
def test_arbitrary_text_drives_no_terminal_or_runner(texts):
    assert_inert(texts)


def test_each_known_trick_drives_no_terminal_or_runner():
    for piece in HOSTILE_PIECES:
        assert_inert([piece])


def test_log_safe_leaves_ordinary_text_alone():
    text = "std::vector\n\t## Title [1] 退款 👩‍💻"
    assert log_safe(text) == text
    assert log_safe("\x1b[31mred\x1b[0m\r::error::x\x07") == "red\n: :error::x\\x07"


@pytest.mark.parametrize(("seconds_a_case", "lines"), [(0, 1), (0.1, 10), (1, 40)])
def test_log_gets_few_lines_but_is_never_silent_for_long(capsys, seconds_a_case, lines):
    done = 0
    progress = PlainLines(clock=lambda: done * seconds_a_case)
    for done in range(1, 1001):
        progress(done, 1000, done // 100)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert len(printed.err.splitlines()) == lines
    assert printed.err.endswith("1,000/1,000 cases done, 10 failed\n")


class AsciiTerminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.mark.parametrize(("ci", "ending"), [("", b"\r"), ("true", b"4/4 cases done, 1 failed\n")])
def test_bar_is_drawn_and_cleared_on_a_terminal_outside_ci(monkeypatch, ci, ending):
    screen = io.BytesIO()
    monkeypatch.setattr(sys, "stderr", AsciiTerminal(screen, "ascii", write_through=True))
    monkeypatch.setenv("CI", ci)
    monkeypatch.setenv("TERM", "xterm")
    with progress_bar() as progress:
        progress(4, 4, 1)
    assert b"4/4 cases" in screen.getvalue()
    assert screen.getvalue().endswith(ending)


def test_console_that_cannot_encode_an_emoji(gate, project):
    project.write([{"id": "smile", "input": "😀", "output": "😀 no", "expected": "yes"}], scorers=["exact"])
    done = gate("run", env={"PYTHONIOENCODING": "cp1252"}, errors="replace")
    assert done.returncode == 1
    assert "FAILED smile" in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
