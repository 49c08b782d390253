"""`gate run` as a user calls it: exit codes, files and signals."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from conftest import BIN

from gate.github.results import load_result

GOOD = {"input": "q", "output": "yes", "expected": "yes", "context": "yes"}
REPORTS = ["comment.md", "junit.xml", "report.html", "run.json"]


def numbered(count, **fields):
    return [GOOD | {"id": f"c{n}", "input": f"question {n}"} | fields for n in range(count)]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_green_run_writes_the_four_reports_and_keeps_them_out_of_git(gate, project, sim):
    judge = sim()
    project.write(numbered(3), judge="gpt-6-luna", scorers=["faithfulness", "factuality"])
    assert gate("run").returncode == 0
    assert sorted(os.listdir(project.out)) == REPORTS
    assert (project.folder / ".gate/.gitignore").read_text() == "*\n"
    record = project.record()
    assert record["format"] == 1
    counts = {
        "status": "pass",
        "total": 3,
        "passed": 3,
        "failed": 0,
        "errors": 0,
        "skipped": 0,
        "pass_rate": 1,
    }
    assert counts.items() <= record["verdict"].items()
    assert [(case["id"], case["change"]) for case in record["cases"]] == [
        ("c0", None),
        ("c1", None),
        ("c2", None),
    ]
    stats = judge.stats()
    assert stats["requests"] == record["usage"]["calls"] == 6
    assert record["usage"]["cost"] == pytest.approx(
        (stats["prompt_tokens"] * 0.10 + stats["completion_tokens"] * 0.50) / 1e6
    )

    again = gate("run", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in again.stderr.splitlines()}
    assert "jinja2" in imported
    assert not imported & {"openai", "aiohttp", "genai_prices", "openpyxl", "numpy"}
    assert judge.stats()["requests"] == 6


def test_a_red_run_exits_1_even_on_a_console_without_emoji(gate, project):
    project.write([GOOD | {"output": "no 🙂"}], scorers=["exact"])
    result = gate("run", env={"PYTHONIOENCODING": "ascii"})
    assert result.returncode == 1
    assert "pass rate 0% is under the 90% threshold" in result.stdout
    assert "no 🙂" in project.comment()


def test_a_rejected_key_exits_3_with_one_call_and_one_message(gate, project, sim):
    judge = sim("--fault", "401:1")
    project.write(numbered(50), judge={"model": "m", "concurrency": 1}, scorers=["factuality"])
    result = gate("run")
    assert result.returncode == 3
    assert "Check OPENAI_API_KEY" in result.stdout
    assert judge.stats()["requests"] == 1
    assert project.record()["verdict"]["total"] == 50


def test_a_run_that_cannot_start_removes_old_reports_but_not_the_baseline_or_other_files(gate, project):
    project.run([GOOD], scorers=["exact"])
    (project.out / "mine.txt").write_text("keep")
    project.write([GOOD], scorers=["exakt"])
    result = gate("run", "--baseline", project.out / "run.json", "--as-baseline")
    assert result.returncode == 2
    assert result.stderr == "Error: gate.yaml:3: there is no scorer `exakt`\nDid you mean `exact`?\n"
    assert sorted(os.listdir(project.out)) == ["mine.txt", "not-started.json", "run.json"]
    assert gate("run").returncode == 2
    assert sorted(os.listdir(project.out)) == ["mine.txt", "not-started.json"]


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_after_a_signal_a_rerun_pays_only_for_what_is_missing(project, sim, ending):
    judge = sim()
    # The last case holds until its flag is gone, and gives up by itself if gate is killed.
    project.file("hold", "")
    hold = "echo $$ > pid && while [ -e hold ]; do sleep 0.05; done"
    task = f'read q; [ "$q" = "question 3" ] && {hold}; echo "$q"'
    project.write(numbered(4), task=task, judge="m", scorers=["factuality"])
    with subprocess.Popen(
        [BIN / "gate", "run"], cwd=project.folder, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            wait_for(lambda: judge.stats()["ok"] == 3 and (project.folder / "pid").exists())
            wait_for(lambda: stored_verdicts(project) == 3)
            run.send_signal(ending)
            run.wait()
            if ending != signal.SIGKILL:
                assert run.returncode == 3
                assert not psutil.pid_exists(int((project.folder / "pid").read_text()))
                assert [case["status"] for case in project.record()["cases"]] == ["pass"] * 3 + ["skipped"]
        finally:
            (project.folder / "hold").unlink()
    assert project.run().verdict.status == "pass"
    assert judge.stats()["requests"] == 4


def stored_verdicts(project):
    import sqlite3
    from contextlib import closing

    with closing(sqlite3.connect(project.folder / ".gate/cache/verdicts-1.sqlite")) as database:
        return database.execute("SELECT count(*) FROM verdicts").fetchone()[0]


def test_two_runs_share_a_cache_at_once(project, sim):
    judge = sim("--latency", 0.05)
    project.write(numbered(60), judge="m", scorers=["factuality"])
    runs = [subprocess.Popen([BIN / "gate", "run", "--out", out], cwd=project.folder) for out in "ab"]
    assert [run.wait() for run in runs] == [0, 0]
    assert project.record("a")["notes"] == project.record("b")["notes"] == []
    before = judge.stats()["requests"]
    assert project.run().usage.cached == 60
    assert judge.stats()["requests"] == before


def test_secrets_are_masked_in_all_that_is_stored_or_shown_but_scored_as_they_are(gate, project, server):
    from fakes import verdict

    secret = 'hunter2-"quoted"-value'
    judge = server(lambda request: verdict("D", rationale=f"It leaks {secret}."))
    task = 'read q; [ "$q" = crash ] && echo "$APP_TOKEN" >&2 && exit 1; echo "It is $APP_TOKEN $DB_URL"'
    cases = [GOOD | {"input": "leak"}, GOOD | {"input": "crash"}]
    project.write(cases, task=task, judge=judge.judge, scorers=[{"contains": "hunter2"}, "factuality"])
    result = gate("run", env={"APP_TOKEN": secret, "DB_URL": "postgres://app:hunter3-pass@db/x"})
    leak, crash = project.record()["cases"]
    assert leak["output"] == "It is *** postgres://app:***@db/x"
    assert leak["scores"][0]["passed"] is True
    assert crash["error"] == "The task exited with code 1:\n***"
    assert secret in judge.requests[0].text
    stored = b"".join(file.read_bytes() for file in project.folder.glob(".gate/*/*"))
    assert b"hunter2-" not in stored + (result.stdout + result.stderr).encode()


def test_the_python_entry_point_works_inside_a_running_event_loop(project):
    project.write([GOOD], scorers=["exact"])
    script = "import asyncio, gate\nasync def main(): print(gate.run().verdict.status)\nasyncio.run(main())"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=project.folder, text=True) == "pass\n"


def test_fail_fast_tries_earlier_failures_first_and_stops_once_red_is_certain(project, sim):
    judge = sim()
    cases = numbered(100)
    cases[-1] |= {"output": "[[sim:D]]", "critical": True}
    project.run(cases, judge="m", scorers=["factuality"])
    before = judge.stats()["requests"]
    run = project.run(options={"fail_fast": True, "no_cache": True})
    assert (run.verdict.status, run.verdict.failed, run.verdict.skipped) == ("fail", 1, 99)
    assert judge.stats()["requests"] - before == 3


def test_fail_fast_spends_little_on_a_run_that_is_red_throughout(project, sim):
    judge = sim()
    run = project.run(
        numbered(300, output="[[sim:D]]"), {"fail_fast": True}, judge="m", scorers=["factuality"]
    )
    assert run.verdict.status == "fail"
    assert judge.stats()["requests"] <= 2 * (31 + 16)


def test_a_mistyped_option_leaves_no_earlier_green(gate, project):
    project.run([GOOD], scorers=["exact"])
    assert gate("run", "--help").returncode == 0
    assert load_result(project.out).verdict.status == "pass"
    assert gate("run", "--treshold", "90").returncode == 2
    assert "called wrongly" in load_result(project.out).reason
    assert not (project.out / "comment.md").exists()
    assert gate("run").returncode == 0
    assert sorted(os.listdir(project.out)) == REPORTS


def test_a_signal_during_start_up_leaves_no_earlier_green(gate, project):
    project.run([GOOD], scorers=["exact"])
    project.file("yaml.py", "import os\nos.kill(os.getpid(), 15)")
    assert gate("run", env={"PYTHONPATH": str(project.folder)}).returncode == -signal.SIGTERM
    assert "it was stopped" in load_result(project.out).reason


def test_a_run_does_not_overwrite_its_own_baseline(gate, project):
    project.run([GOOD], scorers=["exact"])
    project.write([GOOD | {"output": "no"}], scorers=["exact"], threshold=0, max_regressions=0)
    assert [gate("run", "--baseline", ".gate/gate").returncode for _ in range(2)] == [2, 2]
    assert gate("run", "--baseline", ".gate/gate", "--as-baseline").returncode == 1


def test_the_python_entry_point_restores_the_programs_signal_handlers(project):
    original = signal.signal(signal.SIGTERM, print)
    try:
        project.run([GOOD], scorers=["exact"])
        assert signal.getsignal(signal.SIGTERM) is print
    finally:
        signal.signal(signal.SIGTERM, original)
