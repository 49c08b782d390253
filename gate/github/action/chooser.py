"""Choosing the saved run that this run is compared with."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from gate.files import make_folder
from gate.git import repository_path
from gate.github.action import candidates, recordings
from gate.github.action.branches import saved_branch
from gate.github.action.candidates import Candidate
from gate.github.action.commits import Commits
from gate.github.action.inputs import EARLIER_FILE, NOTE_FILE, Inputs
from gate.github.action.search import Search, Source
from gate.github.api import Api, GitHubError
from gate.github.context import warn
from gate.text import quote

MAX_TRIED = 10  # candidates of one branch; each may cost a request


class Chooser:
    """Takes the run of the base commit, or else of its nearest ancestor. A later run is never taken, as it
    would blame the pull request for undoing the branch's later fixes, and could hide its regressions."""

    def __init__(self, api: Api, inputs: Inputs, restored_key: str) -> None:
        self._api, self._inputs, self._restored_key = api, inputs, restored_key
        self._commits = Commits(api)
        self._search = Search.load(inputs)
        self._artifacts_refused = False

    def choose(self) -> None:
        """Leave the baseline and the note on it, where there are any, in the folder for chosen files."""
        folder = self._inputs.chosen_folder
        make_folder(folder)
        file, note = self._find()
        if file:
            shutil.copyfile(file, folder / EARLIER_FILE)
            recordings.add(file.parent, self._inputs.baseline_recordings)
        if note:
            (folder / NOTE_FILE).write_text(note, "utf-8")

    def _find(self) -> tuple[Path | None, str]:
        for source in self._search.sources:
            for candidate in _nearest_first(self._candidates(source), source)[:MAX_TRIED]:
                known = self._is_ancestor(candidate, source)
                # With no history to go by, a run that was triggered before this one is taken to be earlier.
                earlier = candidate.saved_by <= self._inputs.run_id if known is None else known
                if earlier and (file := candidate.fetch()):
                    return file, self._inexact_note(candidate, source, bool(known))
        return None, self._missing_note()

    def _candidates(self, source: Source) -> list[Candidate]:
        found: list[Candidate] = []
        if self._restored_key.startswith(self._inputs.baseline_prefix(source.branch)):
            found += candidates.cached(self._inputs, self._restored_key)
        if not any(candidate.commit in source.commits[:1] for candidate in found):
            try:
                found += candidates.uploaded(self._api, self._inputs, source.branch)
            except (GitHubError, LookupError, TypeError, ValueError) as error:
                self._artifacts_refused = getattr(error, "status", None) in (403, 404)
                if not self._artifacts_refused:
                    warn(f"Could not look for a baseline among the artifacts: {error}")
        return found

    def _is_ancestor(self, candidate: Candidate, source: Source) -> bool | None:
        if candidate.commit in source.commits:
            return True
        base = self._search.base_commit
        return self._commits.is_ancestor(candidate.commit, base) if candidate.commit and base else None

    def _inexact_note(self, candidate: Candidate, source: Source, known_earlier: bool) -> str:
        base, branch = self._search.base_commit, self._search.sources[0].branch
        if not base or candidate.commit == base:
            return ""
        used = (
            f"an earlier commit, {_short(candidate.commit)}"
            if known_earlier
            else "the last run before this one"
        )
        where = "" if source.branch == branch else f", on {quote(source.branch)}"
        return (
            f"{quote(branch)} has no saved run at {_short(base)}, so the baseline is from {used}{where}. "
            "Changes made in between count as this run's."
        )

    def _missing_note(self) -> str:
        """Empty where no baseline is expected: the suite is new, or this run starts its branch's history."""
        base, branch = self._search.base_commit, self._search.sources[0].branch
        suite = repository_path(self._inputs.suite_file)
        if saved_branch() == branch or self._commits.lacks_file(base or branch, suite):
            return ""
        name, at = quote(branch), f" at or before {_short(base)}" if base else ""
        note = (
            f"No baseline was found for {name}{at}. Run this workflow on {name}, then run this check again. "
            f"If {name} has moved on since, update this branch instead."
        )
        if self._artifacts_refused:
            note += " With `permissions: actions: read`, baselines outlast the cache's seven idle days."
        return note


def _nearest_first(found: Iterable[Candidate], source: Source) -> list[Candidate]:
    distance: dict[str | None, int] = {commit: index for index, commit in enumerate(source.commits)}
    return sorted(found, key=lambda each: (distance.get(each.commit, len(distance)), -each.saved_by))


def _short(commit: str | None) -> str:
    return quote((commit or "")[:7])
