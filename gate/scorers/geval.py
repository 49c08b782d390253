from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any, ClassVar, Self

from pydantic import Field, model_validator

from gate.errors import Outage, Unavailable
from gate.judges.question import Answer, PromptSpec, Question
from gate.scorers.base import Assume, MinScore, PlannedCall, Subject
from gate.scorers.judged import read_prompt
from gate.scorers.resources import Resources
from gate.scorers.rubric import LEVELS, CriteriaScorer, scale
from gate.scorers.score import Score, Vote
from gate.suite.types import Text
from gate.text import digest, quote

PLAIN_SCORE = "(Plain score: the model gave no logprobs.)"


class GEval(CriteriaScorer):
    """Marks from 1 to 5 by written steps, weighted by the probabilities of the verdict token."""

    kind: ClassVar[str] = "geval"
    templates: ClassVar[tuple[str, ...]] = (*CriteriaScorer.templates, "steps")
    wants_probabilities: ClassVar[bool] = True

    min_score: MinScore = 0.625  # 3.5: a weighted mark that rounds to 4
    steps: list[Text] = Field([], description="Pins the steps. Otherwise the judge writes them, once.")

    @model_validator(mode="before")
    @classmethod
    def _steps_may_stand_alone(cls, options: dict[str, Any]) -> dict[str, Any]:
        alone = options.get("steps") and "criteria" not in options
        return options | {"criteria": "those that the steps check"} if alone else options

    def planned_calls(self, subject: Subject, supplied: set[str], assume: Assume) -> Iterator[PlannedCall]:
        if self.steps:
            yield from super().planned_calls(subject, supplied, assume)
        elif "output" in supplied or not self.without_a_call(subject):
            steps = assume("list of steps")
            yield PlannedCall(self.judge[0], 0, self._steps_question, steps, once=True)
            yield from self.changed(steps=[steps]).planned_calls(subject, supplied, assume)

    async def ready_to_ask(self, resources: Resources) -> Self:
        return self if self.steps else await resources.once(self._key, partial(self._write_steps, resources))

    def steps_used(self, resources: Resources) -> list[str]:
        return (resources.prepared(self._key) or self).steps

    @cached_property
    def _key(self) -> str:
        return digest(repr(self))

    @cached_property
    def _steps_question(self) -> Question:
        spec = PromptSpec(kind="geval_steps", prompt=read_prompt("geval_steps"))
        return Question(spec, {"criteria": self.criteria})

    async def _write_steps(self, resources: Resources) -> Self:
        for spec in self.judge:
            try:
                return self.changed(steps=(await resources.pool.judge(spec).ask(self._steps_question)).steps)
            except Unavailable as problem:
                reason = str(problem)
        raise Outage(f"the steps for `geval` could not be written: {reason}")

    @classmethod
    def caveat(cls, name: str, scores: Iterable[Score]) -> str:
        if any(score.rationale.endswith(PLAIN_SCORE) for score in scores):
            return f"The judge gave no logprobs, so {quote(name)} used the plain score."
        return ""

    def guidance(self) -> str:
        steps = "".join(f"\n{number}. {step}" for number, step in enumerate(self.steps, 1))
        return f"Criteria: {self.criteria}\nSteps:{steps}\n{scale(LEVELS)}"

    def value(self, answer: Answer) -> float:
        chances = answer.probabilities or {answer.verdict: 1.0}
        return sum((int(mark) - 1) / 4 * chance for mark, chance in chances.items())

    def confidence(self, answer: Answer, subject: Subject) -> float | None:
        """The probability of the marks that agree with the decision."""
        if not answer.probabilities:
            return answer.confidence
        passed = self.passes(self.value(answer))
        chances = answer.probabilities.items()
        return sum(chance for mark, chance in chances if self.passes((int(mark) - 1) / 4) == passed)

    def vote(self, judge: str, answers: list[Answer], subject: Subject) -> Vote:
        vote = super().vote(judge, answers, subject)
        if not answers[0].probabilities:
            vote.rationale = f"{vote.rationale} {PLAIN_SCORE}"
        return vote
