"""Telling a change from variation, by a case's history and retrials. Pure functions of the record.

docs/verdict.md gives the rule in words.
"""

import math
from collections.abc import Iterator
from functools import cache
from typing import Literal

from gate.results.history import earlier, is_mixed, results_of
from gate.results.record import PASSED, BaselineInfo, CaseResult, Change, Evidence, Run

USUAL = 0.7  # the share of a history that makes a result the usual one
CHANCE = 1e-4  # a departure from the history that is less likely than this is a change
MOST_IN_A_ROW = 10  # and so are this many departures in a row

# Where many cases that always passed fail together, each needs less evidence of its own.
MANY = 10
MANY_OVER_EXPECTED = 3
IN_A_ROW_AMONG_MANY = 3
USUAL_AMONG_MANY = 0.3

Finding = Literal["same", "varies", "undecided", "regressed", "fixed"]


@cache
def chance_of(departures: int, attempts: int, kept: int, departed: int) -> float:
    """The chance of at least so many departures, after a history that kept to its usual result so often.

    It is the beta-binomial tail, with Jeffreys' prior.
    """

    def log_beta(a: float, b: float) -> float:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)

    a, b = departed + 0.5, kept + 0.5
    return sum(
        math.exp(math.log(math.comb(attempts, k)) + log_beta(a + k, b + attempts - k) - log_beta(a, b))
        for k in range(departures, attempts + 1)
    )


def usually_passed(results: str, share: float = USUAL) -> bool:
    return bool(results) and results.count("1") / len(results) >= share


def could_regress(case: CaseResult) -> bool:
    if case.before is None or case.known_failure:
        return False
    history = earlier(case)
    return usually_passed(history.results) or any(
        usually_passed(history.by_scorer.get(name, "")) for name in case.tracked
    )


@cache
def compare(before: str, now: str, retrials: bool, among_many: bool) -> tuple[Finding, int]:
    """What a run's results show beside a history, and how many more attempts could settle it."""
    if not before or not now:
        return "same", 0
    if usually_passed(before, USUAL_AMONG_MANY if among_many and now[0] == "0" else USUAL):
        usual, other = "1", "0"
    elif before.count("0") / len(before) >= USUAL:
        usual, other = "0", "1"
    else:
        return "varies", 0
    departures, counts = now.count(other), (before.count(usual), before.count(other))
    if not departures:
        return "same", 0
    change: Finding = "regressed" if usual == "1" else "fixed"
    mostly_departed = (2 * now.count("1") > len(now)) == (other == "1")
    if not retrials:
        return change if mostly_departed else "varies", 0
    most = IN_A_ROW_AMONG_MANY if among_many and "0" not in before else MOST_IN_A_ROW
    needed = next((count for count in range(1, most) if chance_of(count, count, *counts) < CHANCE), most)
    if now.startswith(other * needed) or (
        mostly_departed and chance_of(departures, len(now), *counts) < CHANCE
    ):
        return change, 0
    return ("varies", 0) if usual in now else ("undecided", needed - len(now))


def _series(case: CaseResult) -> Iterator[tuple[str | None, str, str]]:
    """The history and this run's results: of the case as a whole, then of each scorer."""
    before, now = earlier(case), results_of(case.all_attempts, case.tracked)
    yield None, before.results, now.results
    for name, results in now.by_scorer.items():
        yield name, before.by_scorer.get(name, ""), results


def _passed_as_always(case: CaseResult) -> bool:
    """True of most cases, which then need no closer look."""
    return case.status == "pass" and not case.attempts and "0" not in earlier(case).results


def retrials_wanted(case: CaseResult, baseline: BaselineInfo | None) -> int:
    """The most retrials that it could take to settle the case."""
    if case.kept or not (baseline and baseline.retrials and case.before) or _passed_as_always(case):
        return 0
    return max(compare(before, now, True, baseline.many_failed)[1] for _, before, now in _series(case))


def expected_retrials(history: str) -> float:
    """For a case that goes on as in its history: a retrial follows each departure, until it returns."""
    departs = min(history.count("0"), history.count("1")) / (len(history) or 1)
    return departs / (1 - departs) if departs <= 1 - USUAL else 0


def enough_for_many(run: Run) -> float:
    """How many cases that always passed must fail twice in a row before that is evidence in itself."""
    histories = (earlier(case).results for case in run.cases)
    expected = sum(chance_of(2, 2, len(each), 0) for each in histories if each and "0" not in each)
    return max(MANY, MANY_OVER_EXPECTED * expected)


def solid_case_failed_twice(case: CaseResult) -> bool:
    before = earlier(case).results
    return bool(before) and "0" not in before and [each.status for each in case.attempts[:2]] == ["fail"] * 2


def classify(case: CaseResult, baseline: BaselineInfo | None) -> None:
    """Set the case's `change`, `evidence` and `flaky`."""
    varies = bool(case.attempts) and is_mixed(results_of(case.attempts, ()).results)
    case.evidence = []
    if case.kept:
        varies = is_mixed(earlier(case).results)
    elif baseline and case.before and not _passed_as_always(case):
        for scorer, before, now in _series(case):
            finding, _ = compare(before, now, baseline.retrials, baseline.many_failed)
            if finding == "regressed" or finding == "fixed":
                case.evidence.append(Evidence(scorer=scorer, change=finding, before=before, now=now))
            varies |= finding != "same"
    case.flaky = varies and not case.evidence and case.status in PASSED
    case.change = _change(case) if baseline else None


def _change(case: CaseResult) -> Change | None:
    if case.status not in PASSED:
        return None
    if case.before is None:
        return "new"
    if not earlier(case).results:
        return None
    if any(evidence.change == "regressed" for evidence in case.evidence) and not case.known_failure:
        return "regressed"
    if any(evidence.change == "fixed" and evidence.scorer is None for evidence in case.evidence):
        return "fixed"
    return "flaky" if case.flaky and not case.kept else "same"


def regressed(case: CaseResult) -> bool | None:
    """None where a missing verdict could hide a regression."""
    if case.change == "regressed":
        return True
    if case.status == "pass" or case.kept or not could_regress(case):
        return False
    if case.status != "fail":
        return None
    # Beside a scorer that always fails, another may have no verdict, or retrials that gave none.
    has_gaps = any(score.error for attempt in case.attempts for score in attempt.scores)
    for _, before, now in _series(case):
        is_open = not now or (has_gaps and compare(before, now, True, False)[0] == "undecided")
        if is_open and usually_passed(before):
            return None
    return False
