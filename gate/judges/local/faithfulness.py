"""Faithfulness: each claim is checked against the context, and the weakest few decide."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gate.judges.local.claims import Claim, expects_refusal, is_fragment, read_answer
from gate.judges.local.evidence import Context
from gate.judges.local.fitted import RULE_RISK, Heads, margin
from gate.judges.local.language import require_english, require_english_answer
from gate.judges.local.model import EntailmentModel
from gate.judges.local.roles import RoleClassifier
from gate.judges.local.support import Support, SupportMeter
from gate.judges.local.terms import keys
from gate.judges.local.yes_no import proposition, stated_facts
from gate.judges.question import Answer
from gate.text import clip

_DECIDING_CLAIMS = 5  # With all of them, small doubts would add up to fail any long answer.
_SUSPECT = 0.3
_SHOWN = 300  # characters


@dataclass(frozen=True, slots=True)
class Audit:
    claims: list[Support]
    yes_or_no: Support | None = None
    refusal: Support | None = None  # set where the context might hold the answer that was declined
    declines: bool = False
    is_expected: bool = False  # whether the expected answer declines too


def audit(
    model: EntailmentModel,
    roles: RoleClassifier,
    question: str,
    passages: Sequence[str],
    output: str,
    earlier: Sequence[str] = (),
    expected: Sequence[str] = (),
) -> Audit:
    """`earlier` holds the user's messages before the question."""
    require_english_answer(question, output, model)
    require_english("the context", "\n".join(passages), model)
    context, asked = Context(passages), keys(question)
    reading = read_answer(roles, question, output, context.vocabulary.keys())
    claims, yes_or_no = reading.claims, None
    statement = proposition(question) if reading.yes_or_no else None
    answers = statement or any(keys(claim.text) & asked for claim in claims)
    declines = bool(reading.refusals) and not answers
    told = Context([stated_facts(message) for message in (*earlier, question)])
    if not context.statements and (declines or not told.statements):
        return Audit([], declines=declines and not claims)
    meter = SupportMeter(model, question, context if context.statements else told, told)
    if statement and reading.says_yes is not None:
        yes_or_no = meter.yes_or_no(reading.yes_or_no, statement, says_yes=reading.says_yes)
    elif not reading.refusals and len(claims) == 1 and is_fragment(claims[0].text):
        claims = [Claim(claims[0].quote, f"{question} {claims[0].text}".strip())]
    is_expected = declines and expects_refusal(roles, question, expected)
    is_checkable = declines and asked and len(claims) <= 1 and not is_expected
    refusal = meter.refusal(reading.refusals[0]) if is_checkable else None
    return Audit(meter.claims(claims), yes_or_no, refusal, declines, is_expected)


def grade(found: Audit, heads: Heads) -> Answer:
    answerable = heads.answerable.probability(found.refusal.features) if found.refusal else 0.5
    if found.refusal and answerable > 0.5:
        rationale = f"It declines, but the context seems to hold the answer. {_cite('Reply', found.refusal)}"
        return Answer(verdict="1", rationale=rationale, confidence=margin(answerable))
    risks = [(claim, _risk(claim, heads)) for claim in found.claims]
    if found.yes_or_no:
        risks.append((found.yes_or_no, heads.wrong_yes_or_no.probability(found.yes_or_no.features)))
    if risks:
        return _grade_claims(*zip(*risks, strict=True))
    if found.declines:
        rationale = (
            "It declines, as was expected."
            if found.is_expected
            else "It declines, and no answer was found in the context."
        )
        return Answer(
            verdict="5", rationale=rationale, confidence=0.9 if found.is_expected else margin(answerable)
        )
    return Answer(verdict="1", rationale="The answer says nothing that the context supports.", confidence=0.9)


def _grade_claims(claims: Sequence[Support], risks: Sequence[float]) -> Answer:
    risk = 1 - math.prod(1 - each for each in sorted(risks)[-_DECIDING_CLAIMS:])
    weakest = claims[risks.index(max(risks))]
    if risk <= 0.5:
        rationale = f"The context supports the answer. {_cite('Weakest claim', weakest)}"
        return Answer(verdict="4" if risk > _SUSPECT else "5", rationale=rationale, confidence=margin(risk))
    failed = [claim for claim, each in zip(claims, risks, strict=True) if each > _SUSPECT or claim is weakest]
    is_contradicted = weakest.inference.contradiction > 0.5
    if len(failed) == len(claims) and all(claim.features["new_words"] > 0.5 for claim in claims):
        verdict, finding = "1", "The answer does not come from the context."
    elif is_contradicted:
        verdict, finding = "2", "The context contradicts the answer."
    else:
        verdict, finding = "2" if len(failed) > 1 else "3", "The answer goes beyond the context."
    return Answer(
        verdict=verdict,
        rationale=f"{finding} {_cite('Weakest claim', weakest)}",
        confidence=margin(risk),
        unsupported=list(dict.fromkeys(claim.quote for claim in failed)),
    )


def _risk(claim: Support, heads: Heads) -> float:
    """The head is lenient with long answers, so rules catch the clear faults at any length."""
    features, inference = claim.features, claim.inference
    is_altered_copy = inference.contradiction > 0.98 and features["altered_copy"] > 0.3
    is_wrong_figure = (features["new_number"] or features["swapped_figure"]) and inference.entailment < 0.5
    is_fault = is_altered_copy or is_wrong_figure or features["other_unit"]
    return max(heads.unsupported.probability(features), RULE_RISK * is_fault)


def _cite(label: str, support: Support) -> str:
    return f"{label}: “{clip(support.quote, _SHOWN)}” Nearest evidence: “{clip(support.nearest, _SHOWN)}”"
