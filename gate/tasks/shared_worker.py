"""One process that takes many cases of a Python function at once."""

import asyncio
from typing import Any

from pydantic_core import to_json

from gate.providers.retry import Retry
from gate.tasks.base import Sharing
from gate.tasks.callee import Callee, Limits
from gate.tasks.child import Child
from gate.tasks.conversation import assign_worker
from gate.tasks.load import FIRST_LIMIT, Answer
from gate.tasks.programs import stop_worker
from gate.tasks.python_workers import PythonWorkers
from gate.tasks.reply import TaskFailed, TimedOut, read_json
from gate.tasks.serving import serving

BLOCKS = (
    "The task is async but waits without `await`, so its cases could not share a process. "
    "Use an async client, or set `shared: false`."
)


class NotShared(Exception):
    """The call has to be made again, in a process of its own."""


class SharedWorker(Callee):
    """One process for many cases at once. A case that may have suffered from that raises NotShared."""

    files_per_call = 1  # the worker inherits gate's limit, and needs a socket for each call

    def __init__(self, spec: Limits, workers: PythonWorkers, sharing: Sharing) -> None:
        super().__init__(spec, "task")
        self._workers, self._sharing = workers, sharing
        self._starting = asyncio.Lock()
        self._current: _Process | None = None
        self._all: list[_Process] = []

    async def close(self) -> None:
        await asyncio.gather(*(stop_worker(process.child) for process in self._all if not process.has_ended))

    async def _call(self, value: Any) -> Answer:
        if self.load.ceiling < min(FIRST_LIMIT, self.first_ceiling):
            self._sharing.stop("The task went wrong when its cases shared a process. Set `shared: false`.")
        async with self._starting:
            if not self._sharing.is_on:
                raise NotShared
            if not self._current or self._current.is_retired:
                self._current = _Process(await self._workers.new_worker(), self._sharing)
                self._all.append(self._current)
            process = self._current
        assign_worker(process.child)
        request = self._workers.request(value, in_thread=True)
        try:
            with serving(process.child, shared=True):
                return self._workers.unpack(await self.load.within(self.timeout, process.ask(request)))
        except TimeoutError:
            process.is_retired = True  # the call is still running in it
            if process.most_at_once > 1:
                raise NotShared from None
            raise TimedOut(str(process.child.failure(f"timed out after {self.timeout:g} s"))) from None
        finally:
            await process.leave(request["n"])


class _Process:
    def __init__(self, child: Child, sharing: Sharing) -> None:
        self.child, self._sharing = child, sharing
        self.is_retired = self.has_ended = False
        self.most_at_once = 0
        self._pending: dict[int, asyncio.Future[Any]] = {}
        self._reader = asyncio.create_task(self._read())

    def ask(self, request: dict[str, Any]) -> asyncio.Future[Any]:
        reply = self._pending[request["n"]] = asyncio.get_running_loop().create_future()
        self.most_at_once = max(self.most_at_once, len(self._pending))
        self.child.send(to_json(request) + b"\n")
        return reply

    async def leave(self, number: int) -> None:
        self._pending.pop(number, None)  # a call can be refused before it is sent
        if self.is_retired and not self._pending:
            self._reader.cancel()
            await self.child.end()
            self.has_ended = True

    async def _read(self) -> None:
        problem: Exception = NotShared()
        try:
            while line := await self.child.read_line():
                answer = read_json(line)
                if answer.get("blocks"):
                    self._sharing.stop(BLOCKS)
                    break
                if (reply := self._pending.get(answer["n"])) and not reply.done():
                    reply.set_result(answer)
            else:
                raise self.child.failure(None if self.child.exit_code else "exited without an answer")
        except (TaskFailed, Retry) as failure:
            if self.most_at_once == 1:
                problem = failure
        self.is_retired = True
        for reply in self._pending.values():
            if not reply.done():
                reply.set_exception(problem)
