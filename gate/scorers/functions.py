"""Scorers that are a function or an expression, in the user's own Python or Node."""

import ast
import re
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import Field

from gate.errors import SetupError, Where
from gate.scorers.custom import CustomScorer
from gate.scorers.function_workers import FunctionWorkers
from gate.scorers.resources import Resources
from gate.suite.schema import Suite
from gate.suite.types import Name
from gate.tasks.command import find_interpreter
from gate.tasks.reply import TaskFailed
from gate.text import as_text, quote

_BARE_NAME = re.compile(r"(?!(?i:true|false|[\d.]+)$)[\w./-]+")


class FunctionScorer(CustomScorer):
    main_option: ClassVar[str | None] = "function"
    interpreters: ClassVar[tuple[str, ...]]  # those to look for, in order
    worker: ClassVar[str]
    reference: ClassVar[re.Pattern[str]]  # anything else is an expression
    example: ClassVar[str]

    function: Name = Field(description="A function in a file, or an expression.")
    interpreter: Name | None = Field(None, description="The program that runs it.")

    @property
    def is_expression(self) -> bool:
        return not self.reference.fullmatch(self.function.strip())

    def explain(self, score: float) -> str:
        return f"{quote(self.function, 200)} gave {as_text(score)}."

    def _find_interpreter(self, folder: Path, where: Where | None = None) -> str:
        names = [self.interpreter] if self.interpreter else self.interpreters
        fix = "Install it or activate its environment, or set `interpreter`."
        return find_interpreter(names, folder, fix, where)

    def resolve(self, suite: Suite, judge_override: str | None, where: Where) -> Self:
        self._find_interpreter(suite.folder, where)
        if self.is_expression and _BARE_NAME.fullmatch(self.function.strip()):
            fix = f"Write `{self.example}`, or an expression that gives true or false."
            raise SetupError(f"{quote(self.function)} names no function", fix, where)
        return super().resolve(suite, judge_override, where)

    async def prepare(self, resources: Resources, where: Where) -> None:
        try:
            await self.call(None, resources)
        except TaskFailed as failure:
            raise SetupError(f"the scorer {failure}", "", where) from None

    async def call(self, fields: dict[str, Any] | None, resources: Resources) -> Any:
        """Without `fields`, the code is only loaded."""

        def make() -> FunctionWorkers:
            command = [self._find_interpreter(resources.folder), str(Path(__file__).with_name(self.worker))]
            return FunctionWorkers(self, command, resources.folder)

        workers = resources.program((self.kind, self.interpreter, self.timeout, self.concurrency), make)
        code = {"code": self.function.strip(), "isExpression": self.is_expression}
        return await workers.run(code | {"fields": fields})


class PythonScorer(FunctionScorer):
    """Your own Python: `module:function`, or an expression such as `len(output) < 200`."""

    kind: ClassVar[str] = "python"
    interpreters: ClassVar[tuple[str, ...]] = ("python", "python3")
    worker: ClassVar[str] = "function_worker.py"
    reference: ClassVar[re.Pattern[str]] = re.compile(r"([\w./-]+|[^:]+\.py):[\w.]+")
    example: ClassVar[str] = "checks:is_brief"

    def files(self) -> list[str]:
        if self.is_expression:
            return []
        module = self.function.strip().rpartition(":")[0]
        path = module.replace(".", "/")
        return [module] if module.endswith(".py") else [f"{path}.py", f"{path}/__init__.py"]

    def resolve(self, suite: Suite, judge_override: str | None, where: Where) -> Self:
        resolved = super().resolve(suite, judge_override, where)
        if self.is_expression:
            try:
                ast.parse(self.function.strip(), mode="eval")
            except SyntaxError as error:
                cause = f"{quote(self.function)} is not a Python expression: {error.msg}"
                raise SetupError(
                    cause, f"Longer code goes in a function, as in `{self.example}`.", where
                ) from None
        return resolved


class JavaScriptScorer(FunctionScorer):
    """Your own JavaScript: `file:function`, or an expression such as `output.length < 200`."""

    kind: ClassVar[str] = "javascript"
    interpreters: ClassVar[tuple[str, ...]] = ("node",)
    worker: ClassVar[str] = "function_worker.mjs"
    reference: ClassVar[re.Pattern[str]] = re.compile(r"""[^:?()<>=&|!'"`]+\.[cm]?[jt]s(:[\w$.]+)?""")
    example: ClassVar[str] = "checks.mjs:isBrief"

    def files(self) -> list[str]:
        return [] if self.is_expression else [self.function.strip().partition(":")[0]]

    def resolve(self, suite: Suite, judge_override: str | None, where: Where) -> Self:
        for file in self.files():
            if not (suite.folder / file).is_file():
                raise SetupError(
                    f"there is no file {quote(file)}", "Give its path from the suite's folder.", where
                )
        return super().resolve(suite, judge_override, where)
