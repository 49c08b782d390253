"""`gate accept`: overrule the failing verdicts of some cases."""

from pathlib import Path

import click

from gate.cli.review import run_and_suite
from gate.cli.shared import PATH, say
from gate.dataset.labels import labels_file, latest_labels, save_labels
from gate.reports.escape import one_line
from gate.review.accept import accepting, find_case
from gate.runner.secrets import secrets_for
from gate.text import quote, quote_some


@click.command("accept")
@click.argument("cases", metavar="CASE...", nargs=-1, required=True)
@click.option("--note", required=True, metavar="TEXT", help="Why the output is right. The judge reads it.")
@click.option("--run", "run_path", type=PATH, metavar="RUN", help="[default: the latest run of gate.yaml]")
@click.option("--suite", type=PATH, help="The run's suite, where it is not at the path that the run names.")
def command(cases: tuple[str, ...], note: str, run_path: Path | None, suite: Path | None) -> None:
    """Record that you pass these cases' outputs, where a scorer failed them.

    RUN is a run.json, its folder, or a suite, for that suite's latest run. Labels go to SUITE.labels.jsonl,
    which you commit.
    """
    if not note.strip():
        raise click.UsageError("--note is empty. Say why the output is right.")
    run, suite = run_and_suite(run_path, suite)
    note = secrets_for(suite).mask(note.strip())
    labels = [label for name in dict.fromkeys(cases) for label in accepting(run, find_case(run, name), note)]
    latest = latest_labels(suite)
    save_labels(suite, (label for label in labels if latest.get(label.identity) != label))
    lines = [
        f"Accepted {quote(label.case)} for {quote(label.scorer)}: {one_line(label.output or '', 200)}"
        for label in labels
    ]
    by_api = {info.name for info in run.suite.scorers if set(info.judges) - {"local"}}
    if exact_only := sorted({label.scorer for label in labels} - by_api):
        lines.append(f"For {quote_some(exact_only)} this holds only until the app rewords its answer.")
    lines.append(f"Commit {labels_file(suite)}, and the next run will apply it.")
    say("\n".join(lines))
