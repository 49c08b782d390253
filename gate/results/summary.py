"""A run's figures by scorer and tag, and their change from the baseline. Pure functions of the record."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from gate.results.history import earlier
from gate.results.rate import shares
from gate.results.record import PASSED, BaselineInfo, CaseResult, Group, Run, ScorerInfo, Shift, Summary
from gate.results.stats import mcnemar, paired_interval
from gate.scorers.registry import scorer_class
from gate.text import plural, quote_some


def summarise(run: Run) -> Summary:
    by_tag: defaultdict[str, list[CaseResult]] = defaultdict(list)
    by_scorer: defaultdict[str, list[CaseResult]] = defaultdict(list)
    for case in run.cases:
        for tag in set(case.tags):
            by_tag[tag].append(case)
        for name in case.scorers:
            by_scorer[name].append(case)
    return Summary(
        shift=_case_shift(run.cases),
        scorers=[
            _scorer_group(info, by_scorer[info.name]) for info in run.suite.scorers if info.name in by_scorer
        ],
        tags=[_tag_group(tag, by_tag[tag], run.suite.thresholds.get(tag)) for tag in sorted(by_tag)],
    )


def list_easier(baseline: BaselineInfo, cases: list[CaseResult]) -> list[str]:
    ids: defaultdict[str, list[str]] = defaultdict(list)
    for case in cases:
        if case.before:
            for edit in case.before.eased:
                ids[edit].append(case.id)
            if set(case.passed_by_people()).difference(case.before.labelled):
                ids["A new human label overrides the judge"].append(case.id)
    edits = [f"{edit} in {plural(len(each), 'case')}: {quote_some(each)}." for edit, each in ids.items()]
    return baseline.eased + edits


def _shift(pairs: Iterable[tuple[bool | None, bool | None]]) -> Shift | None:
    counts = Counter(pairs)
    better, worse, kept = counts[False, True], counts[True, False], counts[True, True]
    judged = better + worse + kept + counts[False, False]
    if not judged:
        return None
    low, high = paired_interval(better, worse, judged)
    return Shift(
        pairs=judged,
        passed_before=kept + worse,
        better=better,
        worse=worse,
        change=(better - worse) / judged,
        low=low,
        high=high,
        p_value=mcnemar(better, worse),
    )


def _pair(case: CaseResult, scorer: str | None) -> tuple[bool | None, bool | None]:
    """The result before and now. They differ only where a change was shown."""
    if case.change in (None, "new"):
        return None, None
    for evidence in case.evidence:
        if evidence.scorer == scorer:
            return evidence.change == "regressed", evidence.change == "fixed"
    if scorer is None:
        return PASSED[case.status], PASSED[case.status]
    now = case.passed_scorer(scorer)
    return now if earlier(case).by_scorer.get(scorer) else None, now


def _case_shift(cases: list[CaseResult]) -> Shift | None:
    return _shift(_pair(case, None) for case in cases)


def _tag_group(tag: str, cases: list[CaseResult], threshold: float | None) -> Group:
    statuses = Counter(case.status for case in cases)
    return Group(
        name=tag,
        total=len(cases),
        passed=statuses["pass"],
        failed=statuses["fail"],
        rate=float(sum(shares(case)[0] for case in cases) / len(cases)),
        threshold=threshold,
        shift=_case_shift(cases),
    )


def _scorer_group(info: ScorerInfo, cases: list[CaseResult]) -> Group:
    name = info.name
    outcomes = [case.passed_scorer(name) for case in cases]
    scores = [
        score for case in cases for score in case.scores if score.scorer == name and score.score is not None
    ]
    return Group(
        name=name,
        total=len(cases),
        passed=outcomes.count(True),
        failed=outcomes.count(False),
        mean_score=sum(score.score or 0 for score in scores) / len(scores) if scores else None,
        shift=_shift(_pair(case, name) for case in cases),
        remark=scorer_class(info.type).remark(scores) if scores else "",
    )
