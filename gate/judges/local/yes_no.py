"""Reading a leading yes or no as the statement that it makes in reply to its question."""

from typing import NamedTuple

import regex

from gate.judges.local.sentences import sentences
from gate.judges.local.terms import word_set

_VERBS = word_set("do does did is are was were can could will would should may must has have am")
_POLITE = r"absolutely|certainly|definitely|of\scourse|sure(?:\sthing)?|no\sproblem"
_SHORT_ANSWER = r"(?:I|you|we|it|they|there)\s(?:\L<verbs>|wo)(?P<no>n?['’]t|\s?not)?"
_YES_OR_NO = regex.compile(
    rf"""\W*(?: (?: (?:(?:unfortunately|sadly|sorry|(?:I['’]m\s)?afraid),?\s)?(?P<no>no|nope|not)
                  | (?:{_POLITE})(?P<no>\snot)? | yes|yeah|yep|yup|correct|that['’]s\s(?:right|correct)
                )(?:,?\s{_SHORT_ANSWER})?
              | {_SHORT_ANSWER}(?=[.,!]|$)
            )\s*(?:[,.:;!—–\p{{So}}]+|\s-\s|$)\s*
      | \W*(?:yes\s(?!and\b)|(?P<no>no)\s(?=(?:I|you|we|it|they|there|the)\b))""",
    regex.VERBOSE | regex.IGNORECASE,
    verbs=_VERBS,
)
_INVERTED = regex.compile(
    r"""(?:^|[,:;—–-]\s*|^(?:so|and|but)\s)(?P<verb>\L<verbs>)(?:n?['’]t)?\s+
        (?:(?P<subject>I|you|we|it|he|she|they|there|(?:the|my|your|this|that|an?)\s\S+(?=\s))\s+)?(?P<rest>.+)""",
    regex.VERBOSE | regex.IGNORECASE,
    verbs=_VERBS,
)
# "What is…", "Can you tell me…" and "Do you know when…" ask for more than a yes or no.
_OPEN = regex.compile(
    r"""(?:^|[,:;]\s|^(?:and|so|but)\s)(?:what|which|who|where|why|how|when(?=\s\L<verbs>\b))\b
      | \bknow\s(?:wh\w+|how)\b
      | \b(?:can|could|would|will)\syou\s(?:please\s)?(?:\w+\s(?:me|us)|help|explain|check|list)\b""",
    regex.VERBOSE | regex.IGNORECASE,
    verbs=_VERBS,
)
_INDIRECT = regex.compile(r"\b(?:know|wonder(?:ing)?|tell\sme|check|confirm)\s(?:if|whether)\s([^?]+)")
_SECOND_QUESTION = regex.compile(
    r",?\s(?:and|but)\s(?:if\sso|what|which|who|where|why|how|when|\L<verbs>\s(?:I|you|we|it|there))\b.*",
    regex.IGNORECASE,
    verbs=_VERBS,
)
_OTHER_PERSON = {"i": "you", "me": "you", "my": "your", "myself": "yourself", "am": "are", "i'm": "you're"}
_OTHER_PERSON |= {"i've": "you've", "you": "we", "your": "our"}


class Proposition(NamedTuple):
    """What a yes-or-no question asks, as statements in the answerer's words."""

    affirmed: str
    denied: str

    def stated(self, *, says_yes: bool) -> str:
        return self.affirmed if says_yes else self.denied


def proposition(question: str) -> Proposition | None:
    """The statements are rough, but the model judges them far better than it does a question."""
    found = sentences(question)
    asked = next((sentence for sentence in found if sentence.endswith("?")), found[-1] if found else "")
    asked = _SECOND_QUESTION.sub("?", asked)
    if indirect := _INDIRECT.search(asked):
        asked = indirect[1] + "?"
    if _OPEN.search(asked):
        return None
    if parts := _INVERTED.search(asked):
        verb, subject, rest = parts["verb"].lower(), parts["subject"], parts["rest"]
    elif asked.endswith("?"):
        verb, subject, rest = "", None, regex.sub(r"(?i)^so,?\s|,\s[\w'’]+(?:\s\w+)?\?$", "", asked)
    else:
        return None
    rest = rest.rstrip("?.! ")
    if subject and " " not in subject:
        return Proposition(*(as_reply(f"{subject} {verb} {word}{rest}.") for word in ("", "not ")))
    statement = as_reply(f"{subject} {rest}." if subject else f"{rest}.")
    return Proposition(statement, f"It is not so that {statement}")


def leading_yes_or_no(text: str) -> tuple[bool | None, str]:
    """Whether the text opens with a yes (True), a no (False) or neither, and the rest of it."""
    match = _YES_OR_NO.match(text)
    return (not match["no"], text[match.end() :]) if match else (None, text)


def may_be_politeness(text: str) -> bool:
    """Whether its yes, like "Sure!", may only be agreeing to answer."""
    return bool(regex.match(rf"(?i)\W*(?:{_POLITE})\W*(?!\W*(?:not|you|we|it)\b)", text))


def stated_facts(message: str) -> str:
    """What a user's message states or takes for granted. What it asks a yes or no about is not a fact."""
    facts = []
    for sentence in sentences(message):
        question = _INVERTED.search(sentence)
        facts.append(sentence[: question.start()] if question else "" if proposition(sentence) else sentence)
    return as_reply("\n".join(facts))


def as_reply(text: str) -> str:
    """The user's words as the answerer would say them: "my order" becomes "your order"."""
    return regex.sub(
        r"[\w'’]+", lambda word: _OTHER_PERSON.get(word[0].lower().replace("’", "'"), word[0]), text
    )
