"""What a scorer says about one output."""

from dataclasses import dataclass, field


@dataclass(slots=True, kw_only=True)
class Vote:
    """One judge's say. With an `error` it has no verdict, score or `passed`."""

    judge: str
    verdict: str | None = None  # on the scorer's own scale: "A".."E", "1".."5", "win", "tie", "loss"
    score: float | None = None
    passed: bool | None = None
    rationale: str = ""
    confidence: float | None = None
    unsupported: list[str] = field(default_factory=list)
    order_mattered: bool = False  # pairwise: the two orders disagreed
    error: str | None = None


@dataclass(slots=True, kw_only=True)
class Score:
    """The decision. With an `error` there is no verdict, and `score` and `passed` are None."""

    scorer: str
    turn: int | None = None  # of a live conversation, from 1
    score: float | None = None
    passed: bool | None = None
    rationale: str = ""
    confidence: float | None = None
    verdict: str | None = None
    unsupported: list[str] = field(default_factory=list)
    votes: list[Vote] = field(default_factory=list)  # empty where no judge was asked
    split: bool = False  # the votes disagreed on passing
    overturned: bool = False  # a second opinion turned a failing first vote into a pass
    needs_look: bool = False  # split, or less confident than the suite's `review_below`
    human: bool = False  # a person's label decided; `votes` still shows what the judge said
    error: str | None = None
