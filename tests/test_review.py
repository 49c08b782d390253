"""`gate review` in a terminal."""

import os
import pty
import select
import signal
import subprocess
import termios
import time

import pytest
from conftest import BIN
from label_helpers import case, saved_labels


class Terminal:
    def __init__(self, folder, arguments):
        self.master, self.slave = pty.openpty()
        self.process = subprocess.Popen(
            [BIN / "gate", "review", *arguments],
            cwd=folder,
            env=os.environ | {"COLUMNS": "80", "LINES": "24"},
            **dict.fromkeys(("stdin", "stdout", "stderr"), self.slave),
        )

    def until(self, ending):
        shown = b""
        while ending.encode() not in shown:
            assert select.select([self.master], [], [], 60)[0], shown
            shown += os.read(self.master, 65536)
        return shown.decode()

    def screen(self):
        """The next screen, once it is waiting for a key."""
        shown = self.until("[q]uit")
        while termios.tcgetattr(self.slave)[3] & termios.ICANON:
            assert self.process.poll() is None
            time.sleep(0.002)
        return shown

    def type(self, keys):
        os.write(self.master, keys.encode())

    def press(self, key):
        self.type(key)
        return self.screen()


@pytest.fixture
def terminal(tmp_path):
    opened = []

    def start(*arguments):
        opened.append(Terminal(tmp_path, arguments))
        return opened[-1]

    yield start
    for one in opened:
        one.process.kill()
        one.process.wait()
        os.close(one.master)
        os.close(one.slave)


def answers(project):
    return [(label["case"], label["passed"], label["note"]) for label in saved_labels(project)]


def test_a_killed_review_loses_no_label_and_resumes(project, judge, terminal):
    cases = [
        case("sure", "C"),
        case("failed", "D"),
        case("doubt", "C", tail=" unsure"),
        case("mute", "nothing"),
    ]
    project.run([*cases, case("empty", "C", output="")], judge=judge.judge, scorers=["factuality"])
    first = terminal()
    assert "1/4  mute  factuality  (needs a look" in first.screen()
    assert "2/4  doubt  factuality  (needs a look" in first.press("p")
    first.type("n")
    first.until("Note")
    assert "zu früh" in first.press("zu früh\n")
    assert "3/4  failed" in first.press("F")
    assert "3/4  failed" in first.press("\x1b[F")  # the End key is no answer
    assert "4/4  sure" in first.press("f")
    assert "3/4  failed" in first.press("u")
    first.process.send_signal(signal.SIGKILL)
    first.process.wait()
    assert answers(project) == [("mute", True, ""), ("doubt", False, "zu früh")]

    second = terminal()
    assert "1/2  failed" in second.screen()
    second.press("p")
    assert "End of the queue" in second.press("s")
    second.type("q")
    second.until("Saved 1 label")
    assert second.process.wait(60) == 0
    statuses = {one.id: one.status for one in project.run().cases}
    assert statuses == {"sure": "pass", "failed": "pass", "doubt": "fail", "mute": "pass", "empty": "fail"}


def test_a_sample_hides_the_verdict_and_escape_codes_stay_text(project, judge, terminal):
    tail = " \x1b]52;c;aGk=\x07 \x1b[8mhidden \x9b2J \u202e"
    long = case("a\x1b[5m", "D", tail=tail, context=["中文" * 5000])
    project.run([long], judge=judge.judge, scorers=["factuality"])
    review = terminal("--sample", "1")
    screen = review.screen()
    assert r"says-D \x1b]52;c;aGk=\x07 \x1b[8mhidden \x9b2J \u202e" in screen
    assert r"a\x1b[5m" in screen
    assert "Because D" not in screen
    assert screen.count("\n") < 24
    review.press("f")
    (label,) = saved_labels(project)
    assert (label["sampled"], label["output"]) == (True, long["output"])


def test_without_a_terminal_it_points_to_the_spreadsheet(project, judge, call):
    project.run([case("a", "C")], judge=judge.judge, scorers=["factuality"])
    assert "gate review --export" in call("review", exits=2)


def test_only_what_a_judge_was_asked_is_queued(project, judge, call):
    project.run([case("a", "C")], scorers=["exact"])
    assert "no scorer of this run asks a judge" in call("review", exits=2)
    project.run([case("a", "C", baseline="says-C")], judge=judge.judge, scorers=["pairwise"])
    assert "Nothing to review" in call("review")
