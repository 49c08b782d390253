"""What a reader should know about how a run was judged."""

import re
from collections.abc import Iterator

from gate.results.record import Run
from gate.scorers.registry import scorer_class
from gate.text import plural, quote, quote_some

_FAMILIES = {
    "OpenAI": r"gpt|chatgpt|o\d\b",
    "Claude": "claude",
    "Gemini": "gemini|gemma",
    "Llama": "llama",
    "Mistral": "mi[sx]tral|codestral|ministral",
    "Qwen": "qwen",
    "DeepSeek": "deepseek",
    "Grok": "grok",
}


def caveats(run: Run) -> list[str]:
    return [*_cut_off(run), *_own_family(run), *filter(None, _of_scorers(run))]


def _cut_off(run: Run) -> Iterator[str]:
    if ids := [case.id for case in run.cases if any(attempt.cut_off for attempt in case.all_attempts)]:
        count = plural(len(ids), "case")
        yield f"The answer was cut off at the model's token limit in {count}: {quote_some(ids)}."


def _family(model: str) -> str:
    """The line that a model belongs to where its name tells, else the name."""
    known = (name for name, pattern in _FAMILIES.items() if re.search(rf"\b({pattern})", model.lower()))
    return next(known, model)


def _own_family(run: Run) -> list[str]:
    models = {step.name for case in run.cases for step in case.trace or () if step.type == "model"}
    by_family = {_family(model): model for model in sorted(models)}
    judges = dict.fromkeys(judge for scorer in run.suite.scorers for judge in scorer.judges)
    return [
        f"The judge {quote(judge)} is of the same model family as the task's "
        f"{quote(by_family[_family(judge)])}, and may favour its own answers."
        for judge in judges
        if _family(judge) in by_family
    ]


def _of_scorers(run: Run) -> Iterator[str]:
    for info in run.suite.scorers:
        scores = (score for case in run.cases for score in case.scores if score.scorer == info.name)
        yield scorer_class(info.type).caveat(info.name, scores)
