"""Judged scorers of what the app retrieved. They do not read its answer."""

from typing import ClassVar

from gate.judges.question import Answer, Question
from gate.scorers.base import MinScore, Subject
from gate.scorers.judged import JudgedScorer
from gate.scorers.score import Score, Vote
from gate.text import quote_some


class ContextScorer(JudgedScorer):
    def without_a_call(self, subject: Subject) -> Score | None:
        if subject.may_be_empty:
            return self.certain(True, "No answer is expected, so no passage is needed.")
        if not any(map(str.strip, subject.context or ())):
            return self.certain(False, "No passage was retrieved.")
        return None


class ContextRecall(ContextScorer):
    """Do the passages hold the expected answer?"""

    kind: ClassVar[str] = "context_recall"
    question: ClassVar[str] = "Does the context hold the expected answer?"
    audits_claims: ClassVar[bool] = True
    requires: ClassVar[tuple[str, ...]] = ("context", "expected")
    shows: ClassVar[tuple[str, ...]] = requires

    def questions(self, subject: Subject) -> list[Question]:
        return [Question(self.form, self.setting(subject))]

    def vote(self, judge: str, answers: list[Answer], subject: Subject) -> Vote:
        vote = super().vote(judge, answers, subject)
        if vote.unsupported:  # reports would take these for claims of the output
            vote.rationale += f" Not in the passages: {quote_some(vote.unsupported)}."
            vote.unsupported = []
        return vote


class ContextPrecision(ContextScorer):
    """Which passages were useful? The score is the average precision, so useful ones should come first."""

    kind: ClassVar[str] = "context_precision"
    question: ClassVar[str] = "Do the useful passages come first?"
    choices: ClassVar[tuple[str, ...]] = ("yes", "no")
    requires: ClassVar[tuple[str, ...]] = ("input", "context")
    shows: ClassVar[tuple[str, ...]] = ("expected",)

    min_score: MinScore = 0.5

    def questions(self, subject: Subject) -> list[Question]:
        setting = self.setting(subject)
        return [Question(self.form, setting | {"passage": passage}) for passage in subject.context or ()]

    def vote(self, judge: str, answers: list[Answer], subject: Subject) -> Vote:
        ranks = [rank for rank, answer in enumerate(answers, 1) if answer.verdict == "yes"]
        score = sum(found / rank for found, rank in enumerate(ranks, 1)) / (len(ranks) or 1)
        rationale = f"Useful passages, of {len(answers)}: {', '.join(map(str, ranks)) or 'none'}."
        for rank, answer in enumerate(answers, 1):
            if answer.verdict == "no":
                rationale += f" Passage {rank}: {answer.rationale}"
                break
        stated = [answer.confidence for answer in answers if answer.confidence is not None]
        return Vote(
            judge=judge,
            verdict=f"{len(ranks)} of {len(answers)} useful",
            score=score,
            passed=self.passes(score),
            rationale=rationale,
            confidence=min(stated, default=None),
        )
