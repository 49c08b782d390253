"""Saved runs that could be the baseline: those in the restored cache entry, and those kept as artifacts."""

import io
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from gate.errors import SetupError
from gate.files import RUN_FILE
from gate.github.action.branches import BRANCH_EVENTS
from gate.github.action.inputs import EARLIER_FILE, Inputs, run_and_attempt
from gate.github.api import Api, GitHubError
from gate.github.context import warn
from gate.results.baseline import load_baseline

MAX_ARTIFACTS = 100  # one page of the API, newest first


@dataclass(frozen=True)
class Candidate:
    commit: str | None
    saved_by: int  # the id of a workflow run; later runs have higher ones
    fetch: Callable[[], Path | None]  # the run's file, or None if it cannot be used


def cached(inputs: Inputs, key: str) -> Iterator[Candidate]:
    """A cache entry holds a run, and the run that it was compared with."""
    saved_by = run_and_attempt(key)[0]
    keyed = re.search(r"-([0-9a-f]{40,})-", key)  # the keys of gate 1.0.0 name no commit
    for name in (RUN_FILE, EARLIER_FILE):
        file = inputs.baseline_folder / name
        # A second attempt must not turn green by being compared with its first.
        if not file.exists() or (name == RUN_FILE and saved_by == inputs.run_id):
            continue
        try:
            commit = load_baseline(file).commit
        except SetupError as error:
            warn(f"A cached baseline cannot be used: {error.cause}")
        else:
            yield Candidate(keyed[1] if keyed and name == RUN_FILE else commit, saved_by, partial(Path, file))


def uploaded(api: Api, inputs: Inputs, branch: str) -> Iterator[Candidate]:
    """Any run can upload an artifact of any name, so only those of the branch's own runs count."""
    actions = f"repos/{os.environ.get('GITHUB_REPOSITORY')}/actions"
    listed = api.listing(f"{actions}/artifacts", "artifacts", name=inputs.baseline_name(branch))
    for artifact in islice(listed, MAX_ARTIFACTS):
        run = artifact["workflow_run"]
        own_branch = run["head_branch"] == branch and run["head_repository_id"] == run["repository_id"]
        if own_branch and not artifact["expired"] and run["id"] != inputs.run_id:
            yield Candidate(run["head_sha"], run["id"], partial(_download, api, inputs, actions, artifact))


def _download(api: Api, inputs: Inputs, actions: str, artifact: dict[str, Any]) -> Path | None:
    folder = inputs.temp_folder / f"artifact-{artifact['id']}"
    try:
        run = api.call("GET", f"{actions}/runs/{artifact['workflow_run']['id']}").json()
        if run.get("event") not in BRANCH_EVENTS:
            return None
        with ZipFile(io.BytesIO(api.download(f"{actions}/artifacts/{artifact['id']}/zip"))) as archive:
            archive.extractall(folder)
        load_baseline(folder / RUN_FILE)
    except (GitHubError, SetupError, BadZipFile, ValueError) as error:
        warn(f"The baseline in artifact {artifact['id']} cannot be used: {error}")
        return None
    return folder / RUN_FILE
