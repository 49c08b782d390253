"""How `gate run` and `gate merge` end."""

import os
import sys
from pathlib import Path
from typing import NoReturn

import click

from gate.files import RUN_FILE
from gate.reports.terminal import render_terminal
from gate.results.record import NotStarted, Run


def _in_github_job() -> bool:
    return any(os.environ.get(name) for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT"))


def finish(run: Run, out: Path) -> NoReturn:
    if _in_github_job():
        from gate.github.job import publish

        publish(run, out / RUN_FILE)
    try:
        click.echo(render_terminal(run, out))
    except BrokenPipeError:  # `gate run | head` keeps its verdict
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(run.exit_code)


def announce_not_started(reason: NotStarted) -> None:
    if _in_github_job():
        from gate.github.job import publish_not_started

        publish_not_started(reason)
