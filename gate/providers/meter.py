"""Counting what a run spends, and holding it to `max_cost`."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar

from gate.errors import NotReached
from gate.providers.usage import Usage

case_usage: ContextVar[Usage] = ContextVar("case_usage")


class Meter:
    def __init__(self, max_cost: float | None) -> None:
        self.max_cost = max_cost
        self.total = Usage()
        self.refusal: str | None = None  # set once a call has been held back
        self._reserved: list[float] = []
        self._reserving = asyncio.Lock()
        self._settled = asyncio.Event()

    def record(self, usage: Usage) -> None:
        self.total.add(usage)
        if of_case := case_usage.get(None):
            of_case.add(usage)

    def check(self) -> None:
        if self.max_cost is not None and (self.total.cost or 0) >= self.max_cost:
            self.refusal = f"the budget of ${self.max_cost:g} (`max_cost`) is spent"
            raise NotReached(self.refusal)

    @asynccontextmanager
    async def reserve(self, estimate: float) -> AsyncIterator[None]:
        """Hold a call back while those under way may use up the budget."""
        async with self._reserving:
            while self._reserved and (self.total.cost or 0) + sum(self._reserved) >= (self.max_cost or 0):
                self._settled.clear()
                await self._settled.wait()
            self.check()
            self._reserved.append(estimate)
        try:
            yield
        finally:
            self._reserved.remove(estimate)
            self._settled.set()
