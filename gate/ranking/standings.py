"""From matches to a ranking: ranking.json."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from gate.providers.usage import Usage
from gate.ranking import bradley_terry
from gate.ranking.matches import Match, Tournament, gave_nothing, unavailable
from gate.ranking.variants import Variant
from gate.results.stats import Interval, middle_95

RANKING_FILE = "ranking.json"


@dataclass(slots=True, kw_only=True)
class Standing:
    name: str
    run: str
    rating: float | None = None  # None where none of its matches has a verdict
    interval: Interval | None = None
    ahead_of_next: float | None = None  # the share of resamples in which it beats the next one's rating
    wins: int
    ties: int
    losses: int
    unjudged: int
    crashes: int  # cases where its task crashed, timed out or gave an empty output
    unavailable: int  # cases where its task was unavailable or not reached


@dataclass(slots=True, kw_only=True)
class Ranking:
    format: int = 1
    status: Literal["ranked", "inconclusive"]
    cases: int
    judges: list[str]
    usage: Usage
    notes: list[str]
    variants: list[Standing]  # best first
    matches: list[Match]


def rank(variants: list[Variant], tournament: Tournament) -> Ranking:
    count, rounds = len(variants), tournament.rounds
    results = [[match.points for match in matches] for matches in rounds]
    standings = [_standing(index, variants, results) for index in range(count)]
    ratings = bradley_terry.ratings(count, results)
    draws = bradley_terry.resampled_ratings(count, results)
    rated = [index for index, one in enumerate(standings) if one.wins + one.ties + one.losses]
    order = sorted(rated, key=lambda index: -ratings[index])
    for index in order:
        standings[index].rating = ratings[index]
        standings[index].interval = middle_95((draw[index] for draw in draws), ratings[index])
    for upper, lower in pairwise(order):
        standings[upper].ahead_of_next = sum(draw[upper] > draw[lower] for draw in draws) / len(draws)
    settled = len(order) == count and not any(_could_swap(*two, count, results) for two in pairwise(order))
    return Ranking(
        status="ranked" if settled else "inconclusive",
        cases=len(rounds),
        judges=tournament.judges,
        usage=tournament.usage,
        notes=tournament.notes,
        variants=[standings[index] for index in [*order, *(i for i in range(count) if i not in order)]],
        matches=[match for matches in rounds for match in matches],
    )


def _standing(index: int, variants: list[Variant], results: list[list[float | None]]) -> Standing:
    points = Counter(
        result if result is None or pair[0] == index else 1 - result
        for position, pair in enumerate(bradley_terry.pairs(len(variants)))
        if index in pair
        for result in (case[position] for case in results)
    )
    variant = variants[index]
    return Standing(
        name=variant.name,
        run=str(variant.file),
        wins=points[1],
        ties=points[0.5],
        losses=points[0],
        unjudged=points[None],
        crashes=sum(map(gave_nothing, variant.run.cases)),
        unavailable=sum(map(unavailable, variant.run.cases)),
    )


def _could_swap(upper: int, lower: int, count: int, results: list[list[float | None]]) -> bool:
    """Would the lower one catch up, if it had won its unjudged matches and the upper one had lost its own?"""
    if not any(None in case for case in results):
        return False
    worst = [
        1.0 if first == lower or second == upper else 0.0 if first == upper or second == lower else None
        for first, second in bradley_terry.pairs(count)
    ]
    filled = [
        [guess if real is None else real for real, guess in zip(case, worst, strict=True)] for case in results
    ]
    ratings = bradley_terry.ratings(count, filled)
    return filled != results and ratings[lower] >= ratings[upper]
