"""How long gate's event loop has been too busy to read a reply."""

import asyncio
from time import monotonic

TICK = 0.02


class Stalls:
    def __init__(self) -> None:
        self._total, self._due = 0.0, monotonic()
        self._tick()

    @property
    def seconds(self) -> float:
        """In all, so far."""
        late = monotonic() - self._due
        return self._total + (late if late > TICK / 4 else 0)

    def close(self) -> None:
        self._timer.cancel()

    def _tick(self) -> None:
        self._total, self._due = self.seconds, monotonic() + TICK
        self._timer: asyncio.TimerHandle = asyncio.get_running_loop().call_later(TICK, self._tick)
