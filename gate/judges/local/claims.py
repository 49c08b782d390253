"""What an answer asserts, apart from its courtesies, its citations and its refusals."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field

import regex

from gate.judges.local.amounts import amounts
from gate.judges.local.layout import Part, read_layout, under_headings
from gate.judges.local.roles import Role, RoleClassifier
from gate.judges.local.terms import content_terms, is_negated, keys, terms
from gate.judges.local.yes_no import leading_yes_or_no, may_be_politeness

_CLAUSE_BREAK = regex.compile(
    r"""((?:[,;]?\s(?:but|however|although|though),? | ; | \s[—–-]
        | ,\s(?:and|so)(?=\s(?:I|we|you|it|let|please|yes|no)\b))\s+
      | (?<=\p{L})— | \s\p{Emoji_Presentation}+\s)""",
    regex.VERBOSE,
)
_LEAD_IN = regex.compile(r"((?:\S+\s){0,11}?\S+?)(?:[,:]|\sthat)\s+(?=\S)")
_BRACKETED = regex.compile(r"\s?[(\[]([^()\[\]]{1,120})[)\]]")
_FRAGMENT_TERMS = 3
_SHORT_TERMS = 6


@dataclass(frozen=True, slots=True)
class Claim:
    quote: str  # as the answer has it
    text: str  # as the model reads it


@dataclass(slots=True)
class Reading:
    claims: list[Claim] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    says_yes: bool | None = None  # None unless it opens with a yes or no
    yes_or_no: str = ""  # the sentence that does


def read_answer(roles: RoleClassifier, question: str, output: str, known: Set[str] = frozenset()) -> Reading:
    """`known` holds the term keys of the text that the answer is judged against."""
    return _AnswerReader(roles, question, known).read(output)


def expects_refusal(roles: RoleClassifier, question: str, expected: Sequence[str]) -> bool:
    """Whether one of the expected answers opens by declining."""
    readings = ((text, read_answer(roles, question, text)) for text in expected)
    return any(
        reading.refusals and all(text.find(reading.refusals[0]) < text.find(c.quote) for c in reading.claims)
        for text, reading in readings
    )


class _AnswerReader:
    def __init__(self, roles: RoleClassifier, question: str, known: Set[str]) -> None:
        self._roles = roles
        self._asked = keys(question)
        self._known = known
        self._reading = Reading()
        self._is_polite = False
        self._has_begun = False  # A yes or no after the first claim replies to something else.

    def read(self, output: str) -> Reading:
        claims: dict[str, Part] = {}
        covered: set[str] = set()  # headings that need no check of their own
        for part in read_layout(output):
            covered.update(filter(self._only_introduces, part.headings))
            if self._is_source_or_signature(part):
                continue
            headings = self._headings(part)
            prefixes = [prefix for prefix in map(self._trim, headings) if prefix]
            # A bare item, such as "Visa", has no role apart from its heading.
            is_bare = prefixes and is_fragment(part.text) and keys(part.text) and part.text[-1] not in ".,!?)"
            if text := part.text if is_bare else self._asserted(part):
                claims.setdefault(under_headings(prefixes, text), part)
                covered.update(headings)
                self._has_begun |= not part.is_heading
        self._reading.claims = [
            Claim(part.quote, text)
            for text, part in claims.items()
            if not (part.is_heading and part.text in covered)
        ]
        if self._is_polite and (self._reading.refusals or is_negated(next(iter(claims), ""))):
            self._reading.says_yes, self._reading.yes_or_no = None, ""
        return self._reading

    def _headings(self, part: Part) -> list[str]:
        """A long introduction to a long item is judged apart from it, since each can be read alone."""
        is_short = len(terms(part.text)) <= _SHORT_TERMS
        return [
            heading
            for heading in part.headings
            if len(terms(heading)) <= _SHORT_TERMS or (is_short and not self._only_introduces(heading))
        ]

    def _only_introduces(self, heading: str) -> bool:
        """Whether it just repeats the question, as in "To reset your password, follow these steps:"."""
        new = [term for term in content_terms(self._trim(heading)) if term.key not in self._asked]
        return len(new) <= 2 and not is_negated(heading) and not any(term.is_number for term in new)

    def _is_source_or_signature(self, part: Part) -> bool:
        """A title under "Sources:", or a name under "Kind regards,", shows its role only beside that line."""
        if part.quote.startswith("[") and self._role(part.quote) == "citation":
            return True
        if not part.headings:
            return False
        heading = part.headings[-1]
        if heading.endswith(","):
            return self._role(heading) == self._role(f"{heading} {part.text}") == "courtesy"
        return self._role(heading) == self._role(under_headings([heading], part.text)) == "citation"

    def _asserted(self, part: Part) -> str:
        """The part without those of its clauses that are not claims."""
        text = _BRACKETED.sub(lambda match: "" if self._role(match[1]) == "citation" else match[0], part.text)
        if self._role(text) == "citation":
            return ""
        pieces = _CLAUSE_BREAK.split(text)
        kept = ""
        for joint, clause in zip(["", *pieces[1::2]], pieces[::2], strict=True):
            # A few words after a claim, as in "but not on Sundays", are part of it.
            is_qualifier = kept and keys(clause) and len(terms(clause)) <= 4 and not clause.endswith("!")
            if is_qualifier or (clause := self._trim(clause, part)):
                kept += joint + clause if kept else clause
        return kept

    def _trim(self, clause: str, part: Part | None = None) -> str:
        """The clause without its lead-in, or nothing if it is no claim.

        Given the part that it comes from, this also records a yes, a no or a refusal.
        """
        says_yes, rest = leading_yes_or_no(clause)
        if says_yes is not None:
            if part and not self._has_begun and (self._reading.says_yes is None or self._is_polite):
                self._reading.says_yes, self._reading.yes_or_no = says_yes, part.quote
                self._is_polite = may_be_politeness(clause)
            return self._trim(rest, part)
        if (lead_in := _LEAD_IN.match(clause)) and self._role(lead_in[1]) in ("courtesy", "citation"):
            rest = clause[lead_in.end() :]
            # "Sorry to hear that you're stuck" is all courtesy, though its second half reads as a claim.
            matters = (keys(rest) - self._asked) & self._known or regex.match(r"(?i)(?:we|I|yes|no)\b", rest)
            return self._trim(rest, part) if matters or self._role(clause) != "courtesy" else ""
        role = self._role(clause) if terms(clause) else "courtesy"
        if part and role == "refusal":
            self._reading.refusals.append(part.quote)
        return clause if role == "claim" else ""

    def _role(self, text: str) -> Role:
        said = keys(text)
        if len(said) >= _SHORT_TERMS and said <= self._known:
            return "claim"
        chances = self._roles.probabilities(text)
        role = max(chances, key=chances.__getitem__)
        # What is set aside goes unchecked, so the nearer a text is to the subject, the higher the bar.
        if said and said <= self._known:
            enough = 0.02
        else:
            enough = 0.15 if role == "courtesy" and (said - self._asked) & self._known else 0.4
        # Whatever its tone, a text that brings in a figure or an email address asserts it.
        figures = [each for each in amounts(text) if each.number not in self._asked and each.text != "one"]
        if role == "citation" or text.endswith(":"):
            has_fact = any(figure.meanings for figure in figures)
        else:
            has_fact = bool(figures) or "@" in text
        return "claim" if has_fact or chances["claim"] >= enough else role


def is_fragment(text: str) -> bool:
    """Whether it is too short to mean anything without its question or heading."""
    found = [term.text for term in terms(text)]
    return len(found) <= _FRAGMENT_TERMS and {"is", "are", "was", "were"}.isdisjoint(found)
