"""Python workers that are forked from `fork_server.py`."""

import asyncio
import os
import socket
from itertools import count
from pathlib import Path
from typing import Any, Self

from pydantic_core import to_json

from gate.tasks.child import Child, Variables
from gate.tasks.reply import TaskFailed, read_json


class ForkServer:
    def __init__(self, process: Child, pipes: socket.socket) -> None:
        self._process, self._pipes = process, pipes
        self._numbers, self._turn = count(), asyncio.Lock()
        self._forks: dict[int, _Fork] = {}
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def start(cls, python: str, target: str, folder: Path, variables: Variables) -> Self:
        ours, theirs = socket.socketpair()
        with theirs:
            command = [
                python,
                str(Path(__file__).with_name("fork_server.py")),
                str(theirs.fileno()),
                target,
            ]
            return cls(await Child.start(command, folder, variables, (theirs.fileno(),)), ours)

    def preload(self, libraries: dict[str, Any]) -> None:
        self._process.send(to_json(libraries) + b"\n")

    async def fork(self, variables: Variables) -> Child | None:
        """None if the server has ended, as it does when it finds forking unsafe."""
        async with self._turn:
            if self._reader.done():
                return None
            number, fork = next(self._numbers), _Fork()
            self._forks[number] = fork
            try:
                await fork.open_pipes(self._pipes)
                self._process.send(to_json({"n": number, "variables": fork.own_variables(variables)}) + b"\n")
                await asyncio.wait([fork.began, self._reader], return_when=asyncio.FIRST_COMPLETED)
            except OSError:
                self._reader.cancel()
            finally:
                if not fork.began.done():
                    fork.close_pipes()  # a fork that comes too late finds its input closed, and exits
            return fork if fork.began.done() else None

    async def close(self) -> None:
        self._reader.cancel()
        self._pipes.close()
        await self._process.end()

    async def _read(self) -> None:
        try:
            while line := await self._process.read_line():
                news = read_json(line)
                if "pid" in news:
                    self._forks[news["n"]].begin(news["pid"])
                else:
                    self._forks.pop(news["n"]).ended(news["exit"])
        except TaskFailed:
            pass
        finally:
            for fork in self._forks.values():
                fork.is_orphan = True


class _Fork(Child):
    def __init__(self) -> None:
        super().__init__()
        self.began: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._transports: list[asyncio.BaseTransport] = []
        self._code: int | None = None
        self._open_pipes = 2
        self.is_orphan = False

    @property
    def exit_code(self) -> int | None:
        """With no server left to report it, closed pipes are the sign of an exit."""
        return 1 if self._code is None and self.is_orphan and self._open_pipes < 2 else self._code

    def begin(self, pid: int) -> None:
        self.pid = pid
        self.began.set_result(None)

    def ended(self, code: int) -> None:
        self._code = code
        self.process_exited()

    async def open_pipes(self, to_server: socket.socket) -> None:
        loop, theirs = asyncio.get_running_loop(), []
        try:
            read, write = os.pipe()
            theirs.append(read)
            self._stdin, _ = await loop.connect_write_pipe(asyncio.Protocol, os.fdopen(write, "wb"))
            self._transports.append(self._stdin)
            for reader in (_PipeReader(self, 1), _PipeReader(self, 2)):
                read, write = os.pipe()
                theirs.append(write)
                self._transports.append(
                    (await loop.connect_read_pipe(reader.itself, os.fdopen(read, "rb")))[0]
                )
            socket.send_fds(to_server, [b"."], theirs)
        finally:
            for descriptor in theirs:
                os.close(descriptor)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        self._open_pipes -= 1
        self._changed.set()
        if not self._open_pipes:
            self.connection_lost(exc)

    def close_pipes(self) -> None:
        for transport in self._transports:
            transport.close()


class _PipeReader(asyncio.Protocol):
    def __init__(self, fork: _Fork, number: int) -> None:
        self._fork, self._number = fork, number

    def itself(self) -> Self:
        return self

    def data_received(self, data: bytes) -> None:
        self._fork.pipe_data_received(self._number, data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._fork.pipe_connection_lost(self._number, exc)
