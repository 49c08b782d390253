"""Searching the whole context for the few sentences that bear on a claim."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from gate.judges.local.sentences import as_sentence
from gate.judges.local.statements import statements

_CANDIDATES = 30


class Context:
    """Passages as statements, indexed by their terms."""

    def __init__(self, passages: Sequence[str]) -> None:
        distinct = {statement.text: statement for passage in passages for statement in statements(passage)}
        self.statements = [statement for statement in distinct.values() if statement.terms]
        self.vocabulary = {word.key: word for statement in self.statements for word in statement.terms}
        self._holders: dict[str, list[int]] = defaultdict(list)
        for index, statement in enumerate(self.statements):
            for key in statement.keys:
                self._holders[key].append(index)

    def evidence(self, wanted: Mapping[str, float], room: int) -> list[int]:
        """The statements that best cover the wanted word keys in `room` words, the most relevant first."""
        chosen = self._covering(wanted, room) or [0][: len(self.statements)]
        room -= sum(len(self.statements[index].terms) for index in chosen)
        # What a sentence is about is often said in the one before it.
        for index in [index + step for index in chosen for step in (-1, 1)]:
            is_new = index not in chosen and 0 <= index < len(self.statements)
            if is_new and len(self.statements[index].terms) <= room:
                chosen.append(index)
                room -= len(self.statements[index].terms)
        return chosen

    def text(self, indexes: Iterable[int]) -> str:
        return " ".join(as_sentence(self.statements[index].text) for index in sorted(indexes))

    def _covering(self, wanted: Mapping[str, float], room: int) -> list[int]:
        weights = {
            key: weight * math.log(1 + len(self.statements) / len(self._holders[key]))
            for key, weight in sorted(wanted.items())
            if key in self._holders
        }
        relevance: dict[int, float] = defaultdict(float)
        for key, weight in weights.items():
            for index in self._holders[key]:
                relevance[index] += weight
        candidates = heapq.nsmallest(_CANDIDATES, relevance, key=lambda index: (-relevance[index], index))

        def gain(index: int) -> float:
            statement = self.statements[index]
            covered = math.fsum(weights.get(key, 0) for key in statement.keys)
            return covered / math.pow(len(statement.terms) + 10, 0.25)

        chosen: list[int] = []
        floor = 0.15 * max(map(gain, candidates), default=0)
        while candidates and gain(best := max(candidates, key=gain)) >= floor:
            candidates.remove(best)
            if len(self.statements[best].terms) <= room or not chosen:
                chosen.append(best)
                room -= len(self.statements[best].terms)
                for key in self.statements[best].keys & weights.keys():
                    weights[key] *= 0.25  # A word that is already covered counts for less.
        return chosen
