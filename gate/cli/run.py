from typing import Any

import click

from gate.cli import shared
from gate.cli.outcome import announce_not_started, finish
from gate.errors import SetupError
from gate.pipeline import not_started, run_suite
from gate.reports.progress import progress_bar
from gate.runner.options import Options


@click.command("run")
@shared.suite
@shared.out
@shared.baseline
@shared.baseline_note
@shared.as_baseline
@shared.judge
@click.option("--threshold", metavar="RATE", help="The pass rate to reach, such as 90%.")
@shared.cases
@shared.tags
@click.option("--shard", metavar="I/N", help="Run one of N parts, for `gate merge` to join.")
@shared.cache
@shared.no_cache
@click.option("--live", is_flag=True, help="With `replay`, record the app's model calls afresh.")
@click.option("--fail-fast", is_flag=True, help="Try earlier failures first, and stop once red is certain.")
@click.option("--watch", is_flag=True, help="Run again whenever the suite, data or app changes.")
def command(watch: bool, **chosen: Any) -> None:
    """Run a suite and give the verdict."""
    options = Options(**chosen)
    if watch:
        from gate.cli.watch import watch as run_on_each_change

        run_on_each_change(options)
        return
    try:
        with progress_bar() as progress:
            run = run_suite(options, progress)
    except SetupError as error:
        announce_not_started(not_started(options.suite, error))
        raise
    finish(run, options.out_folder)
