"""One case of a dataset, with its fields under gate's own names."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from gate.errors import Where
from gate.suite.schema import ScorerEntry
from gate.text import conversation, quote_some


@dataclass(slots=True, kw_only=True)
class Turn:
    """One of the user's messages in a live conversation, and what its answer is checked against."""

    input: Any
    where: Where
    expected: list[str] | None = None
    expected_tools: list[Any] | None = None
    expected_sources: list[str] | None = None
    scorers: list[ScorerEntry] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class Case:
    id: str
    where: Where  # the file as opened, and the line (or sheet row) where the case starts
    input: Any = None  # text, chat messages or any JSON
    input_is_prompt: bool = False  # the case has none, so `input` is the task's prompt, filled in
    expected: list[str] | None = None  # accepted answers; never an empty list; "" is the answer nothing
    context: list[str] | None = None
    sources: list[str | None] | None = None  # the id of each passage in `context`
    output: str | None = None  # "" is a recorded empty answer, None is no answer
    baseline: str | None = None
    tags: list[str] = field(default_factory=list)
    critical: bool = False
    known_failure: str | None = None  # the reason
    label: str | None = None  # as typed; `gate calibrate` interprets it
    scorers: list[ScorerEntry] = field(default_factory=list)
    trace: list[Any] | None = None  # goes with a recorded output
    expected_tools: list[Any] | None = None  # tool names, or {name, arguments} objects
    expected_sources: list[str] | None = None  # the ids of the passages that should be retrieved
    # With `turns`, `input` is the user's messages, `scorers` all turns', and `expected` the last one's.
    turns: list[Turn] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)  # the user's own fields, without any answers
    withheld: dict[str, Any] = field(default_factory=dict)  # own fields that hold an answer, whole
    columns: Sequence[str] = ()  # the names in its file

    @property
    def own_fields(self) -> dict[str, Any]:
        """For scorers, which may see the answers too."""
        return self.extra | self.withheld

    @property
    def turn_demands(self) -> list[Any]:
        return [
            (each.expected, each.expected_tools, each.expected_sources, [one.written for one in each.scorers])
            for each in self.turns
        ]

    def at_turn(self, number: int, answers: Sequence[str] = (), conversation_id: str = "") -> Case:
        """One turn, from 1, as a case of its own. Its input is the conversation up to there."""
        turn = self.turns[number - 1]
        return replace(
            self,
            where=turn.where,
            input=conversation([each.input for each in self.turns[:number]], answers),
            expected=turn.expected,
            expected_tools=turn.expected_tools,
            expected_sources=turn.expected_sources,
            baseline=self.baseline if number == len(self.turns) else None,
            scorers=turn.scorers,
            turns=[],
            extra=self.extra | {"conversation_id": conversation_id} if conversation_id else self.extra,
        )

    def how_to_map(self, name: str) -> str:
        """Advice for a case that lacks a field, which its file may have under another name."""
        column = "NAME"
        if name in ("expected", "output") and self.withheld:
            column, value = min(self.withheld.items(), key=lambda pair: "answer" not in pair[0].lower())
            column += f".{next(iter(value))}" if isinstance(value, dict) and value else ""
        found = quote_some(list(self.columns), 20)
        example = f"dataset: {{path: FILE, columns: {{{name}: {column}}}}}"
        return f"The file has {found}. If one holds `{name}`, name it: `{example}`."

    def for_task(self) -> dict[str, Any]:
        """What an app may see: nothing that gives the answer away."""
        known = {"id": self.id, "input": self.input, "context": self.context, "tags": self.tags or None}
        return self.extra | {name: value for name, value in known.items() if value is not None}
