"""Splitting text into terms: its words and numbers, in a form that can be compared."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

from gate.judges.local.amounts import NUMBER, number_value


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = word_set("no not never none neither nor nothing nobody without unable")
FUNCTION_WORDS = NEGATIONS | word_set(
    """a an the and or but if then than so as of in on at to for from by with about into onto over under up
    down out off through between among during before after while until since because although though however
    also too very just only even still yet both either each every any some such other another same own more
    most much many few is are was were be been being am do does did done have has had having can could will
    would shall should may might must i me my we us our you your he him his she her it its they them their
    this that these those there here who whom whose which what when where why how whether s t d ll re ve m
    additionally furthermore moreover therefore thus overall finally including include includes like well
    various several within per via etc yes all one"""
)
_TERM = regex.compile(rf"{NUMBER} | (?P<word>\p{{L}}+)", regex.VERBOSE | regex.IGNORECASE)
_CONTRACTION = regex.compile(r"\b(?:(can)(?:not|['’]t)|(w)on['’]t|(\p{L}+)n['’]t)\b", regex.IGNORECASE)
_SUFFIX = regex.compile(r"(?<=...)(?:ations?|ments?|ingly|ings?|edly|ied|ies|ed|es|ly|(?<!s)s|e|y)$")


class Term(NamedTuple):
    """A word or a number."""

    text: str  # in lower case
    key: str  # what is compared: a stem, or a number's value
    is_number: bool
    is_name: bool

    @property
    def is_content(self) -> bool:
        return self.text not in FUNCTION_WORDS


def terms(text: str) -> list[Term]:
    plain = regex.sub(r"\p{M}", "", unicodedata.normalize("NFKD", text))
    plain = _CONTRACTION.sub(lambda match: f"{match[1] or match[3] or 'will'} not", plain)
    found = []
    for match in _TERM.finditer(plain):
        lower = match[0].casefold()
        if not match["word"]:
            found.append(Term(lower, number_value(match), is_number=True, is_name=False))
            continue
        before = plain[max(match.start() - 4, 0) : match.start()].rstrip(" \"'“‘(*")
        opens_sentence = not before or before[-1] in ".!?:\n"
        is_name = match[0][0].isupper() and not opens_sentence and lower not in FUNCTION_WORDS
        found.append(Term(lower, stem(lower), is_number=False, is_name=is_name))
    return found


def content_terms(text: str) -> list[Term]:
    return [word for word in terms(text) if word.is_content]


def keys(text: str) -> set[str]:
    return {word.key for word in content_terms(text)}


def is_negated(text: str) -> bool:
    return any(word.text in NEGATIONS for word in terms(text))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    root = _SUFFIX.sub("", word, count=1)
    return root[:-1] if len(root) > 3 and root[-1] == root[-2] else root
