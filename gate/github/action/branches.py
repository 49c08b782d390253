"""The branches that a workflow's event is about."""

import os

from gate.github.context import read_event
from gate.text import dig

# These run a branch's own code. Any other event may be running a pull request's.
BRANCH_EVENTS = ("push", "schedule", "workflow_dispatch")


def saved_branch() -> str | None:
    """The branch whose baseline this run becomes. Pull requests and merge groups have none."""
    ref = os.environ.get("GITHUB_REF", "")
    on_branch = ref.startswith("refs/heads/") and not ref.startswith("refs/heads/gh-readonly-queue/")
    if on_branch and os.environ.get("GITHUB_EVENT_NAME") in BRANCH_EVENTS:
        return ref.removeprefix("refs/heads/")
    return None


def compared_branch() -> str:
    """A feature branch is not compared with itself, or pushing again would clear its regressions."""
    event = read_event()
    branch = (
        dig(event, "pull_request", "base", "ref")
        or dig(event, "merge_group", "base_ref")
        or os.environ.get("GITHUB_BASE_REF")
        or (os.environ.get("GITHUB_REF_PROTECTED") == "true" and saved_branch())
        or dig(event, "repository", "default_branch")
        or os.environ.get("GITHUB_REF", "")
    )
    return str(branch).removeprefix("refs/heads/")


def trunk_branch() -> str:
    """Where a stack of pull requests ends up."""
    event = read_event()
    stack_base = dig(event, "pull_request", "stack", "base", "ref")
    return str(stack_base or dig(event, "repository", "default_branch") or compared_branch())
