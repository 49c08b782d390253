"""The built-in scorers, and how one is written in a suite."""

from collections.abc import Iterable
from functools import cache
from pkgutil import resolve_name
from typing import Any

from gate.errors import SetupError, suggest
from gate.scorers.base import Scorer
from gate.suite.schema import ScorerEntry
from gate.suite.validation import validate
from gate.text import quote

# Each kind's module and class. A run imports only those that its suite names.
SCORERS = {
    "factuality": "factuality:Factuality",
    "faithfulness": "faithfulness:Faithfulness",
    "relevancy": "relevancy:Relevancy",
    "context_recall": "context_quality:ContextRecall",
    "context_precision": "context_quality:ContextPrecision",
    "rubric": "rubric:Rubric",
    "geval": "geval:GEval",
    "pairwise": "pairwise:Pairwise",
    "exact": "matching:Exact",
    "contains": "matching:Contains",
    "not_contains": "matching:NotContains",
    "regex": "matching:Regex",
    "json_schema": "json_schema:JsonSchema",
    "levenshtein": "similarity:Levenshtein",
    "rouge": "similarity:Rouge",
    "bleu": "similarity:Bleu",
    "latency": "latency:Latency",
    "cost": "cost:Cost",
    "tool_calls": "tool_calls:ToolCalls",
    "retrieval": "retrieval:Retrieval",
    "python": "functions:PythonScorer",
    "javascript": "functions:JavaScriptScorer",
    "command": "custom:CommandScorer",
}


@cache
def scorer_class(kind: str) -> type[Scorer]:
    """A stored run may name a kind that this release lacks. That gives the base class."""
    found: type[Scorer] = resolve_name(f"gate.scorers.{SCORERS[kind]}") if kind in SCORERS else Scorer
    return found


def build_scorer(entry: ScorerEntry, defined: Iterable[str] = ()) -> Scorer:
    """From `name`, `name: {options}` or `name: main option`. Options may also stand beside the name."""
    written: Any = {entry.written: None} if isinstance(entry.written, str) else entry.written
    if not isinstance(written, dict) or not written:
        raise SetupError("this is not a scorer", "Write `- name` or `- name: {options}`.", entry.where)
    kinds = [key for key in written if key in SCORERS]
    if not kinds:
        name = str(next(iter(written)))
        raise SetupError(
            f"there is no scorer {quote(name)}", suggest(name, [*SCORERS, *defined]), entry.where
        )
    if len(kinds) > 1:
        raise SetupError(
            f"`{kinds[0]}` and `{kinds[1]}` share one item", "Start each with a dash.", entry.where
        )
    scorer, options = scorer_class(kinds[0]), written[kinds[0]]
    if options is not None and not isinstance(options, dict):
        if scorer.main_option is None:
            fix = f"Write `- {scorer.kind}` or `- {scorer.kind}: {{option: value}}`."
            raise SetupError(f"`{scorer.kind}` takes no bare value", fix, entry.where)
        options = {scorer.main_option: options}
    beside = {key: value for key, value in written.items() if key != scorer.kind}
    if repeated := beside.keys() & (options or {}).keys():
        raise SetupError(f"{quote(min(repeated))} is given twice", "Keep one.", entry.where)
    return validate(scorer, (options or {}) | beside if beside else options or {}, entry.where)
