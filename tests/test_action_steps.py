"""The decisions behind action.yml's steps, without a runner."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from github_fakes.job import MODULE, Job
from github_fakes.records import green, save

from gate.judges.local.identity import MODEL_COMMIT

CASES = [{"id": "a", "input": "q", "output": "yes", "expected": "yes"}]


@pytest.fixture
def job(tmp_path, tmp_path_factory, monkeypatch, project):
    monkeypatch.chdir(tmp_path)
    project.write(CASES, scorers=["exact"])
    return Job(tmp_path_factory.mktemp("runner"), monkeypatch)


@pytest.mark.parametrize(
    ("suite", "own", "judge", "extras"),
    [
        ({"scorers": ["factuality"], "judge": "gpt-6-luna", "name": "local rouge"}, [], "", ""),
        ({"scorers": ["factuality"], "judge": "local"}, [], "", "local"),
        ({"scorers": ["exact"], "judge": "local"}, [], "", ""),
        ({"scorers": ["factuality"], "judge": "local"}, [], "gpt-6-luna", ""),
        ({"scorers": ["factuality"], "judge": "gpt-6-luna"}, [], "local", "local"),
        ({"scorers": ["factuality"], "judge": ["gpt-6-luna", "local", "other"]}, [], "", "local"),
        ({"scorers": [{"factuality": {"judge": "local"}}], "judge": "gpt-6-luna"}, [], "", "local"),
        ({"scorers": [{"factuality": {"judge": "gpt-6-luna"}}], "judge": "local"}, [], "", ""),
        ({"scorers": ["exact"], "judge": "local"}, ["factuality", "bleu"], "", "local,metrics"),
        ({"scorers": ["bleu"]}, [], "", "metrics"),
        ({"scorerz": ["rouge"]}, [], "", ""),
    ],
)
def test_extras_are_those_that_a_scorer_needs(job, project, suite, own, judge, extras):
    project.write([CASES[0] | {"scorers": own}], **suite)
    assert job.prepare(judge=judge)["extras"] == extras


def test_each_invocation_and_each_suite_has_its_own_names(job):
    first, again, other = job.prepare(), job.prepare(suite="./gate.yaml"), job.prepare(suite="a: b/gate.yaml")
    named = job.prepare(suite="", name="model: a/b")
    for name in ("artifact", "verdicts-key", "out"):
        assert len({first[name], again[name], other[name], named[name]}) == 4
    for name in ("baseline-path", "verdicts-path", "shards-pattern"):
        assert first[name] == again[name] and len({first[name], other[name], named[name]}) == 3


@pytest.mark.parametrize("linked", [False, True])
def test_committed_files_do_not_pass_for_caches(job, tmp_path, linked):
    prepared = job.prepare()
    planted = [save(green(), Path(prepared[f"{name}-path"])) for name in ("baseline", "verdicts")]
    if linked:
        Path(".gate").rename("elsewhere")
        Path(".gate").symlink_to("elsewhere")
    job.prepare()
    assert not any(folder.exists() for folder in planted)
    assert len(list(tmp_path.glob("elsewhere/**/run.json"))) == (2 if linked else 0)


@pytest.mark.parametrize(
    ("inputs", "reason"),
    [
        ({"baseline": "absent.json"}, "absent.json"),
        ({"shard": "x"}, "shard"),
        ({"merge": "true"}, "No shard"),
    ],
)
def test_a_wrong_input_leaves_a_reason_to_comment_on(job, inputs, reason):
    prepared = job.prepare(**inputs)
    outputs = job.step("run")
    assert (outputs["exit-code"], outputs["status"]) == ("2", "not-started")
    assert reason in Path(prepared["out"], "not-started.json").read_text()


@pytest.mark.slow
def test_merging_takes_each_shards_last_attempt_and_keeps_a_baseline(job, gate, project, monkeypatch):
    project.write([CASES[0] | {"id": name} for name in "abcd"], scorers=["exact"])
    names = [job.prepare(shard=shard)["artifact"] for shard in ("1/2", "2/2")]
    monkeypatch.setenv("GITHUB_RUN_ATTEMPT", "2")
    retried = job.prepare()["artifact"]
    shards = Path(job.prepare(shard="", merge="true")["shards-path"])
    gate("run", "--shard=1/2", "--out", shards / names[0])
    gate("run", "--shard=2/2", "--threshold=high", "--out", shards / names[1])
    assert job.step("run")["exit-code"] == "2"
    assert "high" in next(job.temp.glob("gate/*/reports/not-started.json")).read_text()

    gate("run", "--shard=2/2", "--out", shards / retried)
    outputs = job.step("run")
    assert (outputs["exit-code"], outputs["passed"]) == ("0", "4")
    assert outputs["baseline-key"]

    (shards / retried / "earlier.json").write_bytes(green().to_json())
    assert job.step("run")["exit-code"] == "2"
    assert "different baselines" in next(job.temp.glob("gate/*/reports/not-started.json")).read_text()


@pytest.mark.local_model
def test_only_a_whole_download_of_the_model_is_kept(job, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(job.temp / "hub"))

    def check():
        subprocess.run([*MODULE, "model"], check=True)  # the hub's library reads the variable on import
        return job.outputs()

    snapshot = Path(check()["model-path"], "snapshots", MODEL_COMMIT)
    snapshot.mkdir(parents=True)
    (snapshot / "config.json").touch()
    assert check()["has-model"] == ""
    (snapshot / "model.safetensors").touch()
    assert check()["has-model"] == "true"


def test_a_cancelled_run_is_not_green(job, project):
    os.mkfifo("started")
    project.file("app.py", "import time\nopen('started', 'w').close()\ntime.sleep(60)")
    project.write([{"input": "q", "expected": "a"}], scorers=["exact"], task="python app.py")
    job.prepare()
    with subprocess.Popen([*MODULE, "run"]) as step:
        Path("started").read_text()
        step.send_signal(signal.SIGINT)
    assert job.outputs()["exit-code"] == "3"
