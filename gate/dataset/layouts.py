"""How a JSON or YAML file holds its cases, where it is not a plain list of them."""

import re
from collections.abc import Iterator
from typing import Any

from gate.dataset.chat import read_chat
from gate.dataset.columns import Row, is_known_name
from gate.errors import SetupError, Where
from gate.suite.field_names import FIELD_BY_NAME, fold, is_field
from gate.suite.values import LinedDict, locate
from gate.text import as_text, is_chat, quote

Items = Iterator[tuple[Any, Where]]

_LISTS = re.compile("(test)?cases|tests|goldens|samples|examples|data(set)?|rows|items|records")
_ENVELOPES = ("item", "row")


def list_key(document: dict[str, Any], mapped: dict[str, str]) -> str | None:
    """The key that holds the list of cases."""
    if any(is_field(key) and key not in ("id", "tags") for key in document):
        return None
    lists = [key for key, part in document.items() if isinstance(part, list) and _LISTS.fullmatch(fold(key))]
    return lists[0] if len(lists) == 1 and lists[0] not in mapped.values() else None


def listed_cases(document: dict[str, Any], items: Items) -> Items:
    """The cases in the list that `list_key` found."""
    names = document.get("columns")
    for item, where in items:
        if isinstance(item, list) and isinstance(names, list) and len(item) == len(names):
            yield dict(zip(map(str, names), item, strict=True)), where  # pandas, with orient="split"
        elif isinstance(item, dict) and isinstance(item.get("paragraphs"), list) and "input" not in item:
            yield from ((question, where) for question in _squad_questions(item, where))
        else:
            yield item, where


def mapping_cases(document: dict[str, Any], where: Where, mapped: dict[str, str]) -> Items:
    """A file that is one mapping holds columns, cases by their ids, or a single case."""
    parts = list(document.values())
    if parts and all(isinstance(part, list) and not (is_chat(part) or read_chat(part)) for part in parts):
        if len({len(part) for part in parts}) > 1:
            lengths = ", ".join(f"`{name}` has {len(part):,}" for name, part in document.items())
            raise SetupError("the columns of this file differ in length", f"{lengths}.", where)
        yield from _by_column(document, list(range(len(parts[0]))), where)
    elif not parts or not all(isinstance(part, dict) for part in parts):
        yield document, where
    elif all(part and part.keys() == parts[0].keys() for part in parts) and _is_index(document, mapped):
        yield from _by_column(document, list(parts[0]), where)
    elif not any(is_known_name(key, mapped) or key in _ENVELOPES for key in document) and all(
        any(is_known_name(key, mapped) for key in part) for part in parts
    ):
        for key, part in document.items():
            if not key.isdecimal() and "id" not in map(fold, part):
                part["id"] = key
                getattr(part, "lines", {})["id"] = locate(document, where, key).line
            yield part, locate(document, where, key)
    else:
        yield document, where


def _is_index(document: dict[str, Any], mapped: dict[str, str]) -> bool:
    """pandas writes each column as an object, with the rows' numbers or names as its keys."""
    inner = next(iter(document.values()))
    return all(map(str.isdecimal, inner)) or (
        len(document) > 1
        and len(inner) > 1
        and any(is_field(key) or key in mapped.values() for key in document)
        and not any(is_known_name(key, mapped) for key in inner)
    )


def _by_column(document: dict[str, Any], index: list[Any], where: Where) -> Items:
    for number, key in enumerate(index, 1):
        values = {name: column[key] for name, column in document.items()}
        if isinstance(document, LinedDict):
            values = LinedDict(values)
            values.lines = {name: locate(document, where, name, key).line or 1 for name in document}
            yield values, locate(values, where, next(iter(values)))
        else:
            yield values, Where(where.file, number)


def _squad_questions(article: dict[str, Any], where: Where) -> Iterator[dict[str, Any]]:
    shared = {key: value for key, value in article.items() if key != "paragraphs"}
    try:
        for paragraph in article["paragraphs"]:
            for question in paragraph["qas"]:
                answers = question.get("answers") or {"text": [], "answer_start": []}
                yield {**shared, "context": paragraph["context"], **question, "answers": answers}
    except KeyError, TypeError, AttributeError:
        fix = "In SQuAD's format, each has a `context` and a list `qas`."
        raise SetupError("cannot read the `paragraphs` here", fix, where) from None


def open_envelopes(rows: list[Row], mapped: dict[str, str]) -> tuple[str | None, dict[str, str]]:
    """Lifts each row's fields out of OpenAI's `item` or Hugging Face's `row`.

    Returns that key, and the paths of `mapped` without it.
    """
    first = rows[0].values
    key = next((key for key in _ENVELOPES if isinstance(first.get(key), dict)), None)
    if key is None or key in mapped.values() or mapped.get("input") in first:
        return None, mapped
    inside = {field: re.sub(rf"^[$./]*{key}([./]|(?=\[))", "", path) for field, path in mapped.items()}
    names = [name for name in first[key] if name not in ("id", "tags", "label")]
    is_envelope = "row_idx" in first or inside != mapped or any(is_known_name(name, inside) for name in names)
    if not is_envelope or any(FIELD_BY_NAME.get(fold(name)) == "input" for name in first):
        return None, mapped
    for values, where in rows:
        if cut := values.pop("truncated_cells", None):
            fix = "Download the dataset's own files, or fewer rows at a time."
            raise SetupError(
                f"Hugging Face cut short the cells {quote(as_text(cut))} of this row", fix, where
            )
        values.pop("row_idx", None)
        if isinstance(values.get(key), dict):
            inner = values.pop(key)
            for name in inner.keys() & values.keys():
                if inner[name] != values[name]:
                    raise SetupError(
                        f"`{name}` is both in `{key}` and beside it", "Keep one of the two.", where
                    )
            values.update(inner)
            getattr(values, "lines", {}).update(getattr(inner, "lines", {}))
    return key, inside
