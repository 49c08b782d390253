"""The user's own code as processes: one for each call, or workers that take many."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Any

from pydantic_core import to_json

from gate.tasks.callee import Callee, Limits, Role
from gate.tasks.child import Child, Variables
from gate.tasks.conversation import assign_worker, take_worker
from gate.tasks.load import Answer
from gate.tasks.machine import room_for_processes
from gate.tasks.reply import TaskFailed, TimedOut, read_json, read_text, well_formed
from gate.tasks.serving import serving
from gate.text import as_text, quote

SHORTEST_START_UP = 10.0  # seconds that a worker may take to start, however short `timeout` is
EXIT_GRACE = 1.0
_ANSWER_KEYS = {"output", "score", "passed", "pass"}


class Program(Callee):
    def __init__(self, spec: Limits, command: list[str], folder: Path, role: Role) -> None:
        super().__init__(spec, role)
        self._command, self._folder = command, folder
        self.variables: Variables = lambda child: {}

    async def _start_child(self) -> Child:
        return await Child.start(self._command, self._folder, self.variables)

    async def _in_time[T](self, child: Child, work: Awaitable[T]) -> T:
        try:
            return await self.load.within(self.timeout, work)
        except TimeoutError:
            raise TimedOut(str(child.failure(f"timed out after {self.timeout:g} s"))) from None

    async def _room(self, in_flight: int) -> int:
        return await room_for_processes(in_flight)


class OneShot(Program):
    """One process for each call."""

    def __init__(self, spec: Limits, command: list[str], folder: Path, role: Role, as_json: bool) -> None:
        super().__init__(spec, command, folder, role)
        self._speaks_json = as_json

    async def _call(self, value: Any) -> Answer:
        child = await self._start_child()
        started = monotonic()
        try:
            with serving(child):
                child.send(
                    to_json(value) + b"\n" if self._speaks_json else as_text(value).encode(), last=True
                )
                await self._in_time(child, child.exit())
            seconds = monotonic() - started
            await child.finish()
        finally:
            await child.end()
        if child.exit_code:
            raise child.failure()
        return well_formed(read_json(child.stdout)) if self._speaks_json else read_text(child.stdout), seconds


class Workers(Program):
    """Long-lived processes, started as they are needed, with a JSON line each way."""

    def __init__(self, spec: Limits, command: list[str], folder: Path, role: Role) -> None:
        super().__init__(spec, command, folder, role)
        self.idle: list[Child] = []
        self.is_answer: Callable[[dict[str, Any]], bool] = lambda line: bool(line.keys() & _ANSWER_KEYS)
        self._ids_sent: set[str] = set()
        self._broken: Exception | None = None  # why no worker can start; it spares a wait for each case

    async def close(self) -> None:
        await asyncio.gather(*map(stop_worker, self.idle))

    async def _call(self, value: Any) -> Answer:
        while True:
            if self._broken:
                raise TaskFailed(str(self._broken))
            waiting = take_worker(self.idle)
            worker, reused = waiting or await self._start_worker(), waiting is not None
            assign_worker(worker)
            healthy = False
            try:
                # What a worker said out of turn must not become the next case's answer.
                if reused and (worker.stdout.strip() or worker.exit_code is not None):
                    continue
                with serving(worker):
                    line, seconds = await self._exchange(worker, to_json(value) + b"\n", reused)
                if line is None and reused and worker.exit_code == 0:
                    continue  # it had exited after its last answer
                if line is None:
                    raise worker.failure(None if worker.exit_code else "exited without an answer")
                answer = self._read(value, line)
                healthy = True
                return answer, seconds
            finally:
                if healthy:
                    self.idle.append(worker)
                else:
                    await worker.end()

    async def _start_worker(self) -> Child:
        return await self._start_child()

    async def _exchange(self, worker: Child, request: bytes, reused: bool) -> tuple[bytes | None, float]:
        worker.send(request)
        if not reused:
            allowed = max(self.timeout, SHORTEST_START_UP)
            try:
                await worker.within(allowed, worker.started_reading(), "timed out: it read no input within")
            except TaskFailed as failure:
                self._broken = None if self._retrier.successes else failure
                raise
        started = monotonic()
        return await self._in_time(worker, worker.read_line()), monotonic() - started

    def _read(self, case: Any, line: bytes) -> Any:
        answer = well_formed(read_json(line))
        self._check_in_step(case, answer)
        return answer

    def _check_in_step(self, case: Any, answer: Any) -> None:
        """After a stray line, every later answer of this worker would go to the wrong case."""
        self._ids_sent.add(case["id"])
        if not isinstance(answer, dict):
            return
        if not self.is_answer(answer):
            shown = quote(as_text(answer), 200)
            raise TaskFailed(f"answered {shown}, which has no `output` or `score`. Logs belong on stderr.")
        if (answered := str(answer.get("id"))) != case["id"] and answered in self._ids_sent:
            raise TaskFailed(f"answered case {quote(answered)} out of turn. Print one line a case.")


async def stop_worker(worker: Child) -> None:
    try:
        worker.send(b"", last=True)
        with suppress(TimeoutError, TaskFailed):
            await asyncio.wait_for(worker.finish(), EXIT_GRACE)
    finally:
        await worker.end()
