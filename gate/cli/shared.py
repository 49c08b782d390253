"""Arguments and options that several commands take."""

from pathlib import Path

import click

from gate.reports.escape import log_safe

PATH = click.Path(path_type=Path)


def say(text: str) -> None:
    """Print text that may hold a user's or a model's words."""
    click.echo(log_safe(text))


def note_suite(suite: Path) -> Path:
    """Tell `main` whose secrets to mask in an error."""
    click.get_current_context().meta["suite"] = suite
    return suite


suite = click.argument("suite", type=PATH, default="gate.yaml", callback=lambda _, __, path: note_suite(path))
out = click.option(
    "--out", type=PATH, metavar="DIR", help="Where the reports go. [default: .gate/STEM/ beside the suite]"
)
baseline = click.option(
    "--baseline", type=PATH, metavar="RUN", help="An earlier run, or a git ref, to compare with."
)
judge = click.option("--judge", metavar="MODEL", help="Use this model, or `local`, as the only judge.")
cases = click.option("--case", "cases", metavar="ID", multiple=True, help="Only this case. May be repeated.")
tags = click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only this tag. May be repeated.")
cache = click.option("--cache", type=PATH, metavar="DIR", help="For verdicts. [default: .gate/cache/]")
no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor keep verdicts.")
baseline_note = click.option("--baseline-note", hidden=True)
as_baseline = click.option(
    "--as-baseline", is_flag=True, help="Gather enough history, and keep the run under its commit."
)
