"""The typed question that a scorer asks, and the answer that any judge gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gate.errors import Outage, Unavailable


class NoVerdict(Unavailable):
    """The judge cannot decide this one question."""


class JudgeDown(Outage):
    """The judge cannot decide any question."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PromptSpec:
    """What all of one scorer's questions share."""

    kind: str
    prompt: str
    choices: tuple[str, ...] = ()  # the verdicts on offer; with none, the judge writes `steps` instead
    audits_claims: bool = False
    wants_probabilities: bool = False


@dataclass(slots=True)
class Question:
    form: PromptSpec
    sections: Mapping[str, Any]  # the judged material by name: text, a list of texts or chat messages


@dataclass(slots=True, kw_only=True)
class Answer:
    verdict: str
    rationale: str
    confidence: float | None = None
    unsupported: list[str] = field(default_factory=list)
    probabilities: dict[str, float] | None = None  # of each choice, where the model gives logprobs
    steps: list[str] = field(default_factory=list)
