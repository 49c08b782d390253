"""Grouping failures that share a cause, and wording what changed on the way to an answer."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from gate.reports.excerpt import around, first_difference
from gate.reports.triage import error_kind
from gate.results.record import CaseResult, Difference

MOST_GROUPS = 5

# For each part: what one case shows, what cases with one change share, and what cases with any did.
_WORDS = {
    "model": ("The model", "share this change of model", ""),
    "parameter": ("A parameter", "share this change to a parameter", ""),
    "system prompt": ("The system prompt", "share this edit to the system prompt", ""),
    "prompt": ("The prompt", "share this edit to the prompt", ""),
    "passages": ("The passages", "share this change to their passages", "got other passages"),
    "tool calls": ("The tool calls", "share this change to their tool calls", "made other tool calls"),
    "tool results": (
        "A tool's result",
        "share this change to a tool's result",
        "got other results from tools",
    ),
}


@dataclass(slots=True)
class SharedCause:
    claim: str  # follows "23 regressions"
    cases: list[CaseResult]
    crash: str | None = None
    shared: dict[Hashable, Difference] = field(default_factory=dict)  # by `_edit`, as in the first case

    def own(self, case: CaseResult) -> list[Difference]:
        return [difference for difference in case.differences if _edit(difference) not in self.shared]


def group_by_cause(cases: list[CaseResult]) -> tuple[list[SharedCause], list[CaseResult]]:
    """The groups, largest first, and the cases that share no cause."""
    members: defaultdict[tuple[str, Hashable], dict[int, None]] = defaultdict(dict)
    for place, case in enumerate(cases):
        for cause in _causes(case):
            members[cause][place] = None
    groups: list[SharedCause] = []
    taken: set[int] = set()
    while members and len(groups) < MOST_GROUPS:
        # Of causes with as many cases, the first is the most exact.
        (claim, _), places = max(members.items(), key=lambda item: len(item[1].keys() - taken))
        chosen = [cases[place] for place in places if place not in taken]
        if len(chosen) < 2:
            break
        taken.update(places)
        common = set.intersection(*({_edit(each) for each in case.differences} for case in chosen))
        shared = {key: each for each in chosen[0].differences if (key := _edit(each)) in common}
        groups.append(SharedCause(claim, chosen, chosen[0].error, shared))
    return groups, [case for place, case in enumerate(cases) if place not in taken]


def _causes(case: CaseResult) -> Iterator[tuple[str, Hashable]]:
    if case.error:
        yield "share this failure of the task", error_kind(case.error)
    for difference in case.differences:
        yield _WORDS[difference.part][1], _edit(difference)
    for difference in case.differences:  # a fixed line may have replaced one that held each case's own text
        for sign, lines in (("+", difference.added), ("-", difference.removed)):
            if lines:
                yield _WORDS[difference.part][1], (sign, *lines)
    for difference in case.differences:
        if claim := _WORDS[difference.part][2]:
            yield claim, None


def _edit(difference: Difference) -> Hashable:
    """The words that changed. A template's line holds each case's own text around them."""
    old, new = (Counter(" ".join(lines).split()) for lines in (difference.removed, difference.added))
    return difference.part, frozenset(old - new), frozenset(new - old)


def title(difference: Difference) -> str:
    reordered = sorted(difference.removed) == sorted(difference.added)
    return f"{_WORDS[difference.part][0]} changed{' order' if reordered else ''}"


def diff_lines(difference: Difference, limit: int, most: int) -> list[str]:
    """Lines that start with `-` or `+`. A long one is clipped around where the two sides part."""
    old, new = ([" ".join(item.split()) for item in side] for side in (difference.removed, difference.added))
    place = first_difference(old[0], new[0]) if len(old) == len(new) == 1 else 0
    lines = []
    for sign, side in (("-", old), ("+", new)):
        lines += [f"{sign} {around(item, [place], limit)}" for item in side[:most]]
        lines += [f"{sign} … and more"] if side[most:] else []
    return lines
