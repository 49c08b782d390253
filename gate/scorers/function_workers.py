"""Long-lived processes that run all of a language's scorers, however many a suite has."""

from pathlib import Path
from typing import Any

from gate.tasks.base import ScorerLimits
from gate.tasks.child import LOG_SHOWN, Child
from gate.tasks.programs import Workers
from gate.tasks.python_workers import SHORTEST_IMPORT
from gate.tasks.reply import TaskFailed
from gate.text import clip

# Requests come on descriptor 3 and answers go to 4, so the user's code may print, or read stdin.
_OWN_PIPES = ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 1>&2 </dev/null', "sh"]


class FunctionWorkers(Workers):
    """A worker gets `{code, isExpression, fields}`, prints a line when the code is loaded, then answers."""

    def __init__(self, limits: ScorerLimits, command: list[str], folder: Path) -> None:
        super().__init__(limits, [*_OWN_PIPES, *command], folder, "scorer")

    async def run(self, request: dict[str, Any]) -> Any:
        answer, _ = await self.call(request)
        if "error" in answer:
            raise TaskFailed(clip(answer["error"].strip(), LOG_SHOWN))
        return answer.get("result")

    async def _exchange(self, worker: Child, request: bytes, reused: bool) -> tuple[bytes | None, float]:
        worker.send(request)
        loaded = await worker.within(max(self.timeout, SHORTEST_IMPORT), worker.read_line())
        return loaded and await worker.within(self.timeout, worker.read_line()), 0

    def _check_in_step(self, case: Any, answer: Any) -> None:
        """The user's code cannot write to these workers' answers."""
