"""The figures by scorer and by tag."""

import heapq
from typing import NamedTuple

from gate.reports import wording
from gate.results.record import Group, Run, Shift
from gate.text import percent, plural


class TableRow(NamedTuple):
    kind: str
    name: str
    passed: str
    mean: str
    change: str


class Table(NamedTuple):
    rows: list[TableRow]
    left_out: str
    remarks: list[tuple[str, str]]  # a scorer's name and a sentence


def table(run: Run, most: int) -> Table:
    """At most `most` scorers and as many tags: those that most need attention."""
    kinds = {"scorer": run.summary.scorers, "tag": run.summary.tags}
    chosen = {
        "scorer": _scorers(kinds["scorer"], most),
        "tag": heapq.nsmallest(most, kinds["tag"], key=_urgency),
    }
    rest = [
        plural(len(groups) - most, f"more {kind}") for kind, groups in kinds.items() if len(groups) > most
    ]
    agreements = {info.name: wording.agreement(info) for info in run.suite.scorers}
    remarks = [
        (group.name, remark)
        for group in chosen["scorer"]
        if (remark := "; ".join(filter(None, (group.remark, agreements.get(group.name)))))
    ]
    rows = [_row(kind, group) for kind, groups in chosen.items() for group in groups]
    return Table(rows, " and ".join(rest), remarks)


def _scorers(groups: list[Group], most: int) -> list[Group]:
    """In the suite's order where they all fit."""
    return groups if len(groups) <= most else heapq.nsmallest(most, groups, key=_urgency)


def _urgency(group: Group) -> tuple[bool, int, int]:
    return not group.under_threshold, -(group.shift.worse if group.shift else 0), -group.failed


def _row(kind: str, group: Group) -> TableRow:
    rate = percent(group.passed, group.total) if group.rate is None else wording.rate(group.rate)
    passed = f"{rate} ({group.passed:,}/{group.total:,})"
    if unjudged := group.total - group.passed - group.failed:
        passed += f", {unjudged:,} unjudged"
    if group.threshold is not None:
        passed += f", needs {100 * group.threshold:.10g}%"
    mean = "" if group.mean_score is None else wording.rounded_down(group.mean_score)
    return TableRow(kind, group.name, passed, mean, _change(group.shift))


def _change(shift: Shift | None) -> str:
    return wording.movement(shift) if shift else ""
