"""`gate rank`: which variant gives the best answers?"""

import sys
from pathlib import Path
from typing import Any

import click
from pydantic_core import to_json

from gate.cli import shared
from gate.cli.shared import PATH, note_suite
from gate.files import make_folder, write_atomically
from gate.pipeline import remove_report
from gate.ranking.matches import play
from gate.ranking.standings import RANKING_FILE, rank
from gate.ranking.variants import load_variants
from gate.reports.progress import progress_bar
from gate.reports.ranking import render_ranking
from gate.results.origin import find_suite, suite_not_found
from gate.results.record import EXIT_CODES
from gate.runner.options import Options
from gate.suite.loader import load_suite
from gate.suite.schema import Suite


@click.command("rank")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=PATH)
@click.option("--judge", metavar="MODEL", help="Use this model in place of the suite's judge.")
@click.option("--suite", "suite_file", type=PATH, help="Names the judge. [default: the first run's suite]")
@click.option("--criteria", metavar="TEXT", help="What makes one answer better than another.")
@shared.out
@shared.cache
@shared.no_cache
def command(runs: tuple[Path, ...], suite_file: Path | None, criteria: str | None, **chosen: Any) -> None:
    """Rank runs of the same cases by pairwise judging.

    Each RUN is a run.json or its folder. Ratings are Bradley-Terry, on the Elo scale.
    """
    variants = load_variants(list(runs))
    first = variants[0]
    suite_file = suite_file or find_suite(first.run, first.file)
    if suite_file:
        suite = load_suite(note_suite(suite_file))
    elif chosen["judge"]:
        suite = Suite(file=Path(Path(first.run.suite.path).name), name=first.run.suite.name, dataset=[])
    else:
        raise suite_not_found(first.run, first.file, "Name it with `--suite`, or a judge with `--judge`.")
    options = Options(suite=suite.file, **chosen)
    file = options.out_folder / RANKING_FILE
    remove_report(file)
    make_folder(file.parent)
    with progress_bar() as progress:
        tournament = play(variants, suite, options, criteria, progress)
    ranking = rank(variants, tournament)
    write_atomically(file, to_json(ranking, indent=2, inf_nan_mode="null") + b"\n")
    click.echo(render_ranking(ranking, file))
    sys.exit(EXIT_CODES["pass" if ranking.status == "ranked" else "inconclusive"])
