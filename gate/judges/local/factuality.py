"""Factuality: entailment in both directions between the answer and what was expected."""

from collections.abc import Sequence

from gate.judges.local.amounts import Amounts
from gate.judges.local.claims import expects_refusal, read_answer
from gate.judges.local.fitted import RULE_RISK, Heads, margin
from gate.judges.local.language import is_foreign, require_english, require_english_answer
from gate.judges.local.model import EntailmentModel
from gate.judges.local.reference_match import ReferenceMatch, ReferenceMatcher
from gate.judges.local.roles import RoleClassifier
from gate.judges.local.sentences import as_sentence
from gate.judges.local.terms import keys
from gate.judges.local.yes_no import Proposition, leading_yes_or_no, proposition
from gate.judges.question import Answer
from gate.text import clip

_SHOWN = 300  # characters
_CERTAIN = 0.9
_ANY_QUESTION = Proposition("Yes.", "No.")
_FINDINGS = {
    "A": "The answer gives only part of what was expected.",
    "B": "The answer gives what was expected, and more.",
    "C": "The answer gives what was expected.",
    "D": "The answer does not give what was expected.",
}


def compare(
    model: EntailmentModel, roles: RoleClassifier, question: str, expected: Sequence[str], output: str
) -> list[ReferenceMatch] | Answer:
    """How the answer matches the expected ones, or the verdict where a refusal or a yes or no settles it."""
    require_english_answer(question, output, model)
    if all(is_foreign(reference, model) for reference in expected):
        require_english("the expected answer", expected[0], model)
    reading, asked = read_answer(roles, question, output, keys(" ".join(expected))), proposition(question)
    if reading.refusals and not reading.claims and expects_refusal(roles, question, expected):
        return Answer(verdict="C", rationale="The answer declines, as was expected.", confidence=0.9)
    said = [as_sentence(claim.text) for claim in reading.claims]
    if reading.says_yes is not None:
        agreeing = [each for each in expected if not _opposes(model, each, asked, says_yes=reading.says_yes)]
        if not agreeing:
            rationale = f"{_FINDINGS['D']} {_quotes(expected[0], reading.yes_or_no)}"
            return Answer(verdict="D", rationale=rationale, confidence=0.9)
        expected = agreeing
        said.insert(0, (asked or _ANY_QUESTION).stated(says_yes=reading.says_yes))
    expected = [_spelled_out(each, asked or _ANY_QUESTION) for each in expected]
    text = Amounts("\n".join(expected)).respell(" ".join(said) or output)
    return ReferenceMatcher(model, question.strip(), text).compare(expected)


def _opposes(model: EntailmentModel, reference: str, asked: Proposition | None, *, says_yes: bool) -> bool:
    """Whether the expected answer gives the other reply, in a word or by what it states."""
    if (expects_yes := leading_yes_or_no(reference)[0]) is not None:
        return expects_yes != says_yes
    if not asked:
        return False
    inference = model.infer(reference, asked.affirmed)
    return (inference.contradiction if says_yes else inference.entailment) > _CERTAIN


def _spelled_out(reference: str, asked: Proposition) -> str:
    """The expected answer after its yes or no. A bare one becomes the statement that it makes."""
    says_yes, rest = leading_yes_or_no(reference)
    return rest if says_yes is None or keys(rest) else asked.stated(says_yes=says_yes)


def _quotes(reference: str, nearest: str) -> str:
    return f"Expected: “{clip(reference, _SHOWN)}” Nearest claim: “{clip(nearest, _SHOWN)}”"


def grade(matches: list[ReferenceMatch] | Answer, heads: Heads) -> Answer:
    if isinstance(matches, Answer):
        return matches
    chance, best = max(((_chance(each, heads), each) for each in matches), key=lambda pair: pair[0])
    is_implied = best.backward.entailment > 0.5
    verdict = ("C" if is_implied else "B") if chance > 0.5 else "A" if is_implied else "D"
    quotes = _quotes(best.reference, best.nearest)
    return Answer(verdict=verdict, rationale=f"{_FINDINGS[verdict]} {quotes}", confidence=margin(chance))


def _chance(match: ReferenceMatch, heads: Heads) -> float:
    """The probability that the answer gives all that the reference does.

    The head is fitted on people's labels, which forgive a partial answer. The rubric does not.
    """
    chance = heads.correct.probability(match.features)
    left_out = match.missing >= 3 and match.forward.entailment < 0.5
    if left_out or match.missing - match.added >= 4:
        chance = min(chance, 1 - match.backward.entailment)
    is_flat_contradiction = match.forward.contradiction > 0.98 or match.features["other_unit"]
    return min(chance, 1 - max(match.retraction, RULE_RISK * is_flat_contradiction))
