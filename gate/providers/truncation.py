"""Ollama drops what does not fit its window and answers anyway. Only its token count shows it."""

import re

from gate.errors import Unavailable

SMALLEST_CUT = 1000  # tokens: half of the smallest window in use
_LATIN = "A-Za-z\u00c0-\u036f\u1e00-\u1eff"
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Pieces that need a token each, at the least: a word, three digits, two CJK characters, five of another
# script, or a run of punctuation.
_PIECE = (  # slow to compile, and seldom needed
    rf"[!-/:-@\[-`{{-~]?[{_LATIN}]{{1,16}}|\d{{1,3}}|[{_CJK}]{{1,2}}|[^\x00-\x7f\s]{{1,5}}|[!-/:-@\[-`{{-~]+"
)


def refuse_silent_cut(text: str, tokens_read: int) -> None:
    if tokens_read < SMALLEST_CUT:
        return
    # Some gateways report characters / 4, which is too few for Chinese or JSON. So the count must also be
    # well under that, or be round, as half a window is.
    is_round = any((tokens_read + 2) % step <= 10 for step in (1024, 500))
    if (is_round or tokens_read < len(text) / 5) and tokens_read < (fewest := re.subn(_PIECE, "", text)[1]):
        raise Unavailable(
            f"the input is too long: the server read only {tokens_read:,} tokens of at least {fewest:,}. "
            "Raise its context length."
        )
