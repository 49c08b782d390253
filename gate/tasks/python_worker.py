"""Calls one function for gate, a JSON line each way.

This file runs in the user's own Python, so it uses only the standard library of Python 3.8.

A request is {n, call, input, fields, in_thread, list_libraries}. Its reply has `n` and one of `result`,
`pieces` and `error`. Replies may come in any order where the function is async or runs in threads.
"""

from __future__ import annotations

import sys

if sys.path[0].endswith("tasks") and __file__.startswith(sys.path[0]):
    del sys.path[0]  # this file's folder

import asyncio
import inspect
import json
import os
import runpy
import threading
import time
import traceback
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from typing import Any

SLOW_IMPORT = 0.3  # seconds of CPU, over which other workers are better forked
ANSWER_KEYS = ("output", "answer", "result", "messages", "context", "source_documents", "trace")
OWN_MODULES = ("__main__", "<run_path>", "importlib")  # left out of tracebacks
SAMPLE = 0.05  # seconds between looks at an event loop that may be blocked

current_call: ContextVar[str | None] = ContextVar("current_call", default=None)


def sibling(name: str) -> dict[str, Any]:
    return runpy.run_path(os.path.join(os.path.dirname(os.path.abspath(__file__)), name))


LOADING = sibling("python_loading.py")


class Worker:
    def __init__(self, replies: Any) -> None:
        self._replies, self._writing = replies, threading.Lock()
        self._provider_error = sibling("provider_errors.py")["provider_error"]
        self._loop: asyncio.AbstractEventLoop | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    def send(self, **fields: Any) -> None:
        line = json.dumps(fields, default=LOADING["plain"])
        with self._writing:
            print(line, file=self._replies, flush=True)

    def load(self, target: str) -> bool:
        self._libraries = partial(sibling("fork_server.py")["libraries"], target, dict(os.environ))
        try:
            self._function = function = LOADING["load"](target)
        except LOADING["Missing"] as missing:
            self.send(missing=str(missing))
            return False
        except Exception as error:
            self.send(**self._describe(error))
            return False
        try:
            parameters = LOADING["get_parameters"](function)
        except ValueError:  # some built-in functions have no signature
            parameters = []
        self._first = parameters[0] if parameters else None
        self._others = [
            each
            for each in parameters[1:]
            if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        ]
        self._is_async = any(
            inspect.iscoroutinefunction(each) or inspect.isasyncgenfunction(each)
            for each in (function, type(function).__call__)
        )
        libraries = self._libraries() if time.process_time() > SLOW_IMPORT else None
        self.send(is_async=self._is_async, fields=[each.name for each in self._others], libraries=libraries)
        return True

    def serve(self, lines: Any) -> None:
        requests = map(json.loads, lines)
        if self._is_async:
            loop = self._own_loop()
            threading.Thread(target=self._hand_over, args=(requests, loop), daemon=True).start()
            threading.Thread(target=self._watch_for_blocking, args=(loop,), daemon=True).start()
            loop.run_forever()
            return
        for request in requests:
            if request["in_thread"]:
                threading.Thread(target=self._answer, args=(request,), daemon=True).start()
            else:
                self._answer(request)

    def _own_loop(self) -> asyncio.AbstractEventLoop:
        """One for the worker's life, as the clients that the app keeps are bound to it."""
        if not self._loop:
            self._loop = asyncio.new_event_loop()
            self._loop.set_default_executor(ThreadPoolExecutor(512))  # `to_thread` must not queue
            asyncio.set_event_loop(self._loop)
        return self._loop

    def _hand_over(self, requests: Iterator[Any], loop: asyncio.AbstractEventLoop) -> None:
        def begin(request: Any) -> None:
            self._tasks.add(task := loop.create_task(self._answer_async(request)))
            task.add_done_callback(self._tasks.discard)

        for request in requests:
            loop.call_soon_threadsafe(begin, request)
        loop.call_soon_threadsafe(loop.stop)

    def _watch_for_blocking(self, loop: asyncio.AbstractEventLoop) -> None:
        """An async function that waits without `await` would answer its cases one after the other."""
        blockers: set[Any] = set()
        samples, earlier = 0, None
        while len(blockers) < 2 or samples * SAMPLE < 0.5 or len(self._tasks) < 2:
            worked = time.process_time()
            time.sleep(SAMPLE)
            task = asyncio.current_task(loop)
            if task and task is earlier and time.process_time() - worked < SAMPLE / 50:
                blockers.add(task)
                samples += 1
            earlier = task
        self.send(blocks=True)

    def _call(self, request: Any) -> Any:
        current_call.set(request["call"])
        given = [(self._first, request["input"]), *((p, request["fields"][p.name]) for p in self._others)]
        named = {each.name: value for each, value in given if each and each.kind == each.KEYWORD_ONLY}
        return self._function(
            *(value for each, value in given if not each or each.name not in named), **named
        )

    def _answer(self, request: Any) -> None:
        started = time.monotonic()
        try:
            result = self._call(request)
            if inspect.isawaitable(result) or isinstance(result, AsyncIterator):
                run = asyncio.run if request["in_thread"] else self._own_loop().run_until_complete
                answer = run(_gather(result))
            else:
                answer = _whole(result)
            if request["list_libraries"]:  # some are imported by the first call
                answer["libraries"] = self._libraries()
            self.send(n=request["n"], seconds=time.monotonic() - started, **answer)
        except BaseException as error:
            self.send(n=request["n"], **self._describe(error))

    async def _answer_async(self, request: Any) -> None:
        started = time.monotonic()
        try:
            answer = await _gather(self._call(request))
            self.send(n=request["n"], seconds=time.monotonic() - started, **answer)
        except BaseException as error:
            self.send(n=request["n"], **self._describe(error))

    def _describe(self, error: BaseException) -> dict[str, Any]:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals.get("__name__", "").startswith(OWN_MODULES):
            frames = frames.tb_next
        return {
            "error": f"{type(error).__name__}: {error}".rstrip(": "),
            "traceback": "".join(traceback.format_exception(type(error), error, frames)),
            "provider": self._provider_error(error),
            "exit": error.code if isinstance(error, SystemExit) and isinstance(error.code, int) else None,
        }


async def _gather(result: Any) -> dict[str, Any]:
    while inspect.isawaitable(result):
        result = await result
    if isinstance(result, AsyncIterator):
        return {"pieces": [piece async for piece in result]}
    return _whole(result)


def _whole(result: Any) -> dict[str, Any]:
    if isinstance(result, Iterator):
        return {"pieces": list(result)}
    if isinstance(result, dict) and not result.keys().isdisjoint(ANSWER_KEYS):
        # A chain's state may hold clients and the like beside the answer.
        result = {key: value if key in ANSWER_KEYS else _json_or_name(value) for key, value in result.items()}
    return {"result": result}


def _json_or_name(value: Any) -> Any:
    try:
        return json.loads(json.dumps(value, default=LOADING["plain"]))
    except (TypeError, ValueError):
        return f"<{type(value).__name__}>"


def main() -> None:
    target = sys.argv.pop(1)
    # The app may print, or read stdin, without touching the protocol.
    requests, worker = os.fdopen(os.dup(0), "rb"), Worker(os.fdopen(os.dup(1), "w"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if "GATE_PROXY" in os.environ:
        sibling("replay/python_hook.py")["install"](current_call)
    sys.path.insert(0, os.getcwd())
    if worker.load(target):
        worker.serve(requests)


if __name__ == "__main__":
    main()
