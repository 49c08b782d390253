"""Which scorers judge which turn of a live conversation."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from gate.dataset.case import Case
from gate.results.record import in_turn
from gate.scorers.base import Scorer, Subject
from gate.scorers.scorer_set import ScorerSet


class PlannedTurn(NamedTuple):
    number: int | None  # None for a case without `turns`
    scorers: list[Scorer]
    optional: Collection[str] = ()  # the names of those that judge it only if it has what they need

    def case_of(self, case: Case, answer: str = "…") -> Case:
        """What the task will get, with stand-ins for its own earlier answers and for the id."""
        return case.at_turn(self.number, [answer] * self.number, "id") if self.number else case

    def scorers_for(self, subject: Subject, supplied: Collection[str] = ()) -> list[Scorer]:
        return [
            scorer
            for scorer in self.scorers
            if scorer.name not in self.optional
            or all(field in supplied or not subject.lacks(field) for field in scorer.needs())
        ]


def plan_turns(case: Case, scorer_set: ScorerSet) -> list[PlannedTurn]:
    if not case.turns:
        return [PlannedTurn(None, scorer_set.for_case(case))]
    return [
        PlannedTurn(number, scorer_set.for_turn(case, number), scorer_set.optional_in(case, number))
        for number in range(1, len(case.turns) + 1)
    ]


def names_by_turn(turns: list[PlannedTurn]) -> list[str]:
    """A scorer of several turns has a history for each, or one that fails could hide another's regression."""
    counts = Counter(scorer.name for turn in turns for scorer in turn.scorers)
    return [
        in_turn(each.name, turn.number) for turn in turns for each in turn.scorers if counts[each.name] > 1
    ]
