import json
import subprocess

import jsonschema
import pytest
import yaml
from conftest import ROOT


def action_step(workflow):
    return yaml.safe_load(workflow.read_text())["jobs"]["gate"]["steps"][-1]


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_the_files_work_together_from_a_subfolder(gate, sim, tmp_path):
    sim()
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    head = ["git", "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk"]
    subprocess.run(head, cwd=tmp_path, check=True)
    folder = tmp_path / "apps" / "bot: #1"
    folder.mkdir(parents=True)

    result = gate("init", cwd=folder, stdin=subprocess.DEVNULL)
    assert result.returncode == 0, result.stderr
    assert "Set OPENAI_API_KEY" in result.stdout
    assert "replace OWNER/REPO" in result.stdout

    workflow = tmp_path / ".github/workflows/gate.yml"
    step = action_step(workflow)
    assert "branches: [trunk]" in workflow.read_text()
    written = yaml.safe_load(workflow.read_text())
    assert written[True].keys() == {"pull_request", "merge_group", "push", "schedule", "workflow_dispatch"}
    assert written["jobs"]["gate"]["name"] == "gate apps/bot: #1/gate.yaml"
    assert step["env"] == {"OPENAI_API_KEY": "${{ secrets.OPENAI_API_KEY }}"}
    assert step["with"].keys() <= yaml.safe_load((ROOT / "action.yml").read_text())["inputs"].keys()
    run = gate("run", step["with"]["suite"])
    assert run.returncode == 0, run.stdout + run.stderr
    assert "3 of 3 cases passed" in run.stdout

    text = (folder / "gate.yaml").read_text()
    schema = json.loads((folder / text.splitlines()[0].partition("$schema=")[2]).read_text())
    assert yaml.safe_load(text)["judge"] == "gpt-6-luna"
    assert yaml.safe_load(text)["max_regressions"] == 0
    jsonschema.validate(yaml.safe_load(text), schema)


def test_nothing_is_overwritten_or_mistaken_for_the_samples(gate, project, tmp_path):
    (tmp_path / ".github/workflows").mkdir(parents=True)
    for name in ("cases.jsonl", "gate_task.py", "gate.schema.json", ".github/workflows/gate.yml"):
        project.file(name, "mine")
    mine = contents(tmp_path)

    assert gate("init").returncode == 0
    started = contents(tmp_path)
    assert mine.items() < started.items()
    suite = yaml.safe_load(started[tmp_path / "gate.yaml"])
    assert (suite["dataset"], suite["task"]) == ("cases_2.jsonl", {"python": "gate_task_2:answer"})
    assert action_step(tmp_path / ".github/workflows/gate_2.yml")["with"] == {"suite": "gate.yaml"}

    again = gate("init", "--judge", "local")
    assert "kept  gate.yaml" in again.stdout
    assert contents(tmp_path) == started


def test_the_workflow_names_the_commit_that_gate_was_installed_from(gate, project, tmp_path):
    (tmp_path / "site/judge_gate-1.dist-info").mkdir(parents=True)
    origin = {"url": "ssh://git@github.com/acme/gate.git", "vcs_info": {"vcs": "git", "commit_id": "a" * 40}}
    project.file("site/judge_gate-1.dist-info/direct_url.json", json.dumps(origin))
    project.file("site/judge_gate-1.dist-info/METADATA", "Name: judge-gate\nVersion: 1\n")
    result = gate("init", "--judge", "local", env={"PYTHONPATH": str(tmp_path / "site")})
    step = action_step(tmp_path / ".github/workflows/gate.yml")
    assert step == {"uses": f"acme/gate@{'a' * 40}", "if": "always()", "with": {"suite": "gate.yaml"}}
    assert "OWNER/REPO" not in result.stdout
    assert "OPENAI_API_KEY" not in result.stdout


@pytest.mark.slow
@pytest.mark.local_model
def test_the_local_judge_passes_the_samples(gate):
    gate("init", "--judge", "local")
    result = gate("run")
    assert result.returncode == 0, result.stdout + result.stderr
