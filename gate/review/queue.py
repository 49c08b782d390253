"""The judges' verdicts that wait for a person, and a review in progress."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from gate.dataset.labels import Label, LabelIndex, LabelKey, ReviewedOutput, save_labels, withdraw_label
from gate.errors import SetupError, suggest
from gate.results.record import Attempt, CaseResult, Run
from gate.results.turns import at_turn
from gate.scorers.registry import scorer_class
from gate.scorers.score import Score
from gate.text import as_text, digest, readable


@dataclass(slots=True)
class Item:
    """One verdict to label. A sampled one is shown without it, so that it cannot sway the person."""

    case: CaseResult
    attempt: Attempt
    score: Score
    sampled: bool = False
    compares: bool = False  # its scorer sets the output beside the baseline

    def __post_init__(self) -> None:
        if self.score.turn and self.attempt.turns:
            self.case = self.attempt = at_turn(self.case, self.attempt, self.score.turn)

    @property
    def key(self) -> LabelKey:
        return self.case.id, self.score.scorer, self.attempt.output_digest or ""

    def reviewed(self) -> ReviewedOutput:
        case, scorer, output_digest = self.key
        return ReviewedOutput(
            case=case,
            scorer=scorer,
            turn=self.score.turn,
            output_digest=output_digest,
            sampled=self.sampled,
            input=self.case.input,
            output=self.attempt.output,
            expected=self.case.expected,
            baseline=self.case.baseline if self.compares else None,
            context=self.attempt.context,
            trace=[asdict(step) for step in self.attempt.trace] if self.attempt.trace else None,
        )

    def labels(self, index: LabelIndex) -> list[Label]:
        """Those that still hold for it, the latest first."""
        if not index.of(self.case.id, self.score.scorer):
            return []
        now = self.reviewed().seen
        del now["prompt"]
        if not self.compares:
            del now["baseline"]
        return index.holding(self.key, now)

    def material(self) -> dict[str, str]:
        """What there is to read, by heading."""
        steps = self.attempt.trace or []
        return {
            "input": "" if self.case.input is None else readable(self.case.input),
            "context": "\n\n".join(self.attempt.context or []),
            "trace": "\n".join(f"{s.name}({as_text(s.arguments)}) → {as_text(s.result)}" for s in steps),
            "expected": "\nor: ".join(self.case.expected or []),
            "baseline": self.case.baseline or "",
            "output": self.attempt.output or "",
        }

    def judge_says(self) -> str:
        if self.sampled:
            return ""
        score = self.score
        if score.passed is None:
            return f"no verdict: {score.error}"
        facts = ["pass" if score.passed else "fail"]
        if score.confidence is not None:
            facts.append(f"confidence {score.confidence:.0%}")
        if score.split:
            facts.append(
                f"split vote, {sum(bool(v.passed) for v in score.votes)} of {len(score.votes)} passed"
            )
        claims = [f"Unsupported: {claim}" for claim in score.unsupported]
        return "\n".join([", ".join(facts), score.rationale, *claims]).strip()


def judged_items(run: Run, scorers: Sequence[str] = ()) -> list[Item]:
    """Each output that a judge was asked about, once for each scorer."""
    judged = [info.name for info in run.suite.scorers if info.judges]
    if not judged:
        fix = "Labels correct judged scorers, such as `factuality` and `rubric`."
        raise SetupError("no scorer of this run asks a judge, so there is nothing to review", fix)
    for name in scorers:
        if name not in judged:
            raise SetupError(f"this run has no judged scorer `{name}`", suggest(name, judged))
    wanted, comparing = set(scorers or judged), comparing_scorers(run)
    items = (
        Item(case, attempt, score, compares=score.scorer in comparing)
        for case in run.cases
        for attempt in case.attempts or [case]
        for score in attempt.scores
        if score.scorer in wanted and score.votes
    )
    # Repeats may give one output twice; its most doubtful verdict stands for it.
    distinct: dict[tuple[LabelKey, int | None], Item] = {}
    for item in sorted(items, key=_certainty):
        distinct.setdefault((item.key, item.score.turn), item)
    return list(distinct.values())


def comparing_scorers(run: Run) -> set[str]:
    return {info.name for info in run.suite.scorers if scorer_class(info.type).compares}


def _certainty(item: Item) -> tuple[bool, float, bool]:
    score = item.score
    if score.error:  # nothing is in more doubt than an output that the judge could not decide
        return False, 0, False
    return not score.needs_look, 1 if score.confidence is None else score.confidence, bool(score.passed)


def random_sample(items: list[Item], size: int) -> list[Item]:
    """The same outputs give the same sample, and a larger one holds the smaller, so that work can resume."""
    drawn = sorted(items, key=lambda item: digest(item.key))[:size]
    return [replace(item, sampled=True) for item in drawn]


def unlabelled(items: list[Item], index: LabelIndex) -> list[Item]:
    """A sample needs labels of its own. Without the doubtful verdicts, it would flatter the judge."""
    return [item for item in items if not any(one.sampled or not item.sampled for one in item.labels(index))]


class ReviewState:
    """A walk through a queue. Every step is on disk before the next one starts."""

    def __init__(self, suite: Path, items: list[Item]) -> None:
        self.suite, self.items = suite, items
        self.answers: list[Label | None] = []  # None for a skip
        self.note = ""

    @property
    def current(self) -> Item | None:
        return self.items[len(self.answers)] if len(self.answers) < len(self.items) else None

    @property
    def saved(self) -> int:
        return sum(answer is not None for answer in self.answers)

    def answer(self, passed: bool | None) -> None:
        if self.current is None:
            return
        label = None if passed is None else self.current.reviewed().labelled(passed, self.note)
        if label:
            save_labels(self.suite, [label])
        self.answers.append(label)
        self.note = ""

    def undo(self) -> None:
        if not self.answers:
            return
        if label := self.answers[-1]:
            withdraw_label(self.suite, label)
        self.answers.pop()
        self.note = label.note if label else ""
