"""Measuring how well the context supports one claim, by the model and by the words they share."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
import regex

from gate.judges.local.amounts import Amounts
from gate.judges.local.claims import Claim
from gate.judges.local.evidence import Context
from gate.judges.local.fitted import Features, log_odds
from gate.judges.local.model import EntailmentModel, Inference, cosines
from gate.judges.local.sentences import as_sentence
from gate.judges.local.swaps import has_swapped_figure
from gate.judges.local.terms import NEGATIONS, Term, content_terms, is_negated, keys, stem, terms
from gate.judges.local.yes_no import Proposition, proposition

_EVIDENCE_WORDS = 110
_TOLD_WORDS = 40
_LONG_ANSWER = 8  # claims
_ITEM_WORDS = 8
_NEAR = 4  # content words
# Cosines between word vectors: unrelated words score about 0, and synonyms from 0.3 to 0.6.
_UNRELATED, _RELATED, _SAME = 0.15, 0.3, 0.55
_CLAUSE_BREAK = regex.compile(r"\b(?:but|while|although|though|however)\b|;", regex.IGNORECASE)
_VERBATIM = Inference(entailment=0.999, neutral=0.0005, contradiction=0.0005)


@dataclass(frozen=True, slots=True)
class Support:
    quote: str
    nearest: str
    inference: Inference
    features: Features


class SupportMeter:
    def __init__(self, model: EntailmentModel, question: str, context: Context, told: Context) -> None:
        """`told` holds what the user stated."""
        self._model = model
        self._question = question
        self._asked = keys(question) | told.vocabulary.keys()
        self._told = told
        self._context = context
        self._amounts = Amounts("\n".join(each.text for each in (*context.statements, *told.statements)))
        self._known = list(context.vocabulary.values())
        self._vectors = model.word_vectors([word.text for word in self._known])
        self._by_text = {statement.text.rstrip(".。"): statement for statement in context.statements}
        flags = {statement.flag for statement in context.statements if statement.flag}
        values = Counter(flag.key for flag in flags)
        self._flags = {flag for flag in flags if values[flag.key] == 1}
        self._prose = {key for s in context.statements if not s.flag for key in s.keys}
        self._neighbours = {
            frozenset((key, other))
            for statement in (*context.statements, *told.statements)
            for content in [[word.key for word in statement.terms if word.is_content]]
            for index, key in enumerate(content)
            for other in content[index + 1 : index + 1 + _NEAR]
        }

    def claims(self, claims: list[Claim]) -> list[Support]:
        claims = [Claim(claim.quote, self._amounts.respell(claim.text)) for claim in claims]
        reworded = sum(
            claim.text.rstrip(".。") not in self._by_text for claim in claims if _is_prose(claim.text)
        )
        # The sentences of a long answer refer to each other, so the model often doubts a sound one.
        length = math.log(min(max(reworded, 1), _LONG_ANSWER))
        before = ["", *(as_sentence(claim.text) for claim in claims)]
        return [self._claim(claim, previous, length) for claim, previous in zip(claims, before, strict=False)]

    def _claim(self, claim: Claim, previous: str, length: float) -> Support:
        content = content_terms(claim.text)
        said = {word.key for word in content}
        synonyms = self._synonyms(content)
        copied = self._by_text.get(claim.text.rstrip(".。"))
        chosen = [] if copied else self._search(claim.text, synonyms)
        sources = [copied] if copied else [self._context.statements[index] for index in chosen]
        evidence = copied.text if copied else self._context.text(chosen)
        closeness = len(sources[0].keys & said) / (len(said) or 1)
        inference = alone = _VERBATIM if copied else self._model.infer(evidence, claim.text)
        # A doubted claim is read again beside the user's words and the previous claim, which may hold what it
        # refers to. Neither can outweigh a context that says otherwise about the same thing.
        if alone.entailment < 0.5 and not (alone.contradiction > 0.9 and closeness >= 0.5):
            setting = f"{self._told_about(said)} {evidence} {previous}".strip()
            inference = max(alone, self._model.infer(setting, claim.text))

        new = {key: word for word in content if (key := word.key) in synonyms.keys() - self._asked}
        strangeness = sum(np.interp(synonyms[key][1], (_UNRELATED, _SAME), (1, 0)) for key in new)
        runs = [len(list(run)) for is_new, run in groupby(w.key in new for w in content) if is_new]
        new_pairs = [
            (a, b) for a, b in pairwise(content) if frozenset((a.key, b.key)) not in self._neighbours
        ]
        in_evidence = keys(evidence) | self._asked
        features = {
            "entailment": log_odds(inference.entailment),
            "entailment_alone": log_odds(alone.entailment),
            "contradiction": log_odds(alone.contradiction),
            "altered_copy": inference.contradiction * closeness**2,
            "answer_length": length,
            "entailment_by_length": log_odds(inference.entailment) * length,
            "new_words": float(strangeness) / (len(content) or 1),
            "new_phrase": math.log1p(max(runs, default=0)),
            "new_pairs": math.log1p(len(new_pairs)),
            "new_number": any(word.is_number for word in new.values()),
            "other_unit": self._amounts.has_other_unit(claim.text),
            "swapped_figure": not copied and has_swapped_figure(claim.text, (s.text for s in sources)),
            "new_name": any(word.is_name and word.key not in in_evidence for word in content),
            "new_negation": is_negated(claim.text) and not is_negated(evidence),
            "against_flag": self._goes_against_a_flag(claim.text),
            "structured": bool(self._flags),
        }
        return Support(claim.quote, sources[0].text, inference, features)

    def yes_or_no(self, quote: str, asked: Proposition, *, says_yes: bool) -> Support:
        """Measure whether the context gives the same yes or no, for what the user said of their own case."""
        nearest, evidence, new_words = self._look_up(self._question)
        told = self._told_about(self._asked)

        def infer(premise: str, hypothesis: str) -> Inference:
            return self._model.infer(premise.strip(), self._amounts.respell(hypothesis).strip())

        def agreement(inference: Inference, *, with_yes: bool) -> float:
            lean = log_odds(inference.entailment) - log_odds(inference.contradiction)
            return lean if with_yes == says_yes else -lean

        inference = infer(f"{told} {evidence}", asked.stated(says_yes=says_yes))
        features = {
            "entailment": log_odds(inference.entailment),
            "evidence_agrees": agreement(infer(evidence, f"{told} {asked.affirmed}"), with_yes=True),
            "nearest_agrees": agreement(infer(f"{told} {nearest}", asked.denied), with_yes=False),
            # A context that never mentions something is no ground for a yes, but often is for a no.
            "new_words": new_words if says_yes else 0,
        }
        return Support(quote, nearest, inference, features)

    def refusal(self, quote: str) -> Support:
        """Measure whether the context answers the question that was declined."""
        nearest, evidence, new_words = self._look_up(self._question)
        asked = proposition(self._question)
        inference = self._model.infer(evidence, asked.affirmed if asked else self._question)
        return Support(
            quote, nearest, inference, {"neutral": log_odds(inference.neutral), "new_words": new_words}
        )

    def _told_about(self, wanted: set[str]) -> str:
        return self._told.text(self._told.evidence(dict.fromkeys(wanted, 1.0), _TOLD_WORDS))

    def _look_up(self, text: str) -> tuple[str, str, float]:
        """The nearest statement, the evidence, and the share of the text's words that the context lacks."""
        content = content_terms(text)
        synonyms = self._synonyms(content)
        chosen = self._search(text, synonyms)
        absent = sum(np.interp(cosine, (_UNRELATED, _SAME), (1, 0)) for _, cosine in synonyms.values())
        nearest = self._context.statements[chosen[0]].text
        return nearest, self._context.text(chosen), float(absent) / (len(content) or 1)

    def _synonyms(self, content: list[Term]) -> dict[str, tuple[str, float]]:
        """For each word that the context lacks, the key of its closest word there, and their cosine."""
        absent = {word.key: word.text for word in content if word.key not in self._context.vocabulary}
        rows = cosines(self._model.word_vectors(list(absent.values())), self._vectors)
        return {
            key: (self._known[row.argmax()].key, float(row.max()))
            for key, row in zip(absent, rows, strict=True)
        }

    def _search(self, text: str, synonyms: dict[str, tuple[str, float]]) -> list[int]:
        related = {
            other: cosine for key, (other, cosine) in synonyms.items() if cosine > _RELATED and key.isalpha()
        }
        compounds = {stem(first.text + second.text) for first, second in pairwise(terms(text))}
        return self._context.evidence(related | dict.fromkeys(keys(text) | compounds, 1.0), _EVIDENCE_WORDS)

    def _goes_against_a_flag(self, text: str) -> bool:
        """Whether it affirms a false field, denies a true one or settles a null one."""
        for clause in _CLAUSE_BREAK.split(text) if self._flags else ():
            found = terms(clause.replace("-", "")) + terms(clause)
            ends_in_denial = bool(regex.search(r"\b(?:is|are)(?: not|n['’]t| out of)\b", clause))
            for index, word in enumerate(found):
                denied = ends_in_denial or any(before.text in NEGATIONS for before in found[:index])
                is_unknown = (word.key, None) in self._flags and (denied or word.key not in self._prose)
                if is_unknown or (word.key, denied) in self._flags:
                    return True
        return False


def _is_prose(text: str) -> bool:
    """Whether it is a sentence, and not a table's cell or a short item of a list."""
    return not text[-1].isalnum() or len(text.split()) > _ITEM_WORDS
