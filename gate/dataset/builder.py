"""Makes a case of each row of one file."""

import re
from typing import Any

from gate.dataset.answers import squad_answers, unwrap_expected, without_answers
from gate.dataset.case import Case
from gate.dataset.cells import Cells, loosely_parsed
from gate.dataset.chat import ClosingAnswer, read_chat, split_answer
from gate.dataset.columns import SHOWN_TO_TASK, Columns, Row
from gate.dataset.fields import FROM_CELL, FROM_JSON, FROM_YAML
from gate.dataset.layouts import open_envelopes
from gate.dataset.passages import read_passages
from gate.dataset.turns import HOW_TO_WRITE, read_turns
from gate.dataset.unsupported import is_instruction, refuse_file_reference, refuse_instruction
from gate.errors import SetupError
from gate.suite import limits
from gate.suite.field_names import fold, is_field
from gate.suite.schema import Suite, scorer_entries
from gate.suite.values import LinedDict, as_json, locate
from gate.text import quote

_MARKDOWN_TABLE = re.compile(r"^ *\|.*\| *$|-- *\| *:?--", re.MULTILINE)


class CaseBuilder:
    def __init__(
        self, rows: list[Row], mapped: dict[str, str], suite: Suite, shows_other_fields: bool
    ) -> None:
        self._envelope, mapped = open_envelopes(rows, mapped)
        self.columns = columns = Columns(rows, mapped)
        self._has_task, self._shows_other_fields = suite.task is not None, shows_other_fields
        used = columns.parents.union(name for name in mapped.values() if not name.startswith("__"))
        self._instructions = [n for n in columns.names if n not in used and is_instruction(n, suite.written)]
        self._from_deepeval = "retrievalcontext" in map(fold, columns.names)

    def build(self, row: Row) -> Case:
        """The id stays empty where the row has none."""
        values, where = row
        case = Case(id="", where=where, columns=self.columns.names)
        known, sources, other = self.columns.split(values)
        self._values, self._column = values, ""
        turns = known.pop("turns", None)
        self._converters = FROM_YAML if isinstance(values, LinedDict) else FROM_JSON
        try:
            for name in self._instructions:
                refuse_instruction(name, self._read(name))
            for field, value in known.items():
                self._set(case, field, value, sources[field])
            self._keep_other_fields(case, other)
            is_new = not any(case.expected or ()) and self._find_expected(case)
            self._find_input(case, sources.get("input"), is_new)
            if isinstance(case.input, dict) and not is_field(sources.get("input", "")):
                case.input = without_answers(case.input, in_export=False)
            if "scorers" in known:
                case.scorers = scorer_entries(case.scorers, locate(values, where, sources["scorers"]))
            if column := sources.get("turns", self.columns.turns):
                self._find_turns(case, values.get(column) if turns is None else turns, column)
            self._refuse_unclear(case)
            if case.critical and case.known_failure:
                self._column = sources["known_failure"]
                raise SetupError("a `critical` case cannot be a `known_failure`", "Remove one of the two.")
        except SetupError as error:
            raise SetupError(
                error.cause, error.fix, error.where or locate(values, where, self._column)
            ) from error
        except RecursionError:
            raise limits.too_deep(where) from None
        if self._envelope:  # for a template that says `item.topic`
            case.extra[self._envelope] = case.extra | {
                sources[field]: getattr(case, field) for field in SHOWN_TO_TASK if field in sources
            }
        return case

    def _read(self, column: str) -> Any:
        """A column's value, with any list or object in a cell parsed. An error now points to it."""
        self._column, value = column, self._values.get(column)
        return loosely_parsed(value) if isinstance(self._values, Cells) and value else value

    def _set(self, case: Case, field: str, value: Any, column: str) -> None:
        self._column = column
        is_cell = type(self._values) is Cells and value is self._values.get(column)
        converters = FROM_CELL if is_cell else self._converters
        if field in ("expected", "output", "context"):
            parsed = loosely_parsed(value) if is_cell else value
            if (inner := self._unwrap(case, field, parsed)) is not parsed:
                value, converters = inner, self._converters
        if field == "context" and _has_objects(parsed):
            case.context, case.sources = read_passages(as_json(parsed, 2))
            return
        converted = converters[field](value)
        if field in ("input", "expected", "context"):
            refuse_file_reference(converted, absolute_too=True)
        if converted is not None:
            setattr(case, field, converted)

    def _unwrap(self, case: Case, field: str, value: Any) -> Any:
        if isinstance(value, str):
            is_joined = field == "context" and self._from_deepeval and "|" in value
            return value.split("|") if is_joined and not _MARKDOWN_TABLE.search(value) else value
        if field == "expected":
            return unwrap_expected(value, self.columns.mapped.get(field, self._column))
        if field == "output" and (chat := read_chat(value)) and (answer := split_answer(chat)[1]):
            if case.trace is None and answer.calls:
                case.trace = FROM_JSON["trace"](answer.calls)
            return answer.text
        return value

    def _keep_other_fields(self, case: Case, other: dict[str, Any]) -> None:
        for name, written in other.items():
            self._column = name
            value = as_json(written, 2, keep_spelling=self._converters is FROM_YAML)
            refuse_file_reference(value, absolute_too=False)
            if name in self.columns.withheld:
                case.withheld[name] = value
                continue
            case.extra[name] = shown = without_answers(value, in_export=name in self.columns.parents)
            if shown != value:
                case.withheld[name] = value

    def _find_expected(self, case: Case) -> bool:
        """Under the names that gate also keeps as the user's own fields, such as `ideal`."""
        if "expected" in self.columns.mapped:
            return False
        found = None
        for name in self.columns.other_expected:
            earlier = case.expected
            if self._values.get(name) is not None and not (found and self._values[name] == ""):
                self._set(case, "expected", self._values[name], name)
            if found and case.expected != earlier:
                cause = f"{quote(found)} and {quote(name)} both look like the expected answer"
                raise SetupError(cause, f"Choose one: `columns: {{expected: {found}}}`.")
            found = found or (name if any(case.expected or ()) else None)
        for name in self.columns.unclear if case.expected is None else ():
            value = self._read(name)
            if name == "outputs" and "inputs" in self._values and isinstance(value, dict):  # LangSmith
                if value and (inner := unwrap_expected(value, name)) is not value:
                    case.expected = self._converters["expected"](inner)
            elif texts := squad_answers(value):
                case.expected = texts
        return case.expected is not None

    def _find_input(self, case: Case, column: str | None, has_new_expected: bool) -> None:
        """Takes the input from another tool's column, and a closing answer off a conversation."""
        value = case.input
        if column is None and "input" not in self.columns.mapped:
            column = next(
                (n for n in self.columns.other_inputs if self._values.get(n) not in (None, "")), None
            )
            value = self._read(column) if column else None
            if column and fold(column) == "inputs" and isinstance(value, dict) and len(value) == 1:
                (value,) = value.values()
        elif column and isinstance(value, str) and not is_field(column) and value.startswith(("[", "{")):
            value = read_chat(loosely_parsed(value)) or value
        if column is None or value is None:
            return
        self._column, chat = column, read_chat(value)
        messages, answer = split_answer(chat) if chat else (None, None)
        if answer and is_field(column) and "input" not in self.columns.paths:
            if self._has_task and (case.expected is None or answer.text in case.expected):
                fix = "Move it to `expected`. If the app is to continue it, add the rest as `expected`."
                raise SetupError("the input ends with the assistant's answer, which the task would see", fix)
        elif answer:
            case.input = self._converters["input"](messages or None)
            _use_answer(case, answer, self._has_task)
            if column in case.extra:
                shown = case.extra.pop(column)
                case.withheld.setdefault(column, shown)
                if isinstance(shown, list):
                    case.extra[column] = case.input
        # A task that reads the case's own fields needs no `input`, and one would change the derived ids.
        elif case.input is None and (has_new_expected or not self._shows_other_fields):
            self._set(case, "input", messages or value, column)

    def _find_turns(self, case: Case, written: Any, column: str) -> None:
        self._column = column
        if written is not None and read_turns(case, written, locate(self._values, case.where, column)):
            if not self._has_task:
                fix = "Add a `task`, or write a recorded conversation as `input` and `output`."
                raise SetupError("`turns` is a live conversation, and the suite has no task", fix)
            case.extra.pop(column, None)
        elif written and case.input is None and (column not in case.extra or not self._shows_other_fields):
            fix = f"{HOW_TO_WRITE} For a recorded conversation, write `columns: {{input: {column}}}`."
            raise SetupError(f"{quote(column)} holds more than the user's messages", fix)

    def _refuse_unclear(self, case: Case) -> None:
        if case.expected is not None or "expected" in self.columns.by_field:
            return
        for name in self.columns.unclear:
            if name in case.extra:
                case.withheld.setdefault(name, case.extra.pop(name))
            if self._shows_other_fields and self._read(name) not in (None, "", [], {}):
                fix = f"{case.how_to_map('expected')} If it is meant for the task, rename it."
                raise SetupError(f"{quote(name)} may be the right answer, which the task must not see", fix)


def _has_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _use_answer(case: Case, answer: ClosingAnswer, has_task: bool) -> None:
    """With no task to give an output, the conversation's answer is the recorded one."""
    calls = FROM_JSON["trace"](answer.calls) or None
    if not has_task and case.output is None:
        case.output, case.trace = answer.text, case.trace or calls
    elif case.expected is None:
        case.expected = [answer.text] if answer.text or not calls else None
        if calls and case.expected_tools is None:
            case.expected_tools = [{k: call[k] for k in ("name", "arguments") if k in call} for call in calls]
    if case.context is None and answer.context is not None:
        case.context = FROM_JSON["context"](answer.context)
