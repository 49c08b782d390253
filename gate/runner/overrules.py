"""What people's labels mean for one scorer on one output: a verdict, precedents, or nothing."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

from gate.dataset.labels import Label, LabelIndex, asked, seen
from gate.scorers.base import Scorer, Subject
from gate.text import digest


class View(NamedTuple):
    scorer: Scorer
    subject: Subject
    label: Label | None = None
    precedents: Sequence[str] = ()  # as in `Attempt.precedents`


def view_of(subject: Subject, scorer: Scorer, labels: LabelIndex) -> View:
    case = subject.case
    if not (scorer.can_be_overruled and labels.of(case.id, scorer.name)):
        return View(scorer, subject)
    trace = list(map(asdict, subject.trace or ()))
    now = seen(case.input, case.expected, subject.context, subject.baseline, trace)
    if not scorer.reads_prompt():
        del now["prompt"]
    if not scorer.compares:
        del now["baseline"]
    holding = labels.holding((case.id, scorer.name, digest(subject.output)), now)
    # A reworded answer comes with other calls and passages. Those count only if the scorer rests on them.
    del now["trace"]
    if subject.turn:  # and after other answers to the same questions
        now["asked"] = asked(now.pop("input"))
    if "context" not in scorer.needs():
        del now["context"]
    by_api = any(not judge.is_local for judge in scorer.judges)
    precedents = labels.precedents(case.id, scorer.name, now) if by_api else []
    keys = [digest(scorer.name, label.output_digest) for label in precedents]
    if holding:  # the judge is asked as before, so that its verdict comes from the cache
        return View(scorer, subject, holding[0], keys)
    shown = [{"answer": label.output or "", "reason": label.note} for label in precedents]
    return View(scorer, replace(subject, precedents=shown), None, keys)
