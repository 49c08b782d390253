"""What an import could not carry over, and what it changed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from gate.errors import SetupError, Where
from gate.text import quote

_KINDS: dict[type, str] = {dict: "a mapping", list: "a list", str: "text"}


class Findings:
    def __init__(self) -> None:
        self.left_over: dict[str, None] = {}  # in order, and each once however many suites meet it
        self.notes: dict[str, None] = {}

    def leave(self, where: Where, text: str) -> None:
        self.left_over[f"{where}: {text}"] = None

    def note(self, text: str) -> None:
        self.notes[text] = None

    def ignored(self, keys: Iterable[str], owner: str) -> None:
        for key in keys:
            self.note(f"{quote(key)} of {owner} is left out. It has no effect on promptfoo's verdict.")

    @contextmanager
    def attempt(self, where: Where, what: str) -> Iterator[None]:
        """Lists `what` as left over if converting it raises SetupError, and goes on."""
        try:
            yield
        except SetupError as error:
            self.leave(error.where or where, f"{what}: {error.cause}. {error.fix}".strip())


def expect[T](value: Any, kind: type[T], name: str) -> T:
    """A key that is absent is empty."""
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise SetupError(f"`{name}` is not {_KINDS[kind]}")
    return value


def number(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise SetupError(f"`{name}` is not a number")
    return value
