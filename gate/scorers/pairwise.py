from collections import Counter
from collections.abc import Iterable
from typing import ClassVar

from pydantic import Field

from gate.judges.question import Answer, Question
from gate.scorers.base import MinScore, Subject
from gate.scorers.judged import JudgedScorer
from gate.scorers.score import Score, Vote
from gate.suite.types import Text
from gate.text import plural

SCORES = {"win": 1.0, "tie": 0.5, "loss": 0.0}
BY_POSITION_LIMIT = 0.9  # the share of votes from which a judge is not reading the answers
_FOR_THE_FIRST = {"first": 1.0, "tie": 0.5, "second": 0.0}


class Pairwise(JudgedScorer):
    """Is the output at least as good as the baseline's? Asked in both orders."""

    kind: ClassVar[str] = "pairwise"
    main_option: ClassVar[str | None] = "criteria"
    choices: ClassVar[tuple[str, ...]] = ("first", "second", "tie")
    question: ClassVar[str] = "Is the output at least as good as the baseline?"
    compares: ClassVar[bool] = True
    requires: ClassVar[tuple[str, ...]] = ("baseline",)
    templates: ClassVar[tuple[str, ...]] = ("instructions", "criteria")
    shows: ClassVar[tuple[str, ...]] = ("context", "expected")

    min_score: MinScore = 0.5
    criteria: Text = Field("", description="What makes one answer better.")

    def guidance(self) -> str:
        return self.criteria and f"Criteria: {self.criteria}"

    def question_for_people(self) -> str:
        return " ".join(filter(None, (self.question, self.criteria, self.instructions)))

    @classmethod
    def remark(cls, scores: list[Score]) -> str:
        results = Counter(_verdict(score.score or 0) for score in scores)
        votes = _votes(scores)
        record = f"{results['win']:,} won, {results['tie']:,} tied, {results['loss']:,} lost"
        swayed = sum(vote.order_mattered for vote in votes)
        return f"{record}; order changed {swayed:,} of {plural(len(votes), 'vote')}" if votes else record

    @classmethod
    def doubt(cls, scores: Iterable[Score]) -> str:
        votes = _votes(score for score in scores if not score.human)
        by_position = sum(vote.order_mattered and vote.verdict == "tie" for vote in votes)
        if not votes or by_position < BY_POSITION_LIMIT * len(votes):
            return ""
        counted = f"{by_position:,} of {plural(len(votes), 'vote')}"
        return f"needs another judge: this one picked the same position in both orders in {counted}"

    def without_a_call(self, subject: Subject) -> Score | None:
        output, baseline = subject.output.strip(), (subject.baseline or "").strip()
        if score := super().without_a_call(subject):
            points = 0.5 if score.passed and not baseline else float(bool(score.passed))
            rationale = score.rationale
        elif output and baseline == output:
            points, rationale = 0.5, "The two answers are identical."
        elif output and not baseline and not subject.may_be_empty:
            points, rationale = 1, "The baseline gave no answer."
        else:
            return None
        score = self.decide(points, rationale)
        score.verdict, score.confidence = _verdict(points), 1.0
        return score

    def questions(self, subject: Subject) -> list[Question]:
        orders = [(subject.output, subject.baseline), (subject.baseline, subject.output)]
        return [
            Question(self.form, self.setting(subject) | {"first": one, "second": two}) for one, two in orders
        ]

    def vote(self, judge: str, answers: list[Answer], subject: Subject) -> Vote:
        ahead, behind = answers
        when_first, when_second = _FOR_THE_FIRST[ahead.verdict], 1 - _FOR_THE_FIRST[behind.verdict]
        points, split = (when_first + when_second) / 2, when_first != when_second
        rationale = f"With this output first: {ahead.rationale}"
        if split:
            rationale = f"The two orders disagree. {rationale} With it second: {behind.rationale}"
        stated = [answer.confidence for answer in answers if answer.confidence is not None]
        return Vote(
            judge=judge,
            verdict=_verdict(points),
            score=points,
            passed=self.passes(points),
            rationale=rationale,
            confidence=min(stated, default=1) / 2 if split else min(stated, default=None),
            order_mattered=split,
        )


def _verdict(points: float) -> str:
    return "win" if points > 0.5 else "loss" if points < 0.5 else "tie"


def _votes(scores: Iterable[Score]) -> list[Vote]:
    return [vote for score in scores for vote in score.votes if vote.error is None]
