"""What a run shows inside a GitHub job: the summary, annotations and step outputs."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from gate.github.context import annotate, append, in_actions, pull_branch, pull_head, run_url, set_outputs
from gate.reports.markdown import render_comment, render_not_started
from gate.reports.wording import failed_turn
from gate.results.record import CaseResult, NotStarted, Run
from gate.text import clip

SUMMARY_LIMIT = 1024 * 1024  # bytes from one step; the runner drops a larger summary whole
MIN_SUMMARY_BYTES = 8_000  # room for a verdict with no cases
ANNOTATION_LIMIT = 10  # of one level from one step; the runner drops the rest
OUTPUTS = ("status", "pass-rate", "passed", "failed", "errors", "regressions", "run-file")


def publish(run: Run, run_file: Path) -> None:
    verdict = run.verdict
    counts = (verdict.passed, verdict.failed, verdict.errors, verdict.regressions)
    values = (verdict.status, verdict.pass_rate, *counts, run_file.resolve())
    set_outputs(dict(zip(OUTPUTS, values, strict=True)))
    shown = replace(run, commit=pull_head() or run.commit)
    _append_summary(lambda room: render_comment(shown, limit=room, run_url=run_url(), branch=pull_branch()))
    if in_actions():
        _annotate_cases(run)


def publish_not_started(not_started: NotStarted) -> None:
    set_outputs(dict.fromkeys(OUTPUTS) | {"status": "not-started"})
    shown = replace(not_started, commit=pull_head() or not_started.commit)
    _append_summary(lambda _room: render_not_started(shown, run_url=run_url()))
    if in_actions():
        annotate("error", not_started.reason, title="gate could not start", file=not_started.path)


def _append_summary(render: Callable[[int], str]) -> None:
    """Earlier commands of the same step share the limit."""
    path = os.environ.get("GITHUB_STEP_SUMMARY")
    if path:
        room = SUMMARY_LIMIT - (os.path.getsize(path) if os.path.isfile(path) else 0) - len("\n\n")
        if room >= MIN_SUMMARY_BYTES:
            append("GITHUB_STEP_SUMMARY", f"\n{render(room)}\n")


def _annotate_cases(run: Run) -> None:
    """Mark the dataset lines of failing cases. Those that a green run tolerates are only warnings."""
    level = "error" if run.verdict.status == "fail" else "warning"
    failing = [case for case in run.cases if case.status == "fail"]
    failing.sort(key=lambda case: (case.change != "regressed", not case.critical))
    for case in failing[:ANNOTATION_LIMIT]:
        title = f"{clip(case.id, 100)} {'regressed' if case.change == 'regressed' else 'failed'}"
        annotate(level, _failure_message(case), file=case.file, line=case.line, title=title)
    if run.exit_code and (run.verdict.status == "inconclusive" or not failing):
        annotate("error", run.verdict.reason, title=f"gate: {run.verdict.status}", file=run.suite.path)


def _failure_message(case: CaseResult) -> str:
    reasons = [f"{score.scorer}: {score.rationale}" for score in case.scores if score.passed is False]
    return "\n".join(filter(None, [failed_turn(case).capitalize(), case.error, *reasons])) or "failed"
