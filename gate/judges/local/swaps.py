"""Finding a figure that is in the source but belongs to something else, as when two prices are swapped."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from gate.judges.local.amounts import amounts
from gate.judges.local.terms import content_terms

_CLAUSE_BREAK = regex.compile(r"[,;]\s|\s(?:and|or|but|then|while)\s")


class _Figure(NamedTuple):
    number: str
    units: frozenset[str]
    clause: set[str]  # the keys of the words around it
    sentence: set[str]

    def likeness(self, other: _Figure) -> int:
        return len(self.clause & other.clause) + len(self.sentence & other.sentence)


def has_swapped_figure(sentence: str, source: Iterable[str]) -> bool:
    """Whether the words around one of its figures fit another figure of the source's better than its own."""
    known = [figure for each in source for figure in _figures(each)]
    for figure in _figures(sentence):
        same = [figure.likeness(other) for other in known if other.number == figure.number]
        rivals = [figure.likeness(other) for other in known if other.units & figure.units]
        if same and max(rivals, default=0) >= max(same) + 2:
            return True
    return False


def _figures(sentence: str) -> Iterator[_Figure]:
    everywhere = _words(sentence)
    for clause in _CLAUSE_BREAK.split(sentence):
        for amount in amounts(clause):
            units = frozenset(["time of day"] if ":" in amount.number else dict(amount.meanings))
            yield _Figure(amount.number, units, _words(clause), everywhere)


def _words(text: str) -> set[str]:
    return {term.key for term in content_terms(text) if not term.is_number}
