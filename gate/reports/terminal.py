"""The report that ends a run in the terminal. The verdict comes last, so that it stays on screen."""

import os
from collections.abc import Iterator
from pathlib import Path

from click import style

from gate.git import repository_root
from gate.reports import wording
from gate.reports.app_usage import app_usage
from gate.reports.escape import log_safe, one_line
from gate.reports.plain import explanation
from gate.reports.rerun import rerun_command
from gate.reports.score_wording import grades_of
from gate.reports.table import table
from gate.reports.triage import Triage, triage
from gate.results.record import CaseResult, Run
from gate.text import plural

MOST_ITEMS = 10
TEXT_LIMIT = 400
LABEL_WIDTH = 14
COLOURS = {"pass": "green", "fail": "red", "inconclusive": "yellow"}


def render_terminal(run: Run, out: Path) -> str:
    found = triage(run)
    blocks = [
        *_failures(run, found, out),
        _errors(run, found),
        _table(run),
        _notes(run, found),
        _summary(run, out),
    ]
    return "\n\n".join(filter(None, map("\n".join, blocks)))


def _line(text: str) -> str:
    return log_safe(one_line(text, TEXT_LIMIT))


def _failures(run: Run, found: Triage, out: Path) -> Iterator[list[str]]:
    kinds = {"REGRESSED": found.regressed, "FAILED": found.failed, "STILL FAILING": found.still_failing}
    shown = [(kind, case) for kind, cases in kinds.items() for case in cases[:MOST_ITEMS]][:MOST_ITEMS]
    suite, grade = _suite_from_here(run, out), grades_of(run)
    for kind, case in shown:
        title = ", ".join([_line(case.id), *wording.marks(case)])
        fields = list(explanation(case, TEXT_LIMIT, grade))
        if command := rerun_command(run, [case], suite):
            fields.append(("Run again", command))
        yield [f"{style(kind, fg='red', bold=True)} {title}", *(_field(*field) for field in fields)]
    if rest := sum(map(len, kinds.values())) - len(shown):
        yield [f"{plural(rest, 'more failure')} not shown: `gate view` has every case."]


def _suite_from_here(run: Run, out: Path) -> str:
    """The record's path starts at the repository's root, which may not be the working directory."""
    roots = filter(None, (repository_root(Path.cwd()), repository_root(out.resolve())))
    files = (root / run.suite.path for root in roots)
    return next((os.path.relpath(file) for file in files if os.path.isfile(file)), run.suite.path)


def _field(label: str, text: str) -> str:
    value = log_safe(text).rstrip("\n").replace("\n", "\n" + " " * (LABEL_WIDTH + 3))
    return f"  {style(log_safe(label).ljust(LABEL_WIDTH), dim=True)} {value}"


def _errors(run: Run, found: Triage) -> Iterator[str]:
    if found.causes:
        label = style("ERROR", fg="yellow", bold=True)
        yield f"{label} {plural(run.verdict.errors, 'case')} could not be judged"
    for cause in found.causes[:MOST_ITEMS]:
        yield f"  {plural(len(cause.ids), 'case')}: {_line(cause.text)} ({_some(cause.ids)})"
    if rest := found.causes[MOST_ITEMS:]:
        yield f"  and {plural(len(rest), 'other cause')}"


def _some(ids: list[str]) -> str:
    listed = ", ".join(log_safe(one_line(name, 60)) for name in ids[:5])
    return listed + (f" and {len(ids) - 5:,} more" if len(ids) > 5 else "")


def _table(run: Run) -> Iterator[str]:
    figures = table(run, MOST_ITEMS)
    rows = [
        (
            f"{row.kind} {log_safe(one_line(row.name, 40))}",
            row.passed,
            row.mean and f"mean {row.mean}",
            row.change,
        )
        for row in figures.rows
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for cells in rows:
        yield "  ".join(map(str.ljust, cells, widths, strict=True)).rstrip()
    if figures.left_out:
        yield f"and {figures.left_out}"
    for name, remark in figures.remarks:
        yield _line(f"{name}: {remark}")


def _notes(run: Run, found: Triage) -> Iterator[str]:
    lists: dict[str, list[CaseResult]] = {
        "Fixed": found.fixed,
        "Flaky": found.flaky,
        "Decided by a person's label": found.labelled,
        "Needs a look (`gate review`)": found.doubtful,
    }
    for title, cases in lists.items():
        if cases:
            yield f"{title}: {_some([case.id for case in cases])}"
    easier = run.baseline.easier if run.baseline else []
    for title, sentences in {"Easier than the baseline:": easier, "Note:": wording.caveats(run)}.items():
        for sentence in sentences:
            yield f"{style(title, fg='yellow')} {_line(sentence)}"


def _summary(run: Run, out: Path) -> Iterator[str]:
    yield f"{wording.tally(run.verdict)}. {wording.comparison(run)}"
    if significance := wording.significance(run):
        yield significance
    yield from filter(None, [app_usage(run)])
    yield style(", ".join(filter(None, (f"{run.seconds:.1f} s", wording.spending(run.usage)))), dim=True)
    yield style(f"Reports: {log_safe(str(out))}", dim=True)
    colour = "yellow" if wording.undecided_shard(run) else COLOURS[run.verdict.status]
    verdict = f"{one_line(run.suite.name, 60)} {wording.outcome(run)}: {run.verdict.reason}"
    yield style(_line(verdict), fg=colour, bold=True)
