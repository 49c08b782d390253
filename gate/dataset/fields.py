"""Converts the value of each of a case's fields, from JSON, YAML or a table's cell."""

from collections.abc import Callable
from typing import Any

from gate.dataset.calls import read_call
from gate.dataset.cells import YES_OR_NO, structure_in
from gate.errors import SetupError, suggest
from gate.suite.values import Number, as_json, as_typed
from gate.text import as_text, clip, is_chat

Converters = dict[str, Callable[[Any], Any]]

_EXPECTED_CALL_KEYS = {"name", "arguments", "type", "result", "description", "reasoning", "turn", "id"}
_DEPTH = 2  # the case itself is the first level


def _text(value: Any, depth: int = _DEPTH) -> str:
    if type(value) is str:
        return value
    return as_text(as_json(value, depth) if isinstance(value, dict | list) else as_typed(value))


def _name(value: Any) -> str:
    if isinstance(value, dict | list):
        raise SetupError(f"`{clip(_text(value), 40)}` cannot be an id or a tag", "Write it as plain text.")
    return _text(value).strip()


def _yaml_input(value: Any) -> Any:
    return as_json(as_typed(value), _DEPTH, keep_spelling=True)


def _json_input(value: Any) -> Any:
    return as_json(value, _DEPTH, keep_spelling=isinstance(value, Number))


def _cell_input(cell: str) -> Any:
    turns = structure_in(cell) if "role" in cell else None
    return as_json(turns, _DEPTH) if is_chat(turns) else cell


def _texts(value: Any) -> list[str]:
    items, depth = (value, _DEPTH + 1) if isinstance(value, list) else ([value], _DEPTH)
    texts = [_text(item, depth) for item in items if item is not None]
    return [text for text in texts if text and not text.isspace()]


def _expected(value: Any) -> list[str] | None:
    """An empty text means that the right answer is nothing."""
    items = value if isinstance(value, list) else [value]
    has_empty = any(isinstance(item, str) and not item.strip() for item in items)
    return [*_texts(value), ""] if has_empty else _texts(value) or None


def _context(value: Any) -> list[str] | None:
    return _texts(value) or ([] if isinstance(value, list) else None)  # []: nothing was retrieved


def _list_in(cell: str) -> Any:
    """An array of objects is more likely one JSON answer or record than a list of them."""
    items = structure_in(cell)
    flat = isinstance(items, list) and not any(isinstance(item, dict | list) for item in items)
    return items if flat else cell


def _items(field: str, value: Any) -> list[Any]:
    """For a field that is never free text: a list, one item, or names between commas."""
    if isinstance(value, str):
        value = structure_in(value)
    if not isinstance(value, str):
        return value if isinstance(value, list) else [value]
    if value.lstrip().startswith(("[", "{")):
        cause = f"`{field}` is not a valid JSON array: {clip(value, 60)}"
        raise SetupError(cause, 'Write it as ["one", "two"], with straight quotes.')
    return [name for part in value.split(",") if (name := part.strip())]


def _names(field: str, value: Any) -> list[str]:
    names = (_name(name) for name in _items(field, value) if name is not None)
    return list(dict.fromkeys(filter(None, names)))


def _critical(value: Any) -> bool:
    answer = YES_OR_NO.get(_text(value).strip().lower())
    if answer is None:
        cause = f"`critical` is `{clip(_text(value), 40)}`, which is not a clear yes or no"
        raise SetupError(cause, "Write yes, no, true, false, 1 or 0.")
    return answer


def _known_failure(value: Any) -> str | None:
    reason = _text(value).strip()
    is_flag = YES_OR_NO.get(reason.lower())
    if is_flag or isinstance(value, dict | list):
        fix = "Write why the case fails, such as `known_failure: the refund policy is not indexed yet`."
        raise SetupError("`known_failure` needs a reason, as text", fix)
    return None if is_flag is False else reason


def _scorers(value: Any) -> list[Any]:
    entries = _items("scorers", value)
    as_json(entries, _DEPTH)  # checks the nesting; the options must stay as typed
    return entries


def _tool_call(written: Any) -> dict[str, Any]:
    call = read_call(written)
    if not isinstance(call.get("name"), str | int | float):
        raise SetupError("a tool call has no name", "Write its name, or {name, arguments}.")
    return {**as_json(call, _DEPTH + 1), "name": _text(call["name"])}


def _expected_tools(value: Any) -> list[Any] | None:
    tools: list[Any] = []
    for written in _items("expected_tools", value):
        call = _tool_call(written)
        # A misspelt `arguments` would let any arguments pass.
        for key in call.keys() - _EXPECTED_CALL_KEYS:
            raise SetupError(
                f"an expected tool has the unknown key `{key}`", suggest(key, ("name", "arguments"))
            )
        demands = {key: call[key] for key in ("name", "arguments") if key in call}
        tools.append(demands if isinstance(written, dict) else call["name"])
    return tools if value != "" else None  # []: no tool may be called


def _trace(value: Any) -> list[Any] | None:
    steps = [_tool_call(step) for step in _items("trace", value)]
    return steps if value != "" else None


FROM_JSON: Converters = {
    "id": _name,
    "input": _json_input,
    "expected": _expected,
    "context": _context,
    "output": _text,
    "baseline": _text,
    "tags": lambda value: _names("tags", value),
    "critical": _critical,
    "known_failure": _known_failure,
    "label": lambda value: _text(value).strip() or None,
    "scorers": _scorers,
    "trace": _trace,
    "expected_tools": _expected_tools,
    "expected_sources": lambda value: _names("expected_sources", value) if value != "" else None,
}
FROM_YAML: Converters = FROM_JSON | {"input": _yaml_input}
FROM_CELL: Converters = FROM_JSON | {
    "input": _cell_input,
    "expected": lambda cell: _expected(_list_in(cell)) if cell.strip() else None,
    "context": lambda cell: _context(_list_in(cell)),
    "baseline": lambda cell: cell or None,
}
