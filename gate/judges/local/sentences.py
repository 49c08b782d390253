"""Cutting text into sentences that the model can read. No word is left out."""

import regex

_ABBREVIATIONS = """Mr Mrs Ms Dr Prof St Jr Sr Inc Ltd Co Corp Mt Gen Gov Sen Rep Lt Sgt Rev vs approx Ave
    Jan Feb Aug Sept Oct Nov Dec p pp ch"""
_BOUNDARY = regex.compile(
    r"""\n
      | (?<=[。！？｡][”」』）]{0,3})(?![”」』）。！？])
      | (?<=[.!?]["'”’)\]*]{0,4})(?<!\b(?:\L<titles>|\p{Lu}|\p{L}\.\p{L})\.)(?<!(?:^|\n)\W{0,8}\d{1,2}\.)
        (?<!\bNo\.(?=\s\d))\s+(?![,;])
      | (?<=\p{Ll}{2}[.!?])(?=\p{Lu}\p{Ll}+\s)""",
    regex.VERBOSE,
    titles=_ABBREVIATIONS.split(),
)
_BULLET = regex.compile(r"^(?:(?:[-*•+–>]|\#+|\(?\d{1,2}[.)]|step \d+[:.])\s+)+", regex.IGNORECASE)
_LONGEST = 60  # words


def sentences(text: str) -> list[str]:
    """Each sentence or list item as it was written, less its bullet. A very long one comes in parts."""
    found = (_BULLET.sub("", sentence.strip()) for sentence in _BOUNDARY.split(text))
    return [part for sentence in found for part in _parts(sentence) if regex.search(r"[\p{L}\p{N}]", part)]


def as_sentence(text: str) -> str:
    """With a full stop, so that it does not run into the text after it."""
    return text + "." if text[-1].isalnum() else text


def _parts(sentence: str) -> list[str]:
    starts = [word.start() for word in regex.finditer(r"\S{1,40}", sentence)]
    parts, first = [], 0
    while len(starts) - first > _LONGEST:
        choices = range(first + _LONGEST // 3, first + _LONGEST * 3 // 4)
        pauses = [index for index in choices if sentence[starts[index] - 2] in ",;:"]
        cut = (pauses or choices)[-1]
        parts.append(sentence[starts[first] : starts[cut]].strip())
        first = cut
    return [*parts, sentence[starts[first] :]] if starts else []
