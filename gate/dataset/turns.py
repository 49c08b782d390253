"""Reads a case's `turns`: what the user says in a live conversation."""

from typing import Any

from gate.dataset.case import Case, Turn
from gate.dataset.cells import structure_in
from gate.dataset.chat import read_chat
from gate.dataset.fields import FROM_JSON, FROM_YAML
from gate.dataset.unsupported import refuse_file_reference
from gate.errors import SetupError, Where, suggest
from gate.suite.field_names import FIELD_BY_NAME, fold
from gate.suite.schema import scorer_entries
from gate.suite.values import LinedDict, locate
from gate.text import conversation, dig, quote

_DEMANDS = ("expected", "expected_tools", "expected_sources")
_KEYS = ("input", *_DEMANDS, "scorers")
HOW_TO_WRITE = 'List only what the user says, such as ["Hello", {"input": "Thanks", "expected": "welcome"}].'


def read_turns(case: Case, written: Any, where: Where) -> bool:
    """False for a `turns` that is a field of the user's own, such as a number or a recorded conversation."""
    items = structure_in(written) if isinstance(written, str) else written
    chat = read_chat(items) or []
    # As a field of the user's own, it would show the task the answers.
    has_answers = isinstance(items, list) and any(dig(item, "expected") is not None for item in items)
    is_recorded = not has_answers and any(message["role"] not in ("user", "human") for message in chat)
    if is_recorded or isinstance(items, int | float) or str(items).strip().isdecimal():
        return False
    if case.input not in (None, ""):
        if has_answers or (isinstance(items, list) and items and all(map(_looks_like_a_turn, items))):
            fix = "Make `input` the first of the `turns`. If `turns` is a field of your own, rename it."
            raise SetupError("this case has both `input` and `turns`", fix, where)
        return False
    if not isinstance(items, list) or not items:
        if items == "":
            return False
        raise SetupError("`turns` is not a list of the user's messages", HOW_TO_WRITE, where)
    for index, item in enumerate(items):
        place = locate(items, where, index)
        try:
            case.turns.append(_turn(item, place))
        except SetupError as error:
            raise SetupError(f"turn {index + 1}: {error.cause}", error.fix, error.where or place) from None
    _join_last_turn(case)
    case.input = conversation([turn.input for turn in case.turns], ())
    return True


def _looks_like_a_turn(item: Any) -> bool:
    return isinstance(item, str) or dig(item, "input") is not None


def _turn(written: Any, where: Where) -> Turn:
    if not isinstance(written, dict):
        return Turn(input=_message(written), where=where)
    converters = FROM_YAML if isinstance(written, LinedDict) else FROM_JSON
    turn, seen = Turn(input=None, where=where), set()
    for key, value in written.items():
        if value is None or (key == "role" and value in ("user", "human")):  # Parquet pads with nulls
            continue
        name, place = FIELD_BY_NAME.get(fold(key.replace("content", "input"))), locate(written, where, key)
        if key == "role":
            raise SetupError(f"it has the role {quote(str(value))}", HOW_TO_WRITE, place)
        if name is None or name not in _KEYS:
            fix = f"{suggest(key, _KEYS)} Put a message that holds a colon in quotes."
            raise SetupError(f"there is no key {quote(key)} in a turn", fix, place)
        if name in seen:
            raise SetupError(f"`{name}` is given twice", "Keep one.", place)
        seen.add(name)
        converted = _message(value) if name == "input" else converters[name](value)
        if name == "expected":
            refuse_file_reference(converted, absolute_too=True)
        setattr(turn, name, scorer_entries(converted, place) if name == "scorers" else converted)
    if turn.input is None:
        raise SetupError("it has no `input`", "Add what the user says.")
    return turn


def _message(written: Any) -> Any:
    if isinstance(written, list) and written and all(dig(part, "type") for part in written):
        return FROM_JSON["input"](written)  # text with images or files
    if written is None or isinstance(written, list | dict):
        raise SetupError("the user's message is not text", HOW_TO_WRITE)
    text = FROM_JSON["output"](written)
    refuse_file_reference(text, absolute_too=True)
    return text


def _join_last_turn(case: Case) -> None:
    """What the case itself asks for is asked of its last answer."""
    last = case.turns[-1]
    for name in _DEMANDS:
        of_case, of_turn = getattr(case, name), getattr(last, name)
        if None not in (of_case, of_turn) and of_case != of_turn:
            cause = f"both the case and its last turn have `{name}`"
            raise SetupError(cause, "Keep one: the case's is for the last turn.", last.where)
        for each in (case, last):
            setattr(each, name, of_case if of_turn is None else of_turn)
    last.scorers = [*case.scorers, *last.scorers]
    case.scorers = [entry for turn in case.turns for entry in turn.scorers]
