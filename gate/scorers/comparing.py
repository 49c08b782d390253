"""Comparing texts as a reader would, in any script."""

import re
import unicodedata
from typing import Any

from pydantic_core import from_json

# Thai, Lao, Tibetan, Burmese, Khmer, Japanese and Chinese put no spaces between words.
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_NO_WORD_ENDS = re.compile(f"[{UNSPACED}\uac00-\ud7af]")  # Korean joins its particles to the word

LOOKALIKES = {
    "'": "\u2018\u2019\u201a\u201b\u02bc\u2032\u00b4",
    '"': "\u201c\u201d\u201e\u201f\u2033",
    "-": "\u2010\u2011\u2012\u2013\u2212",
    " ": "\u00a0\u2007\u2009\u202f",
}
_PLAIN = {other: plain for plain, others in LOOKALIKES.items() for other in others}
_INVISIBLE = "\u00ad\u034f\u061c\u0640\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
_REPLACED = re.compile(f"[{''.join(_PLAIN)}{_INVISIBLE}]")
# NFKC would make 10² into 102, so runs of text are normalised around superscripts, subscripts and fractions.
_ON_THE_LINE = re.compile("[^\u00b2\u00b3\u00b9\u00bc-\u00be\u2070-\u209f\u2150-\u215f]+")

_NUMBER_BEFORE = re.compile(r"(?<=\d)|(?<=\d[.,])|(?<=^[-.])|(?<=[\s(=:][-.])")
_NUMBER_AFTER = re.compile(r"\d|(?!\.00?(?![.,]?\d))[.,]\d")  # 12.00 is still 12
_PHRASE = re.compile(r" ?\S+( \S+)+ ?")
_NOT = re.compile(r"'t\b", re.IGNORECASE)


def normalise(text: str, ignore_case: bool = False) -> str:
    """One spelling for texts that look the same."""
    if not text.isascii():
        text = _REPLACED.sub(lambda found: _PLAIN.get(found[0], ""), text)
        text = _ON_THE_LINE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = text.replace("\r\n", "\n")
    return text.casefold().replace("i\u0307", "i") if ignore_case else text  # İ folds to i and a dot


def same(target: str, output: str, ignore_case: bool) -> bool:
    """Space at the ends of the text and of its lines is ignored, and so is the layout of JSON."""

    def lines(text: str) -> list[str]:
        return [line.rstrip() for line in normalise(text, ignore_case).strip().split("\n")]

    return target == output or lines(target) == lines(output) or _same_json(target, output, ignore_case)


def contains(target: str, output: str, ignore_case: bool, whole_words: bool) -> bool:
    wanted = normalise(target, ignore_case)
    if not target.isascii() and wanted.isascii() and not any(map(str.isalnum, wanted)):
        return target in output  # the check is about this very character, such as a curly quote
    text = normalise(output, ignore_case)
    if _PHRASE.fullmatch(wanted):  # it may be wrapped over lines
        text = re.sub(r"\s\s+|[^\S ]", " ", text)
    start = text.find(wanted)
    while start >= 0 and not _stands_apart(text, start, start + len(wanted), whole_words):
        start = text.find(wanted, start + 1)
    return start >= 0 or _same_json(target, output, ignore_case)


def _stands_apart(text: str, start: int, end: int, whole_words: bool) -> bool:
    first, last = text[start], text[end - 1]
    if first.isdecimal() and _NUMBER_BEFORE.match(text, start):
        return False
    if last.isdecimal() and _NUMBER_AFTER.match(text, end):
        return False
    if not whole_words:
        return True
    joined_before = _in_word(first) and _in_word(text[start - 1 : start])
    return not joined_before and not (
        _in_word(last) and (_in_word(text[end : end + 1]) or _NOT.match(text, end))
    )


def _in_word(character: str) -> bool:
    """A letter or a vowel sign, of a script that shows where words end."""
    return (
        character != "" and unicodedata.category(character)[0] in "LM" and not _NO_WORD_ENDS.match(character)
    )


def _same_json(target: str, output: str, ignore_case: bool) -> bool:
    def comparable(value: Any) -> Any:
        if isinstance(value, dict):
            return {comparable(key): comparable(item) for key, item in value.items()}
        if isinstance(value, list):
            return [comparable(item) for item in value]
        if isinstance(value, str):
            return normalise(value, ignore_case)
        return value, isinstance(value, bool)  # in Python, True equals 1

    if not target.lstrip().startswith(("{", "[")):
        return False
    try:
        return bool(comparable(from_json(target)) == comparable(from_json(output)))
    except ValueError:
        return False
