"""A question as chat messages and a reply schema."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from gate.judges.attachments import Part, as_image, split_parts
from gate.judges.question import PromptSpec, Question
from gate.text import as_text, digest, is_chat, turn_text

CONFIDENCES = {"high": 0.9, "medium": 0.7, "low": 0.4}
CODE_LENGTH = 6


@cache
def system_message(form: PromptSpec) -> str:
    """The fields are named here too, as some servers enforce a schema without showing it to the model."""
    rules = Path(__file__).with_name("ground_rules.md").read_text("utf-8").strip()
    claims = "claims (each {quote, supported}), " if form.audits_claims else ""
    result = "verdict, confidence (high, medium or low)" if form.choices else "steps (a list of texts)"
    return f"{rules}\n{form.prompt}\nReply in JSON: {claims}rationale (brief), {result}."


def user_message(question: Question) -> str:
    """The message's text, without its images."""
    return "\n".join(piece for piece in _pieces(question) if isinstance(piece, str))


def messages(question: Question) -> list[dict[str, Any]]:
    """Raises NoVerdict for an attachment that a judge cannot be shown."""
    parts: list[Part] = []
    for is_text, run in groupby(_pieces(question), key=lambda piece: isinstance(piece, str)):
        pieces: list[Any] = list(run)
        parts += [{"type": "text", "text": "\n".join(pieces)}] if is_text else map(as_image, pieces)
    return [
        {"role": "system", "content": system_message(question.form)},
        {"role": "user", "content": parts if len(parts) > 1 else parts[0]["text"]},
    ]


def has_attachments(question: Question) -> bool:
    return not all(isinstance(piece, str) for piece in _pieces(question))


def _pieces(question: Question) -> Iterator[str | Part]:
    """The text goes in unaltered. It cannot close its tag, because it does not hold the tag's code."""
    plain = as_text(dict(question.sections))
    code = digest(plain)[:CODE_LENGTH]
    while code in plain:
        code = digest(code)[:CODE_LENGTH]

    def tagged(name: str, pieces: Iterable[str | Part]) -> list[str | Part]:
        return [f"<{name}-{code}>", *pieces, f"</{name}-{code}>"]

    for name, value in question.sections.items():
        if is_chat(value):
            turns = (tagged(re.sub(r"\W", "_", turn["role"]), _turn_pieces(turn)) for turn in value)
            yield from tagged(name, chain.from_iterable(turns))
        elif name == "input":
            yield from tagged(name, split_parts(value) or [as_text(value)])
        else:
            for item in (value or [""]) if isinstance(value, list) else [value]:
                yield from tagged(name, [as_text(item)])


def _turn_pieces(turn: dict[str, Any]) -> list[str | Part]:
    if parts := split_parts(turn.get("content")):
        return [*parts, *filter(None, [turn_text(turn | {"content": None})])]
    return [turn_text(turn)]


@cache
def reply_schema(form: PromptSpec) -> dict[str, Any]:
    """Models write fields in this order, so the claims come first and the verdict after its reasons."""
    text = {"type": "string"}
    if not form.choices:
        return _object(rationale=text, steps={"type": "array", "items": text})
    claims = {"type": "array", "items": _object(quote=text, supported={"type": "boolean"})}
    return _object(
        **({"claims": claims} if form.audits_claims else {}),
        rationale=text,
        verdict=text | {"enum": list(form.choices)},
        confidence=text | {"enum": list(CONFIDENCES)},
    )


def _object(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
