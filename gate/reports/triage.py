"""Which cases a report shows, and in what order."""

import re
from dataclasses import dataclass, field

from gate.results.record import CaseResult, Run
from gate.scorers.score import Score
from gate.text import clip

# Request ids and token counts differ between errors that have one cause. HTTP statuses do not match.
_VARYING_PARTS = re.compile(r"\b(?=\w*\d)\w{4,}")


@dataclass(slots=True)
class ErrorGroup:
    text: str
    ids: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Triage:
    """A failing case that is not merely flaky is in one of the first three lists."""

    regressed: list[CaseResult]
    failed: list[CaseResult]
    still_failing: list[CaseResult]
    fixed: list[CaseResult]
    doubtful: list[CaseResult]
    flaky: list[CaseResult]
    labelled: list[CaseResult]
    causes: list[ErrorGroup]  # of errors, commonest first


def triage(run: Run) -> Triage:
    failing_tags = {tag.name for tag in run.summary.tags if tag.under_threshold}
    # Critical cases come first, then those in a tag that is under its threshold.
    failing = sorted(
        (case for case in run.cases if case.status == "fail"),
        key=lambda case: (not case.critical, failing_tags.isdisjoint(case.tags)),
    )
    return Triage(
        regressed=[case for case in failing if case.change == "regressed"],
        failed=[case for case in failing if case.change in (None, "new") or _flaky_critical(case)],
        still_failing=[case for case in failing if case.change == "same"],
        fixed=[case for case in run.cases if case.change == "fixed"],
        # A doubtful pass comes first, because no other list shows it.
        doubtful=sorted((c for c in run.cases if c.needs_look), key=lambda case: case.status != "pass"),
        flaky=[case for case in run.cases if case.flaky],
        labelled=[case for case in run.cases if any(score.human for score in case.scores)],
        causes=_causes(run),
    )


def _flaky_critical(case: CaseResult) -> bool:
    return case.critical and case.change == "flaky"


def cause(case: CaseResult) -> str:
    """Why a case has no verdict."""
    return case.error or next((score.error for score in case.scores if score.error), "no verdict was given")


def error_kind(error: str) -> str:
    """The same for errors that have one cause. A traceback names its exception on its last line."""
    lines = error.strip().splitlines() or [""]
    return _VARYING_PARTS.sub("", clip(lines[0], 300) + clip(lines[-1], 300))


def _causes(run: Run) -> list[ErrorGroup]:
    by_kind: dict[str, ErrorGroup] = {}
    for case in run.cases:
        if case.status == "error":
            text = cause(case)
            by_kind.setdefault(error_kind(text), ErrorGroup(text)).ids.append(case.id)
    return sorted(by_kind.values(), key=lambda group: -len(group.ids))


def unpassed_scores(case: CaseResult) -> list[Score]:
    """Failures, then scores with no verdict."""
    return sorted((score for score in case.scores if not score.passed), key=lambda s: s.passed is None)
