"""Runs gate for the action, and writes a result to comment on even if gate crashes."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from pydantic_core import to_json

from gate.files import NOT_STARTED_FILE, make_folder, write_atomically
from gate.git import head_commit, repository_path
from gate.github.action import baselines, recordings, shards
from gate.github.action.branches import saved_branch
from gate.github.action.inputs import EARLIER_FILE, Inputs
from gate.github.job import publish_not_started
from gate.github.results import NAME_FILE, load_report, load_result, result_folders
from gate.results.record import NotStarted

EXIT_NOT_STARTED, EXIT_INCONCLUSIVE = 2, 3
LIVE_EVENTS = ("schedule", "workflow_dispatch")
Options = Mapping[str, str | Path | None]


def run_gate(inputs: Inputs) -> int:
    """Run or merge, and return the exit code."""
    make_folder(inputs.out)
    if inputs.name:
        (inputs.out / NAME_FILE).write_text(inputs.name, "utf-8")
    if inputs.merging:
        return _merge(inputs)
    recordings.add(inputs.baseline_recordings, inputs.verdicts_folder)
    given = {"judge": inputs.judge, "threshold": inputs.threshold, "shard": inputs.shard}
    return _call(inputs, "run", {**given, "cache": inputs.verdicts_folder}, [inputs.suite_file])


def stage_uploads(inputs: Inputs) -> Mapping[str, object]:
    """Copy the run's files to where later steps save them from. Returns the step outputs that name them."""
    if not saved_branch():
        recordings.keep_new(inputs)
    elif inputs.shard:
        recordings.move_to_shard(inputs)
    report = load_report(inputs.out)
    if inputs.shard or isinstance(report.result, NotStarted):
        return {}
    # An artifact that is not zipped is named after its file, and that name must be unique.
    dashboard = inputs.temp_folder / f"{report.dashboard_prefix}{inputs.invocation}.html"
    shutil.copyfile(inputs.out / "report.html", dashboard)
    return {"dashboard": dashboard, **baselines.stage(inputs, report.result)}


def _merge(inputs: Inputs) -> int:
    if inputs.shard or inputs.threshold:
        cause = "`merge` takes no `shard` or `threshold`. Give them to the steps that run the shards."
        return _fail_to_start(inputs, cause)
    found = shards.downloaded(inputs)
    if not found:
        fix = "See the shards' logs, and give them this `suite`, `name` and `judge`."
        return _fail_to_start(inputs, f"No shard of {inputs.suite_file} left a result.\n{fix}")
    for shard in found:
        if (shard / NOT_STARTED_FILE).exists() and isinstance(result := load_result(shard), NotStarted):
            return _report_not_started(inputs, result)
    if not shards.share_baseline(found):
        cause = (
            "The shards were compared with different baselines, as a new one was saved between their starts."
        )
        return _fail_to_start(inputs, f'{cause}\nUse "Re-run all jobs".')
    if (baseline := found[0] / EARLIER_FILE).exists():
        make_folder(inputs.chosen_folder)
        shutil.copy(baseline, inputs.chosen_folder)
    for shard in found:
        recordings.add(shard, inputs.verdicts_folder)
    return _call(inputs, "merge", {}, found)


def _call(inputs: Inputs, command: str, options: Options, paths: list[Path]) -> int:
    options = {**options, **baselines.options(inputs), "out": inputs.out}
    flags = [f"--{name}={value}" for name, value in options.items() if value]
    if saved_branch():
        flags.append("--as-baseline")
    if command == "run" and os.environ.get("GITHUB_EVENT_NAME") in LIVE_EVENTS:
        flags.append("--live")
    # Isolated, so that a `gate.py` in the project or on its PYTHONPATH is not imported.
    with subprocess.Popen([sys.executable, "-I", "-m", "gate", command, *flags, "--", *paths]) as gate:
        for cancel in (signal.SIGINT, signal.SIGTERM):  # the runner signals only the step's first process
            signal.signal(cancel, lambda number, _frame: gate.send_signal(number))
    if result_folders(inputs.out):
        return gate.returncode if gate.returncode in range(EXIT_INCONCLUSIVE) else EXIT_INCONCLUSIVE
    _fail_to_start(
        inputs, f"`gate {command}` ended with exit code {gate.returncode} and no result. See the job's log."
    )
    return EXIT_NOT_STARTED if gate.returncode == EXIT_NOT_STARTED else EXIT_INCONCLUSIVE


def _fail_to_start(inputs: Inputs, reason: str) -> int:
    suite = inputs.suite_file
    return _report_not_started(
        inputs, NotStarted(path=repository_path(suite), reason=reason, commit=head_commit(Path()))
    )


def _report_not_started(inputs: Inputs, not_started: NotStarted) -> int:
    write_atomically(inputs.out / NOT_STARTED_FILE, to_json(not_started))
    publish_not_started(not_started)
    return EXIT_NOT_STARTED
