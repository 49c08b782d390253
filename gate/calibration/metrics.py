"""How well one scorer agrees with people: an entry of calibration.json."""

from collections import Counter
from dataclasses import dataclass

from gate.calibration import confusion, diagnostics
from gate.calibration.labelled_verdict import NO_VERDICT, LabelledVerdict
from gate.dataset.label_parser import PREFERENCES
from gate.results.record import ScorerInfo
from gate.results.stats import Interval, wilson
from gate.scorers.registry import scorer_class


@dataclass(slots=True, kw_only=True)
class Metrics:
    scorer: str
    judge: str
    asks_judge: bool
    n: int
    shared: int  # of those labels, the ones that cover other scorers too
    agreed: int
    errors: int
    agreement: float
    agreement_interval: Interval
    balanced_accuracy: float
    balanced_accuracy_interval: Interval
    kappa: float | None
    kappa_interval: Interval | None
    confusion: dict[str, dict[str, int]]  # by label, then by verdict
    labelled_fail: int
    misses: diagnostics.Proportion
    false_alarms: diagnostics.Proportion
    tags: list[diagnostics.TagMistakes]
    ratings: diagnostics.RatingMatch | None
    confidence: diagnostics.ConfidenceCheck | None
    length_bias: diagnostics.LengthBias | None
    best_min_score: diagnostics.Cutoff | None
    disagreements: list[diagnostics.Disagreement]
    first_error: str | None


def measure(
    comparisons: list[LabelledVerdict],
    scorer: str,
    judge: str,
    info: ScorerInfo | None = None,
    shared: int = 0,
) -> Metrics:
    """A missing verdict counts as a wrong one in agreement, balanced accuracy and kappa."""
    pairwise = info is not None and scorer_class(info.type).compares
    three_way = pairwise and any(one.opinion.preference for one in comparisons)
    seen = Counter(one.classes(three_way) for one in comparisons)
    used = {label for label, _ in seen}
    classes = [
        name for scale in (("pass", "fail"), PREFERENCES) if not used.isdisjoint(scale) for name in scale
    ]
    table = confusion.count_as_wrong(seen, NO_VERDICT, classes)
    counts = diagnostics.mistakes(comparisons)
    judged = [one for one in comparisons if one.score.passed is not None]
    accuracy_interval, kappa_interval = confusion.intervals(table, classes)
    return Metrics(
        scorer=scorer,
        judge=judge,
        asks_judge=bool(info and info.judges),
        n=counts.n,
        shared=shared,
        agreed=counts.agreed,
        errors=counts.errors,
        agreement=confusion.agreement(table),
        agreement_interval=wilson(counts.agreed, counts.n),
        balanced_accuracy=confusion.balanced_accuracy(table),
        balanced_accuracy_interval=accuracy_interval,
        kappa=confusion.kappa(table),
        kappa_interval=kappa_interval,
        confusion={label: {said: seen[label, said] for said in [*classes, NO_VERDICT]} for label in classes},
        labelled_fail=sum(not one.opinion.passed for one in comparisons),
        misses=counts.misses,
        false_alarms=counts.false_alarms,
        tags=diagnostics.by_tag(comparisons),
        ratings=diagnostics.match_ratings(judged),
        confidence=diagnostics.check_confidence(judged),
        length_bias=diagnostics.check_length(judged, against_baseline=pairwise),
        best_min_score=diagnostics.best_cutoff(judged, info.min_score, counts.n) if info else None,
        disagreements=diagnostics.worst_disagreements(judged),
        first_error=next((one.score.error for one in comparisons if one.score.passed is None), None),
    )
