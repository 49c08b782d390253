"""The failures that gate tells apart, and how a user's mistake is worded."""

from collections.abc import Iterable
from typing import NamedTuple


class Where(NamedTuple):
    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


class SetupError(Exception):
    """The suite, dataset or call is wrong. Exit 2, before anything is spent."""

    def __init__(self, cause: str, fix: str = "", where: Where | None = None) -> None:
        super().__init__(cause, fix, where)
        self.cause, self.fix, self.where = cause, fix, where

    def __str__(self) -> str:
        return (f"{self.where}: " if self.where else "") + self.cause + (f"\n{self.fix}" if self.fix else "")


class Unavailable(Exception):
    """One call got no usable answer, through no fault of the app. Its case is an error."""


class Outage(Unavailable):
    """No further call can succeed: a rejected key, a dead endpoint, a spent quota."""


class NotReached(Unavailable):
    """The call was never made, because the run had stopped. Its case is skipped."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """Advice that names the nearest valid name."""
    import difflib

    by_folded = {option.casefold(): option for option in valid}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean `{by_folded[nearest[0]]}`?"
    listed = sorted(by_folded.values())
    return f"Valid names: {', '.join(listed[:20])}{', …' if len(listed) > 20 else ''}." if listed else ""
