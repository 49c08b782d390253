"""The gate's rules. Pure functions of the record."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from gate.results.changes import classify, could_regress, regressed
from gate.results.drift import drift_note
from gate.results.history import earlier
from gate.results.increase import increase_rules, unchecked
from gate.results.rate import Share, counted, shares, thresholds
from gate.results.record import PASSED, Attempt, CaseResult, Rule, Run, Status, Verdict
from gate.results.settle import before_recount
from gate.results.summary import list_easier, summarise
from gate.scorers.registry import scorer_class
from gate.text import percent, plural, quote, quote_some

RECOUNTED = "Second opinions overturned failures, so the passing verdicts were recounted too."
BLANK_BASELINE = "the baseline must be made again, as it judged too few cases"


def conclude(run: Run) -> None:
    """Fill in all that follows from the cases."""
    tally = Tally(run)
    for case in run.cases:
        classify(case, run.baseline)
        # Only `gate merge` knows whether a shard's recount is to count.
        tally.add(before_recount(case, run.baseline) if run.shard else case)
    statuses = Counter(case.status for case in run.cases)
    rules, total = [*tally.rules(), *_doubts(run), *increase_rules(run)], len(run.cases)
    status = _status(rules)
    run.verdict = Verdict(
        status="inconclusive" if run.shard and status == "pass" else status,
        total=total,
        passed=statuses["pass"],
        failed=statuses["fail"],
        errors=statuses["error"],
        skipped=statuses["skipped"],
        pass_rate=float(tally.passed[None] / total) if total else 0.0,
        answers=sum(len(counted(case)) for case in run.cases),
        regressions=tally.regressions if run.baseline else None,
        rules=rules,
        reason=_reason(run, rules, status),
    )
    run.summary = summarise(run)
    if (drift := drift_note(run)) and not run.shard:
        run.notes.insert(0, drift)
    if run.baseline:
        run.baseline.easier = list_easier(run.baseline, run.cases)


def _doubts(run: Run) -> list[Rule]:
    """A scorer may find that its scores, taken together, show nothing."""
    rules = []
    for info in () if run.shard else run.suite.scorers:
        scores = (score for case in run.cases for score in case.scores if score.scorer == info.name)
        if doubt := scorer_class(info.type).doubt(scores):
            rules.append(Rule(kind="scorer", holds=None, text=f"{quote(info.name)} {doubt}"))
    return rules


def rests_on_second_opinions(run: Run) -> bool:
    """Asking again only about failures favours green. That matters when it is what passes the gate."""
    if not any(_overturned(attempt) for case in run.cases if not case.kept for attempt in counted(case)):
        return False
    at_first_votes = Tally(run)
    for case in run.cases:
        attempts = [Attempt(status="fail" if _overturned(each) else each.status) for each in counted(case)]
        # Retrials already ask again about passes and failures alike.
        retried = run.baseline is not None and run.baseline.retrials
        would_regress = not retried and _overturned(case) and could_regress(case)
        change = "regressed" if would_regress else case.change
        at_first_votes.add(replace(case, attempts=attempts, change=change))
    return Tally.of(run).status() == "pass" and at_first_votes.status() != "pass"


def _overturned(attempt: Attempt) -> bool:
    return attempt.status == "pass" and any(score.overturned for score in attempt.scores)


class Tally:
    """Counts cases as they finish. One not yet added counts as unjudged."""

    KINDS = ("threshold", "tag", "critical", "max_regressions")  # of the rules that follow from the counts

    def __init__(self, run: Run) -> None:
        self._baseline_missing = run.baseline_missing
        # One that was made during an outage, with none before it, is hardly better than a missing one.
        self._baseline_is_blank = 2 * sum(map(_has_no_history, run.cases)) > len(run.cases)
        self._max_regressions = run.suite.max_regressions if run.baseline or run.baseline_missing else None
        self._thresholds = thresholds(run.suite)
        self._totals = Counter(scope for case in run.cases for scope in self._scopes(case))
        if run.shard:
            self._totals = Counter[str | None](run.shard.tag_totals)
            self._totals[None] = run.shard.total
        self.passed: dict[str | None, Share] = dict.fromkeys(self._thresholds, 0)
        self._failed = dict(self.passed)
        self._critical_failed: list[str] = []
        self._critical = self._critical_open = sum(case.critical for case in run.cases)
        self._could_regress = len(run.cases)
        self.regressions = 0

    @classmethod
    def of(cls, run: Run) -> Tally:
        tally = cls(run)
        for case in run.cases:
            tally.add(case)
        return tally

    def add(self, case: CaseResult) -> None:
        passed, failed = shares(case)
        for scope in self._scopes(case):
            self.passed[scope] += passed
            self._failed[scope] += failed
        if case.critical and case.status in PASSED:
            self._critical_open -= 1
            if case.status == "fail":
                self._critical_failed.append(case.id)
        uncompared = self._baseline_missing or (self._baseline_is_blank and _has_no_history(case))
        unknown = uncompared and case.status != "pass" and not case.known_failure
        if not unknown and (is_regression := regressed(case)) is not None:
            self._could_regress -= 1
            self.regressions += is_regression

    def is_red(self, margins: Mapping[str | None, float]) -> bool:
        """Whether a rule is broken, even if each rate rose by its margin, in cases."""
        too_many = self._max_regressions is not None and self.regressions > self._max_regressions
        return bool(too_many or self._critical_failed) or any(
            self._totals[scope] - self._failed[scope]
            < threshold * self._totals[scope] - Fraction(margins.get(scope, 0))
            for scope, threshold in self._thresholds.items()
        )

    def status(self) -> Status:
        return _status(self.rules())

    def rules(self) -> list[Rule]:
        rules = [self._rate_rule(scope) for scope in self._thresholds if self._totals[scope]]
        if self._critical:
            rules.append(self._critical_rule())
        if self._max_regressions is not None:
            rules.append(self._regression_rule(self._max_regressions))
        return rules

    def _scopes(self, case: CaseResult) -> set[str | None]:
        return {None, *(tag for tag in case.tags if tag in self._thresholds)}

    def _rate_rule(self, scope: str | None) -> Rule:
        total, passed, threshold = self._totals[scope], self.passed[scope], self._thresholds[scope]
        at_best, needed = total - self._failed[scope], threshold * total
        holds = True if passed >= needed else False if at_best < needed else None
        subject = "pass rate" if scope is None else f"{quote(scope)} pass rate"
        bar = f"the {float(100 * threshold):.10g}% threshold"
        if holds:
            # Rounding down must not make a rate that meets its threshold look under it.
            exact = Fraction(1000 * passed // total, 1000) >= threshold
            rate = percent(passed, total) if exact else f"{float(passed):,.10g}/{total:,}"
            text = f"{subject} {rate} meets {bar}"
        elif holds is None:
            unjudged = plural(math.ceil(at_best - passed), "unjudged case")
            text = f"{unjudged} could put the {subject} on either side of {bar}"
        elif at_best == passed:
            text = f"{subject} {percent(passed, total)} is under {bar}"
        else:
            text = f"{subject} can reach only {percent(at_best, total)}, under {bar}"
        return Rule(kind="threshold" if scope is None else "tag", holds=holds, text=text)

    def _critical_rule(self) -> Rule:
        if failed := self._critical_failed:
            text = f"critical case{'s' if len(failed) > 1 else ''} {quote_some(failed, 3)} failed"
            return Rule(kind="critical", holds=False, text=text)
        if self._critical_open:
            return Rule(
                kind="critical",
                holds=None,
                text=f"no verdict on {plural(self._critical_open, 'critical case')}",
            )
        return Rule(kind="critical", holds=True, text="every critical case passed")

    def _regression_rule(self, most: int) -> Rule:
        found = plural(self.regressions, "regression")
        if self.regressions > most:
            return Rule(kind="max_regressions", holds=False, text=f"{found}, over the limit of {most}")
        if self.regressions + self._could_regress > most:
            breaks = f"could break the limit of {plural(most, 'regression')}"
            text = f"{plural(self._could_regress, 'unjudged case')} {breaks}"
            if self._baseline_missing or self._baseline_is_blank:
                cases = plural(self._could_regress, "case")
                cause = "no baseline was found" if self._baseline_missing else BLANK_BASELINE
                text = f"{cause}, and {cases} that did not pass {breaks}"
            return Rule(kind="max_regressions", holds=None, text=text)
        return Rule(kind="max_regressions", holds=True, text=f"{found}, within the limit of {most}")


def _has_no_history(case: CaseResult) -> bool:
    return case.before is not None and not earlier(case).results


def _status(rules: list[Rule]) -> Status:
    holding = {rule.holds for rule in rules}
    return "fail" if False in holding else "pass" if holding == {True} else "inconclusive"


def _reason(run: Run, rules: list[Rule], status: Status) -> str:
    deciding = [rule.text for rule in rules if rule.holds is PASSED.get(status)]
    if status == "pass":
        deciding = deciding[:1]
    if run.shard and status != "fail":
        deciding = ["`gate merge` gives the verdict"]
    reasons = [*deciding[:3], plural(len(deciding) - 3, "more rule")] if len(deciding) > 3 else deciding
    if run.suite.max_regressions is not None and not (run.baseline or run.baseline_missing):
        reasons.append("`max_regressions` was not checked: there is no baseline")
    elif (
        run.suite.max_regressions is not None
        and run.baseline
        and status == "pass"
        and (unknown := _not_compared(run))
    ):
        cases = plural(unknown, "failing case")
        reasons.append(f"`max_regressions` was not checked for {cases} that the baseline did not judge")
    if status != "fail" and (measures := unchecked(run)):
        cause = f"the baseline has no {' or '.join(measures)}" if run.baseline else "there is no baseline"
        reasons.append(f"`max_increase` was not checked: {cause}")
    return "; ".join(reasons)


def _not_compared(run: Run) -> int:
    return sum(case.status == "fail" and case.change is None for case in run.cases)
