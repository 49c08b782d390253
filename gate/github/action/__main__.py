"""The commands that action.yml calls. Each reads GATE_ACTION_* variables and sets step outputs."""

import os
from dataclasses import replace
from pathlib import Path

import click

from gate.errors import SetupError
from gate.github.action import shards
from gate.github.action.inputs import Inputs, new_invocation_id, run_and_attempt
from gate.github.context import set_outputs, warn
from gate.github.results import load_report, result_folders

# These events write to the base branch's cache, but may be running a pull request's code.
READ_ONLY_CACHE_EVENTS = ("pull_request_target", "workflow_run", "issue_comment")


@click.group()
def steps() -> None:
    pass


@steps.command()
def prepare() -> None:
    """Name the caches and artifacts, and find the extras that the suite needs."""
    from gate.github.action.extras import required_extras

    inputs = replace(Inputs.from_environment(), invocation=new_invocation_id())
    inputs.clear_cache_folder()
    verdicts = f"gate-verdicts-{inputs.suite_name}-"
    own_verdicts = f"{verdicts}{shards.label(inputs)}-{inputs.judge_name}-"
    artifact = f"gate-report-{inputs.suite_name}-"
    if inputs.shard:
        artifact = f"{shards.artifact_prefix(inputs)}{shards.label(inputs)}-"
    set_outputs(
        {
            "invocation": inputs.invocation,
            "extras": "" if inputs.merging else ",".join(required_extras(inputs.suite_file, inputs.judge)),
            "may-save": "true" if os.environ.get("GITHUB_EVENT_NAME") not in READ_ONLY_CACHE_EVENTS else "",
            "verdicts-path": inputs.verdicts_folder.as_posix(),
            "verdicts-key": own_verdicts + inputs.invocation,
            "verdicts-prefixes": f"{own_verdicts}\n{verdicts}",
            "baseline-path": inputs.baseline_folder.as_posix(),
            "shards-path": shards.folder(inputs),
            "shards-pattern": f"{shards.artifact_prefix(inputs)}*",
            "artifact": artifact + inputs.invocation,
            "out": inputs.out,
        }
    )


@steps.command()
def model() -> None:
    """Say where the local judge's model is kept, and whether all of it is there."""
    from gate.github.action.extras import local_model

    set_outputs(local_model())


@steps.command()
def search() -> None:
    """Name the cache entries that may hold the baseline."""
    from gate.github.action.commits import Commits
    from gate.github.action.search import Search
    from gate.github.api import Api

    inputs = Inputs.from_environment()
    with Api.from_environment() as api:
        planned = Search.plan(Commits(api))
    planned.save(inputs)
    set_outputs({"keys": "\n".join(planned.restore_keys(inputs))})


@steps.command()
def choose() -> None:
    """Choose the baseline from the restored cache entry and the artifacts."""
    from gate.github.action.chooser import Chooser
    from gate.github.api import Api

    with Api.from_environment() as api:
        Chooser(api, Inputs.from_environment(), os.environ.get("GATE_ACTION_RESTORED", "")).choose()


@steps.command()
def run() -> None:
    """Run gate. Its exit code fails the action's last step, once all is saved and posted."""
    from gate.github.action.running import run_gate, stage_uploads

    inputs = Inputs.from_environment()
    set_outputs({"exit-code": run_gate(inputs)})
    try:
        set_outputs(stage_uploads(inputs))
    except (OSError, SetupError) as error:
        warn(f"could not save this run: {error}")
    set_outputs({"no-verdicts": "" if any(inputs.verdicts_folder.glob("*")) else "true"})


@steps.command()
@click.argument("root", type=click.Path(path_type=Path))
def comment(root: Path) -> None:
    """Comment on the reports under a folder. A fork may have written them, so invalid ones are skipped."""
    from gate.github.comment import comment_on_pull

    reports = []
    for folder in sorted(result_folders(root), key=lambda folder: run_and_attempt(folder.name)):
        try:
            reports.append(load_report(folder, os.environ.get("GATE_ACTION_DASHBOARD", "")))
        except SetupError as error:
            warn(f"could not comment: {error}")
    if not reports:
        click.echo("The run left no report.")
    comment_on_pull(reports)


if __name__ == "__main__":
    steps()
