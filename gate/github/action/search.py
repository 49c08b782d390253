"""Where a run's baseline may be found: the commit that it should be of, and the commits before that one."""

import os
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter
from pydantic_core import to_json

from gate.files import make_folder
from gate.git import head_commit
from gate.github.action.branches import compared_branch, saved_branch, trunk_branch
from gate.github.action.commits import Commits
from gate.github.action.inputs import Inputs
from gate.github.context import read_event
from gate.text import dig

MAX_RESTORE_KEYS = 9  # the cache takes ten keys, and one is the primary key
SEARCH_FILE = "search.json"


@dataclass(frozen=True)
class Source:
    branch: str
    commits: list[str]  # nearest first; empty if the history is unknown


@dataclass(frozen=True)
class Search:
    base_commit: str | None  # the commit whose run is the right baseline
    sources: list[Source]  # the base branch, then the trunk if that is another branch

    @classmethod
    def plan(cls, commits: Commits) -> Search:
        branch, trunk = compared_branch(), trunk_branch()
        base = _base_commit(commits, branch)
        starts = {branch: base}
        if trunk != branch:
            starts[trunk] = base and (commits.branch_point(trunk, base) or base)
        return cls(
            base, [Source(name, commits.lineage(start) if start else []) for name, start in starts.items()]
        )

    @classmethod
    def load(cls, inputs: Inputs) -> Search:
        return TypeAdapter(cls).validate_json((inputs.temp_folder / SEARCH_FILE).read_bytes())

    def save(self, inputs: Inputs) -> None:
        make_folder(inputs.temp_folder)
        (inputs.temp_folder / SEARCH_FILE).write_bytes(to_json(self))

    def restore_keys(self, inputs: Inputs) -> list[str]:
        """For each branch, its nearest commits and then its newest entry, which may be of any commit."""
        keys = []
        per_branch = (MAX_RESTORE_KEYS - 1) // len(self.sources)
        for source in self.sources:
            prefix = f"{inputs.baseline_name(source.branch)}-"
            keys += [*(f"{prefix}{commit}-" for commit in source.commits[: per_branch - 1]), prefix]
        # Another judge's baseline is better than none: the comment then says that the judge changed.
        return [*keys, inputs.baseline_prefix(self.sources[0].branch)]


def _base_commit(commits: Commits, branch: str) -> str | None:
    """The state of the branch without the change under test."""
    event, name = read_event(), os.environ.get("GITHUB_EVENT_NAME")
    event_commit = os.environ.get("GITHUB_SHA", "")
    tested = head_commit(Path()) or event_commit
    if name == "merge_group":
        return dig(event, "merge_group", "base_sha") or commits.first_parent(tested)
    if saved_branch() == branch:
        if name != "push":
            return event_commit or None
        before = event.get("before") or ""  # all zeros for a new branch
        return before if before.strip("0") and not event.get("forced") else commits.first_parent(event_commit)
    # The event's `base.sha` can lag behind the commit that GitHub merged the pull request into.
    lagging: str | None = dig(event, "pull_request", "base", "sha")
    if name == "pull_request" and tested == event_commit != dig(event, "pull_request", "head", "sha"):
        return commits.first_parent(tested) or lagging
    return commits.branch_point(branch, tested) or lagging
