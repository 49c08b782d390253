"""From a case's attempts to its status, and the recount that shards may have made for nothing."""

from dataclasses import fields, replace

from gate.results.changes import classify, retrials_wanted
from gate.results.record import PASSED, Attempt, BaselineInfo, CaseResult, CaseStatus
from gate.scorers.voting import count_votes, majority

_ATTEMPT_FIELDS = [field.name for field in fields(Attempt)]


def settle(case: CaseResult, attempts: list[Attempt], baseline: BaselineInfo | None) -> None:
    """Set the case's status, and show the first attempt that agrees with it."""
    case.attempts = attempts if len(attempts) > 1 else []
    _show(case, attempts[0])
    if case.attempts:
        status = _status(case, baseline)
        _show(case, next((each for each in attempts if each.status == status), Attempt(status=status)))
    classify(case, baseline)


def _show(case: CaseResult, attempt: Attempt) -> None:
    for name in _ATTEMPT_FIELDS:
        setattr(case, name, getattr(attempt, name))


def _status(case: CaseResult, baseline: BaselineInfo | None) -> CaseStatus:
    if case.kept and case.before:
        return case.before.status
    statuses = {attempt.status for attempt in case.attempts}
    if case.critical and "fail" in statuses:
        return "fail"
    classify(case, baseline)
    shown = {(evidence.change, evidence.scorer is None) for evidence in case.evidence}
    if any(change == "regressed" for change, _ in shown):
        return "fail"
    if ("fixed", True) in shown:
        return "pass"
    votes = [PASSED.get(attempt.status) for attempt in case.attempts if attempt.purpose == "repeat"]
    passed = None if case.critical and None in votes else majority(votes, len(votes))
    cut_short = retrials_wanted(case, baseline) and not statuses <= PASSED.keys()
    if passed is None or cut_short:
        return "error" if "error" in statuses else "skipped"
    return "pass" if passed else "fail"


def own_attempts(case: CaseResult) -> list[Attempt]:
    """Objects that `settle` does not overwrite."""
    return case.attempts or [Attempt(**{name: getattr(case, name) for name in _ATTEMPT_FIELDS})]


def before_recount(case: CaseResult, baseline: BaselineInfo | None) -> CaseResult:
    """The case as it was before its passing votes were asked again."""
    if case.kept or not any(attempt.failed_recount for attempt in case.all_attempts):
        return case
    attempts = []
    for attempt in own_attempts(case):
        if attempt.failed_recount:
            scores = [
                each if each.passed else replace(count_votes(each.scorer, each.votes[:1], 1), turn=each.turn)
                for each in attempt.scores
            ]
            attempt = replace(attempt, status="pass", error=None, scores=scores, failed_recount=False)
        if attempt.purpose != "retrial" or retrials_wanted(case, baseline):
            attempts.append(attempt)
            settle(case := replace(case), attempts, baseline)
    return case
