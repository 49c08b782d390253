"""One child process: bounded output, and an end to its whole tree."""

import asyncio
import fcntl
import os
import re
import signal
import struct
import termios
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self, cast

from gate.providers.retry import Retry
from gate.tasks.orphans import MARK, kill_marked, new_mark
from gate.tasks.reply import OUTPUT_LIMIT, TOO_MUCH_OUTPUT, TaskFailed
from gate.text import clip, clip_start

LOG_LIMIT = 10 * OUTPUT_LIMIT
LOG_KEPT = 32_000
LOG_SHOWN = 1_500
EXIT_UNAVAILABLE = 75
PIPE_GRACE = 0.5  # seconds that a leftover background process may hold the pipes open

# The protocols are UTF-8, and a Python worker that forgets to flush would hang.
_PYTHON_STREAMS = {"PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"}
_EXCEPTION = re.compile(r"(?m)^[\w.]*(?:Error|Exception)\b.*")


class Child(asyncio.SubprocessProtocol):
    _transport: asyncio.SubprocessTransport

    def __init__(self) -> None:
        self.stdout = bytearray()
        self.mark = new_mark()
        self._log = b""
        self._logged = 0
        self._has_line = self._pipes_closed = False
        self._changed = asyncio.Event()

    @classmethod
    async def start(
        cls, command: Sequence[str], folder: Path, variables: Variables, pass_fds: Sequence[int] = ()
    ) -> Self:
        loop, child = asyncio.get_running_loop(), cls()
        environment = os.environ | child.own_variables(variables)
        try:
            await loop.subprocess_exec(
                lambda: child,
                *command,
                cwd=folder,
                env=environment,
                start_new_session=True,
                pass_fds=pass_fds,
            )
        except (OSError, RuntimeError) as error:  # the latter if no thread is left to wait for it
            raise Retry(f"cannot start a process: {error}") from error
        return child

    def own_variables(self, variables: Variables) -> dict[str, str]:
        """What this process gets on top of gate's environment."""
        return {**_PYTHON_STREAMS, **variables(self), MARK: self.mark}

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)
        self.pid = self._transport.get_pid()
        self._stdin = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        assert isinstance(data, bytes)
        if fd == 2:
            self._log = (self._log + data)[-LOG_KEPT:]
            self._logged += len(data)
        elif len(self.stdout) <= OUTPUT_LIMIT:
            self.stdout += data
            self._has_line = self._has_line or b"\n" in data
        self._changed.set()

    def process_exited(self) -> None:
        self._changed.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self._pipes_closed = True
        self._changed.set()

    @property
    def exit_code(self) -> int | None:
        return self._transport.get_returncode()

    def send(self, data: bytes, last: bool = False) -> None:
        self._logged = 0
        if not self._stdin.is_closing():
            self._stdin.write(data)
            if last:
                self._stdin.write_eof()

    def has_read_its_input(self) -> bool:
        """Once it has, its start-up is over."""
        if self._stdin.is_closing():
            return True
        pipe = self._stdin.get_extra_info("pipe")
        return not struct.unpack("i", fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))[0]

    async def started_reading(self) -> None:
        while not (self.stdout or self._logged > LOG_LIMIT or self.has_read_its_input()):
            await asyncio.sleep(0.005)

    async def exit(self) -> None:
        await self._until(lambda: self.exit_code is not None)

    async def finish(self) -> None:
        """Wait for the exit and for what is still in the pipes."""
        await self.exit()
        with suppress(TimeoutError):
            async with asyncio.timeout(PIPE_GRACE):
                await self.pipes_closed()

    async def pipes_closed(self) -> None:
        await self._until(lambda: self._pipes_closed)

    async def read_line(self) -> bytes | None:
        """The next line that is not blank, or None if the child exits first."""
        while True:
            await self._until(lambda: self._has_line or self.exit_code is not None)
            if not self._has_line:
                await self.finish()
            line, _, self.stdout = self.stdout.partition(b"\n")
            self._has_line = b"\n" in self.stdout
            if line.strip():
                return bytes(line)
            if self.exit_code is not None and not self.stdout:
                return None

    async def within[T](self, seconds: float, work: Awaitable[T], late: str = "timed out after") -> T:
        try:
            return await asyncio.wait_for(work, seconds)
        except TimeoutError:
            raise self.failure(f"{late} {seconds:g} s") from None

    def failure(self, what: str | None = None) -> Exception:
        """What to raise for a child that went wrong, with the end of its log."""
        code = self.exit_code or 0
        ending = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
        log = clip_start(self._log.decode(errors="replace").strip(), LOG_SHOWN)
        # Reports that have one line for it would otherwise show only the start of a traceback.
        if "\n" in log and (named := _EXCEPTION.findall(log)):
            ending += f" ({clip(named[-1], 200)})"
        message = (what or ending) + (f":\n{log}" if log else "")
        return Retry(message) if code == EXIT_UNAVAILABLE else TaskFailed(message)

    def signal_group(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, number)

    async def end(self) -> None:
        if self.exit_code is None:
            kill_marked(self.mark, self.pid)
        self.signal_group(signal.SIGKILL)
        try:
            while self.exit_code is None:
                self._changed.clear()
                await self._changed.wait()
        finally:
            self.close_pipes()

    def close_pipes(self) -> None:
        self._transport.close()

    async def _until(self, done: Callable[[], bool]) -> None:
        while True:
            if len(self.stdout) > OUTPUT_LIMIT:
                raise TaskFailed(TOO_MUCH_OUTPUT)
            if self._logged > LOG_LIMIT:
                raise TaskFailed(f"logged more than {LOG_LIMIT // 10**6} MB in one call, which is the limit")
            if done():
                return
            self._changed.clear()
            await self._changed.wait()


Variables = Callable[[Child], Mapping[str, str]]
