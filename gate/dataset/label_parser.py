"""Reading a person's verdict as they typed it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gate.errors import SetupError, Where
from gate.text import quote

PASS_RATING = 4
PREFERENCES = {"output": 1.0, "tie": 0.5, "baseline": 0.0}  # and the `pairwise` score of each


class Opinion(NamedTuple):
    passed: bool
    rating: int | None = None  # from 1 to 5
    preference: str | None = None  # one of PREFERENCES


_SPELLINGS = {
    Opinion(True): "pass passed passes p yes y true t ok good correct right accept accepted acceptable"
    " faithful supported grounded relevant approved thumbsup ja wahr oui vrai sí ✓ ✔ ✅ 👍",
    Opinion(False): "fail failed fails no n false f bad incorrect wrong reject rejected unacceptable"
    " unfaithful unsupported hallucinated hallucination irrelevant notok nok thumbsdown"
    " nein falsch non faux ✗ ✘ ❌ 👎",
    Opinion(True, preference="output"): "output win wins better",
    Opinion(True, preference="tie"): "tie tied draw equal same",
    Opinion(False, preference="baseline"): "baseline loss lose loses worse",
}
_WORDS = {word: opinion for opinion, words in _SPELLINGS.items() for word in words.split()}
_NUMBER = re.compile(r"([0-5])(?:[.,]0+)?(\s*(?:(?:/|(?:out )?of)\s*5|stars?))?", re.IGNORECASE)
_DECORATION = re.compile(r"[\s_.!\N{VARIATION SELECTOR-16}]|(?<=\w)-(?=\w)")


def read_opinions(typed: Sequence[tuple[str, Where]]) -> list[Opinion]:
    """All labels are read together, because 1 is a pass beside 0 and the worst rating beside 2 to 5."""
    opinions = []
    numbers = {text: _NUMBER.fullmatch(text.strip()) for text, _ in typed}
    binary = any(found and found[1] == "0" for found in numbers.values())
    rated = any(found and (found[1] > "1" or found[2]) for found in numbers.values())
    for text, where in typed:
        found = numbers[text]
        if not found:
            opinions.append(_word(text, where))
        elif binary and rated and found[1] == "0":
            cause = "the label `0` stands among ratings, which go from 1 to 5"
            raise SetupError(cause, "Use ratings from 1 to 5, or `pass` and `fail`.", where)
        elif not binary and not rated:
            cause = "the label `1` could mean a pass, or the worst rating from 1 to 5"
            raise SetupError(cause, "Write `pass`, or `1/5` for the rating.", where)
        else:
            number = int(found[1])
            opinions.append(Opinion(number >= PASS_RATING, rating=number) if rated else Opinion(number == 1))
    return opinions


def _word(text: str, where: Where) -> Opinion:
    opinion = _WORDS.get(_DECORATION.sub("", text).casefold())
    if opinion is None:
        fix = (
            "Write `pass` or `fail`, a whole rating from 1 to 5, or for `pairwise` one of `output`,"
            " `baseline` and `tie`. Leave it empty if you are unsure."
        )
        raise SetupError(f"{quote(text)} is not a label that gate knows", fix, where)
    return opinion
