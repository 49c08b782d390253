"""An event loop for the task alone, so that gate's other work is never timed as the app's."""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

SWITCH_INTERVAL = 0.0005  # seconds that another thread may keep this one waiting, at each system call


class TaskLoop:
    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._usual_interval = sys.getswitchinterval()
        sys.setswitchinterval(SWITCH_INTERVAL)

    async def run[T](self, work: Coroutine[Any, Any, T]) -> T:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))

    async def close(self, last: Callable[[], Awaitable[None]]) -> None:
        """Cancels what is under way, lets it clean up, and then runs `last`."""

        async def wind_up() -> None:
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                if not task.cancelling():
                    task.cancel()
            await asyncio.gather(*others, return_exceptions=True)
            await last()

        try:
            await self.run(wind_up())
        finally:
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()
            sys.setswitchinterval(self._usual_interval)
