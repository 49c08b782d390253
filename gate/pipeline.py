"""From options to reports on disk."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic_core import to_json

from gate.errors import SetupError, Where
from gate.files import (
    NOT_STARTED_FILE,
    RENDERED_FILES,
    RUN_FILE,
    file_errors,
    make_folder,
    run_file,
    write_atomically,
)
from gate.git import has_changes, head_commit, repository_path
from gate.reports.html import html_parts
from gate.reports.junit import render_junit
from gate.reports.markdown import render_comment
from gate.results.kept import keep_run, why_not_kept
from gate.results.loading import load_run
from gate.results.record import NotStarted, Run
from gate.runner.grader import Progress
from gate.runner.options import Options
from gate.runner.plan import make_plan
from gate.runner.run import execute
from gate.runner.secrets import secrets_for

REPORTS = (RUN_FILE, *RENDERED_FILES, NOT_STARTED_FILE)


def run_suite(options: Options, progress: Progress | None = None) -> Run:
    out = options.out_folder
    failed_earlier = _failed_in(out) if options.fail_fast else set()
    clear_reports(out, keep=[options.baseline] if options.baseline else [])
    try:
        _refuse_to_overwrite_baseline(options)
        tree_is_dirty = options.as_baseline and has_changes(options.suite.parent)
        plan = make_plan(options)
        make_folder(out)
        run = execute(plan, progress, failed_earlier)
    except SetupError as error:
        error.cause, error.fix = secrets_for(options.suite).mask([error.cause, error.fix])
        if options.out or options.suite.is_file():
            leave_reason(not_started(options.suite, error), out)
        raise
    del plan
    if options.as_baseline and not run.shard:
        keep_as_baseline(run, options.suite, tree_is_dirty)
    write_reports(run, out)
    return run


def _refuse_to_overwrite_baseline(options: Options) -> None:
    own = (options.out_folder / RUN_FILE).resolve()
    if options.baseline and not options.as_baseline and run_file(options.baseline).resolve() == own:
        fix = "Give this run another folder with `--out`, or pass `--as-baseline` to replace the baseline."
        raise SetupError("this run would overwrite its own baseline", fix, Where(str(options.baseline)))


def keep_as_baseline(run: Run, suite: Path, tree_is_dirty: bool) -> None:
    if not (reason := why_not_kept(run, tree_is_dirty)):
        keep_run(run, suite)
    elif not os.environ.get("GITHUB_ACTIONS"):  # the action keeps runs in its own way
        run.notes.append(f"This run is not kept for `--baseline REF`, because {reason}.")


def clear_reports(out: Path, keep: Iterable[Path]) -> None:
    """An earlier report must never be taken for this run's, however this run ends."""
    kept = {run_file(path).resolve() for path in keep}
    if (out / RUN_FILE).resolve() in kept:
        kept.add((out / NOT_STARTED_FILE).resolve())  # it says that the run beside it is not this one
    for file in (out / name for name in REPORTS):
        if file.resolve() not in kept:
            remove_report(file)


def remove_report(file: Path) -> None:
    fix = "Choose another folder with `--out`."
    with file_errors("cannot replace this report", fix, file), suppress(NotADirectoryError):
        file.unlink(missing_ok=True)


def not_started(suite: Path, error: SetupError) -> NotStarted:
    return NotStarted(path=repository_path(suite), reason=str(error), commit=head_commit(suite.parent))


def leave_reason(reason: NotStarted, out: Path) -> None:
    with suppress(SetupError, OSError):
        make_folder(out)
        write_atomically(out / NOT_STARTED_FILE, to_json(reason))


def write_reports(run: Run, out: Path) -> None:
    run_json = run.to_json()
    write_atomically(out / RUN_FILE, run_json)
    write_atomically(out / "report.html", *html_parts(run, run_json))
    del run_json
    write_atomically(out / "comment.md", render_comment(run))
    write_atomically(out / "junit.xml", render_junit(run))
    remove_report(out / NOT_STARTED_FILE)


def _failed_in(out: Path) -> set[str]:
    try:
        return {case.identity for case in load_run(out).cases if case.status == "fail"}
    except SetupError:
        return set()
