"""Bradley-Terry ratings on the Elo scale, with intervals from resampling cases."""

import math
import random
from collections.abc import Sequence
from itertools import combinations

# One case's comparisons: for each pair in `pairs(count)`, the first one's points (1, 0.5 or 0), or None.
Results = Sequence[float | None]

MEAN_RATING = 1000
RESAMPLES = 1000
BLOCKS = 500  # larger sets are resampled in random blocks of cases: the same spread for bounded work


def pairs(count: int) -> list[tuple[int, int]]:
    return list(combinations(range(count), 2))


def ratings(count: int, cases: Sequence[Results]) -> list[float]:
    return _fit(count, _total([_points(case) for case in cases]))


def resampled_ratings(count: int, cases: Sequence[Results]) -> list[list[float]]:
    """Ratings from sets of cases drawn with replacement. A case's comparisons stay together."""
    rng = random.Random(0)
    points = [_points(case) for case in cases]
    rng.shuffle(points)
    blocks = [_total(points[start::BLOCKS]) for start in range(min(BLOCKS, len(points)))]
    draws = []
    for _ in range(RESAMPLES):
        # Two extra cases with opposite orders keep a few unanimous real ones from looking certain.
        place = rng.sample(range(count), count)
        order = [float(place[first] < place[second]) for first, second in pairs(count)]
        pool = [*blocks, _points(order), _points([1 - result for result in order])]
        draws.append(_fit(count, _total(rng.choices(pool, k=len(pool)))))
    return draws


def _points(case: Results) -> list[float]:
    """Both sides' points for each pair in turn."""
    return [side for result in case for side in ((0, 0) if result is None else (result, 1 - result))]


def _total(rows: Sequence[list[float]]) -> list[float]:
    return [sum(column) for column in zip(*rows, strict=True)]


def _fit(count: int, points: list[float]) -> list[float]:
    """Maximum likelihood by Newman's iteration. A tie is half a win for each side."""
    wins = [[0.0] * count for _ in range(count)]
    for index, (first, second) in enumerate(pairs(count)):
        wins[first][second], wins[second][first] = points[2 * index : 2 * index + 2]
    if not _has_finite_fit(wins):
        return _fit(count, [side + 0.5 for side in points])  # one extra tie for each pair
    strengths = [1.0] * count
    for _ in range(10_000):
        moved = 0.0
        for one in range(count):
            gained = lost = 0.0
            for other, strength in enumerate(strengths):
                both = strengths[one] + strength
                gained += wins[one][other] * strength / both
                lost += wins[other][one] / both
            moved = max(moved, abs(gained / lost / strengths[one] - 1))
            strengths[one] = gained / lost
        if moved < 1e-9:
            break
    elo = [400 * math.log10(strength) for strength in strengths]
    return [round(MEAN_RATING + rating - sum(elo) / count, 3) for rating in elo]


def _has_finite_fit(wins: list[list[float]]) -> bool:
    """True unless some group of variants took no point from the rest."""
    for edges in (wins, list(zip(*wins, strict=True))):
        reached = [0]
        for one in reached:
            reached += [other for other, points in enumerate(edges[one]) if points and other not in reached]
        if len(reached) < len(wins):
            return False
    return True
