"""Measuring how well an answer agrees with an expected one, by the model and by the words they share."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from rapidfuzz import fuzz, process

from gate.judges.local.amounts import Amounts
from gate.judges.local.evidence import Context
from gate.judges.local.fitted import Features, log_odds
from gate.judges.local.model import EntailmentModel, Inference, cosines
from gate.judges.local.sentences import sentences
from gate.judges.local.swaps import has_swapped_figure
from gate.judges.local.terms import Term, content_terms, is_negated, keys, terms

_REFERENCES_READ = 3
_READ_WHOLE = 90  # words
_PHRASE_WORDS = 6
_SAME_SPELLING = 80  # percent


class _Summary(NamedTuple):
    topic: frozenset[str]
    numbers: frozenset[str]
    is_negated: bool


@dataclass(frozen=True, slots=True)
class ReferenceMatch:
    reference: str
    nearest: str  # the answer's sentence that bears most on the reference
    forward: Inference  # Does the answer imply the reference?
    backward: Inference
    missing: int  # words of the reference
    added: int  # words of the answer
    retraction: float  # the probability that the answer also states the reference with another fact in it
    features: Features


class ReferenceMatcher:
    def __init__(self, model: EntailmentModel, question: str, output: str) -> None:
        self._model = model
        self._question = question + "?" if question[-1:].isalnum() else question
        self._asked = keys(question)
        self._output = output
        self._sentences = Context([output])
        self._is_long = len(output.split()) > _READ_WHOLE
        self._by_topic: dict[frozenset[str], dict[_Summary, str]] = defaultdict(dict)
        for statement in self._sentences.statements:
            summary = _summary(statement.text)
            self._by_topic[summary.topic][summary] = statement.text
        self._said = {word.key: word for word in terms(output)}
        news = [word.text for word in self._said.values() if word.is_content and word.key not in self._asked]
        self._vectors = model.word_vectors(news)

    def compare(self, expected: Sequence[str]) -> list[ReferenceMatch]:
        """Compare the answer with those of the expected answers that it most resembles."""
        ranked = sorted(expected, key=self._resemblance, reverse=True)
        accepted = self._asked.union(*map(keys, expected))
        added = [word for word in self._said.values() if word.is_content and word.key not in accepted]
        return [self._weakest_part(reference, added) for reference in ranked[:_REFERENCES_READ]]

    def _weakest_part(self, reference: str, added: list[Term]) -> ReferenceMatch:
        """A long reference is compared a sentence at a time, and needs each of them."""
        whole = Context([reference])
        parts = [reference]
        if len(reference.split()) > _READ_WHOLE and whole.statements:
            copied = {statement.text for statement in self._sentences.statements}
            parts = [each.text for each in whole.statements if each.text not in copied]
        facts = {_summary(statement.text) for statement in whole.statements}
        found = (self._match(part, whole, facts, added) for part in parts or [whole.statements[0].text])
        return min(found, key=lambda each: each.forward.entailment * (1 - each.retraction))

    def _match(
        self, reference: str, whole: Context, facts: set[_Summary], added: list[Term]
    ) -> ReferenceMatch:
        wanted = dict.fromkeys(self._asked, 0.5) | dict.fromkeys(keys(reference), 1.0)
        chosen = self._sentences.evidence(wanted, _READ_WHOLE)
        answer = self._sentences.text({0, *chosen}) if self._is_long and chosen else self._output
        grounds = reference
        if sum(len(statement.terms) for statement in whole.statements) > _READ_WHOLE:
            grounds = whole.text(whole.evidence(dict.fromkeys(keys(answer), 1.0), 2 * _READ_WHOLE))
        forward, backward = self._infer(answer, reference), self._infer(grounds, answer)
        stated = self._model.infer(
            f"Question: {self._question} Answer: {answer}",
            reference if len(reference.split()) > _PHRASE_WORDS else f"The answer is {reference}.",
        )
        missing = [word for word in self._essentials(reference) if not self._is_said(word)]
        features = {
            "implies": log_odds(forward.entailment),
            "states": log_odds(stated.entailment),
            "contradicts": log_odds(stated.contradiction),
            "implied": log_odds(backward.entailment),
            "contradicted": log_odds(backward.contradiction),
            "recall": self._recall(reference),
            "similarity": self._similarity(self._essentials(reference)),
            "missing": math.log1p(len(missing)),
            "negation": is_negated(reference) != is_negated(answer),
            "other_number": any(w.is_number for w in missing) and any(w.is_number for w in added),
            "other_unit": Amounts(reference).has_other_unit(answer)
            and Amounts(answer).has_other_unit(reference),
            "swapped_figure": any(
                has_swapped_figure(each, sentences(reference)) for each in sentences(answer)
            ),
            "other_name": any(w.text.capitalize() in reference for w in missing if not w.is_number)
            and any(w.is_name for w in added),
        }
        nearest = self._sentences.statements[chosen[0]].text if chosen else self._output
        retraction, nearest = max(
            [(0.0, nearest), *self._retractions(reference, facts)], key=lambda pair: pair[0]
        )
        return ReferenceMatch(
            reference, nearest, forward, backward, len(missing), len(added), retraction, features
        )

    def _infer(self, premise: str, hypothesis: str) -> Inference:
        return self._model.infer(*(f"{self._question} {text}".strip() for text in (premise, hypothesis)))

    def _retractions(self, reference: str, facts: set[_Summary]) -> Iterator[tuple[float, str]]:
        """Sentences that repeat the reference but for a number or a negation. Beside a sentence that agrees,
        the model would overlook them."""
        topic = _summary(reference).topic
        for summary, sentence in self._by_topic[topic].items() if len(topic) >= 2 else ():
            if summary not in facts:
                yield self._model.infer(sentence, reference).contradiction, sentence

    def _resemblance(self, reference: str) -> tuple[float, float]:
        return self._recall(reference), fuzz.token_set_ratio(reference, self._output, processor=str.casefold)

    def _recall(self, reference: str) -> float:
        return fmean(list(map(self._is_said, self._essentials(reference))) or [0])

    def _similarity(self, essentials: list[Term]) -> float:
        """How near in meaning the answer's closest word is to each of these, on average."""
        rows = cosines(self._model.word_vectors([word.text for word in essentials]), self._vectors)
        return float(rows.max(axis=1).mean()) if rows.size else 0.0

    def _essentials(self, reference: str) -> list[Term]:
        """Its words that are not already in the question."""
        content = content_terms(reference)
        return [word for word in content if word.key not in self._asked] or content or terms(reference)

    def _is_said(self, word: Term) -> bool:
        if word.key in self._said or word.is_number:
            return word.key in self._said
        return bool(
            process.extractOne(word.key, self._said.keys(), scorer=fuzz.ratio, score_cutoff=_SAME_SPELLING)
        )


def _summary(text: str) -> _Summary:
    numbers = frozenset(word.key for word in content_terms(text) if word.is_number)
    return _Summary(frozenset(keys(text) - numbers), numbers, is_negated(text))
