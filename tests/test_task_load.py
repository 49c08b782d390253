"""Many calls at once: shared processes, and load that must not change a verdict."""

import sys
import threading
import time

import pytest
from ci_tools import OLDEST_PYTHON, require_python
from fakes import completion

from gate.scorers.latency import Latency

ANY = [{"regex": "."}]


def cases(inputs):
    return [{"id": str(text), "input": str(text), "expected": str(text)} for text in inputs]


def run_app(project, source, inputs, scorers=("exact",), options=None, **task):
    project.file("app.py", "import asyncio, os, threading, time\n" + source)
    suite = {"task": {"python": "app:answer", **task}, "scorers": list(scorers), "threshold": "100%"}
    return project.run(cases(inputs), options, **suite)


def test_an_async_function_takes_many_cases_at_once_in_one_process(project):
    source = """
everyone = asyncio.Barrier(100)
async def answer(text):
    await everyone.wait()
    return str(os.getpid())
"""
    run = run_app(project, source, range(100), ANY)
    assert (run.verdict.passed, len({case.output for case in run.cases})) == (100, 1)


@pytest.mark.parametrize(
    ("kind", "options", "processes"),
    [("def", {}, 3), ("def", {"shared": True}, 1), ("async def", {"shared": False}, 3)],
)
def test_shared_says_whether_cases_share_a_process(project, kind, options, processes):
    source = f"""
{kind} answer(text):
    open("in-" + text, "w").close()
    while sum(name.startswith("in-") for name in os.listdir()) < 3: time.sleep(0.01)
    return str(os.getpid())
"""
    assert len({case.output for case in run_app(project, source, "abc", ANY, **options).cases}) == processes


def test_concurrency_is_the_most_calls_at_once(project):
    source = """
open_calls = 0
async def answer(text):
    global open_calls
    open_calls += 1
    await asyncio.sleep(0.1)
    seen, open_calls = open_calls, open_calls - 1
    return str(seen)
"""
    assert (
        max(int(case.output) for case in run_app(project, source, range(12), ANY, concurrency=3).cases) == 3
    )


def test_a_slow_command_gets_more_processes(project):
    task = 'touch "in-$(cat)"; while [ $(ls | grep -c in-) -lt 12 ]; do sleep 0.5; done; echo x'
    assert (
        project.run(cases(range(12)), task={"command": task, "timeout": 30}, scorers=ANY).verdict.passed == 12
    )


@pytest.mark.parametrize("fault", ["os._exit(1)", "await asyncio.sleep(60)"])
def test_a_case_that_ends_or_hangs_a_shared_process_fails_alone(project, fault):
    source = f"""
async def answer(text):
    await asyncio.sleep(0.05)
    if text == "b": {fault}
    await asyncio.sleep(0.05)
    return text
"""
    assert [case.status for case in run_app(project, source, "abc", timeout=1).cases] == [
        "pass",
        "fail",
        "pass",
    ]


def test_an_async_function_that_blocks_stops_sharing(project):
    run = run_app(project, "async def answer(text):\n    time.sleep(0.6)\n    return text", "abcd")
    assert run.verdict.passed == 4
    assert "waits without `await`" in run.notes[0]


LEAKY = """
async def answer(text):
    global question
    question = text
    await asyncio.sleep(0.05)
    return question
"""


@pytest.mark.parametrize("options", [{}, {"fail_fast": True}])
def test_failures_that_vanish_in_a_process_of_their_own_stop_the_sharing(project, options):
    run = run_app(project, LEAKY, range(16), options=options)
    assert (run.exit_code, run.verdict.passed) == (0, 16)
    assert "shared: false" in project.comment()


def test_real_failures_do_not_stop_the_sharing(project):
    run = run_app(project, "async def answer(text): return text if int(text) % 2 else 'no'", range(16))
    assert (run.verdict.failed, run.notes) == (8, [])


class Limited:
    """A service that takes two calls at once. `beyond` says what happens to more."""

    def __init__(self, beyond):
        self.places, self.beyond = threading.Semaphore(2), beyond

    def __call__(self, request):
        text = request.body["input"]
        if not self.places.acquire(blocking=self.beyond == "wait"):
            return (self.beyond, "busy") if self.beyond != "hang" else time.sleep(3)
        time.sleep(0.8 if text == "slow" else 0.1)
        self.places.release()
        return (500, "broken") if text == "broken" else text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("beyond", "timeout", "scorer"),
    [
        (429, 9, "exact"),
        (503, 9, "exact"),
        (500, 9, "exact"),
        ("hang", 0.5, "exact"),
        ("wait", 0.5, "exact"),
        ("wait", 9, {"latency": 0.35}),
    ],
)
def test_gates_own_load_changes_no_verdict(project, server, beyond, timeout, scorer):
    bad = ["broken"] if (timeout, scorer) == (9, "exact") else ["slow"]
    task = {"url": server(Limited(beyond)).url, "timeout": timeout}
    run = project.run(cases([*range(8), *bad, *range(8, 16)]), task=task, scorers=[scorer], confirm=False)
    assert {case.id: case.status for case in run.cases if case.status != "pass"} == {bad[0]: "fail"}


def test_a_crash_that_is_rare_is_not_tried_again(project, server):
    def answer(request):
        time.sleep(0.05)
        return (500, "broken") if int(request.body["input"]) % 10 == 3 and not request.seen else "x"

    task = {"url": server(answer).url, "concurrency": 8}
    assert project.run(cases(range(60)), task=task, scorers=ANY, confirm=False).verdict.failed == 6


@pytest.mark.slow
@pytest.mark.parametrize("form", ["command", "python", "url", "model"])
def test_a_busy_gate_is_not_timed_as_the_app(project, server, monkeypatch, form):
    def slow_to_score(self, subject):
        time.sleep(1.2 if subject.case.id == "0" else 0)
        return measure(self, subject)

    def reply(request):
        time.sleep(0 if "0" in (request.text, request.body.get("input")) else 0.4)
        return completion("x")

    measure, service = Latency.measure, server(reply)
    monkeypatch.setattr(Latency, "measure", slow_to_score)
    project.file("app.py", "import time\ndef answer(n): return time.sleep(0.4 * int(n)) or n")
    tasks = {
        "command": 'read n; [ "$n" = 0 ] || sleep 0.4; echo x',
        "python": {"python": "app:answer", "shared": True},
        "url": {"url": service.url},
        "model": service.judge | {"concurrency": 2},
    }
    run = project.run(cases("01"), task=tasks[form], scorers=[{"latency": 1}], confirm=False)
    assert [case.status for case in run.cases] == ["pass", "pass"]


HEAVY_LIBRARY = """
import os, threading, time
print(os.environ["SET_BY_THE_APP"], file=open("imports", "a"), flush=True)
while time.process_time() < 0.35: pass
"""
FORKED_APP = """
import random
os.environ["SET_BY_THE_APP"] = "yes"
import heavy
draw = random.Random().random()
def answer(text):
    open("in-" + text, "w").close()
    while sum(name.startswith("in-") for name in os.listdir()) < 5: time.sleep(0.01)
    if text == "exit": os._exit(3)
    return str(draw)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
@pytest.mark.parametrize(
    ("more", "imports"), [("", 2), ("threading.Thread(target=time.sleep, args=[60], daemon=True).start()", 6)]
)
@pytest.mark.parametrize("uses_oldest_python", [False, True])
def test_workers_share_the_import_of_libraries_but_no_state_of_the_app(
    project, monkeypatch, more, imports, uses_oldest_python
):
    interpreter = require_python(OLDEST_PYTHON) if uses_oldest_python else sys.executable
    (project.folder / "site-packages").mkdir()
    project.file("site-packages/heavy.py", HEAVY_LIBRARY + more)
    monkeypatch.setenv("PYTHONPATH", str(project.folder / "site-packages"), prepend=":")
    *answered, exited = run_app(project, FORKED_APP, [*"abcd", "exit"], ANY, interpreter=interpreter).cases
    assert len({float(case.output) for case in answered}) == 4
    assert exited.error == "The task exited with code 3"
    assert (project.folder / "imports").read_text() == "yes\n" * imports
