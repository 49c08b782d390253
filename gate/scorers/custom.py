"""The user's own scorers: what they are given, how their answer is read, and the one that is a command."""

import re
from typing import Any, ClassVar, Literal, Self

from pydantic import Field

from gate.errors import Unavailable, Where
from gate.scorers.base import MinScore, Scorer, Subject
from gate.scorers.code_digest import SCRIPT_SUFFIXES, code_digests
from gate.scorers.resources import Resources
from gate.scorers.score import Score
from gate.suite.schema import Suite
from gate.tasks.base import ScorerLimits
from gate.tasks.command import CommandTask
from gate.tasks.reply import TaskFailed
from gate.text import as_text, quote


class CustomScorer(Scorer, ScorerLimits):
    min_score: MinScore = 0.5

    def files(self) -> list[str]:
        """The paths, from the suite's folder, that may hold its code."""
        raise NotImplementedError

    async def call(self, fields: dict[str, Any], resources: Resources) -> Any:
        raise NotImplementedError

    def explain(self, score: float) -> str:
        """The rationale, where the code gave none."""
        return f"Scored {float(score):g}."

    def privilege(self) -> str | None:
        return "run code"

    def resolve(self, suite: Suite, judge_override: str | None, where: Where) -> Self:
        return self.with_code(code_digests(suite.folder, self.files()))

    async def score(self, subject: Subject, resources: Resources) -> Score:
        case = subject.case
        known = {
            "expected": case.expected[0] if case.expected and len(case.expected) == 1 else case.expected,
            "expected_tools": case.expected_tools,
            "expected_sources": case.expected_sources,
            "output": subject.output,
            "context": subject.context,
            "baseline": subject.baseline,
            "trace": subject.trace,
            "latency": subject.seconds,
        }
        # The case's fields win, so that an app cannot replace what it is checked against.
        of_reply = {"sources": subject.sources} | subject.extra | {"reply": subject.extra}
        try:
            answer = await self.call(of_reply | case.for_task() | case.withheld | known, resources)
        except TaskFailed as failure:
            raise Unavailable(f"the scorer {failure}") from None
        fields: dict[str, Any] = answer if isinstance(answer, dict) else {"score": answer}
        passed = fields.get("passed", fields.get("pass"))
        score = fields.get("score", passed)
        if not (isinstance(score, int | float) and 0 <= score <= 1 and isinstance(passed, bool | None)):
            wanted = "true, false, a number from 0 to 1, or {score, passed, rationale}"
            raise Unavailable(f"the scorer answered {quote(as_text(answer), 200)}, not {wanted}")
        rationale = fields.get("rationale") or fields.get("reason") or self.explain(score)
        result = self.decide(float(score), as_text(rationale))
        if passed is not None:  # it replaces the default pass mark, but not one that the suite sets
            result.passed = passed and (result.passed or "min_score" not in self.model_fields_set)
        return result


class CommandScorer(CustomScorer):
    """Your own command, given the case and its output as JSON."""

    kind: ClassVar[str] = "command"
    main_option: ClassVar[str | None] = "command"

    command: str = Field(min_length=1)
    protocol: Literal["json", "jsonl"] = "json"

    def _program(self) -> CommandTask:
        return CommandTask(**self.model_dump(include={"command", "protocol", "timeout", "concurrency"}))

    def files(self) -> list[str]:
        words = self._program().app_paths()
        modules = [name.replace(".", "/") + ".py" for name in re.findall(r" -m +([\w.]+)", self.command)]
        return [*words[:1], *(word for word in words if word.endswith(SCRIPT_SUFFIXES)), *modules]

    def resolve(self, suite: Suite, judge_override: str | None, where: Where) -> Self:
        self._program().check_program(suite.folder, where)
        return super().resolve(suite, judge_override, where)

    async def call(self, fields: dict[str, Any], resources: Resources) -> Any:
        callee = resources.program(
            (self.command, self.protocol, self.timeout, self.concurrency),
            lambda: self._program().callee(resources.folder, "scorer", Where(str(resources.folder))),
        )
        answer, _ = await callee.call(fields)
        return answer
