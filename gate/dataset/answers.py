"""Finds the right answer in other tools' datasets, and keeps it from the task."""

import json
import re
from functools import lru_cache
from typing import Any

from gate.dataset.cells import loosely_parsed
from gate.dataset.chat import read_chat, split_answer
from gate.errors import SetupError
from gate.suite.field_names import fold

_QUALIFIER = "(expected|ideal|reference|groundtruth|gold|golden|correct|best|true|target|output)"
_EXPECTED = re.compile(f"ideal|{_QUALIFIER}(answer|output|response|completion)s?")
_GIVES_AWAY = re.compile(
    f"{_EXPECTED.pattern}|{_QUALIFIER}(context|fact|label|outcome|result|solution|source)s?"
    "|expected|expectations|groundtruths?|actualoutput|answerkey|outputtext"
    "|(must|should)(not)?(contain|include)s?|(non)?preferredoutput"
)
# Often the answer, but a dataset may also mean them for the task.
_UNCLEAR = re.compile("answers?|completion|gold|outputs|references|solutions?|targets?")
_BESIDE_AN_ANSWER = re.compile(
    "answers?|completion|gold|outputs?|references?|response|solutions?|explanation|rationale|reasoning"
    "|(correct|incorrect|plausible)answers|isimpossible|toolcalls|chosen|rejected"
)
_TEXT_KEYS = ("answer", "answers", "aliases", "output", "response", "text")


def names_expected(name: str) -> bool:
    return _EXPECTED.fullmatch(fold(name)) is not None


def is_unclear(name: str) -> bool:
    return _UNCLEAR.fullmatch(fold(name)) is not None


@lru_cache(maxsize=4096)
def gives_away(name: str, in_export: bool) -> bool:
    """An export was not written for gate, so there a name such as `solution` is not meant for the task."""
    folded = fold(name).removeprefix("inputs.")  # Azure's results have dotted names
    return bool(
        _GIVES_AWAY.fullmatch(folded)
        or folded.startswith("outputs.")
        or (in_export and _BESIDE_AN_ANSWER.fullmatch(folded))
    )


def without_answers(value: Any, in_export: bool) -> Any:
    """Lists are left alone, since worked examples for the task hold answers of their own."""
    if isinstance(value, str) and isinstance(written := loosely_parsed(value), dict):
        kept = without_answers(written, in_export)
        return value if kept == written else json.dumps(kept, ensure_ascii=False)
    if not isinstance(value, dict):
        return value
    return {k: without_answers(v, in_export) for k, v in value.items() if not gives_away(k, in_export)}


def squad_answers(value: Any) -> list[Any] | None:
    """SQuAD's `answers`, by column or as a list. A question with none has no answer in its passage."""
    if isinstance(value, dict) and "answer_start" in value and "text" in value:
        texts = value["text"] if isinstance(value["text"], list) else [value["text"]]
        return list(dict.fromkeys(map(str, texts))) or [""]
    if isinstance(value, list) and value and all(isinstance(one, dict) for one in value):
        found = [squad_answers(one) or [] for one in value]
        return list(dict.fromkeys(text for texts in found for text in texts)) if all(found) else None
    return None


def unwrap_expected(value: Any, column: str) -> Any:
    """The answer inside an object or message. An object that is itself the answer is returned whole."""
    if texts := squad_answers(value):
        return texts
    if fold(column) == "expected":
        return value
    if (chat := read_chat(value)) and (answer := split_answer(chat)[1]) and answer.text:
        return answer.text
    if not isinstance(value, dict):
        return value
    keys = [key for key in value if fold(key) in _TEXT_KEYS or names_expected(key) or key == "expected"]
    # LangSmith's `outputs` is always an object, whatever the app returns.
    if len(value) == 1 and (keys or fold(column) in ("outputs", "referenceoutputs")):
        ((key, inner),) = value.items()
        return unwrap_expected(inner, f"{column}.{key}")
    if keys:
        fix = (
            f"Give the answer's path: `columns: {{expected: {column}.{keys[0]}}}`. "
            "To expect the whole object as JSON, name the field `expected`."
        )
        raise SetupError(f"`{column}` is an object, and it is unclear which part is the answer", fix)
    return value
