"""One comment for each suite on a pull request, kept up to date."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import click

from gate.github.api import ATTEMPTS, Api, GitHubError, OutcomeUnknown
from gate.github.context import pull_branch, read_event, run_url, warn
from gate.github.pulls import Pull, current_head, find_pull, is_pull_event
from gate.github.results import Report
from gate.reports.escape import log_safe
from gate.reports.markdown import render_comment, render_not_started
from gate.results.record import NotStarted

# GitHub takes 65,536 characters. The smaller limits are for a server that refuses the first.
BODY_LIMITS = (65_000, 30_000, 8_000)
MAX_SUITES = 50  # a fork's artifact could name any number
# Comments already on pull requests carry this, so its form must not change.
MARKER = re.compile(r"<!-- gate suite=(?P<suite>\w+) commit=(?P<commit>\w*) run=(?P<run>\d{1,20}) -->")
PERMISSION_ADVICE = (
    "Give the job `permissions: pull-requests: write`. A pull request from a fork cannot have that: "
    "add the workflow_run recipe of docs/action.md. The job summary has the same report."
)
FORK_CAUTION = "<sub>The full report is a web page that this pull request's own run uploaded.</sub>\n"
NO_VERDICT = "## ⚠️ gate gave no verdict\n\nThe run on `{commit}` left no report. See [its log]({url}).\n"


def comment_on_pull(reports: Iterable[Report]) -> None:
    """Comment on the last report of each suite. A failure only warns, and never changes the verdict."""
    latest = {report.key: report for report in reports}
    try:
        _comment(list(latest.values()))
    except GitHubError as error:
        advice = f" {PERMISSION_ADVICE}" if error.status in (403, 404) else ""
        warn(f"could not comment: {error}.{advice}")
    except Exception as error:  # such as a proxy's page in place of JSON; its text could quote the token
        warn(f"could not comment: unexpected {type(error).__name__} from the job's event or GitHub's answer.")


def _comment(reports: list[Report]) -> None:
    if not os.environ.get("GITHUB_EVENT_PATH"):
        raise GitHubError("GITHUB_EVENT_PATH is not set, so this is not a GitHub job")
    event = read_event()
    if not is_pull_event(event):
        click.echo("No comment: this event has no pull request.")
        return
    if len(reports) > MAX_SUITES:
        raise GitHubError(f"these runs are of more than {MAX_SUITES} suites")
    with Api.from_environment() as api:
        pull = find_pull(api, event)
        for report in reports:
            click.echo(log_safe(f"{_post(api, pull, report)} ({report.suite_path})."))
        if event.get("workflow_run", {}).get("conclusion", "success") != "success":
            _withdraw_verdicts(api, pull, unless_in={report.key for report in reports})


def _post(api: Api, pull: Pull, report: Report) -> str:
    if not isinstance(report.result, NotStarted) and report.result.shard:
        return "No comment: a shard is no verdict, so comment on the run that `gate merge` writes"
    for attempt in range(1, ATTEMPTS):
        try:
            return _upsert(api, pull, report)
        except GitHubError as error:
            # List again: the failed request may have created the comment, or someone deleted it.
            if not isinstance(error, OutcomeUnknown) and error.status != 404:
                raise
            api.wait(attempt / 2)
    return _upsert(api, pull, report)


def _upsert(api: Api, pull: Pull, report: Report) -> str:
    own = {id: marker for id, marker in _own_comments(api, pull).items() if marker["suite"] == report.key}
    if _outdated(api, pull, own.values()):
        return "No comment: the pull request has a newer commit"
    # Two jobs can each create one at the same moment. Update both, so that neither is stale.
    for comment_id in own:
        _write(api, "PATCH", f"{pull.issues}/comments/{comment_id}", pull, report)
    if not own:
        _write(api, "POST", f"{pull.issues}/{pull.number}/comments", pull, report)
    return f"{'Updated the comment' if own else 'Commented'} on pull request {pull.number}"


def _withdraw_verdicts(api: Api, pull: Pull, unless_in: set[str]) -> None:
    """A fork's run that ends early names no suite, so replace every verdict on an earlier commit."""
    notice = NO_VERDICT.format(commit=pull.head[:7], url=run_url(pull.run_id))
    for comment_id, marker in _own_comments(api, pull).items():
        outdated = marker["commit"] != pull.head or int(marker["run"]) == pull.run_id
        if outdated and marker["suite"] not in unless_in:
            body = f"{_marker(marker['suite'], pull)}\n\n{notice}"
            api.call("PATCH", f"{pull.issues}/comments/{comment_id}", {"body": body})


def _own_comments(api: Api, pull: Pull) -> dict[int, re.Match[str]]:
    """Anyone can paste a marker, so the author must be this token too."""
    marked: list[tuple[Any, re.Match[str]]] = [
        (comment, marker)
        for comment in api.listing(f"{pull.issues}/{pull.number}/comments")
        if (marker := MARKER.match(comment.get("body") or ""))
    ]
    login = api.login() if marked else None
    return {
        int(comment["id"]): marker
        for comment, marker in marked
        if (comment.get("user") or {}).get("login") == login
    }


def _outdated(api: Api, pull: Pull, markers: Iterable[re.Match[str]]) -> bool:
    if pull.head and (head := current_head(api, pull)):
        return head != pull.head
    return any(int(marker["run"]) > pull.run_id and marker["commit"] != pull.head for marker in markers)


def _marker(key: str, pull: Pull) -> str:
    return f"<!-- gate suite={key} commit={pull.head} run={pull.run_id} -->"


def _write(api: Api, method: str, path: str, pull: Pull, report: Report) -> None:
    # The run was on a temporary merge commit, which the pull request does not list.
    result = replace(report.named_result, commit=pull.head or report.result.commit)
    forks_dashboard = _forks_dashboard(api, pull, report)
    for limit in BODY_LIMITS:
        if isinstance(result, NotStarted):
            text = render_not_started(result, run_url=run_url(pull.run_id))
        else:
            url = report.dashboard_url or forks_dashboard or run_url(pull.run_id)
            text = render_comment(result, limit=limit, run_url=url, branch=pull_branch())
            if forks_dashboard:
                text += f"\n{FORK_CAUTION}"
        try:
            api.call(method, path, {"body": f"{_marker(report.key, pull)}\n\n{text}"})
            return
        except GitHubError as error:
            if error.status != 422 or limit == BODY_LIMITS[-1]:
                raise


def _forks_dashboard(api: Api, pull: Pull, report: Report) -> str | None:
    """In a `workflow_run` job. The link is built from GitHub's own answer, as the report is untrusted."""
    if "workflow_run" in read_event():
        with suppress(GitHubError):
            listed = api.listing(f"repos/{pull.repository}/actions/runs/{pull.run_id}/artifacts", "artifacts")
            if ids := [
                int(each["id"]) for each in listed if each["name"].startswith(report.dashboard_prefix)
            ]:
                return f"{run_url(pull.run_id)}/artifacts/{max(ids)}"
    return None
