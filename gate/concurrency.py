"""Awaiting several things at once."""

import asyncio
from collections.abc import Awaitable, Sequence


async def together[T](work: Sequence[Awaitable[T]]) -> list[T]:
    """`asyncio.gather`, without the cost of a task where there is only one thing to await."""
    return [await work[0]] if len(work) == 1 else await asyncio.gather(*work)
