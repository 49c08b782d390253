"""Fixtures that drive the installed command against fakes on loopback."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import chdir
from pathlib import Path

import pytest
import yaml
from ci_tools import IS_FULL_RUN
from hypothesis import settings

from gate import run as run_suite

pytest_plugins = ["fakes", "label_helpers"]

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent

settings.register_profile("gate", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("gate")


def pytest_configure():
    """Under PYTHONDONTWRITEBYTECODE, each of the tests' subprocesses would otherwise compile gate again."""
    compileall.compile_dir(ROOT / "gate", quiet=1)


def pytest_runtest_setup(item):
    if not IS_FULL_RUN and any(map(item.get_closest_marker, ("act", "browser", "slow"))):
        pytest.skip("slow: set GATE_TEST_ALL=1 to run it")


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    """No test may see a real key, endpoint or GitHub job."""
    for name in list(os.environ):
        if (
            name.startswith(("OPENAI_", "ANTHROPIC_", "AZURE_OPENAI_", "GOOGLE_", "GEMINI_", "GITHUB_"))
            or name == "CI"
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def gate(tmp_path):
    """gate("run", "--tag", "x", env={...}) runs the command in the test's folder."""

    def call(*arguments, env=None, cwd=tmp_path, **options):
        return subprocess.run(
            [BIN / "gate", *map(str, arguments)],
            cwd=cwd,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            **options,
        )

    return call


class Project:
    """A suite, its cases and its results in the test's folder."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / ".gate" / "gate"

    def write(self, cases, **suite):
        self.file("cases.jsonl", "".join(json.dumps(case) + "\n" for case in cases))
        self.file("gate.yaml", yaml.safe_dump({"dataset": "cases.jsonl", **suite}, sort_keys=False))

    def run(self, cases=None, options=None, **suite):
        """Run in this process, which spares the start-up of the command."""
        if cases is not None:
            self.write(cases, **suite)
        with chdir(self.folder):  # outside a repository, the record names the suite from the working folder
            return run_suite(self.folder / "gate.yaml", **options or {})

    def set_aside(self):
        """The latest run, moved to where the next one can take it as its baseline."""
        return self.out.rename(tempfile.mkdtemp(dir=self.out.parent))

    def file(self, name, text):
        (self.folder / name).write_text(text, "utf-8")

    def record(self, out=None):
        return json.loads(((self.folder / out if out else self.out) / "run.json").read_bytes())

    def comment(self):
        return (self.out / "comment.md").read_text("utf-8")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def short_waits(monkeypatch):
    """The same number of retries, without the waits between them."""
    monkeypatch.setattr("gate.providers.retry.FIRST_WAIT", 0.001)


class Simulator:
    def __init__(self, options, log):
        self.log = log
        command = [sys.executable, ROOT / "benchmarks" / "judge_sim.py", "--log", log, *map(str, options)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()

    def stats(self):
        with urllib.request.urlopen(self.url.removesuffix("v1") + "stats") as reply:
            return json.load(reply)

    def requests(self):
        return [json.loads(line) for line in self.log.read_text().splitlines()]


@pytest.fixture
def sim(tmp_path_factory, monkeypatch):
    """sim("--flip", 0.05) starts a simulated judge. The first one becomes OPENAI_BASE_URL."""
    started = []

    def start(*options):
        started.append(Simulator(options, tmp_path_factory.mktemp("sim") / "requests.jsonl"))
        monkeypatch.setenv("OPENAI_BASE_URL", started[0].url)
        monkeypatch.setenv("OPENAI_API_KEY", "sk-simulated-key")
        return started[-1]

    yield start
    for simulator in started:
        simulator.process.kill()
        simulator.process.communicate()
