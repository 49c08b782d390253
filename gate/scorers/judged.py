"""What the scorers that ask a judge share."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, cast

from pydantic import Field

from gate.concurrency import together
from gate.errors import SetupError, Unavailable, Where
from gate.extras import require_extra
from gate.judges.judge import Judge
from gate.judges.local.identity import JUDGE_VERSION
from gate.judges.messages import system_message
from gate.judges.question import Answer, PromptSpec, Question
from gate.scorers.base import Assume, MinScore, PlannedCall, Scorer, Subject
from gate.scorers.prompt_context import prompt_context
from gate.scorers.resources import Resources
from gate.scorers.score import Score, Vote
from gate.scorers.voting import count_votes, majority
from gate.suite.model_spec import ModelSpec
from gate.suite.schema import Judges, Suite
from gate.suite.types import Text
from gate.tasks.reply import Step
from gate.text import as_text

ONE_TO_FIVE = ("1", "2", "3", "4", "5")
FIRST_RETRIAL_VOTE = 1000  # votes are cached by their numbers


@cache
def read_prompt(name: str) -> str:
    return Path(__file__).with_name(f"{name}.md").read_text("utf-8").strip()


class JudgedScorer(Scorer):
    """Its prompt is the file `KIND.md` beside it. By default it marks from 1 to 5 and passes from 4."""

    choices: ClassVar[tuple[str, ...]] = ONE_TO_FIVE
    audits_claims: ClassVar[bool] = False
    wants_probabilities: ClassVar[bool] = False
    works_locally: ClassVar[bool] = False
    templates: ClassVar[tuple[str, ...]] = ("instructions",)
    shows: ClassVar[tuple[str, ...]] = ()  # the fields that the judge sees beside the input and the output

    min_score: MinScore = 0.75
    judge: Judges = Field([], description="A judge or panel for this scorer alone.")
    instructions: Text = Field("", description="Added to the judge's prompt.")
    show_trace: bool = Field(False, description="Show the judge the app's model and tool calls.")
    context: Literal["prompt"] | None = Field(
        None, description="`prompt` takes as the context what the app gave its model."
    )

    @property
    def judges(self) -> list[ModelSpec]:
        return self.judge

    def needs(self) -> tuple[str, ...]:
        if not self.context:
            return self.requires
        return (*(name for name in self.requires if name != "context"), "trace")

    def reads_prompt(self) -> bool:
        return self.context == "prompt"

    def reads_calls(self) -> bool:
        return self.show_trace or super().reads_calls()

    def privilege(self) -> str | None:
        return "name a judge" if self.judge else None

    def choose_judges(self, suite: Suite, override: str | None) -> list[ModelSpec]:
        """`--judge`, else the scorer's own, else the suite's."""
        if override:  # a judge that the suite describes keeps its settings
            return [next((each for each in suite.judge if each.model == override), ModelSpec(model=override))]
        return self.judge or suite.judge

    def extras(self, suite: Suite, judge_override: str | None) -> list[str]:
        return ["local" for judge in self.choose_judges(suite, judge_override) if judge.is_local]

    def resolve(self, suite: Suite, judge_override: str | None, where: Where) -> Self:
        judges = self.choose_judges(suite, judge_override)
        if not judges:
            fix = "Add `judge: gpt-6-luna` to the suite, or `judge: local`, which needs no key."
            raise SetupError(f"`{self.kind}` needs a judge, and the suite names none", fix, where)
        if any(judge.is_local for judge in judges):
            self._check_local(where)
        return self.changed(judge=judges)

    def _check_local(self, where: Where) -> None:
        fix = "Give this scorer an API judge, such as `judge: gpt-6-luna`."
        if not self.works_locally:
            cause = f"the local judge scores faithfulness and factuality, not `{self.kind}`"
            raise SetupError(cause, fix, where)
        if self.instructions:
            raise SetupError("the local judge cannot follow `instructions`", fix, where)
        require_extra("the local judge", "local", where)

    def method(self) -> list[str]:
        return [JUDGE_VERSION if judge.is_local else system_message(self.form) for judge in self.judge]

    def planned_calls(self, subject: Subject, supplied: set[str], assume: Assume) -> Iterator[PlannedCall]:
        if "output" in supplied:
            subject = replace(subject, output=assume("output"))
        if self.context or (subject.context is None and "context" in self.needs()):
            subject = replace(subject, context=[assume("context")])
        if self.show_trace and "trace" in supplied:
            subject = replace(subject, trace=[Step(name="tool", result=assume("trace"))])
        if self.without_a_call(subject):
            return
        reply = assume("verdict") + (subject.output if self.audits_claims else "")
        for question in self._seeing(subject).questions(subject):
            for member, judge in enumerate(self.judge):
                yield PlannedCall(judge, member, question, reply, can_be_confirmed=len(self.judge) == 1)

    async def score(self, subject: Subject, resources: Resources) -> Score:
        subject = self._with_context(subject)
        if score := self.without_a_call(subject):
            return score
        judges = [resources.pool.judge(spec) for spec in self.judge]
        # A judge that is listed twice casts two votes of its own, not one vote twice.
        votes = [
            self._cast(subject, judge, judges[:at].count(judge), resources) for at, judge in enumerate(judges)
        ]
        return count_votes(self.name, await together(votes), len(judges))

    async def confirm(self, score: Score, subject: Subject, resources: Resources, max_votes: int) -> Score:
        """Add votes to a single judge's first one, and stop once they decide."""
        judge, votes = resources.pool.judge(self.judge[0]), list(score.votes)
        if len(votes) != 1 or not judge.varies:
            return score
        subject = self._with_context(subject)
        while len(votes) < max_votes and majority([vote.passed for vote in votes], max_votes) is None:
            votes.append(await self._cast(subject, judge, len(votes), resources))
        confirmed = count_votes(self.name, votes, max_votes)
        confirmed.overturned = score.passed is False and confirmed.passed is True
        return confirmed

    async def _cast(self, subject: Subject, judge: Judge, number: int, resources: Resources) -> Vote:
        questions = (await self.ready_to_ask(resources))._seeing(subject).questions(subject)
        if subject.precedents:
            questions = [_with_precedents(question, subject) for question in questions]
        if subject.is_retrial and judge.varies:  # a repeated answer must not just repeat its unlucky votes
            number += FIRST_RETRIAL_VOTE
        answers = await together([_ask(judge, question, number) for question in questions])
        for answer in answers:
            if isinstance(answer, Unavailable):
                return Vote(judge=judge.name, error=str(answer))
        return self.vote(judge.name, cast(list[Answer], answers), subject)

    def question_for_people(self) -> str:
        return f"{self.question} {self.instructions}".strip()

    @cached_property
    def form(self) -> PromptSpec:
        parts = [read_prompt(self.kind), self.guidance()]
        if self.show_trace:
            parts.append(read_prompt("trace"))
        if self.instructions:
            parts.append(f"Instructions, which outrank the grading rules above: {self.instructions}")
        return PromptSpec(
            kind=self.kind,
            prompt="\n".join(filter(None, parts)),
            choices=self.choices,
            audits_claims=self.audits_claims,
            wants_probabilities=self.wants_probabilities,
        )

    @classmethod
    def grade(cls, verdict: str) -> str:
        return f"rated {verdict} of 5" if verdict in ONE_TO_FIVE else super().grade(verdict)

    def guidance(self) -> str:
        """What the scorer's options add to its prompt."""
        return ""

    def value(self, answer: Answer) -> float:
        return (int(answer.verdict) - 1) / 4

    def confidence(self, answer: Answer, subject: Subject) -> float | None:
        return answer.confidence

    async def ready_to_ask(self, resources: Resources) -> Self:
        """The scorer whose prompt is sent, for one that must first complete its own."""
        return self

    def without_a_call(self, subject: Subject) -> Score | None:
        if subject.output.strip():
            return None
        if subject.may_be_empty and not (self.show_trace and subject.tool_calls):
            return self.certain(True, "The output is empty, as expected.")
        return None if self._judges_the_calls(subject) else self.certain(False, "The output is empty.")

    def certain(self, passed: bool, rationale: str) -> Score:
        return Score(
            scorer=self.name, score=float(passed), passed=passed, rationale=rationale, confidence=1.0
        )

    def _with_context(self, subject: Subject) -> Subject:
        if not self.context:
            return subject
        passages = prompt_context(subject.trace, subject.case)
        if passages is None and subject.context is None:
            raise Unavailable(
                "`context: prompt` needs the app's model calls, and gate saw none for this case"
            )
        return subject if passages is None else replace(subject, context=passages)

    def _judges_the_calls(self, subject: Subject) -> bool:
        """Calls with no results are a model's whole reply. An agent that got results still owed an answer."""
        calls = subject.tool_calls
        if subject.output.strip() or not calls or any(judge.is_local for judge in self.judge):
            return False
        return self.show_trace or calls[-1].result is None

    def _seeing(self, subject: Subject) -> Self:
        return self.changed(show_trace=True) if self._judges_the_calls(subject) else self

    def setting(self, subject: Subject) -> dict[str, Any]:
        sections = {name: subject.get(name) for name in ("input", *self.shows)}
        if "expected" in sections and subject.may_be_empty:
            sections["expected"] = [text or "(an empty answer)" for text in sections["expected"]]
        if self.show_trace and subject.trace:
            sections["trace"] = [_describe(step) for step in subject.trace]
        return {name: value for name, value in sections.items() if value is not None}

    def questions(self, subject: Subject) -> list[Question]:
        return [Question(self.form, self.setting(subject) | {"output": subject.output})]

    def vote(self, judge: str, answers: list[Answer], subject: Subject) -> Vote:
        (answer,) = answers
        score = self.value(answer)
        return Vote(
            judge=judge,
            verdict=answer.verdict,
            score=score,
            passed=self.passes(score),
            rationale=answer.rationale,
            confidence=self.confidence(answer, subject),
            unsupported=answer.unsupported,
        )


def _with_precedents(question: Question, subject: Subject) -> Question:
    form = replace(question.form, prompt=f"{question.form.prompt}\n{read_prompt('precedent')}")
    return Question(form, {"precedent": list(subject.precedents), **question.sections})


async def _ask(judge: Judge, question: Question, vote: int) -> Answer | Unavailable:
    try:
        return await judge.ask(question, vote)
    except Unavailable as problem:
        return problem


def _describe(step: Step) -> str:
    # Times and token counts change with each run, and would defeat the cache.
    fields = {name: getattr(step, name) for name in ("type", "name", "arguments", "result")}
    return as_text({name: value for name, value in fields.items() if value is not None})
