from typing import Annotated, ClassVar, Literal

from pydantic import Field

from gate.judges.question import Answer
from gate.scorers.base import MinScore, Subject
from gate.scorers.judged import JudgedScorer
from gate.scorers.score import Score

SCORES = {"A": 0.4, "B": 0.6, "C": 1.0, "D": 0.0, "E": 1.0}
GRADES = {
    "A": "omits part of the expected answer",
    "B": "adds to the expected answer",
    "C": "the same facts as expected",
    "D": "conflicts with the expected answer",
    "E": "differs harmlessly",
}


class Factuality(JudgedScorer):
    """Does the output agree with the expected answer?"""

    kind: ClassVar[str] = "factuality"
    choices: ClassVar[tuple[str, ...]] = tuple(SCORES)
    question: ClassVar[str] = "Is the output correct, given the expected answer?"
    works_locally: ClassVar[bool] = True
    requires: ClassVar[tuple[str, ...]] = ("expected",)
    shows: ClassVar[tuple[str, ...]] = ("expected",)

    min_score: MinScore = 0.5
    scores: dict[Literal["A", "B", "C", "D", "E"], Annotated[float, Field(ge=0, le=1)]] = Field(
        {}, description="Your own score for any verdict."
    )

    @classmethod
    def grade(cls, verdict: str) -> str:
        return GRADES.get(verdict) or super().grade(verdict)

    def without_a_call(self, subject: Subject) -> Score | None:
        if subject.output.strip() and subject.case.expected == [""]:
            return self.certain(False, "The output should be empty.")
        return super().without_a_call(subject)

    def value(self, answer: Answer) -> float:
        return (SCORES | self.scores)[answer.verdict]
