"""What the forms of task that run the user's own code have in common."""

import asyncio
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from gate.dataset.case import Case
from gate.errors import Outage, SetupError, Where
from gate.suite.paths import path_steps
from gate.suite.schema import Suite
from gate.suite.types import Concurrency, Seconds, Text
from gate.tasks.answers import Paths
from gate.tasks.base import App, Launch, Occasion, Task
from gate.tasks.reply import Reply, TaskFailed
from gate.tasks.task_loop import TaskLoop

SAME_FAILURES = 8  # after so many, with no other result, a command is taken to be unable to start
_CANNOT_START = re.compile(
    r"exited with code 12[67]\b|exited with code \d+.*(No module named|can't open file|can't cd to|cd: "
    r"|ImportError|\n(Syntax|Indentation|Tab)Error: (?!.*JSON)|Cannot find (module|package)|Missing script)",
    re.DOTALL,
)

Close = Callable[[], Any]


class ProgramTask(Task):
    timeout: Seconds = Field(default=120, description="Seconds that one case may take.")
    concurrency: Concurrency | None = Field(default=None, description="Calls at once; adaptive if unset.")
    output: Text | None = Field(default=None, description="The answer's path, such as `choices[0].text`.")
    context: Text | None = Field(default=None, description="The passages' path, such as `data.sources`.")

    @field_validator("output", "context")
    @classmethod
    def _is_a_path(cls, path: str | None) -> str | None:
        if path is None:
            return None
        unquoted = re.sub(r"""\[(['"]).*?\1]""", "", path)
        if not path_steps(path) or re.search(r"[{}()?|\[\]]|\.\.", re.sub(r"\[(-?\d+|\*)]", "", unquoted)):
            raise ValueError("is not a path into the reply")
        return path

    @property
    def paths(self) -> Paths:
        return Paths(self.output, self.context)

    def starts_app(self) -> bool:
        return True

    def check_program(self, folder: Path, where: Where) -> None:
        """Refuse a program that does not exist, without running it."""

    def check(self, suite: Suite, cases: list[Case]) -> None:
        self.check_program(suite.folder, suite.where("task"))

    async def open(self, launch: Launch, closers: list[Close]) -> App:
        """Runs on the task's own event loop, as do the app that it returns and the closers that it adds."""
        raise NotImplementedError

    async def start(self, launch: Launch) -> App:
        loop, closers, start_up = TaskLoop(), list[Close](), _StartUp(launch.suite.where("task"))

        async def close_all() -> None:
            for close in reversed(closers):
                await close()

        launch.stack.callback(start_up.check)
        launch.stack.push_async_callback(loop.close, close_all)
        app = await loop.run(self.open(launch, closers))

        async def answer(case: Case, occasion: Occasion) -> Reply:
            return await loop.run(start_up.watch(app, case, occasion))

        return answer


class _StartUp:
    """Tells a command that cannot start at all from one that misses a module or a tool on some cases."""

    def __init__(self, where: Where) -> None:
        self._where = where
        self._open = 0
        self._failures: list[TaskFailed] = []
        self._decided = asyncio.Event()
        self._cause: str | None = None

    async def watch(self, app: App, case: Case, occasion: Occasion) -> Reply:
        self._open += 1
        try:
            reply = await app(case, occasion)
        except TaskFailed as failure:
            if self._decided.is_set() or not _CANNOT_START.match(str(failure)):
                self._decided.set()
                raise
            await self._await_the_others(failure)
            raise
        except Exception:
            self._decided.set()
            raise
        self._decided.set()
        return reply

    def check(self) -> None:
        if self._cause:
            raise SetupError(self._cause, "Run the command by hand, in the suite's folder.", self._where)

    async def _await_the_others(self, failure: TaskFailed) -> None:
        self._failures.append(failure)
        if len(self._failures) >= min(self._open, SAME_FAILURES):
            self._cause = f"the task cannot start: it {failure}"
            self._decided.set()
        await self._decided.wait()
        if self._cause:
            raise Outage(self._cause)  # this stops the run, and `check` then makes it exit 2
