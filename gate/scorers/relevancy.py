from typing import ClassVar

from gate.scorers.judged import JudgedScorer


class Relevancy(JudgedScorer):
    """Does the output answer the question?"""

    kind: ClassVar[str] = "relevancy"
    question: ClassVar[str] = "Does the output answer the question?"
    requires: ClassVar[tuple[str, ...]] = ("input",)
    shows: ClassVar[tuple[str, ...]] = ("context", "expected")  # they tell whether a refusal is right
