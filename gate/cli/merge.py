from pathlib import Path

import click

from gate.cli import shared
from gate.cli.outcome import announce_not_started, finish
from gate.errors import SetupError
from gate.files import make_folder
from gate.git import has_changes
from gate.pipeline import clear_reports, keep_as_baseline, leave_reason, write_reports
from gate.results.kept import find_baseline
from gate.results.loading import load_run
from gate.results.merge import merge
from gate.results.origin import find_suite
from gate.results.record import NotStarted


@click.command("merge")
@click.argument("runs", nargs=-1, required=True, type=shared.PATH)
@click.option("--out", required=True, type=shared.PATH, metavar="DIR", help="Where the reports go.")
@shared.baseline
@shared.baseline_note
@shared.as_baseline
def command(
    runs: tuple[Path, ...], out: Path, baseline: Path | None, baseline_note: str | None, as_baseline: bool
) -> None:
    """Join the shards of a run and give the verdict."""
    clear_reports(out, keep=[*runs, baseline] if baseline else runs)
    try:
        suite = find_suite(load_run(runs[0]), runs[0]) if baseline or as_baseline else None
        if baseline and suite:
            baseline, _ = find_baseline(baseline, suite)
        run = merge(list(runs), baseline, baseline_note)
        if as_baseline and suite and not run.partial:
            keep_as_baseline(run, suite, has_changes(suite.parent))
        make_folder(out)
    except SetupError as error:
        if reason := _not_started(runs, error):
            leave_reason(reason, out)
            announce_not_started(reason)
        raise
    write_reports(run, out)
    finish(run, out)


def _not_started(runs: tuple[Path, ...], error: SetupError) -> NotStarted | None:
    """Any readable shard says which suite's comment is now out of date."""
    for path in runs:
        try:
            shard = load_run(path)
        except SetupError:
            continue
        return NotStarted(path=shard.suite.path, reason=str(error), commit=shard.commit)
    return None
