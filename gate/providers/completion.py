"""What a model replied, in no provider's format."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

# "blocked" is the provider's content filter. "failed" is a fault of this sample, which another may not have.
Finish = Literal["whole", "length", "blocked", "failed"]


class Tokens(NamedTuple):
    input: int  # includes the cached ones
    output: int  # includes reasoning
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0  # those of `cache_write` that are kept for an hour, at a higher price


class ToolCall(NamedTuple):
    name: str
    arguments: Any  # an object, or JSON text


class Logprob(NamedTuple):
    token: str
    candidates: dict[str, float]  # log probabilities of this token and of its alternatives


@dataclass(slots=True, kw_only=True)
class Completion:
    text: str = ""
    reasoning: str = ""
    refusal: str | None = None
    finish: Finish = "whole"
    finish_reason: str = ""  # in the provider's words
    tool_calls: list[ToolCall] = field(default_factory=list)
    logprobs: list[Logprob] = field(default_factory=list)
    usage: Tokens | None = None  # None if the server reported none
    seconds: float = 0
    cost: float | None = None  # US dollars; None if the usage or the price is unknown
