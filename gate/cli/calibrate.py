"""`gate calibrate`: does the judge agree with people?"""

import sys
from typing import Any

import click
from pydantic_core import to_json

from gate.calibration.calibrate import CALIBRATION_FILE, calibrate
from gate.cli import shared
from gate.errors import Where
from gate.files import make_folder, write_atomically
from gate.pipeline import remove_report
from gate.reports.calibration import render_calibration
from gate.reports.progress import progress_bar
from gate.results.record import EXIT_CODES
from gate.runner.options import Options
from gate.suite.agreement import agreement_file, save_agreements
from gate.suite.loader import load_suite, parse_threshold


@click.command("calibrate")
@shared.suite
@click.option("--judge", "judges", metavar="MODEL", multiple=True, help="Or `local`. Repeat to compare.")
@click.option("--min-agreement", metavar="RATE", default="85%", show_default=True, help="Exit 1 under this.")
@shared.out
@shared.cache
@shared.no_cache
def command(judges: tuple[str, ...], min_agreement: str, **chosen: Any) -> None:
    """Compare the judge's verdicts with people's labels.

    It judges the outputs that have a `label` in the dataset or in SUITE.labels.jsonl. The task is not run.
    """
    options = Options(**chosen)
    file = options.out_folder / CALIBRATION_FILE
    remove_report(file)
    needed = parse_threshold(min_agreement, Where("--min-agreement"))
    suite = load_suite(options.suite)
    make_folder(file.parent)
    with progress_bar() as progress:
        calibration, agreements = calibrate(suite, options, judges, needed, progress)
    if agreements:
        try:
            save_agreements(suite.file, agreements)
            calibration.notes.append(f"Commit {agreement_file(suite.file)} for the comment to quote this.")
        except OSError as error:  # a read-only checkout still gets its figures
            calibration.notes.append(f"The figures for the comment could not be saved: {error.strerror}.")
    write_atomically(file, to_json(calibration, indent=2, inf_nan_mode="null") + b"\n")
    click.echo(render_calibration(calibration, file))
    sys.exit(EXIT_CODES[calibration.status])
