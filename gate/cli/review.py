"""`gate review`: label the judge's verdicts, in the terminal or in a spreadsheet."""

import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from gate.cli.shared import PATH, note_suite, say
from gate.dataset.labels import labels_file, latest_labels, load_labels, save_labels
from gate.errors import SetupError, Where
from gate.files import default_out, file_errors, write_atomically
from gate.reports.review_screen import render_screen, render_whole
from gate.reports.review_sheet import RENDERERS, sheet_rows
from gate.results.loading import load_run
from gate.results.origin import find_suite, suite_not_found
from gate.results.record import Run
from gate.review.questions import Questions
from gate.review.queue import Item, ReviewState, judged_items, random_sample, unlabelled
from gate.review.sheet_import import read_sheet, remember
from gate.suite.loader import load_suite
from gate.text import plural

ANSWERS = {"p": True, "f": False, "s": None, " ": None}


@click.command("review")
@click.argument("run_path", metavar="[RUN]", required=False, type=PATH)
@click.option("--suite", type=PATH, help="The run's suite, where it is not at the path that the run names.")
@click.option("--scorer", "scorers", metavar="NAME", multiple=True, help="Only this scorer's verdicts.")
@click.option("--limit", metavar="N", type=click.IntRange(1), help="Only the N most doubtful.")
@click.option("--sample", metavar="N", type=click.IntRange(1), help="N at random, with the verdicts hidden.")
@click.option("--export", "export_to", type=PATH, help="Write the queue to an .xlsx or .csv file.")
@click.option("--import", "import_from", type=PATH, help="Save the labels of a returned spreadsheet.")
@click.option("--encoding", default="utf-8", help="Of an imported CSV file. The default is UTF-8.")
def command(
    run_path: Path | None,
    suite: Path | None,
    scorers: tuple[str, ...],
    limit: int | None,
    sample: int | None,
    export_to: Path | None,
    import_from: Path | None,
    encoding: str,
) -> None:
    """Label the judge's verdicts, most doubtful first.

    RUN is a run.json, its folder, or a suite, for that suite's latest run. The default is gate.yaml.
    Labels go to SUITE.labels.jsonl, which you commit.
    """
    if import_from and (export_to or scorers or limit or sample):
        raise click.UsageError("--import saves the whole sheet, and takes no option that shapes a queue.")
    if limit and sample:
        raise click.UsageError("Choose one of --limit and --sample.")
    run, suite = run_and_suite(run_path, suite)
    questions = Questions(load_suite(suite))
    items = judged_items(run, scorers)
    if import_from:
        return _import(import_from, encoding, suite, items)
    items = unlabelled(random_sample(items, sample) if sample else items, load_labels(suite))[:limit]
    if not items:
        return say("Nothing to review: no verdict here is waiting for a label.")
    if export_to:
        return _export(export_to, suite, items, questions)
    return _review_in_terminal(ReviewState(suite, items), questions)


def run_and_suite(run_path: Path | None, suite: Path | None) -> tuple[Run, Path]:
    """A run, and the suite beside which its labels are saved."""
    run_path = run_path or suite or Path("gate.yaml")
    if run_path.suffix.lower() in (".yaml", ".yml"):
        suite, run_path = suite or run_path, default_out(run_path) / "run.json"
    run = load_run(run_path)
    suite = suite or find_suite(run, run_path)
    if suite is None or not suite.is_file():
        raise suite_not_found(run, run_path, "Labels are saved beside it. Name it with `--suite`.")
    return run, note_suite(suite)


def _review_in_terminal(state: ReviewState, question: Callable[[Item], str]) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        fix = "Run it in one, or use a spreadsheet: `gate review --export queue.xlsx`."
        raise SetupError(f"{plural(len(state.items), 'verdict')} to review, but this is no terminal", fix)
    with suppress(KeyboardInterrupt, EOFError, click.Abort):
        while True:
            item = state.current
            width, height = shutil.get_terminal_size()
            screen = render_screen(state, question(item) if item else "", width, height)
            click.clear()
            click.echo(screen + " ", nl=False)
            key = click.getchar().lower()  # an arrow key or a paste arrives whole, and so matches nothing
            if key in ("q", ""):
                break
            if key in ANSWERS:
                state.answer(ANSWERS[key])
            elif key == "u":
                state.undo()
            elif key == "n" and item:
                state.note = click.prompt("\nNote, saved with your answer", default="", show_default=False)
            elif key == "v" and item:
                click.clear()
                click.echo_via_pager(render_whole(item, question(item), width))
                click.pause("Press any key to go back.")
    say(f"\nSaved {plural(state.saved, 'label')}." + _next_steps(state.suite, state.saved))


def _export(file: Path, suite: Path, items: list[Item], question: Callable[[Item], str]) -> None:
    where = Where(str(file))
    render = RENDERERS.get(file.suffix.lower())
    if render is None:
        raise SetupError("gate does not write this kind of file", "End the name in .xlsx or .csv.", where)
    if file.exists():
        raise SetupError("this file exists, and may hold someone's labels", "Choose another name.", where)
    content = render(sheet_rows(items, question))
    remember(suite, items)
    with file_errors("cannot write this file", "Choose another place.", file):
        write_atomically(file, content)
    say(f"Wrote {plural(len(items), 'verdict')} to {file}.")
    say("Fill its `label` column with pass or fail, then give it to `gate review --import`.")


def _import(file: Path, encoding: str, suite: Path, items: list[Item]) -> None:
    known = latest_labels(suite)
    labels = read_sheet(file, encoding, suite, items)
    fresh, reversed_count = [], 0
    for label in labels:
        old = known.get(label.identity)
        reversed_count += old is not None and old.passed != label.passed
        if (
            old is None
            or (old.passed, old.sampled) != (label.passed, label.sampled)
            or label.note not in ("", old.note)
        ):
            fresh.append(label)
    save_labels(suite, fresh)
    counts = [f"Saved {plural(len(fresh), 'label')}"]
    if reversed_count:
        counts.append(f"{reversed_count:,} of them reversing an earlier one")
    if len(fresh) < len(labels):
        counts.append(f"{len(labels) - len(fresh):,} already there")
    say(f"{', '.join(counts)}.{_next_steps(suite, len(fresh))}")


def _next_steps(suite: Path, saved: int) -> str:
    if not saved:
        return ""
    return f" Commit {labels_file(suite)}: `gate run` applies it, and `gate calibrate` tests the judge on it."
