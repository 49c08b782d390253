"""How many more processes this machine can take."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

RESERVE = 500_000_000  # bytes of memory that are left to gate and the system
_CGROUP = Path("/sys/fs/cgroup")


async def room_for_processes(in_flight: int) -> int:
    """As many again, while those that run are mostly waiting and memory lasts. Negative if it is short."""
    await asyncio.sleep(0.1)
    busy, largest = await asyncio.to_thread(survey)
    spare = _available_memory() - RESERVE
    if spare < 0:
        return -1
    if busy > (os.cpu_count() or 1):
        return 0
    return min(in_flight, spare // 2 // max(largest, 20_000_000))


def survey() -> tuple[int, int]:
    """How many of gate's descendants want a core, and the memory of the largest."""
    import psutil

    busy = largest = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error), process.oneshot():
            busy += process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
            largest = max(largest, process.memory_info().rss)
    return busy, largest


def _available_memory() -> int:
    import psutil

    available = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # a container may have a lower limit than the machine
        stats = dict(line.split() for line in (_CGROUP / "memory.stat").read_text().splitlines())
        available = min(available, int((_CGROUP / "memory.max").read_text()) - int(stats.get("anon", 0)))
    return available
