"""The fields of a case, and the names that files give them."""

import re
from functools import lru_cache

# Each field's names, in order of preference. The others are those of DeepEval and Ragas.
FIELDS = {
    "id": ("id",),
    "input": ("input", "user_input", "question"),
    "expected": ("expected", "expected_output", "reference", "ground_truth", "ground_truths"),
    # Beside `retrieval_context`, DeepEval's `context` is the ideal one, not what the answer was made from.
    "context": ("retrieval_context", "context", "retrieved_contexts", "contexts"),
    "output": ("output", "actual_output", "response"),
    "baseline": ("baseline",),
    "tags": ("tags",),
    "critical": ("critical",),
    "known_failure": ("known_failure",),
    "label": ("label",),
    "scorers": ("scorers",),
    "trace": ("trace", "tools_called"),
    "expected_tools": ("expected_tools", "reference_tool_calls"),
    "expected_sources": ("expected_sources", "reference_context_ids"),
}
DESCRIPTIONS = {  # for the editor schema
    "id": "Pairs the case with the baseline's. Derived from `input` if left out.",
    "input": "Text, chat messages or any JSON.",
    "turns": "In place of `input`: the user's messages, each text or {input, expected, scorers}.",
    "expected": "The right answer, or a list of accepted answers.",
    "context": "The text, or list of passages, that the answer must be grounded in.",
    "output": "A recorded answer, scored when the suite has no task.",
    "baseline": "The answer to beat, for `pairwise`.",
    "tags": "Names for `thresholds`, `--tag` and a scorer's `tags`.",
    "critical": "The gate fails if this case does.",
    "known_failure": "Why the case fails for now. It counts in the pass rate, but is no regression.",
    "label": "A person's verdict, for `gate calibrate`.",
    "scorers": "Extra scorers for this case.",
    "trace": "The model and tool calls behind a recorded answer.",
    "expected_tools": "Tool names, or {name, arguments}, for `tool_calls`.",
    "expected_sources": "The ids of the passages that should be retrieved, for `retrieval`.",
}


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """`Expected Output`, `expectedOutput` and `expected_output` are one name."""
    return re.sub(r"[\s_\ufeff\u200b-]", "", name).casefold()


FIELD_BY_NAME = {fold(name): field for field, names in FIELDS.items() for name in names}


def is_field(name: str) -> bool:
    return fold(name) in FIELD_BY_NAME
