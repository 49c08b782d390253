"""What every scorer has."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import AfterValidator, ConfigDict, Field

from gate.dataset.case import Case
from gate.errors import Where
from gate.extras import require_extra
from gate.judges.question import Question
from gate.scorers.code_digest import FileDigests
from gate.scorers.resources import Resources
from gate.scorers.score import Score
from gate.suite.model_spec import ModelSpec
from gate.suite.schema import Suite
from gate.suite.types import Strict, Text, Texts
from gate.tasks.reply import Step
from gate.text import clip

Assume = Callable[[str], str]  # a stand-in of typical length for a text that is not known yet


@dataclass(slots=True, kw_only=True)
class Subject:
    """One output, and all that it may be scored against."""

    case: Case
    turn: int | None = None  # of a live conversation, from 1. `case` is then that turn
    output: str
    context: list[str] | None = None
    sources: list[str | None] | None = None  # the id of each passage in `context`
    trace: list[Step] | None = None
    seconds: float | None = None
    dollars: float | None = None  # that the app's model calls cost
    baseline: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)  # the other fields of the task's reply
    precedents: Sequence[dict[str, str]] = ()  # answers to this case that a person passed, with the reasons
    is_retrial: bool = False

    def get(self, field: str) -> Any:
        return getattr(self if hasattr(self, field) else self.case, field)

    def lacks(self, field: str) -> bool:
        return self.get(field) is None

    @property
    def tool_calls(self) -> list[Step]:
        return [step for step in self.trace or () if step.type == "tool"]

    @property
    def may_be_empty(self) -> bool:
        """Whether saying nothing is one of the case's right answers."""
        return "" in (self.case.expected or ())


class PlannedCall(NamedTuple):
    """A question that a run would ask, for the estimate."""

    judge: ModelSpec
    member: int  # the judge's place in its panel
    question: Question
    reply: str  # as long as the expected one
    can_be_confirmed: bool = False
    once: bool = False  # asked once in a run, not once for each output


def _within_scale(value: float) -> float:
    if not 0 <= value <= 1:
        raise ValueError("scores run from 0 to 1; on a scale of 1 to 5, a mark of 4 is 0.75")
    return value


MinScore = Annotated[
    float,
    AfterValidator(_within_scale),
    Field(
        description="The lowest score that passes, from 0 to 1.",
        json_schema_extra={"minimum": 0, "maximum": 1},
    ),
]


class Scorer(Strict):
    """A scorer's fields are its options. Only `score` has no default."""

    model_config = ConfigDict(frozen=True)

    kind: ClassVar[str]
    main_option: ClassVar[str | None] = None  # the one that `- kind: value` sets
    inline_keys: ClassVar[tuple[str, ...]] = ()  # options with one of these are the main option's value
    extra: ClassVar[str | None] = None  # the extra that it needs
    compares: ClassVar[bool] = False  # it says which of two answers is better
    can_be_overruled: ClassVar[bool] = True  # a person who reads the output can decide in its place
    requires: ClassVar[tuple[str, ...]] = ()  # the fields that it needs, whatever its options
    templates: ClassVar[tuple[str, ...]] = ()  # the options in which `{{ field }}` is filled in
    question: ClassVar[str] = "Should this output pass?"  # what it decides, in a person's words

    name: Text = Field("", description="Its name in reports. The default is its kind.")
    min_score: MinScore = 1
    tags: Texts = Field([], description="Score only the cases that have one of these tags.")
    only_if_named: bool = Field(False, description="Score only the cases whose `scorers` hold its name.")

    _code: dict[str, FileDigests] | None = None
    # Set by `ScorerSet`, on the copy that it makes for a case.
    _fields_used: dict[str, Any] | None = None
    _must_see_an_answer: bool = False

    # Before the run.

    def privilege(self) -> str | None:
        """What it does that a dataset file may not ask for, such as "run code"."""
        return None

    def extras(self, suite: Suite, judge_override: str | None) -> list[str]:
        """The extras that must be installed for it."""
        return [self.extra] if self.extra else []

    def resolve(self, suite: Suite, judge_override: str | None, where: Where) -> Self:
        """A checked copy that holds all that it takes from the suite and its folder."""
        if self.extra:
            require_extra(f"`{self.kind}`", self.extra, where)
        return self

    @property
    def judges(self) -> list[ModelSpec]:
        return []

    def needs(self) -> tuple[str, ...]:
        """The fields of the subject or its case that must be there."""
        return self.requires

    def reads_prompt(self) -> bool:
        """Whether its context is what the app gave its model."""
        return False

    def reads_calls(self) -> bool:
        """Whether a model call that is missing from the trace could change its score."""
        return not {"trace", "seconds"}.isdisjoint(self.needs())

    def check(self, case: Case) -> None:
        """Raise ValueError for a case that has what is needed, but not in a usable form."""

    def only_forbids(self, case: Case) -> bool:
        """Whether an app that does nothing would pass it."""
        return False

    def requiring_an_answer(self) -> Self:
        """A copy for a case whose scorers all only forbid."""
        copy = self.model_copy()
        copy._must_see_an_answer = True
        return copy

    def filled_in(self, fields: dict[str, Any], **options: Any) -> Self:
        """A copy whose templates have become these options, given these fields of a case."""
        copy = self.changed(**options)
        copy._fields_used = fields
        return copy

    @cached_property  # pydantic's private attributes are slow to read
    def fields_used(self) -> dict[str, Any] | None:
        return self._fields_used

    def literal(self, text: str) -> str:
        """A case's text as it must be written inside one of the options."""
        return text

    def code(self) -> dict[str, FileDigests]:
        """The digests of each file of the user's that it runs."""
        return self._code or {}

    def with_code(self, code: dict[str, FileDigests]) -> Self:
        copy = self.changed()
        copy._code = code
        return copy

    def time_limit(self) -> float:
        """The seconds over which it fails an answer."""
        return math.inf

    def method(self) -> list[str]:
        """What decides its scores apart from its options, such as its prompt."""
        return [digests.code for digests in self.code().values()]

    def planned_calls(self, subject: Subject, supplied: set[str], assume: Assume) -> Iterator[PlannedCall]:
        """`supplied` are the subject's fields that only a run of the task can fill."""
        return iter(())

    # During the run.

    async def prepare(self, resources: Resources, where: Where) -> None:
        """Called before anything is spent, so it may still raise SetupError."""

    async def score(self, subject: Subject, resources: Resources) -> Score:
        """Raises Unavailable where there is no verdict."""
        raise NotImplementedError

    async def confirm(self, score: Score, subject: Subject, resources: Resources, max_votes: int) -> Score:
        """The score after a second opinion, where asking again could change it."""
        return score

    def decide(self, score: float, rationale: str) -> Score:
        return Score(scorer=self.name, score=float(score), passed=self.passes(score), rationale=rationale)

    def passes(self, score: float) -> bool:
        return score >= self.min_score - 1e-9  # a sum of floats may be slightly too small

    # In the reports.

    def steps_used(self, resources: Resources) -> list[str]:
        """What its judge was told to check."""
        return []

    def question_for_people(self) -> str:
        """What `gate review` asks."""
        return self.question

    @classmethod
    def grade(cls, verdict: str) -> str:
        """A verdict on the scorer's own scale, in words."""
        return clip(verdict, 20)

    @classmethod
    def remark(cls, scores: list[Score]) -> str:
        """A figure of its own for the summary."""
        return ""

    @classmethod
    def caveat(cls, name: str, scores: Iterable[Score]) -> str:
        """A note on how these scores came about."""
        return ""

    @classmethod
    def doubt(cls, scores: Iterable[Score]) -> str:
        """Why these scores, taken together, cannot pass a gate. It reads after the scorer's name."""
        return ""

    def changed(self, **options: Any) -> Self:
        """A copy with other options. Unlike `model_copy`, it drops cached properties."""
        copy = self.model_copy(update=options)
        for cached in vars(copy).keys() - type(self).model_fields.keys():
            del vars(copy)[cached]
        return copy
