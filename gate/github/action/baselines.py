"""Giving the chosen baseline to gate, and saving this run as the next one."""

import os
import shutil
from pathlib import Path

from gate.files import RUN_FILE, make_folder
from gate.github.action import recordings
from gate.github.action.branches import saved_branch
from gate.github.action.inputs import EARLIER_FILE, NOTE_FILE, Inputs
from gate.results.record import Run

NO_BASELINE = "none"


def options(inputs: Inputs) -> dict[str, str | Path | None]:
    """gate's options for the baseline that the user named, or else for the chosen one."""
    if inputs.baseline:
        return {"baseline": None if inputs.baseline.lower() == NO_BASELINE else inputs.baseline}
    file, note = inputs.chosen_folder / EARLIER_FILE, inputs.chosen_folder / NOTE_FILE
    return {
        "baseline": file if file.exists() else None,
        "baseline-note": note.read_text("utf-8") if note.exists() else None,
    }


def stage(inputs: Inputs, run: Run) -> dict[str, str]:
    """Fill the folder that is saved as the branch's baseline. Returns the step outputs that name it."""
    branch, commit = saved_branch(), os.environ.get("GITHUB_SHA", "")
    # A scheduled or dispatched job may have checked out something other than the branch.
    of_branch = os.environ.get("GITHUB_EVENT_NAME") == "push" or run.commit in (None, commit)
    if not branch or not of_branch:
        return {}
    shutil.rmtree(inputs.baseline_folder, ignore_errors=True)
    make_folder(inputs.baseline_folder)
    for file in (inputs.out / RUN_FILE, inputs.chosen_folder / EARLIER_FILE):
        if file.exists():
            shutil.copy(file, inputs.baseline_folder)
    recordings.move_to_baseline(inputs)
    name = inputs.baseline_name(branch)
    return {"baseline-artifact": name, "baseline-key": f"{name}-{commit}-{inputs.invocation}"}
