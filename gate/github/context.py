"""What the GITHUB_* variables say about the job, and the commands that its runner reads from the log."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from gate.reports.escape import log_safe
from gate.reports.ways_out import Branch
from gate.text import clip

MESSAGE_LIMIT = 1_500  # the runner cuts an annotation at 4,096 characters


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def read_event() -> dict[str, Any]:
    """The payload of the event that started the workflow."""
    return dict(json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes()))


def pull_head() -> str | None:
    """The head commit of the pull request that this job is about."""
    try:
        return str(read_event()["pull_request"]["head"]["sha"])
    except LookupError, OSError, ValueError:
        return None


def pull_branch() -> Branch | None:
    """The branch of the pull request that this job is about, in a fork if it is there."""
    try:
        event, server = read_event(), os.environ["GITHUB_SERVER_URL"]
        if run := event.get("workflow_run"):
            return Branch(f"{server}/{run['head_repository']['full_name']}", run["head_branch"])
        head = event["pull_request"]["head"]
        return Branch(f"{server}/{head['repo']['full_name']}", head["ref"])
    except LookupError, OSError, TypeError, ValueError:
        return None


def run_url(run_id: int | None = None) -> str | None:
    """The page of a workflow run, by default this one. It holds the job summary and the reports."""
    server, repository = os.environ.get("GITHUB_SERVER_URL"), os.environ.get("GITHUB_REPOSITORY")
    run = run_id or os.environ.get("GITHUB_RUN_ID")
    return f"{server}/{repository}/actions/runs/{run}" if server and repository and run else None


def annotate(level: str, message: str, **properties: str | int | None) -> None:
    """Print an `error`, `warning` or `notice` command, with a `title`, `file` and `line` where given."""
    listed = ",".join(
        f"{name}={_escape(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    click.echo(f"::{level} {listed}".rstrip() + f"::{_escape(clip(message, MESSAGE_LIMIT))}")


def warn(message: str) -> None:
    if in_actions():
        annotate("warning", message, title="gate")
    else:
        click.echo(f"warning: {log_safe(message)}", err=True)


def set_outputs(values: Mapping[str, object]) -> None:
    """Give the step its outputs. None is written as empty, which replaces any earlier value."""
    lines = []
    for name, value in values.items():
        text = "" if value is None else str(value)
        if "\n" in text or "\r" in text:
            end = os.urandom(16).hex()
            lines.append(f"{name}<<{end}\n{text}\n{end}\n")
        else:
            lines.append(f"{name}={text}\n")
    append("GITHUB_OUTPUT", "".join(lines))


def append(variable: str, text: str) -> None:
    """Add to the file that a variable names. Failing to do so must not change the verdict."""
    if path := os.environ.get(variable):
        try:
            with open(path, "ab") as file:
                file.write(text.encode(errors="replace"))
        except OSError as error:
            warn(f"cannot write to {variable}: {error.strerror}")


def _escape(text: str) -> str:
    return "%0A".join(log_safe(line).replace("%", "%25") for line in text.splitlines())
