"""A service that gate starts and ends."""

import asyncio
import signal
from contextlib import suppress
from pathlib import Path
from time import monotonic
from urllib.parse import urlsplit

from gate.errors import SetupError, Where
from gate.providers.retry import Retry
from gate.tasks.child import Child, Variables
from gate.tasks.command import shell
from gate.tasks.orphans import kill_marked
from gate.tasks.programs import SHORTEST_START_UP
from gate.tasks.reply import TaskFailed

STOP_GRACE = 3.0


class Server:
    def __init__(self, command: str, url: str, where: Where) -> None:
        self._command, self._where = command, where
        parts = urlsplit(url)
        self._host, self._port = parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)
        self.child: Child | None = None

    async def start(self, folder: Path, variables: Variables, timeout: float) -> None:
        if await self._is_listening():
            cause = f"port {self._port} is already in use, so gate would test some other copy of the service"
            raise SetupError(cause, "Stop what listens there, or remove `start`.", self._where)
        try:
            child = self.child = await Child.start(shell(f"exec >&2; {self._command}"), folder, variables)
        except Retry as problem:
            raise SetupError(str(problem), "", self._where) from None
        allowed, started = max(timeout, SHORTEST_START_UP), monotonic()
        fix = "Run the command by hand in the suite's folder, and check that its port is the one in `url`."
        while not await self._is_listening():
            if child.exit_code:  # with code 0, it may have left the service running in the background
                await child.finish()
                raise SetupError(f"the service {child.failure()}", fix, self._where)
            if monotonic() - started > allowed:
                failure = child.failure(f"did not open port {self._port} within {allowed:g} s")
                raise SetupError(f"the service {failure}", f"{fix} `timeout` sets the wait.", self._where)
            await asyncio.sleep(0.02)

    def ending(self) -> str | None:
        return f"the service {self.child.failure()}" if self.child and self.child.exit_code else None

    async def close(self) -> None:
        if not self.child:
            return
        try:
            self.child.send(b"", last=True)
            self.child.signal_group(signal.SIGTERM)  # `docker run` passes this on, but not SIGKILL
            with suppress(TimeoutError, TaskFailed):
                await asyncio.wait_for(self.child.pipes_closed(), STOP_GRACE)
        finally:
            kill_marked(self.child.mark)
            await self.child.end()

    async def _is_listening(self) -> bool:
        try:
            _, writer = await asyncio.wait_for(asyncio.open_connection(self._host, self._port), 1)
        except OSError:
            return False
        writer.close()
        return True
