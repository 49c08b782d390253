"""Separating the reasoning that some models write inline from their answer."""

import re

_OPENING = re.compile(r"\s*<(think|thinking|thought|reasoning)>")
# Some chat templates put the opening tag in the prompt. A closing tag in quotes is only being mentioned.
_LONE_CLOSING = re.compile(r"(?<![`'\"])</think>")
_STARTS_AS_JSON = re.compile(r"\s*(```|[{\[]\s*[\"{])")


def split_reasoning(text: str) -> tuple[str, str]:
    """The answer and the reasoning. A text that stops before its reasoning ends has no answer."""
    thoughts, at = [], 0
    while opening := _OPENING.match(text, at):
        closing = f"</{opening[1]}>"
        if (end := text.find(closing, opening.end())) < 0:
            end = len(text)
        thoughts.append(text[opening.end() : end])
        at = end + len(closing)
    if not thoughts and "</think>" in text and not _STARTS_AS_JSON.match(text):
        lone = _LONE_CLOSING.search(text)
        if lone and "<think>" not in text[: lone.start()]:
            thoughts, at = [text[: lone.start()]], lone.end()
    return (text[at:].lstrip(), "\n".join(thoughts).strip()) if thoughts else (text, "")
