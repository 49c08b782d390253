"""The processes that run a Python function, one case at a time each."""

import asyncio
import sys
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from gate.errors import SetupError, Where
from gate.providers.retry import Retry
from gate.tasks.callee import Limits
from gate.tasks.child import EXIT_UNAVAILABLE, LOG_SHOWN, Child
from gate.tasks.conversation import take_worker
from gate.tasks.forking import ForkServer
from gate.tasks.load import FIRST_LIMIT, Answer
from gate.tasks.machine import survey
from gate.tasks.programs import Workers
from gate.tasks.reply import TaskFailed, read_json, well_formed
from gate.tasks.streams import Event, Stream
from gate.text import clip, clip_start

SHORTEST_IMPORT = 120.0  # seconds that the module may take to load, however short `timeout` is

# What the worker's `current_call` holds during a call. The default is a number for each request.
call_id: ContextVar[str | None] = ContextVar("call_id", default=None)


class PythonWorkers(Workers):
    """Each takes one case at a time."""

    def __init__(self, spec: Limits, python: str, target: str, folder: Path, where: Where) -> None:
        command = [python, str(Path(__file__).with_name("python_worker.py")), target]
        super().__init__(spec, command, folder, "task")
        self._where, self._numbers = where, count()
        self._start_server = partial(ForkServer.start, python, target, folder)
        self._server: ForkServer | None = None
        self._libraries: dict[str, Any] | None = None  # set while workers are to be forked
        self._server_lock = asyncio.Lock()
        self._is_first = True
        self.is_async = False
        self.fields: list[str] = []  # of the case, which the function's parameters name

    async def start(self, calls: int) -> None:
        """Loads the function once, or side by side if loading it is mostly waiting."""
        starting = [asyncio.create_task(self._start_ahead())]
        idle_looks = 0
        while idle_looks < 2 and not (await asyncio.wait(starting, timeout=0.2))[0]:
            idle_looks = 0 if (await asyncio.to_thread(survey))[0] else idle_looks + 1
        if idle_looks == 2:
            others = min(calls, self.load.ceiling, FIRST_LIMIT) - 1
            starting += [asyncio.create_task(self._start_ahead()) for _ in range(others)]
        problems = [problem for problem in await asyncio.gather(*starting) if problem]
        if problems and not self.idle:  # otherwise the imports only got in each other's way
            fix = "Mend the import, or set `interpreter` to a Python that has the app's packages."
            if isinstance(problems[0], TaskFailed):
                raise SetupError(f"the task {problems[0]}", fix, self._where)
            if isinstance(problems[0], SetupError):
                raise problems[0]

    async def close(self) -> None:
        await super().close()
        if self._server:
            await self._server.close()

    async def new_worker(self) -> Child:
        return take_worker(self.idle) or await self._start_worker()

    def request(self, value: dict[str, Any], in_thread: bool) -> dict[str, Any]:
        number = next(self._numbers)
        fields = {name: value.get(name) for name in self.fields}
        call = call_id.get() or str(number)
        return {
            "n": number,
            "call": call,
            "input": value.get("input"),
            "fields": fields,
            "in_thread": in_thread,
            "list_libraries": not number and bool(self._libraries),
        }

    def unpack(self, answer: dict[str, Any]) -> Answer:
        if "error" in answer:
            raise self._failure(answer, "raised")
        if self._libraries and "libraries" in answer:
            self._libraries = answer["libraries"]
            if self._server and self._libraries:
                self._server.preload(self._libraries)
        result = Stream(map(Event, answer["pieces"])) if "pieces" in answer else answer["result"]
        return result, answer["seconds"]

    async def _start_ahead(self) -> Exception | None:
        try:
            self.idle.append(await self._start_worker())
        except (TaskFailed, SetupError, Retry) as problem:
            return problem
        return None

    async def _start_worker(self) -> Child:
        async with self._server_lock:
            if self._libraries and not self._server:
                self._server = await self._start_server(self.variables)
                self._server.preload(self._libraries)
        if self._server and self._libraries:
            with suppress(TaskFailed, TimeoutError):
                if fork := await asyncio.wait_for(self._server.fork(self.variables), SHORTEST_IMPORT):
                    return await self._greet(fork)
            self._libraries = None
        return await self._greet(await self._start_child())

    async def _greet(self, worker: Child) -> Child:
        allowed = max(self.timeout, SHORTEST_IMPORT)
        try:
            line = await worker.within(allowed, worker.read_line(), "did not import within")
            if line is None:
                raise worker.failure("crashed on import")
            greeting = well_formed(read_json(line))
            if missing := greeting.get("missing"):
                fix = "Write `module:function`. The module is looked for in the suite's folder first."
                raise SetupError(missing, fix, self._where)
            if "error" in greeting:
                raise self._failure(greeting, "cannot be imported: it raised")
        except BaseException:
            await worker.end()
            raise
        self.is_async, self.fields = greeting["is_async"], greeting["fields"]
        if self._is_first and sys.platform == "linux":
            self._libraries, self._is_first = greeting["libraries"], False
        return worker

    async def _call(self, value: Any) -> Answer:
        if not self.idle:  # the request depends on what the function takes
            self.idle.append(await self._start_worker())
        answer, _ = await super()._call(self.request(value, in_thread=False))
        return self.unpack(answer)

    def _read(self, case: Any, line: bytes) -> Any:
        """The app cannot write to this worker's replies, so they are always in step."""
        return read_json(line)

    def _failure(self, answer: dict[str, Any], verb: str) -> Exception:
        answer = well_formed(answer)
        if answer["exit"] == EXIT_UNAVAILABLE:
            return Retry(f"exited with code {EXIT_UNAVAILABLE}")
        if not (provider := answer["provider"]):
            traceback = clip_start(answer["traceback"].strip(), LOG_SHOWN)
            return TaskFailed(f"{verb} {clip(' '.join(answer['error'].split()), 200)}\n{traceback}")
        return self._provider_failed(provider)
