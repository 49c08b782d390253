"""Checks what the user wrote against a model, and words the first mistake."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from gate.errors import SetupError, Where, suggest
from gate.suite.values import has_key, locate
from gate.text import clip

_COMPLAINTS = {
    "string_type": "should be text",
    "string_too_short": "is empty",
    "string_pattern_mismatch": "has the wrong form",
    "dict_type": "should be a mapping of keys to values",
    "model_type": "should be a mapping of keys to values",
    "list_type": "should be a list",
    "missing": "is missing",
    **dict.fromkeys(("bool_type", "bool_parsing"), "should be true or false"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "should be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "should be a number"),
}


def validate[T: BaseModel](model_class: type[T], data: Any, where: Where) -> T:
    """`where` is the place of `data`; a mapping read from YAML narrows it to the line of the wrong key."""
    try:
        return model_class.model_validate(data)
    except ValidationError as error:
        # A misspelt key explains a missing one, and the branch of a union that got furthest was meant.
        first = min(error.errors(), key=lambda e: (e["type"] != "extra_forbidden", -len(_keys(data, e))))
        raise _explain(first, model_class, data, where) from error


def first_problem(error: ValidationError) -> str:
    """For a file that gate wrote itself, where pydantic's own words will do."""
    first = error.errors(include_input=False)[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")


def unknown_key(key: str, valid: Iterable[str], where: Where) -> SetupError:
    return SetupError(f"unknown key `{clip(key, 80)}`", suggest(key, valid), where)


def _explain(error: ErrorDetails, model_class: type[BaseModel], data: Any, where: Where) -> SetupError:
    keys = _keys(data, error)
    where = locate(data, where, *keys)
    fields = _fields_at(model_class, keys[:-1])
    if error["type"] == "extra_forbidden":
        return unknown_key(str(keys[-1]), fields, where)
    complaint = _COMPLAINTS.get(error["type"]) or re.sub("^(Input |Value error, )", "", error["msg"])
    if keys and error["input"] is None:
        complaint = "has no value"
    field = fields.get(str(keys[-1])) if keys else None
    fix = field.description or "" if field else ""
    if error["type"] == "literal_error" and isinstance(error["input"], str):
        fix = suggest(error["input"], re.findall("'(.*?)'", error["msg"]))
    if not keys:
        return SetupError(complaint if error["type"] == "value_error" else f"this {complaint}", fix, where)
    name = ".".join(key for key in keys if isinstance(key, str))
    return SetupError(
        f"`{name}`{' ' if re.match('should|is |has ', complaint) else ': '}{complaint}", fix, where
    )


def _keys(data: Any, error: ErrorDetails) -> list[str | int]:
    """The path to the mistake, without the names that pydantic gives to the branches of a union."""
    keys: list[str | int] = []
    for key in error["loc"]:
        if has_key(data, key):
            keys.append(key)
            data = data[key]
    last = list(error["loc"][-1:])
    absent = error["type"] in ("missing", "extra_forbidden") and keys[-1:] != last
    return keys + last if absent else keys


def _fields_at(model_class: type[BaseModel], keys: list[str | int]) -> dict[str, FieldInfo]:
    fields = _fields_of(model_class)
    for key in keys:
        if isinstance(key, str) and key in fields:
            fields = _fields_of(fields[key].annotation)
    return fields


def _fields_of(annotation: Any) -> dict[str, FieldInfo]:
    return {
        field.alias or name: field
        for model in _models(annotation)
        for name, field in model.model_fields.items()
    }


def _models(annotation: Any) -> Iterator[type[BaseModel]]:
    if not get_args(annotation) and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models(argument)
