"""What a session keeps for its scorers."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gate.judges.pool import ModelPool

if TYPE_CHECKING:
    from gate.tasks.callee import Callee


@dataclass
class Resources:
    pool: ModelPool
    folder: Path  # the suite's
    stack: AsyncExitStack  # closed when the session ends
    _prepared: dict[Hashable, asyncio.Task[Any]] = field(default_factory=dict)
    _programs: dict[Hashable, Any] = field(default_factory=dict)

    async def once[T](self, key: Hashable, prepare: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """The result of `prepare`, which runs once for each key."""
        if key not in self._prepared:
            self._prepared[key] = asyncio.create_task(prepare())
        result: T = await self._prepared[key]
        return result

    def program[C: Callee](self, key: Hashable, make: Callable[[], C]) -> C:
        """The user's code or a pool of workers, made once for each key and closed with the session."""
        if key not in self._programs:
            self._programs[key] = program = make()
            self.stack.push_async_callback(program.close)
        found: C = self._programs[key]
        return found

    def prepared(self, key: Hashable) -> Any:
        """The result of `once`, or None where it was not asked for or did not succeed."""
        task = self._prepared.get(key)
        return (
            task.result() if task and task.done() and not task.cancelled() and not task.exception() else None
        )
