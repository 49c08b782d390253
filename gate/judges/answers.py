"""Reading a judge's reply. Anything short of a whole, on-scale verdict is no verdict."""

import math
import re
from collections.abc import Callable

from gate.judges.messages import CONFIDENCES
from gate.judges.question import Answer, PromptSpec
from gate.judges.reply_json import NoObject, read_object
from gate.providers.completion import Completion, Logprob
from gate.providers.retry import Retry
from gate.text import as_text, dig, quote

_VERDICT_KEY = re.compile(r'(?<!\\)"verdict"\s*:\s*"?')


def _invalid(problem: str, text: str = "") -> Retry:
    return Retry(f"{problem}: {quote(text)}" if text else problem, "invalid")


def read_answer(form: PromptSpec, judged: Callable[[], str], completion: Completion) -> Answer:
    if completion.refusal:
        raise _invalid("the judge refused", completion.refusal)
    if completion.finish != "whole":
        raise _invalid(f"the reply was cut off ({completion.finish_reason})")
    try:
        fields = read_object(completion.text, form.choices, judged)
    except NoObject as problem:
        raise _invalid(f"the reply {problem}", completion.text) from None
    rationale = as_text(fields.get("rationale") or "").strip()
    if not form.choices:
        steps = [as_text(step) for step in dig(fields, "steps", kind=list) or () if step]
        if not steps:
            raise _invalid("the reply holds no steps", completion.text)
        return Answer(verdict="", rationale=rationale, steps=steps)
    written = as_text(fields.get("verdict"))
    verdict = next((choice for choice in form.choices if choice.lower() == written.strip().lower()), None)
    if verdict is None:
        raise _invalid(f"the verdict is not one of {', '.join(form.choices)}", written)
    claims = dig(fields, "claims", kind=list) or ()
    return Answer(
        verdict=verdict,
        rationale=rationale,
        confidence=CONFIDENCES.get(str(fields.get("confidence")).lower()),
        unsupported=[
            as_text(dig(claim, "quote") or "") for claim in claims if dig(claim, "supported") is False
        ],
        probabilities=_probabilities(completion.logprobs, form, verdict)
        if form.wants_probabilities
        else None,
    )


def _probabilities(logprobs: list[Logprob], form: PromptSpec, verdict: str) -> dict[str, float] | None:
    """The verdict is looked for in the tokens' own text, which need not line up with the message's."""
    keys = list(_VERDICT_KEY.finditer("".join(entry.token for entry in logprobs)))
    offset = keys[-1].end() if keys else math.inf
    for token, candidates in logprobs:
        offset -= len(token)
        if offset >= 0:
            continue
        chances: dict[str, float] = {}
        for text, logprob in candidates.items():
            if (choice := text.strip(' \n":,}')) in form.choices and logprob <= 1e-3:
                chances[choice] = chances.get(choice, 0) + math.exp(logprob)
        total = sum(chances.values())
        return (
            {choice: chance / total for choice, chance in chances.items()}
            if verdict in chances and total
            else None
        )
    return None
