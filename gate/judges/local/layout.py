"""Reading Markdown or plain text as sentences, list items and table cells, each with its headings."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from gate.judges.local.sentences import sentences

_ITEM = regex.compile(r"(?P<indent>\s*)(?:[-*•+–]|\(?\d{1,2}[.)])\s")
_HASHES = regex.compile(r"\s*(#{1,6})\s")
_BOLD_LINE = regex.compile(r"\s*(\*\*|__)[^*_]+(?<![.!])\1:?\s*")
_LABEL = regex.compile(r"([^:.!?]{1,40}):\s")
_RULE = regex.compile(r"[\s|:=-]*|\s*(?:```|~~~)\w*\s*")
# Footnote marks, links, emphasis and code marks.
_MARKUP = regex.compile(
    r"""\s?(?:\[\^?\p{L}{0,8}[\s:]?\d+(?:[,–-]\s*\d+)*\^?\](?!\() | 【[^】]{0,200}】 | \[\d+\]\([^\s)]*\))
      | !?\[(?P<kept>[^\[\]]*)\]\([^\s)]*\)
      | (?<!\w)(?P<mark>[*_])(?P<kept>[^\s*_][^*_]*)(?P=mark)(?!\w)
      | \*\* | ` | <br\s?/?>""",
    regex.VERBOSE,
)
_TICKS = str.maketrans(dict.fromkeys("✓✔✅☑", "yes") | dict.fromkeys("✗✘❌✖", "no") | {"\ufe0f": ""})
_TITLE_WORDS = 5
# A heading ends at the next one of the same or a lower rank. Ranks 1 to 6 are Markdown's.
_BOLD, _TITLE, _INTRODUCTION, _LIST_ITEM = 7, 8, 9, 10


class Part(NamedTuple):
    quote: str  # as it was written
    text: str  # without markup
    headings: tuple[str, ...]
    is_heading: bool = False


def read_layout(text: str) -> Iterator[Part]:
    headings: dict[int, str] = {}  # by rank
    for is_table, block in groupby(text.splitlines(), key=lambda line: line.count("|") > 0):
        lines = list(block)
        if is_table and len(lines) > 1 and len({len(_cells(line)) for line in lines}) == 1:
            yield from _table(lines, tuple(headings.values()))
        else:
            yield from _lines(lines, headings)


def under_headings(headings: Sequence[str], text: str) -> str:
    """A part as one sentence that can be read alone."""
    return " ".join([*(f"{heading.rstrip(':,')}:" for heading in headings[-2:]), text])


def _lines(lines: list[str], headings: dict[int, str]) -> Iterator[Part]:
    filled = [(index, line) for index, line in enumerate(lines) if not _RULE.fullmatch(line)]
    follows_heading = False
    for (index, line), (next_index, following) in zip(filled, [*filled[1:], (0, "")], strict=False):
        opens_paragraph = index == 0 or not lines[index - 1].strip()
        rank = _rank(line, following, is_alone=opens_paragraph and next_index == index + 1)
        if item := _ITEM.match(line):
            _close(headings, _LIST_ITEM + len(item["indent"]))
        elif opens_paragraph and not follows_heading and not line[0].isspace():
            _close(headings, _BOLD)
        _close(headings, rank)
        above = tuple(headings.values())
        found = [(quote, plain) for quote in sentences(line) if (plain := _plain(quote))]
        for place, (quote, plain) in enumerate(found, start=1):
            is_heading = bool(rank) and place == len(found)
            yield Part(quote, plain, above, is_heading)
            if is_heading:
                headings[rank] = plain
            elif place == 1 and item and (label := _LABEL.match(plain)):
                above = (*above, label[1])
        follows_heading = bool(rank)


def _rank(line: str, following: str, *, is_alone: bool) -> int:
    """The line's rank as a heading, or 0 if it is none."""
    if hashes := _HASHES.match(line):
        return len(hashes[1])
    plain, item, next_item = _plain(line), _ITEM.match(line), _ITEM.match(following)
    is_short = len(plain.split()) <= _TITLE_WORDS
    if item:
        has_children = next_item and len(next_item["indent"]) > len(item["indent"])
        return _LIST_ITEM + len(item["indent"]) if has_children or plain.endswith(":") else 0
    if _BOLD_LINE.fullmatch(line):
        return _BOLD
    if plain.endswith(":") or (is_short and plain.endswith(",")):
        return _INTRODUCTION
    is_title = is_short and regex.fullmatch(r"\p{Lu}[^:0-9]*\p{L}", plain)
    return _TITLE if is_title and (next_item or (is_alone and regex.search(r"[:.0-9]", following))) else 0


def _close(headings: dict[int, str], rank: int) -> None:
    for other in [other for other in headings if 0 < rank <= other]:
        del headings[other]


def _table(lines: list[str], headings: tuple[str, ...]) -> Iterator[Part]:
    """Each cell with the names of its row and column."""
    header, *rows = [line for line in lines if not _RULE.fullmatch(line)] or [""]
    corner, *columns = _cells(header)
    for number, row in enumerate(rows, start=1):
        name, *cells = _cells(row)
        if name == str(number) or name[:1].isdigit():
            name = "" if name == str(number) and corner.lower() in ("", "#", "step") else f"{corner} {name}"
        texts = [f"{name} {column}: {cell}" for column, cell in zip(columns, cells, strict=True) if cell]
        for text in texts or [name]:
            yield from (Part(row.strip(), sentence, headings) for sentence in sentences(text))
    if not rows:
        yield Part(header.strip(), ", ".join(_cells(header)), headings)


def _cells(line: str) -> list[str]:
    inner = line.strip().removeprefix("|").removesuffix("|")
    return [_plain(cell).translate(_TICKS) for cell in inner.split("|")]


def _plain(text: str) -> str:
    return _MARKUP.sub(lambda match: match["kept"] or "", text).strip()
