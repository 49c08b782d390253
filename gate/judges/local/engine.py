"""The local judge's entry point."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from gate.judges.local import factuality, faithfulness
from gate.judges.local.fitted import load_heads
from gate.judges.local.model import EntailmentModel, fetch_model
from gate.judges.local.roles import RoleClassifier
from gate.judges.question import Answer
from gate.text import as_text, is_chat, turn_text


class Engine:
    """Loads the model, then judges cases. Every call blocks, and threads may call at once."""

    def __init__(self) -> None:
        self.model = EntailmentModel(fetch_model())
        self._roles = RoleClassifier(self.model)
        self._heads = load_heads()

    def answer(self, kind: str, sections: Mapping[str, Any]) -> Answer:
        """Judge the sections of a scorer's question."""
        asked = sections.get("input", "")
        *earlier, question = (_turns(asked, "user") or [""]) if is_chat(asked) else [as_text(asked)]
        if kind == "factuality":
            return self.factuality(question, sections["expected"], sections["output"])
        # A model call's result is often the answer itself, so only tool calls count as evidence.
        tool_results = [step for step in sections.get("trace", ()) if json.loads(step)["type"] == "tool"]
        tool_results += _turns(asked, "tool") if is_chat(asked) else []
        context = [*sections.get("context", ()), *tool_results]
        return self.faithfulness(question, context, sections["output"], earlier, sections.get("expected", ()))

    def faithfulness(
        self,
        question: str,
        context: Sequence[str],
        output: str,
        earlier: Sequence[str] = (),
        expected: Sequence[str] = (),
    ) -> Answer:
        found = faithfulness.audit(self.model, self._roles, question, context, output, earlier, expected)
        return faithfulness.grade(found, self._heads)

    def factuality(self, question: str, expected: Sequence[str], output: str) -> Answer:
        found = factuality.compare(self.model, self._roles, question, expected, output)
        return factuality.grade(found, self._heads)


def _turns(chat: list[dict[str, Any]], role: str) -> list[str]:
    return [turn_text({"content": turn.get("content")}) for turn in chat if turn["role"] == role]
