"""Which pull request a job is about. Only GitHub's event and API are asked, never a run record."""

import os
from typing import Any, NamedTuple

from gate.github.api import Api, GitHubError


class Pull(NamedTuple):
    repository: str  # OWNER/REPO
    number: int
    head: str  # the commit that was gated; empty where the event does not say
    run_id: int  # of the workflow run that gated it; later runs have higher ones

    @property
    def issues(self) -> str:
        return f"repos/{self.repository}/issues"


def is_pull_event(event: dict[str, Any]) -> bool:
    trigger = event.get("workflow_run", {}).get("event", "pull_request")
    return ("pull_request" in event or "workflow_run" in event) and trigger.startswith("pull_request")


def find_pull(api: Api, event: dict[str, Any]) -> Pull:
    repository = os.environ.get("GITHUB_REPOSITORY")
    if not repository:
        raise GitHubError("GITHUB_REPOSITORY is not set")
    if "workflow_run" in event:
        return _pull_of_run(api, repository, event["workflow_run"])
    pull = event["pull_request"]
    head = pull.get("head", {}).get("sha", "")
    return Pull(repository, int(pull["number"]), head, int(os.environ.get("GITHUB_RUN_ID") or 0))


def current_head(api: Api, pull: Pull) -> str | None:
    """None where the token may comment but not read the pull request."""
    try:
        return str(api.call("GET", f"repos/{pull.repository}/pulls/{pull.number}").json()["head"]["sha"])
    except GitHubError as error:
        if error.status in (403, 404):
            return None
        raise


def _pull_of_run(api: Api, repository: str, run: dict[str, Any]) -> Pull:
    """The event lists no pull request for a fork, so look for the one at the run's branch and commit."""
    branch = f"{run['head_repository']['owner']['login']}:{run['head_branch']}"
    listed = api.listing(f"repos/{repository}/pulls", head=branch, state="open")
    numbers = [int(pull["number"]) for pull in listed if pull["head"]["sha"] == run["head_sha"]]
    if len(numbers) != 1:
        count = "more than one" if numbers else "no"
        raise GitHubError(f"{count} open pull request from {branch} is at commit {run['head_sha'][:7]}")
    return Pull(repository, numbers[0], run["head_sha"], int(run.get("id", 0)))
