"""The statistics behind intervals and the paired test."""

import math
from collections.abc import Iterable

Interval = tuple[float, float]

Z_95 = 1.959963984540054


def wilson(successes: int, n: int) -> Interval:
    """The 95% interval of a proportion."""
    if n == 0:
        return 0.0, 1.0
    centre = (successes + Z_95**2 / 2) / (n + Z_95**2)
    reach = Z_95 * math.sqrt(successes * (n - successes) / n + Z_95**2 / 4) / (n + Z_95**2)
    return max(0.0, centre - reach), min(1.0, centre + reach)


def mcnemar(better: int, worse: int) -> float:
    """The exact two-sided chance of so uneven a split, if each change were a coin toss."""
    n = better + worse
    whole = math.lgamma(n + 1) - n * math.log(2)
    tail = sum(
        math.exp(whole - math.lgamma(k + 1) - math.lgamma(n - k + 1)) for k in range(min(better, worse) + 1)
    )
    return min(1.0, 2 * tail)


def paired_interval(better: int, worse: int, pairs: int) -> Interval:
    """Bonett and Price's 95% interval for a change in a paired proportion. It holds up at small counts."""
    up, down = (better + 1) / (pairs + 2), (worse + 1) / (pairs + 2)
    reach = Z_95 * math.sqrt((up + down - (up - down) ** 2) / (pairs + 2))
    return max(-1.0, up - down - reach), min(1.0, up - down + reach)


def middle_95(draws: Iterable[float], estimate: float) -> Interval:
    """The percentile interval, stretched where needed to hold the estimate."""
    ordered = sorted(draws)
    tail = len(ordered) // 40
    return min(ordered[tail], estimate), max(ordered[-1 - tail], estimate)
