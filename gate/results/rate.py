"""The pass rate, and when it is too close to a threshold to call. Pure functions of the record."""

import math
from collections.abc import Iterator
from fractions import Fraction

from gate.results.history import earlier, is_mixed, results_of
from gate.results.record import Attempt, CaseResult, Run, SuiteInfo

MOST_ROUNDS = 5
STANDARD_ERRORS = 2.5  # a rate nearer than this to its threshold is too close to call
DOUBT_ELSEWHERE = 0.25  # once cases with no mixed history hold this much of the variance, all get the round

Share = int | Fraction


def counted(case: CaseResult) -> list[Attempt]:
    """The attempts that were made whatever the case's earlier ones gave."""
    return [attempt for attempt in case.attempts if attempt.purpose != "retrial"] or [case]


def shares(case: CaseResult) -> tuple[Share, Share]:
    """The shares of a case's answers that passed and that failed. The rest have no verdict."""
    if not case.attempts or case.status not in ("pass", "fail"):
        return int(case.status == "pass"), int(case.status == "fail")
    statuses = [attempt.status for attempt in counted(case)]
    return Fraction(statuses.count("pass"), len(statuses)), Fraction(statuses.count("fail"), len(statuses))


def thresholds(suite: SuiteInfo) -> dict[str | None, Fraction]:
    """By tag, with the whole run's under None."""
    rates: dict[str | None, float] = {None: suite.threshold}
    return {tag: Fraction(str(rate)) for tag, rate in (rates | suite.thresholds).items()}


def next_round(run: Run) -> list[CaseResult]:
    """The cases to try once more: none, unless a rate is too close to call."""
    chosen: dict[int, CaseResult] = {}
    for threshold, cases in _open_thresholds(run):
        passed, failed = (float(sum(column)) for column in zip(*map(shares, cases), strict=True))
        if not passed + failed:
            continue
        cases = [case for case in cases if case.status in ("pass", "fail")]
        rate = passed / (passed + failed)
        doubts = [_variance(case, rate) / len(counted(case)) for case in cases]
        if abs(rate - threshold) * len(cases) < STANDARD_ERRORS * math.sqrt(sum(doubts)):
            known = [is_mixed(earlier(case).results) for case in cases]
            elsewhere = sum(doubt for doubt, mixed in zip(doubts, known, strict=True) if not mixed)
            on_all = elsewhere > DOUBT_ELSEWHERE * sum(doubts)
            chosen |= {
                case.position: case for case, mixed in zip(cases, known, strict=True) if mixed or on_all
            }
    return [case for case in chosen.values() if not case.kept]


def fixed_rounds(run: Run) -> int:
    """For a shard, which cannot see the rate: as many rounds as the history's own rate would need."""
    rounds = 0
    for threshold, cases in _open_thresholds(run):
        histories = [results for case in cases if (results := earlier(case).results)]
        gap = sum(results.count("1") / len(results) - threshold for results in histories)
        if doubt := sum(map(_sample_variance, histories)):
            # A wider margin, because a change may have moved the rate towards the threshold.
            answers = (1.5 * STANDARD_ERRORS) ** 2 * doubt / max(gap**2, 1e-9)
            rounds = max(rounds, min(math.ceil(answers) - run.suite.repeats, MOST_ROUNDS))
    return rounds


def margins(run: Run) -> dict[str | None, float]:
    """In cases: how far under each threshold a rate must be before no further round would be run."""
    found = {}
    for tag, threshold in thresholds(run.suite).items():
        cases = sum(tag is None or tag in case.tags for case in run.cases)
        found[tag] = STANDARD_ERRORS * math.sqrt(cases * threshold * (1 - threshold))
    return found


def _open_thresholds(run: Run) -> Iterator[tuple[float, list[CaseResult]]]:
    """No further answer could change the verdict at 0% or 100%."""
    for tag, threshold in thresholds(run.suite).items():
        cases = [case for case in run.cases if tag is None or tag in case.tags]
        if cases and 0 < threshold < 1:
            yield float(threshold), cases


def _variance(case: CaseResult, rate: float) -> float:
    """Of one answer to the case. One that was tried only once may vary as much as the whole suite."""
    now = results_of(case.all_attempts, ()).results
    known = now if case.evidence else earlier(case).results + now
    if len(known) < 2:
        return rate * (1 - rate)
    return max(_sample_variance(known), min(_sample_variance(now), 0.25))


def _sample_variance(results: str) -> float:
    return results.count("1") * results.count("0") / max(len(results) * (len(results) - 1), 1)
