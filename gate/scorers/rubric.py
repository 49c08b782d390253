from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, model_validator

from gate.scorers.judged import JudgedScorer
from gate.suite.types import Text

LEVELS = {
    5: "meets every criterion in full",
    4: "meets every criterion, with a lapse too small for their author to ask for a change",
    3: "clearly misses a criterion or a part of one, but meets at least half of what they ask",
    2: "meets less than half of what they ask",
    1: "meets none of it, or does what they forbid",
}


def scale(levels: dict[int, str]) -> str:
    marks = "".join(f"\n{mark}: {levels[mark]}" for mark in sorted(levels, reverse=True))
    if len(levels) < 5:
        marks += "\nUse another mark only for an output that fits none of these."
    return f"Verdict, from 1 (worst) to 5 (best); if two fit, the lower:{marks}"


def _as_bullets(value: Any) -> Any:
    return "".join(f"\n- {item}" for item in value) if isinstance(value, list) else value


class CriteriaScorer(JudgedScorer):
    main_option: ClassVar[str | None] = "criteria"
    templates: ClassVar[tuple[str, ...]] = ("instructions", "criteria")
    shows: ClassVar[tuple[str, ...]] = ("context", "expected")

    criteria: Annotated[Text, BeforeValidator(_as_bullets, json_schema_input_type=Text | list[Text])] = Field(
        min_length=1, description="What a good output does."
    )

    def question_for_people(self) -> str:
        return f"Does the output meet these criteria? {self.criteria} {self.instructions}".strip()


class Rubric(CriteriaScorer):
    """Marks the output from 1 to 5 against your criteria."""

    kind: ClassVar[str] = "rubric"
    templates: ClassVar[tuple[str, ...]] = (*CriteriaScorer.templates, "levels")

    levels: dict[Annotated[int, Field(ge=1, le=5)], Text] = Field({}, description="What each mark means.")

    @model_validator(mode="after")
    def _can_pass(self) -> Self:
        if self.levels and not self.passes((max(self.levels) - 1) / 4):
            raise ValueError("none of these `levels` would pass: marks run from 1 to 5, so describe 5 too")
        return self

    def guidance(self) -> str:
        return f"Criteria: {self.criteria}\n{scale(self.levels or LEVELS)}"
