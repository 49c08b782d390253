import re
from dataclasses import replace
from typing import Any, ClassVar

from gate.judges.question import Answer
from gate.masking import MASK
from gate.scorers.base import Subject
from gate.scorers.judged import JudgedScorer
from gate.scorers.score import Score
from gate.text import percent


class Faithfulness(JudgedScorer):
    """Is each claim in the output supported by the context?"""

    kind: ClassVar[str] = "faithfulness"
    audits_claims: ClassVar[bool] = True
    question: ClassVar[str] = "Does the context support all that the output says?"
    works_locally: ClassVar[bool] = True
    requires: ClassVar[tuple[str, ...]] = ("context",)
    shows: ClassVar[tuple[str, ...]] = ("context",)

    def setting(self, subject: Subject) -> dict[str, Any]:
        """What a model said is no source: it would support its own claims."""
        trace = [replace(step, result=None) if step.type == "model" else step for step in subject.trace or ()]
        sections = super().setting(replace(subject, trace=trace) if self.show_trace else subject)
        # The local judge cannot tell that a request should be refused, except from `expected`.
        if subject.case.expected and all(judge.is_local for judge in self.judge):
            sections["expected"] = subject.case.expected
        return sections

    def confidence(self, answer: Answer, subject: Subject) -> float | None:
        """Halved when the judge quotes what the output does not say, or gives 5 despite such a claim."""
        if not answer.unsupported:
            return answer.confidence
        output = _letters(subject.output)
        misquoted = any(
            _letters(part) not in output for claim in answer.unsupported for part in claim.split(MASK)
        )
        if misquoted or answer.verdict == "5":
            return (answer.confidence or 1) / 2
        return answer.confidence

    @classmethod
    def remark(cls, scores: list[Score]) -> str:
        audited = [score for score in scores if score.verdict]
        # A mark under 4 means an unsupported claim, wherever the suite sets its pass mark.
        invented = sum(
            not score.passed if score.human else score.verdict in ("1", "2", "3") for score in audited
        )
        return f"hallucination rate {percent(invented, len(audited))}" if audited else ""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
