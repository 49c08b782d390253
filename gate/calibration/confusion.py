"""Agreement figures from a confusion table. They cost the same however many labels the table counts."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

from gate.results.stats import Interval, middle_95

Counts = Mapping[tuple[str, str], float]  # (what people said, what the judge said): how often

DRAWS = 2000
PRIOR = 0.25  # of a label in each cell, so that a flawless small sample does not look certain


def count_as_wrong(table: Counts, missing: str, classes: Sequence[str]) -> Counts:
    """Each missing verdict becomes the wrong answer that costs most.

    As a class of its own it would lower the agreement expected by chance, and so raise kappa.
    """
    people, _ = _margins(table)
    filled: dict[tuple[str, str], float] = defaultdict(float)
    for (person, said), count in table.items():
        if said == missing:
            said = max((name for name in classes if name != person), key=lambda name: people.get(name, 0))
        filled[person, said] += count
    return filled


def agreement(table: Counts) -> float:
    return sum(count for (person, judge), count in table.items() if person == judge) / sum(table.values())


def balanced_accuracy(table: Counts) -> float:
    """The mean share that the judge got right, over the classes that people used."""
    people, _ = _margins(table)
    return sum(table.get((name, name), 0) / count for name, count in people.items()) / len(people)


def kappa(table: Counts) -> float | None:
    """Cohen's kappa. Undefined where both sides only ever gave the same one answer."""
    people, judge = _margins(table)
    if len(people.keys() | judge.keys()) == 1:
        return None
    chance = sum(count * judge.get(name, 0) for name, count in people.items()) / sum(table.values()) ** 2
    return (agreement(table) - chance) / (1 - chance)


def intervals(table: Counts, classes: Sequence[str]) -> tuple[Interval, Interval | None]:
    """95% intervals of balanced accuracy and kappa, by a seeded Bayesian bootstrap of the cells."""
    people, judge = _margins(table)
    cells = [(person, said) for person in sorted(people) for said in sorted({*classes, *judge})]
    rng = random.Random(0)
    draws = [{cell: rng.gammavariate(table.get(cell, 0) + PRIOR, 1) for cell in cells} for _ in range(DRAWS)]
    accuracy = middle_95(map(balanced_accuracy, draws), balanced_accuracy(table))
    estimate = kappa(table)
    if estimate is None or len(people) == 1:  # with one class, kappa is 0 whatever the judge does
        return accuracy, None
    return accuracy, middle_95((kappa(draw) or 0 for draw in draws), estimate)


def _margins(table: Counts) -> tuple[dict[str, float], dict[str, float]]:
    people: dict[str, float] = defaultdict(float)
    judge: dict[str, float] = defaultdict(float)
    for (person, said), count in table.items():
        if count:
            people[person] += count
            judge[said] += count
    return people, judge
