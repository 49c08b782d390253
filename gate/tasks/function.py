"""A task that is a Python function, run by workers in the user's own Python."""

import asyncio
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from pydantic import Field

from gate.dataset.case import Case
from gate.errors import SetupError, Where
from gate.suite.types import Name
from gate.tasks.answers import read_reply
from gate.tasks.base import App, Launch, Occasion
from gate.tasks.command import find_interpreter
from gate.tasks.fields import unknown_field
from gate.tasks.load import Answer
from gate.tasks.program_task import Close, ProgramTask
from gate.tasks.python_workers import PythonWorkers
from gate.tasks.reply import Reply, TaskFailed
from gate.tasks.shared_worker import NotShared, SharedWorker
from gate.text import quote

_ALWAYS_GIVEN = {"tags", "conversation_id"}  # None where the case has none


class PythonTask(ProgramTask):
    """A Python function of the input, sync or async."""

    python: str = Field(pattern=r"^[^:]+:[^:]+$", description="The function, such as `app:answer`.")
    interpreter: Name | None = Field(default=None, description="The Python that runs the function.")
    shared: bool | None = Field(
        default=None, description="One process takes several cases at once. On for an async function."
    )

    def app_paths(self) -> list[str]:
        return [self.python.rpartition(":")[0]]

    def check_program(self, folder: Path, where: Where) -> None:
        self.find_python(folder, where)

    def find_python(self, folder: Path, where: Where) -> str:
        """The user's Python, which has the app's packages. gate's own may not."""
        names = [self.interpreter] if self.interpreter else ["python", "python3"]
        fix = "Activate the app's environment, or set `interpreter` to its Python."
        return find_interpreter(names, folder, fix, where)

    async def open(self, launch: Launch, closers: list[Close]) -> App:
        folder, where, sharing = launch.suite.folder, launch.suite.where("task"), launch.sharing
        workers = PythonWorkers(self, self.find_python(folder, where), self.python, folder, where)
        shared = SharedWorker(self, workers, sharing)
        workers.is_stopped = shared.is_stopped = launch.is_stopped
        workers.variables = launch.variables
        closers += [workers.close, shared.close]
        await workers.start(1 if self.shared else launch.calls)
        for name in workers.fields:
            _check_field(name, launch.cases, where)
        sharing.is_on = workers.is_async if self.shared is None else self.shared
        places: Any = asyncio.Semaphore(self.concurrency) if self.concurrency else nullcontext()

        def most_conversations(is_retrial: bool) -> float:
            return (shared if sharing.is_on and not is_retrial else workers).load.next_limit

        launch.conversations.most = most_conversations

        async def call(case: Case, occasion: Occasion) -> Answer:
            value, time_limit = case.for_task(), launch.time_limit(case)
            async with places:
                if sharing.is_on and not occasion.is_retrial:
                    with suppress(NotShared):
                        return await shared.call(value, time_limit)
                return await workers.call(value, time_limit)

        async def answer(case: Case, occasion: Occasion) -> Reply:
            value, seconds = await call(case, occasion)
            if value is None:
                raise TaskFailed("returned None, not an answer")
            reply = read_reply(value, case, "value", self.paths)
            reply.seconds = seconds
            return reply

        return answer


def _check_field(name: str, cases: list[Case], where: Where) -> None:
    """A field that only some cases have is None in the others."""
    if cases and name not in _ALWAYS_GIVEN and not any(name in case.for_task() for case in cases):
        problem, fix = unknown_field(name, cases[0])
        cause = f"the function has the parameter {quote(name)}, but {problem}"
        raise SetupError(cause, f"{fix} Or give the parameter a default.", where)
