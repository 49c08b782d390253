"""Questions about the repository's commits. A checkout usually holds only one, so GitHub is asked first."""

import os
import re
import subprocess
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from gate.github.api import Api, GitHubError
from gate.text import dig

MAX_COMMITS = 100  # one page of the API


class Commits:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._repository = f"repos/{os.environ.get('GITHUB_REPOSITORY')}"

    def first_parent(self, commit: str) -> str | None:
        # In a shallow checkout `HEAD^` fails, but the commit's own text still names its parents.
        if found := re.match(r"tree \w+\nparent (\w+)", _git("cat-file", "-p", commit) or ""):
            return found[1]
        return next(iter(self.lineage(commit)[1:]), None)

    def lineage(self, commit: str) -> list[str]:
        """The commit and its first parents, nearest first, as far as they are known."""
        listed = self._get(f"commits?sha={commit}&per_page={MAX_COMMITS}")
        if not isinstance(listed, list):
            return (
                _git("rev-list", "--first-parent", f"--max-count={MAX_COMMITS}", commit) or commit
            ).split()
        parents = {dig(each, "sha"): dig(each, "parents", 0, "sha") for each in listed}
        found = [commit]
        while parent := parents.pop(found[-1], None):
            found.append(parent)
        return found

    def branch_point(self, branch: str, commit: str) -> str | None:
        """The last commit of the branch that `commit` contains, if that can be found out."""
        return self._merge_base(branch, commit) or _git("merge-base", f"origin/{branch}", commit)

    def is_ancestor(self, earlier: str, later: str) -> bool | None:
        """None if that cannot be found out."""
        base = self._merge_base(earlier, later) or _git("merge-base", earlier, later)
        return base == earlier if base else None

    def lacks_file(self, ref: str, path: str) -> bool:
        """True only if the file is known to be absent."""
        if (listed := _git("ls-tree", "--full-tree", ref, "--", path)) is not None:
            return not listed
        try:
            self._api.call("GET", f"{self._repository}/contents/{quote(path)}?ref={quote(ref)}")
        except GitHubError as error:
            # A token that may not read the repository gets 404 as well.
            return error.status == 404 and bool(self._get(f"commits?sha={quote(ref)}&per_page=1"))
        return False

    def _merge_base(self, one: str, other: str) -> str | None:
        base: str | None = dig(
            self._get(f"compare/{quote(one)}...{other}?per_page=1"), "merge_base_commit", "sha"
        )
        return base

    def _get(self, path: str) -> Any:
        with suppress(GitHubError, ValueError):
            return self._api.call("GET", f"{self._repository}/{path}").json()
        return None


def _git(*arguments: str) -> str | None:
    with suppress(OSError, subprocess.CalledProcessError):
        done = subprocess.run(["git", *arguments], capture_output=True, check=True)
        return done.stdout.decode(errors="replace").strip()
    return None
