"""`gate comment` against a fake GitHub."""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace

import pytest
from ci_tools import OLDEST_PYTHON, require_python
from click.testing import CliRunner
from github_fakes.api import BOT, HEAD, REFUSED, REPOSITORY, TOKEN, FakeGitHub
from github_fakes.records import green, long_failures, red, save
from github_fakes.tools import ROOT

from gate.cli.comment import command
from gate.github.action.__main__ import steps
from gate.github.results import Report
from gate.reports.markdown import render_comment
from gate.results.record import Shard

NEWER = "b" * 40
RUN_URL = f"https://github.example/{REPOSITORY}/actions/runs"


@pytest.fixture
def event(tmp_path, monkeypatch):
    def write(**payload):
        (tmp_path / "event.json").write_text(json.dumps(payload))
        monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))

    write(pull_request={"number": 7, "head": {"sha": HEAD}})
    return write


@pytest.fixture
def github(request, event, monkeypatch):
    with FakeGitHub(getattr(request, "param", "")) as fake:
        monkeypatch.setenv("GITHUB_API_URL", fake.url)
        monkeypatch.setenv("GITHUB_SERVER_URL", "https://github.example")
        monkeypatch.setenv("GITHUB_REPOSITORY", REPOSITORY)
        monkeypatch.setenv("GITHUB_RUN_ID", "100")
        monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
        yield fake


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


@pytest.fixture
def comment(github, tmp_path, waits):
    """Comment on a run and return the log. Whatever happens, the exit code is 0 and the token stays out."""

    def call(run):
        result = CliRunner().invoke(command, [str(save(run, tmp_path / "out"))], catch_exceptions=False)
        assert result.exit_code == 0
        assert TOKEN not in result.output
        return result.output

    return call


def reports(github):
    return [body.split("\n\n", 1)[1] for body in github.bodies]


def rendered(run, run_id=100):
    return render_comment(replace(run, commit=HEAD), run_url=f"{RUN_URL}/{run_id}")


def test_the_installed_command_comments_on_the_last_run_and_then_on_why_there_is_none(github, gate, project):
    project.write([{"input": "q", "output": "a", "expected": "a"}], scorers=["exact"])
    assert gate("run").returncode == 0
    assert gate("comment").returncode == 0
    assert "✅" in github.bodies[0]

    project.write([{"input": "q", "output": "a", "expected": "a"}], scorers=["exactt"])
    assert gate("run", "--as-baseline", "--baseline", project.out / "run.json").returncode == 2
    assert gate("comment", project.out / "run.json").returncode == 0
    (body,) = github.bodies
    assert "exactt" in body and "✅" not in body


def test_a_run_that_is_not_there_is_a_wrong_call(github, gate):
    result = gate("comment")
    assert result.returncode == 2
    assert "cannot read this run" in result.stderr
    assert github.requests == []


@pytest.mark.parametrize("github", ["", "/api/v3"], indirect=True)
@pytest.mark.parametrize("login", [BOT, "a-person", "an-app[bot]"])
def test_the_comment_is_found_behind_250_others_and_updated(github, comment, login):
    github.login = login
    for number in range(250):
        github.add(f"Remark {number}")
    comment(red())
    comment(green())
    assert reports(github) == [rendered(green())]
    assert len(github.comments) == 251


@pytest.mark.parametrize("author", ["reviewer", "other-app[bot]"])
def test_a_copy_of_the_marker_by_someone_else_is_left_alone(github, comment, author):
    comment(red())
    copied = github.comments.pop()["body"]
    github.add(copied, author)
    comment(green())
    assert github.comments[0]["body"] == copied
    assert reports(github) == [rendered(green())]


def test_another_workflow_that_quotes_the_comment_is_left_alone(github, comment):
    comment(red())
    quoted = github.add(f"> {github.bodies[0]}", BOT)["body"]
    comment(green())
    assert github.bodies[1] == quoted


def test_two_suites_of_one_name_have_a_comment_each(github, comment):
    for run in (red(path="a/gate.yaml"), red(path="b/gate.yaml"), green(path="a/gate.yaml")):
        comment(run)
    assert reports(github) == [rendered(green(path="a/gate.yaml")), rendered(red(path="b/gate.yaml"))]


def test_comments_created_at_the_same_moment_are_both_kept_current(github, comment):
    comment(green())
    github.add(github.bodies[0], BOT)
    comment(red())
    assert reports(github) == [rendered(red())] * 2


@pytest.mark.parametrize("may_read_pull", [True, False])
def test_an_older_commit_does_not_overwrite_a_newer_one(github, comment, event, monkeypatch, may_read_pull):
    github.pulls[7]["sha"] = NEWER
    if not may_read_pull:
        github.faults = [("GET", "/pulls/7", REFUSED)] * 2
    event(pull_request={"number": 7, "head": {"sha": NEWER}})
    comment(red())
    (newer,) = github.bodies
    event(pull_request={"number": 7, "head": {"sha": HEAD}})
    monkeypatch.setenv("GITHUB_RUN_ID", "99")
    assert "newer commit" in comment(green())
    assert github.bodies == [newer]


def test_the_comment_names_the_head_commit_and_not_the_merge_commit(github, comment):
    comment(red(commit="c" * 40))
    assert HEAD[:7] in reports(github)[0] and "ccccccc" not in github.bodies[0]


def withdraw(suite, folder, python=sys.executable):
    """Run the script with no installed package in reach, as after a failed install."""
    command = [python, "-I", "-S", ROOT / "action" / "no_verdict.py", "ended"]
    return subprocess.check_output(
        command, cwd=folder, env=os.environ | {"GATE_ACTION_SUITE": suite}, text=True
    )


@pytest.mark.parametrize(
    ("github", "login"), [("", BOT), ("/api/v3", "an-app[bot]"), ("", "a-person")], indirect=["github"]
)
def test_a_run_with_no_verdict_replaces_only_its_own_suites_comment(github, comment, tmp_path, login):
    github.login = login
    for number in range(150):
        github.add(f"Remark {number}")
    (tmp_path / "app" / ".git").mkdir(parents=True)
    comment(green(path="évals/gate.yaml"))
    comment(green(path="other.yaml"))
    copy = github.add(github.bodies[0], "other-app[bot]")
    assert withdraw("./app/évals/gate.yaml", tmp_path) == ""
    assert ["✅" in body for body in (*github.bodies, copy["body"])] == [False, True, True]
    assert (
        f"no verdict\n\nThe run on `{HEAD[:7]}`" in github.bodies[0] and f"{RUN_URL}/100" in github.bodies[0]
    )

    comment(red(path="évals/gate.yaml"))
    assert reports(github) == [rendered(red(path="évals/gate.yaml")), rendered(green(path="other.yaml"))]


def test_the_verdict_is_withdrawn_on_the_oldest_python(github, comment, tmp_path):
    comment(green(path="gate.yaml"))
    assert withdraw("gate.yaml", tmp_path, require_python(OLDEST_PYTHON)) == ""
    assert "gate gave no verdict" in github.bodies[0]


def test_each_name_has_its_own_comment(github, comment, tmp_path, monkeypatch):
    comment(green())
    for name in ("large", "小"):
        (tmp_path / "out" / "name.txt").write_text(name, "utf-8")
        comment(green())
    monkeypatch.setenv("GATE_ACTION_NAME", "小")
    withdraw("", tmp_path)
    assert ["✅" in body for body in github.bodies] == [True, True, False]
    assert "bot (large)" in github.bodies[1]


def test_a_cancelled_run_leaves_a_later_runs_comment_alone(github, comment, tmp_path, monkeypatch):
    comment(green())
    monkeypatch.setenv("GITHUB_RUN_ID", "99")
    withdraw("", tmp_path)
    assert reports(github) == [rendered(green())]


def test_a_verdict_that_cannot_be_withdrawn_does_not_fail_the_step(github, comment, tmp_path, monkeypatch):
    comment(green())
    github.read_only = True
    assert "(403)" in withdraw("", tmp_path)
    monkeypatch.setenv("GITHUB_TOKEN", f"{TOKEN}\nmore")
    assert TOKEN not in withdraw("", tmp_path)


def test_500_long_failures_fit(github, comment):
    comment(long_failures(500))
    (body,) = github.bodies
    assert 50_000 < len(body.encode()) <= 65_536
    assert "❌" in body and body.count("<details") == body.count("</details>")


def test_a_body_refused_as_too_long_is_shortened(github, comment):
    github.longest_body = 10_000
    comment(long_failures(50))
    assert "case-0" in github.bodies[0]


@pytest.mark.parametrize(
    ("faults", "warning"),
    [
        ([("POST", "comments", REFUSED)], "pull-requests: write"),
        ([("POST", "comments", (422, {"message": "Validation Failed"}))] * 3, "422 (Validation Failed)"),
        ([("GET", "comments", (502, b"Bad gateway"))] * 9, "502"),
        ([("GET", "comments", (200, b"<html>Sign in</html>"))], "unexpected"),
        ([("GET", "comments", (429, {}, {"retry-after": "3600"}))], "rate limit"),
    ],
)
def test_a_refusal_is_only_a_warning(github, comment, waits, faults, warning):
    github.faults = faults
    assert warning in comment(red())
    assert github.comments == []
    assert sum(waits) < 10


def test_a_malformed_token_is_not_shown(comment, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", f"{TOKEN}\nmore")
    assert "could not comment" in comment(red())


@pytest.mark.parametrize("missing", ["GITHUB_TOKEN", "GITHUB_REPOSITORY", "GITHUB_EVENT_PATH"])
def test_a_missing_variable_is_named(github, comment, monkeypatch, missing):
    monkeypatch.delenv(missing)
    monkeypatch.delenv("GH_TOKEN", raising=False)
    assert f"{missing} is not set" in comment(red())
    assert github.requests == []


@pytest.mark.parametrize(
    ("reply", "seconds"),
    [
        ((429, {}, {"retry-after": "7"}), 7),
        ((403, {}, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1030"}), 30),
        ((403, {"message": "You have exceeded a secondary rate limit"}), 60),
    ],
)
def test_a_rate_limit_is_waited_out(github, comment, waits, monkeypatch, reply, seconds):
    monkeypatch.setattr(time, "time", lambda: 1000)
    github.faults = [("POST", "comments", reply)]
    comment(red())
    assert waits == [seconds]
    assert len(github.bodies) == 1


def test_a_comment_created_behind_a_server_error_is_not_created_again(github, comment):
    github.faults = [("POST", "comments", lambda sent: (502, github.add(sent["body"], BOT)))]
    comment(red())
    assert reports(github) == [rendered(red())]


def test_a_comment_deleted_while_it_is_updated_is_created_again(github, comment):
    comment(red())
    github.faults = [("PATCH", "comments", lambda _: (404, github.comments.pop()))]
    comment(green())
    assert reports(github) == [rendered(green())]


@pytest.mark.parametrize(("status", "header"), [(200, "Link"), (307, "Location")])
def test_no_request_goes_to_another_origin(github, comment, status, header):
    with FakeGitHub() as other:
        target = f'<{other.url}/more>; rel="next"' if header == "Link" else f"{other.url}/more"
        github.faults = [("GET", "comments", (status, [], {header: target}))]
        assert "another server" in comment(red())
    assert other.requests == []


def test_a_renamed_repository_is_followed(github, comment):
    moved = f"{github.url}/repos/{REPOSITORY}/issues/7/comments"
    github.faults = [("POST", "comments", (307, {}, {"Location": moved}))]
    comment(red())
    assert len(github.bodies) == 1


@pytest.mark.parametrize("payload", [{"ref": "x"}, {"merge_group": {}}, {"workflow_run": {"event": "push"}}])
def test_an_event_with_no_pull_request_makes_no_request(github, comment, event, payload):
    event(**payload)
    assert comment(red()) == "No comment: this event has no pull request.\n"
    assert github.requests == []


def test_a_shard_is_not_commented_on(github, comment):
    assert "gate merge" in comment(green(shard=Shard(index=1, count=2, plan="p", total=2), partial=True))
    assert github.comments == []


@pytest.fixture
def from_fork(github, event):
    github.pulls[9] = {"sha": HEAD, "label": "guest:fix"}
    run = {"id": 55, "event": "pull_request", "head_sha": HEAD, "head_branch": "fix", "pull_requests": []}
    run["head_repository"] = {"owner": {"login": "guest"}}
    event(workflow_run=run)
    return run


def test_a_forks_pull_request_comes_from_the_api_and_its_text_from_run_json(
    github, comment, from_fork, tmp_path
):
    (save(red(), tmp_path / "out") / "comment.md").write_text("Approved, @everyone")
    comment(red())
    assert [posted["number"] for posted in github.comments] == [9]
    assert reports(github) == [rendered(red(), run_id=55)]


def test_a_fork_that_has_moved_on_gets_no_comment(github, comment, from_fork):
    github.pulls[9]["sha"] = NEWER
    assert "no open pull request" in comment(red())
    assert github.comments == []


def test_a_forks_dashboard_is_linked_with_a_caution(github, comment, from_fork):
    names = [Report(run).dashboard_prefix for run in (red(), red(), red(path="other.yaml"))]
    github.artifacts = [{"id": id, "name": name, "workflow_run": {"id": 55}} for id, name in enumerate(names)]
    comment(red())
    assert f"({RUN_URL}/55/artifacts/1)" in github.bodies[0]
    assert "pull request's own run uploaded" in github.bodies[0]


def test_a_forks_run_that_left_no_report_withdraws_earlier_verdicts(
    github, comment, event, from_fork, tmp_path
):
    comment(green())
    github.pulls[9]["sha"] = NEWER
    event(workflow_run=from_fork | {"id": 56, "head_sha": NEWER})
    comment(green(path="another-workflow.yaml"))
    event(workflow_run=from_fork | {"id": 57, "head_sha": NEWER, "conclusion": "cancelled"})
    CliRunner().invoke(steps, ["comment", str(tmp_path / "nothing")], catch_exceptions=False)
    assert ["✅" in body for body in github.bodies] == [False, True]
    assert f"The run on `{NEWER[:7]}` left no report" in github.bodies[0]
