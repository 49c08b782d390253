import json
import os
import queue
import signal
import subprocess
import threading
import time

import pytest
from conftest import BIN

from gate.cli.watch import WATCHING
from gate.cli.watched import Watched
from gate.runner.options import Options

# Answers with answer.txt as it was at the start, once the test has made the file `go.tmp`.
HELD_APP = """
answer=$(cat answer.txt); touch started.tmp
until rm go.tmp 2>/dev/null; do sleep 0.02; done
echo "$answer"
"""


class Session:
    def __init__(self, command, folder):
        self.process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        self.lines = queue.Queue()
        self.reader = threading.Thread(target=lambda: list(map(self.lines.put, self.process.stdout)))
        self.reader.start()

    def next_run(self):
        lines = [""]
        while WATCHING not in lines[-1]:
            lines.append(self.lines.get(timeout=60))
        return "".join(lines)

    def is_quiet(self):
        time.sleep(0.5)
        return self.lines.empty()

    def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        self.process.wait(60)
        self.reader.join()
        return "".join(self.lines.queue)


@pytest.fixture
def watch(tmp_path):
    sessions = []

    def start(*arguments, shell=None):
        command = ["bash", "-c", shell] if shell else [BIN / "gate", "run", "--watch", *arguments]
        sessions.append(Session(command, tmp_path))
        return sessions[-1]

    yield start
    for session in sessions:
        session.stop(signal.SIGTERM)
        session.process.stdout.close()


def wait_for(file):
    for _ in range(3000):
        if file.exists():
            return file.unlink()
        time.sleep(0.02)
    pytest.fail(f"{file} never appeared")


def recorded(**outputs):
    cases = [{"id": name, "input": name, "expected": "yes", "output": text} for name, text in outputs.items()]
    return "".join(json.dumps(case) + "\n" for case in cases)


def test_follows_data_outside_the_suites_folder_and_survives_broken_edits(project, watch):
    for name in ("evals", "data"):
        (project.folder / name).mkdir()
    suite = "dataset: ../data/*.jsonl\nscorers: [contains]\n"
    project.file("evals/gate.yaml", suite)
    project.file("data/a.jsonl", recorded(breaks="yes", heals="no", reworded="yes", goes="yes"))
    session = watch("evals/gate.yaml")
    assert "3 of 4 cases passed" in session.next_run()

    project.file("evals/gate.yaml", suite.replace("scorers", "scorer"))
    assert "Did you mean `scorers`?" in session.next_run()
    project.file("evals/gate.yaml", suite)
    assert "No case changed." in session.next_run()

    project.file("data/a.jsonl", "{")
    assert "a.jsonl:1" in session.next_run()
    project.file("data/a.jsonl", recorded(breaks="no", heals="yes", reworded="yes!", comes="yes"))
    assert session.next_run().partition("Since the last run:\n")[2].splitlines() == [
        "  Now failing: `breaks`",
        "  Now passing: `heals`",
        "  New output, same result: `reworded`",
        "  Added: `comes`",
        "  Removed: `goes`",
        WATCHING,
    ]

    project.file("data/b.jsonl", recorded(another="yes"))
    assert "Added: `another`" in session.next_run()

    digest = project.record("evals/.gate/gate")["cases"][0]["output_digest"]
    label = {"case": "breaks", "scorer": "contains", "output_digest": digest, "passed": True}
    project.file("evals/gate.labels.jsonl", json.dumps(label) + "\n")
    assert "Now passing: `breaks`" in session.next_run()

    assert session.stop() == "\nStopped watching.\n"
    assert session.process.returncode == 0


def test_ignores_its_reports_cache_and_transcript_beside_the_suite(project, watch, sim):
    judge = sim()
    project.write([], judge="gpt-6-luna", scorers=["factuality"])
    project.file("cases.jsonl", recorded(one="yes", two="yes"))
    session = watch(shell="exec gate run --watch --out . --cache . > >(tee transcript.txt) 2>&1")
    session.next_run()
    assert session.is_quiet()
    project.file("cases.jsonl", recorded(one="yes", two="yes, indeed"))
    assert "Changed: `cases.jsonl`\n" in session.next_run()
    assert session.is_quiet()
    assert judge.stats()["requests"] == 3


def test_an_edit_during_a_run_is_run_next_and_ctrl_c_ends_a_run(project, watch):
    project.write([{"id": "a", "input": "q", "expected": "third"}], task="sh app.sh", scorers=["exact"])
    project.file("app.sh", HELD_APP)
    project.file("answer.txt", "zeroth")
    project.file("go.tmp", "")
    session = watch()
    session.next_run()
    wait_for(project.folder / "started.tmp")

    (project.folder / "app.sh").touch()
    for answer in ("first", "second", "third"):
        wait_for(project.folder / "started.tmp")
        project.file("answer.txt", answer)
        project.file("go.tmp", "")
        assert "0 of 1 case" in session.next_run()
    wait_for(project.folder / "started.tmp")
    project.file("go.tmp", "")
    assert "Now passing: `a`" in session.next_run()

    project.file("answer.txt", "fourth")
    wait_for(project.folder / "started.tmp")
    rest = session.stop()
    assert rest.endswith("Stopped watching.\n")
    assert "Traceback" not in rest


def test_does_not_loop_on_what_the_task_writes(project, watch):
    app = "echo $$ >> calls.txt; mkdir -p runs/$$; date > runs/$$/trace.json; echo "
    project.write([{"id": "a", "input": "q", "expected": "yes"}], task="sh app.sh", scorers=["exact"])
    project.file("app.sh", app + "no")
    (project.folder / "runs").mkdir()
    session = watch()
    session.next_run()
    assert session.is_quiet()
    project.file("app.sh", app + "yes")
    assert "Now passing: `a`" in session.next_run()
    assert session.is_quiet()
    assert len((project.folder / "calls.txt").read_text().split()) == 2


def test_follows_a_python_app_elsewhere_in_the_repository(project, watch, monkeypatch):
    for name in (".git", "evals", "src"):
        (project.folder / name).mkdir()
    monkeypatch.setenv("PYTHONPATH", str(project.folder / "src"))
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    suite = {
        "dataset": [{"id": "a", "input": "q"}],
        "task": {"python": "bot:answer"},
        "scorers": [{"exact": "B"}],
    }
    project.file("evals/gate.yaml", json.dumps(suite))
    app = project.folder / "src" / "bot.py"
    app.write_text("def answer(question): return 'A'")
    saved = app.stat().st_mtime_ns // 10**9 * 10**9
    os.utime(app, ns=(saved, saved))
    session = watch("evals/gate.yaml")
    session.next_run()

    draft = app.with_suffix(".tmp")  # of the same size and second, which Python's bytecode cache misses
    draft.write_text("def answer(question): return 'B'")
    os.utime(draft, ns=(saved + 1, saved + 1))
    draft.replace(app)
    assert "Now passing: `a`" in session.next_run()


def test_a_missing_suite_is_refused(gate):
    result = gate("run", "--watch", "gaet.yaml")
    assert result.returncode == 2
    assert "no such suite file" in result.stderr


def test_what_is_followed(project):
    subprocess.run(["git", "init", "-q", project.folder / "repo"], check=True)
    followed = ["app/main.py", "app/helper.py", "repo/.gitignore", "repo/evals/.env", "repo/src/deep/x.ts"]
    others = ["app/notes.txt", "repo/build/x.js", "repo/evals/node_modules/x.js", "repo/evals/env/pyvenv.cfg"]
    others += ["repo/evals/server.log", "repo/evals/.x.py.swp", "repo/evals/.gate/gate/run.json"]
    for name in followed + others:
        (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
        project.file(name, "build/\n.env\n")
    project.file("repo/evals/gate.yaml", "dataset: [{input: q}]\ntask: python ../../app/main.py")
    found = Watched(Options(suite=project.folder / "repo/evals/gate.yaml")).scan().files
    assert set(found) == {str(project.folder / name) for name in [*followed, "repo/evals/gate.yaml"]}


def test_source_code_that_the_task_writes_starts_five_runs_at_most(project, watch):
    project.write([{"input": "q", "expected": "a"}], task="echo $$ | tee solution.py", scorers=["exact"])
    project.file("solution.py", "")
    session = watch()
    runs = [session.next_run() for _ in range(6)]
    assert "ignored during runs: `solution.py`" in runs[-1]
    assert session.is_quiet()
    project.file("solution.py", "edited")
    assert "Changed: `solution.py`" in session.next_run()


def test_an_edit_to_source_code_during_the_first_run_is_run_next(project, watch):
    project.write([{"input": "q", "expected": "b"}], task="sh app.sh", scorers=["exact"])
    project.file("app.sh", HELD_APP.replace("answer.txt", "answer.py"))
    project.file("answer.py", "a")
    session = watch()
    for answer in ("b", None):
        wait_for(project.folder / "started.tmp")
        if answer:
            project.file("answer.py", answer)
        project.file("go.tmp", "")
        printed = session.next_run()
    assert "1 of 1 case" in printed
