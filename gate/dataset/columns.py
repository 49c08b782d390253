"""Which of a file's columns, or keys, hold which of gate's fields."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from gate.dataset.answers import gives_away, is_unclear, names_expected
from gate.dataset.cells import Cells, loosely_parsed
from gate.errors import SetupError, Where, suggest
from gate.suite.field_names import FIELD_BY_NAME, FIELDS, fold, is_field
from gate.suite.paths import at_path, path_steps
from gate.suite.values import locate

SHOWN_TO_TASK = ("id", "input", "context", "tags")
_OTHER_ANSWERS = ("expected_outcome", "multi_responses")  # of DeepEval and Ragas; no scorer reads them
_OTHER_INPUTS = (
    "query",
    "inputs",
    "inputs.query",
    "inputquestion",
    "inputquery",
    "inputinput",
    "messages",
    "conversation",
    "conversations",
)

# Misspelt, these would drop a rule, or show the task its answer, and nothing would say so.
_GUARDED = (
    "critical",
    "known_failure",
    "scorers",
    "expected",
    "expected_output",
    "ground_truth",
    "expected_tools",
    "baseline",
)
_ORDINARY_WORDS = {"scores", "scored", "critics", "expect", "expects"}


class Row(NamedTuple):
    """A case as read, under the file's own names."""

    values: dict[str, Any]
    where: Where


def is_known_name(name: str, mapped: dict[str, str]) -> bool:
    wanted = {fold(part) for column in mapped.values() for part in (column, *path_steps(column)[:1])}
    return (
        is_field(name)
        or names_expected(name)
        or fold(name) in {"query", "inputs", "messages", "turns", *wanted}
    )


class Columns:
    def __init__(self, rows: list[Row], mapped: dict[str, str]) -> None:
        self.names = list({name: None for row in rows for name in row.values})
        spellings: dict[str, list[str]] = {}
        for name in self.names:
            spellings.setdefault(fold(name), []).append(name)

        self.mapped = mapped
        self.by_field: dict[str, list[str]] = {}
        self.paths: dict[str, tuple[str, ...]] = {}  # by field, from within its column
        for field, column in mapped.items():
            self.by_field[field] = [column] if column in self.names else spellings.pop(fold(column), [])
            if not self.by_field[field]:
                self._add_path(field, column, rows)
        claimed = {name for field in mapped if field not in self.paths for name in self.by_field[field]}
        parents = {field: self.by_field[field][0] for field in self.paths}
        taken = claimed.union(parents.values())

        aliases = FIELDS
        if spellings.keys() & {"question", "contexts"} and spellings.keys() & {"groundtruth", "groundtruths"}:
            aliases = FIELDS | {"output": (*FIELDS["output"], "answer")}  # Ragas before 0.2
        # These are never passed on as other fields.
        self.reserved = claimed.union(*(spellings.get(fold(name), ()) for name in _OTHER_ANSWERS))
        for field, known in aliases.items():
            groups = [[n for n in spellings.get(fold(alias), ()) if n not in taken] for alias in known]
            for group in groups:
                _refuse_both(group, rows)
            names = [name for group in groups for name in group]
            # A `question` beside an `input` gives nothing away, so it stays the user's own field.
            self.reserved.update(groups[0] if field == "input" else names)
            if names:
                self.by_field.setdefault(field, names)

        own = [name for name in self.names if name not in self.reserved]
        free = [name for name in own if name not in taken]
        self.other_inputs = [name for alias in _OTHER_INPUTS for name in free if fold(name) == alias]
        self.turns = next((name for name in free if fold(name) == "turns" and "turns" not in mapped), None)
        self.other_expected = [name for name in free if names_expected(name)]
        self.unclear = [name for name in free if is_unclear(name)]
        self.is_export = "expected" not in map(fold, self.by_field.get("expected", ()))
        self.parents = set(parents.values())
        self.withheld = {name for name in own if self._gives_away(name)}
        for field, name in parents.items():
            # In a list, nothing names the other items, such as the answer after a question.
            if field not in SHOWN_TO_TASK or any(step.lstrip("-").isdecimal() for step in self.paths[field]):
                self.withheld.add(name)
        self._refuse_answer_in_input(rows[0].where)
        self._refuse_near_misses([name for name in free if name not in self.other_expected], rows)

    def split(self, values: dict[str, Any]) -> tuple[dict[str, Any], dict[str, str], dict[str, Any]]:
        """A row's fields under gate's names, the column that each came from, and its other fields."""
        known: dict[str, Any] = {}
        sources: dict[str, str] = {}
        other = {name: value for name, value in values.items() if name not in self.reserved}
        for field, names in self.by_field.items():
            for name in names:
                value = _follow(values, name, self.paths[field]) if field in self.paths else values.get(name)
                if value is not None:
                    known[field], sources[field] = value, name
                    if field not in self.paths:
                        other.pop(name, None)
                    if value not in ("", [], "[]"):
                        break
        return known, sources, other

    def _add_path(self, field: str, path: str, rows: list[Row]) -> None:
        first, *rest = path_steps(path) or ("",)
        column = next((name for name in self.names if fold(name) == fold(first)), None)
        where = Where(rows[0].where.file)
        if column is None:
            cause = f"`columns` names `{path}` for `{field}`, but this file has no such column"
            raise SetupError(cause, suggest(first, self.names), where)
        self.by_field[field], self.paths[field] = [column], tuple(rest)
        for depth, step in enumerate(rest):
            if all(_follow(row.values, column, rest[: depth + 1]) is None for row in rows):
                above = (_follow(row.values, column, rest[:depth]) for row in rows[:100])
                keys = {key for part in above if isinstance(part, dict) for key in part}
                fix = suggest(step, keys) or "In a list, write `[0]` for the first item, or `[*]` for all."
                raise SetupError(
                    f"`columns` names `{path}` for `{field}`, but no case has `{step}`", fix, where
                )

    def _gives_away(self, name: str) -> bool:
        folded = fold(name)
        # LangSmith's CSV has a column for each key of an example's `outputs`.
        flattened = name.startswith("output_") and any(
            n.startswith("input_") for n in self.by_field.get("input", self.other_inputs)
        )
        return flattened or folded.startswith(("expected", "groundtruth")) or gives_away(name, self.is_export)

    def _refuse_answer_in_input(self, where: Where) -> None:
        for shown in ("input", "context"):
            for name in self.by_field.get(shown, ()):
                outer = (name, *self.paths.get(shown, ()))
                inner = (*self.by_field.get("expected", ()), *self.paths.get("expected", ()))
                if len(inner) > len(outer) and "expected" in self.paths and inner[: len(outer)] == outer:
                    cause = f"`{self.mapped['expected']}` is inside `{shown}`, which the task sees"
                    raise SetupError(
                        cause, f"Give `{shown}` a path of its own in `columns`.", Where(where.file)
                    )

    def _refuse_near_misses(self, names: list[str], rows: list[Row]) -> None:
        in_use = {field for field in self.by_field if field not in ("id", "turns", *self.paths)}
        for name in names:
            # `tag` or `inputs` may be the user's own, unless other rows use gate's name.
            meant = _resembled(name, _GUARDED, 0.85) or _resembled(name, in_use, 0.75)
            if meant is None or is_field(name) or name.startswith("__expected"):
                continue
            field = FIELD_BY_NAME[fold(meant)]
            for values, where in rows:
                if name in values and values.keys().isdisjoint(self.by_field.get(field, ())):
                    fix = (
                        f"Did you mean `{meant}`? If it is a field of your own, give it a less similar name."
                    )
                    raise SetupError(f"`{name}` looks misspelt", fix, locate(values, where, name))


def _follow(values: dict[str, Any], column: str, steps: Iterable[str]) -> Any:
    value = values.get(column)
    value = loosely_parsed(value) if isinstance(values, Cells) and value else value
    return at_path(value, tuple(steps))


def _resembled(name: str, candidates: Iterable[str], cutoff: float) -> str | None:
    import difflib

    folded = fold(name).removeprefix("is").rstrip("?")
    alike = {fold(other): other for other in candidates if abs(len(fold(other)) - len(folded)) <= 1}
    nearest = difflib.get_close_matches(folded, alike, n=1, cutoff=cutoff)
    return alike[nearest[0]] if nearest and folded not in _ORDINARY_WORDS else None


def _refuse_both(spellings: list[str], rows: list[Row]) -> None:
    for values, where in rows if len(spellings) > 1 else ():
        present = [name for name in spellings if name in values]
        if len(present) > 1:
            cause = f"`{present[0]}` and `{present[1]}` name the same field"
            raise SetupError(cause, "Rename one of the two.", locate(values, where, present[1]))
