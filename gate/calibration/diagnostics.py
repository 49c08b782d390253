"""Where and why a judge departs from people."""

import heapq
import math
import statistics
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from gate.calibration.labelled_verdict import LabelledVerdict
from gate.results.stats import Z_95, Interval, wilson
from gate.text import clip, readable

WORST = 20
EXCERPT = 2000


@dataclass(slots=True, kw_only=True)
class Proportion:
    count: int
    of: int

    @classmethod
    def true(cls, outcomes: list[bool]) -> Proportion:
        return cls(count=sum(outcomes), of=len(outcomes))


@dataclass(slots=True, kw_only=True)
class TagMistakes:
    tag: str
    n: int
    agreed: int
    errors: int
    # Both of the outputs with a verdict, or an outage would look like a judge that misses nothing.
    misses: Proportion
    false_alarms: Proportion


def by_tag(comparisons: list[LabelledVerdict]) -> list[TagMistakes]:
    """Sorted by the upper bound of their agreement, so that one mistake in a tiny tag does not lead."""
    tagged = defaultdict(list)
    for one in comparisons:
        for tag in set(one.result.tags):
            tagged[tag].append(one)
    rows = (mistakes(group, tag) for tag, group in tagged.items())
    return sorted(rows, key=lambda row: (wilson(row.agreed, row.n)[1], row.tag))


def mistakes(comparisons: list[LabelledVerdict], tag: str = "") -> TagMistakes:
    judged = [one for one in comparisons if one.score.passed is not None]
    return TagMistakes(
        tag=tag,
        n=len(comparisons),
        agreed=sum(one.agreed for one in comparisons),
        errors=len(comparisons) - len(judged),
        misses=Proportion.true([one.miss for one in judged if not one.opinion.passed]),
        false_alarms=Proportion.true([one.false_alarm for one in judged if one.opinion.passed]),
    )


@dataclass(slots=True, kw_only=True)
class ConfidenceCheck:
    auc: float | None  # the chance that a right verdict is more confident than a wrong one
    auc_interval: Interval | None
    predicts: bool | None
    wrong_when_flagged: Proportion  # of the verdicts that need a look
    wrong_otherwise: Proportion


def check_confidence(judged: list[LabelledVerdict]) -> ConfidenceCheck | None:
    rated = [(one.score.confidence, one.agreed) for one in judged if one.score.confidence is not None]
    if not rated:
        return None
    right = [confidence for confidence, agreed in rated if agreed]
    wrong = sorted(confidence for confidence, agreed in rated if not agreed)
    auc = interval = None
    if right and wrong:
        ranks = sum(bisect_left(wrong, value) + bisect_right(wrong, value) for value in right) / 2
        auc = ranks / (len(right) * len(wrong))
        interval = _auc_interval(auc, len(right), len(wrong))
    return ConfidenceCheck(
        auc=auc,
        auc_interval=interval,
        predicts=interval[0] > 0.5 if interval else None,
        wrong_when_flagged=Proportion.true([not one.agreed for one in judged if one.score.needs_look]),
        wrong_otherwise=Proportion.true([not one.agreed for one in judged if not one.score.needs_look]),
    )


def _auc_interval(auc: float, right: int, wrong: int) -> Interval:
    """From the Mann-Whitney variance at an AUC of one half: simple, and never narrow on few labels."""
    margin = Z_95 * math.sqrt((right + wrong + 1) / (12 * right * wrong))
    return max(auc - margin, 0), min(auc + margin, 1)


@dataclass(slots=True, kw_only=True)
class LengthBias:
    difference: float  # how much more often long outputs pass than short ones with the same label
    interval: Interval
    favours: Literal["long", "short"] | None


def check_length(judged: list[LabelledVerdict], *, against_baseline: bool) -> LengthBias | None:
    """Compares within each label, since long outputs may really be better or worse."""
    strata = defaultdict(list)
    for one in judged:
        length = len(one.result.output or "") - (len(one.result.baseline or "") if against_baseline else 0)
        strata[one.opinion.passed].append((length, bool(one.score.passed)))
    weights = difference = variance = 0.0
    for rows in strata.values():
        middle = statistics.median(length for length, _ in rows)
        if middle == max(length for length, _ in rows):  # the longest are the majority
            middle -= 0.5
        long = [passed for length, passed in rows if length > middle]
        short = [passed for length, passed in rows if length <= middle]
        if long and short:
            weight = len(long) * len(short) / len(rows)  # Mantel-Haenszel
            weights += weight
            difference += weight * (statistics.fmean(long) - statistics.fmean(short))
            variance += weight**2 * (_rate_variance(long) + _rate_variance(short))
    if not weights:
        return None
    difference /= weights
    margin = Z_95 * math.sqrt(variance) / weights
    low, high = max(difference - margin, -1), min(difference + margin, 1)
    favours: Literal["long", "short"] | None = "long" if low > 0 else "short" if high < 0 else None
    return LengthBias(difference=difference, interval=(low, high), favours=favours)


def _rate_variance(outcomes: list[bool]) -> float:
    rate = (sum(outcomes) + 1) / (len(outcomes) + 2)  # Agresti-Caffo: never 0
    return rate * (1 - rate) / len(outcomes)


@dataclass(slots=True)
class Cutoff:
    min_score: float
    agreement: float  # on pass or fail, over all labels
    current_min_score: float
    current_agreement: float


def best_cutoff(judged: list[LabelledVerdict], current: float, total: int) -> Cutoff | None:
    """Of equally good cut-offs, the one nearest to the current one."""
    good = sorted(one.score.score or 0 for one in judged if one.opinion.passed)
    bad = sorted(one.score.score or 0 for one in judged if not one.opinion.passed)
    if not good or not bad:
        return None

    def agreement(cut: float) -> float:
        return (len(good) - bisect_left(good, cut) + bisect_left(bad, cut)) / total

    cuts = {math.floor(round(score * 1000, 6)) / 1000 for score in {*good, *bad}} - {0} | {current}
    best = max(cuts, key=lambda cut: (agreement(cut), -abs(cut - current), cut))
    return Cutoff(best, agreement(best), current, agreement(current))


@dataclass(slots=True)
class RatingMatch:
    n: int
    exact: float
    within_one: float


def match_ratings(comparisons: list[LabelledVerdict]) -> RatingMatch | None:
    """Where both the person and the scorer rate from 1 to 5."""
    gaps = [
        abs(one.opinion.rating - int(one.score.verdict))
        for one in comparisons
        if one.opinion.rating and one.score.verdict and one.score.verdict.isdecimal()
    ]
    if not gaps:
        return None
    return RatingMatch(len(gaps), gaps.count(0) / len(gaps), sum(gap <= 1 for gap in gaps) / len(gaps))


@dataclass(slots=True, kw_only=True)
class Disagreement:
    case: str
    label: str
    judge: str
    score: float | None
    confidence: float | None
    rationale: str
    input: str
    expected: str
    baseline: str
    output: str


def worst_disagreements(judged: list[LabelledVerdict]) -> list[Disagreement]:
    """Opposite verdicts before ties, then the most confident, then the furthest from the label."""

    def badness(one: LabelledVerdict) -> tuple[bool, float, float]:
        distance = abs(one.opinion.passed - (one.score.score or 0))
        return one.miss or one.false_alarm, one.score.confidence or 0, distance

    worst = heapq.nlargest(WORST, (one for one in judged if not one.agreed), key=badness)
    return [_disagreement(one) for one in worst]


def _disagreement(one: LabelledVerdict) -> Disagreement:
    label, judge = one.classes()
    return Disagreement(
        case=one.result.id,
        label=f"{label} ({one.opinion.rating}/5)" if one.opinion.rating else label,
        judge=judge,
        score=one.score.score,
        confidence=one.score.confidence,
        rationale=one.score.rationale,
        input="" if one.result.input is None else clip(readable(one.result.input), EXCERPT),
        expected=clip(" | ".join(one.result.expected or []), EXCERPT),
        baseline=clip(one.result.baseline or "", EXCERPT),
        output=clip(one.result.output or "", EXCERPT),
    )
