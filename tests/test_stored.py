"""What users stored with an earlier release still opens, whole."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import openpyxl
import pytest
import yaml
from pydantic_core import to_json

from gate.errors import SetupError
from gate.judges.cache import VerdictCache
from gate.judges.question import Answer
from gate.masking import Secrets
from gate.results.loading import load_run
from gate.runner.options import Options
from gate.runner.plan import make_plan
from gate.tasks.replay.app_request import AppRequest
from gate.tasks.replay.recordings import Recordings, Slot
from gate.tasks.replay.routes import PROVIDERS, Route
from gate.text import digest

STORED = Path(__file__).parent / "stored"


def within(old, new):
    """Later formats may add fields."""
    if isinstance(old, dict):
        return all(within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new, strict=True))
    return old == new


def test_a_run_of_format_1(project):
    stored = STORED / "run-format-1.json"
    assert within(json.loads(stored.read_bytes()), json.loads(load_run(stored).to_json()))
    cases = [{"id": name, "output": "a", "expected": "a"} for name in ("refund", "chat", "other")]
    run = project.run(cases, {"baseline": stored}, scorers=["exact"])
    assert [case.change for case in run.cases] == ["fixed", "same", "new"]


def test_cached_verdicts_of_format_1(tmp_path):
    with closing(sqlite3.connect(tmp_path / "verdicts-1.sqlite")) as database:
        database.executescript((STORED / "verdicts-1.sql").read_text())
        stored = database.execute("SELECT key, value FROM verdicts").fetchall()
    assert len(stored) == 3
    with closing(VerdictCache(tmp_path)) as cache:
        for key, value in stored:
            assert within(json.loads(value), json.loads(to_json(Answer(**json.loads(cache.get(key))))))


def test_a_run_opens_however_it_is_indented_but_not_when_cut_short(project):
    run = project.run([{"id": name, "output": "a\n{", "expected": "a"} for name in "ab"], scorers=["exact"])
    file = project.out / "run.json"
    written = file.read_bytes()
    for text in (
        written,
        written.replace(b"\n", b"\r\n"),
        json.dumps(json.loads(written), indent=1).encode(),
    ):
        file.write_bytes(text)
        assert load_run(file) == run
    file.write_bytes(written[: written.index(b",\n") + 2])
    with pytest.raises(SetupError, match="not a gate run"):
        load_run(file)


NEEDS_NODE = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


@pytest.mark.parametrize(
    ("name", "total", "passed"),
    [
        ("support-bot", 20, 20),
        ("tool-agent", 5, 5),
        ("prompt-only", 5, 0),  # the simulated model does not sign its replies
        pytest.param("javascript", 4, 4, marks=NEEDS_NODE),
    ],
)
def test_the_examples_of_release_1(project, sim, name, total, passed):
    shutil.copytree(STORED / "examples-1.0" / name, project.folder, dirs_exist_ok=True)
    sim()
    verdict = project.run(options={"judge": "gpt-6-luna"}).verdict
    assert (verdict.total, verdict.passed, verdict.failed) == (total, passed, total - passed)


MANUAL = [part.partition("\n")[2] for part in (STORED / "manual-1.0.yaml").read_text().split("\n---")[1:]]
CASE = {"input": "q", "expected": "a", "context": "c", "baseline": "b", "tags": ["billing", "complaints"]}
SCRIPTS = ["bot.py", "bot.mjs", "lint.mjs", "app.py", "checks.py", "prompts/system.md", ".venv/bin/python"]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(text, marks=[pytest.mark.local_model] if re.search(r"(?m)[:-] local$", text) else [])
        for text in MANUAL
    ],
    ids=range(len(MANUAL)),
)
def test_a_suite_from_the_manual_of_release_1_passes_the_checks_before_a_run(project, monkeypatch, text):
    if "node " in text and not shutil.which("node"):
        pytest.skip("needs Node")
    for file in (project.folder / name for name in SCRIPTS):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("# Never run.")
        file.chmod(0o755)
    project.file("cases.jsonl", json.dumps(CASE))
    (project.folder / "fragen.csv").write_text("Frage;Antwort\nGröße?;groß\n", "cp1252")
    book = openpyxl.Workbook()
    book.active.title = "March"
    for row in (["input", "expected"], ["q", "a"]):
        book.active.append(row)
    book.save(project.folder / "review.xlsx")
    monkeypatch.setenv("APP_TOKEN", "token")
    given = yaml.safe_load(text)
    rest = {
        "dataset": "cases.jsonl",
        "task": "python bot.py",
        "judge": "gpt-6-luna",
        "scorers": ["factuality"],
    }
    if "tool_calls" in text:
        rest["task"] = {"python": "app:answer"}
    project.file("gate.yaml", text + "".join(f"\n{key}: {rest[key]}" for key in rest if key not in given))
    assert make_plan(Options(suite=project.folder / "gate.yaml")).jobs


def test_recordings_of_format_1(tmp_path):
    with closing(sqlite3.connect(tmp_path / "recordings-1.sqlite")) as database:
        database.executescript((STORED / "recordings-1.sql").read_text())
    recordings = Recordings(tmp_path, Secrets(others=["hunter2-Zx81"]), live=False)
    route = Route(urlsplit("https://models.test/v1"), PROVIDERS[0], is_default=False)
    with closing(recordings.file):
        for question, answer in (("Hi?", "Hello."), ("Password?", "It is hunter2-Zx81.")):
            body = to_json({"messages": [{"role": "user", "content": question}], "model": "m"})
            request = AppRequest.read(route, "POST", "/v1/chat/completions", {}, body).identity()
            found = recordings.find(Slot(digest(request), digest("greeting")), request)
            assert json.loads(found.content) == {"choices": [{"message": {"content": answer}}]}
            assert (found.seconds, found.cost) == (1.5, 0.001)
        assert recordings.note("keys", "gate.yaml") == ["OPENAI_API_KEY"]
