"""The code that runs in the user's interpreter, on the oldest supported Python."""

import os
import subprocess
import tomllib

import pytest
import yaml
from ci_tools import OLDEST_PYTHON, require_python, require_tool_path
from conftest import ROOT
from fakes import error
from replay_helpers import outputs, questions, start_provider, suite, write_app

FUNCTION_APP = """
import asyncio

def plain(question):
    return f"{sys.version_info[:2]} {chat(question)}"

async def awaited(question):
    return await asyncio.get_running_loop().run_in_executor(None, plain, question)
"""
OPENAI_APP = """
import openai, sys
client = openai.AsyncOpenAI()

async def answer(question):
    messages = [{"role": "user", "content": question}]
    reply = await client.chat.completions.create(model="gpt-4o-mini", messages=messages)
    return f"{sys.version_info[:2]} {reply.choices[0].message.content}"
"""
SCORER = """
import sys

async def check(output):
    return {"passed": output.startswith("(3, 8) good"), "rationale": str(sys.version_info[:2])}
"""


@pytest.fixture(autouse=True)
def oldest_python_on_path(clean_environment, tmp_path_factory, monkeypatch):
    bin_directory = tmp_path_factory.mktemp("bin")
    for name in ("python", "python3"):
        (bin_directory / name).symlink_to(require_python(OLDEST_PYTHON))
    monkeypatch.setenv("PATH", str(bin_directory), prepend=os.pathsep)


def test_every_file_that_ruff_formats_for_it_compiles():
    ruff_settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["ruff"]
    for pattern, target_version in ruff_settings["per-file-target-version"].items():
        assert target_version == "py" + OLDEST_PYTHON.replace(".", "")
        files = list(ROOT.glob(pattern))
        assert files, f"{pattern} matches no file"
        code = "import sys\nfor file in sys.argv[1:]: compile(open(file, 'rb').read(), file, 'exec')"
        subprocess.run(["python", "-c", code, *files], check=True)


def assert_records_and_replays(project, model, monkeypatch, task):
    project.file("checks.py", SCORER)
    scorers = [{"python": "checks:check"}, {"python": "len(output) > 5", "name": "expression"}]
    first = project.run(questions(4), **suite(task=task, scorers=scorers))
    assert [case.error or case.status for case in first.cases] == ["pass"] * 4
    assert {case.scores[0].rationale for case in first.cases} == {"(3, 8)"}
    assert [case.tokens for case in first.cases] == [1100] * 4  # each call is attributed to its case

    monkeypatch.delenv("OPENAI_API_KEY")
    second = project.run()
    assert (second.replay.replayed, len(model.requests), outputs(second)) == (4, 4, outputs(first))


@pytest.mark.parametrize(
    "task", [{"python": "app:plain"}, {"python": "app:plain", "shared": True}, {"python": "app:awaited"}]
)
def test_a_function_and_its_scorers_under_replay(project, server, monkeypatch, task):
    write_app(project, FUNCTION_APP)
    assert_records_and_replays(project, start_provider(server, monkeypatch), monkeypatch, task)


def test_an_app_on_the_openai_client_under_replay(project, server, monkeypatch):
    project.file("app.py", OPENAI_APP)
    task = {"python": "app:answer", "interpreter": str(require_tool_path("python-3.8-client/bin/python"))}
    assert_records_and_replays(project, start_provider(server, monkeypatch), monkeypatch, task)


@pytest.mark.parametrize(("http_status", "expected_status"), [(400, "fail"), (401, "error")])
def test_an_exception_is_attributed_to_the_app_or_its_provider(
    project, server, monkeypatch, http_status, expected_status
):
    start_provider(server, monkeypatch).answer = lambda request: (http_status, error("Refused"))
    write_app(project)
    (case,) = project.run(questions(1), **suite(replay=False)).cases
    assert case.status == expected_status
    assert f"HTTP Error {http_status}" in case.error


def test_the_starter_task(gate, sim):
    sim()
    gate("init")
    result = gate("run")
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_adapters_of_an_imported_suite(gate, project):
    project.file("provider.py", "import sys\ndef call_api(*_): return {'output': str(sys.version_info[:2])}")
    test = {"vars": {"q": "Hi"}, "assert": [{"type": "python", "value": "output == '(3, 8)'"}]}
    config = {"prompts": ["{{q}}"], "providers": ["file://provider.py"], "tests": [test]}
    project.file("promptfooconfig.yaml", yaml.safe_dump(config))
    assert gate("import", "promptfooconfig.yaml", "--out", "evals").returncode == 0
    result = gate("run", "evals/gate.yaml")
    assert result.returncode == 0, result.stdout + result.stderr
