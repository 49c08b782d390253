"""Telling a change in the model from a change in the app, in a run that replays nothing."""

from gate.results.record import CaseResult, Run
from gate.text import plural


def drifted(run: Run) -> list[CaseResult]:
    """The cases that now fail on other replies to the requests that the baseline sent."""
    if not (run.replay and run.replay.is_live and run.baseline):
        return []
    same_commit = run.commit is not None and run.commit == run.baseline.commit
    return [case for case in run.cases if _is_worse(case) and _has_drifted(case, same_commit)]


def drift_note(run: Run) -> str | None:
    if run.verdict.status != "fail" or not (cases := drifted(run)):
        return None
    note = (
        f"The model has drifted: {plural(len(cases), 'case')} failed on other replies to the same requests "
        "as in the baseline."
    )
    is_later = run.baseline and run.commit != run.baseline.commit
    return f"{note} The commit differs too, so check the code that reads the replies." if is_later else note


def _is_worse(case: CaseResult) -> bool:
    return case.change == "regressed" or (case.critical and case.status == "fail" and case.change == "flaky")


def _has_drifted(case: CaseResult, same_commit: bool) -> bool:
    now, before = case.calls, case.before.calls if case.before else None
    if not (now and before and now.requests) or sorted(now.replies) == sorted(before.replies):
        return False
    # A later request holds the earlier replies, so it differs even if the app is the same.
    return set(now.requests) == set(before.requests) or (same_commit and now.requests[0] in before.requests)
