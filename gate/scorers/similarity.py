"""Scorers that measure how close the output is to the nearest accepted answer."""

import re
from collections import Counter
from itertools import pairwise
from typing import ClassVar, Literal

from gate.errors import Unavailable
from gate.scorers.base import MinScore, Subject
from gate.scorers.comparing import UNSPACED, normalise
from gate.scorers.matching import TextScorer


class Similarity(TextScorer):
    main_option: ClassVar[str | None] = "min_score"
    quick_length: ClassVar[int] = 10_000
    most_steps: ClassVar[float] = 1e11  # the work can be the product of the lengths

    def similarity(self, output: str, targets: list[str]) -> float:
        raise NotImplementedError

    def measure(self, subject: Subject) -> tuple[float, str]:
        texts = (subject.output, *self.targets(subject.case))
        output, *targets = (normalise(text, self.ignore_case).strip() for text in texts)
        if output in targets:
            score = 1.0
        elif len(output) * max(map(len, targets)) > self.most_steps:
            raise Unavailable(f"the texts are too long for `{self.kind}` to compare")
        else:
            score = min(self.similarity(output, targets), 1.0)
        return score, f"Similarity is {score:.3f}; the pass mark is {self.min_score:g}."


class Levenshtein(Similarity):
    """1 minus the edit distance over the longer text's length."""

    kind: ClassVar[str] = "levenshtein"
    libraries: ClassVar[tuple[str, ...]] = ("rapidfuzz",)

    min_score: MinScore = 0.8

    def similarity(self, output: str, targets: list[str]) -> float:
        from rapidfuzz.distance.Levenshtein import normalized_similarity

        return max(normalized_similarity(output, each) for each in targets)


class Rouge(Similarity):
    """The ROUGE F-measure, over words in any script."""

    kind: ClassVar[str] = "rouge"
    libraries: ClassVar[tuple[str, ...]] = ("rapidfuzz", "regex")

    min_score: MinScore = 0.5
    variant: Literal["rougeL", "rouge1", "rouge2"] = "rougeL"

    def similarity(self, output: str, targets: list[str]) -> float:
        words = _words(output)
        return max(self._f_measure(words, _words(each)) for each in targets)

    def _f_measure(self, one: list[str], other: list[str]) -> float:
        from rapidfuzz.distance import LCSseq

        if self.variant == "rouge2" and min(len(one), len(other)) > 1:
            one, other = (list(map(" ".join, pairwise(words))) for words in (one, other))
        elif self.variant == "rouge2":  # a single word has no pairs
            return bool(one) and one == other
        if self.variant == "rougeL":
            shared = LCSseq.similarity(one, other)
        else:
            shared = (Counter(one) & Counter(other)).total()
        return 2 * shared / (len(one) + len(other) or 1)


def _words(text: str) -> list[str]:
    """Where a script has no spaces, each letter counts as a word, with its vowel signs."""
    import regex  # unlike `re`, it counts vowel signs as parts of words

    return regex.findall(rf"(?=\w)[{UNSPACED}]\p{{M}}*|[^\W{UNSPACED}]+", normalise(text, ignore_case=True))


class Bleu(Similarity):
    """Sentence BLEU, from 0 to 1, with every accepted answer as a reference."""

    kind: ClassVar[str] = "bleu"
    extra: ClassVar[str | None] = "metrics"
    libraries: ClassVar[tuple[str, ...]] = ("sacrebleu",)
    quick_length: ClassVar[int] = 3_000
    most_steps: ClassVar[float] = float("inf")

    min_score: MinScore = 0.3

    def similarity(self, output: str, targets: list[str]) -> float:
        from sacrebleu import sentence_bleu

        def spaced(text: str) -> str:
            return re.sub(f"[{UNSPACED}]", r" \g<0> ", text)

        return float(sentence_bleu(spaced(output), [spaced(each) for each in targets]).score) / 100
