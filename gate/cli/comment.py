"""`gate comment`"""

from pathlib import Path

import click

from gate.cli import shared
from gate.files import default_out
from gate.github.comment import comment_on_pull
from gate.github.results import load_report


@click.command("comment")
@click.argument("run", required=False, type=shared.PATH)
def command(run: Path | None) -> None:
    """Create or update the pull request's comment.

    RUN is a run.json or its folder, by default the last run of ./gate.yaml. Each suite has one comment.
    The pull request and the token come from the GITHUB_* variables. A refusal is only a warning.
    """
    comment_on_pull([load_report(run or default_out(Path("gate.yaml")))])
