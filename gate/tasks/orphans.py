"""Ends the processes that gate started, and all that they started, even if gate itself is killed."""

import atexit
import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache

MARK = "GATE_PROCESS"  # inherited by all that a child starts, orphans too


def new_mark() -> str:
    return _guarded_prefix() + os.urandom(8).hex()


def kill_marked(prefix: str, root: int | None = None) -> None:
    """Reaches those that left the process group. `root` is a process whose descendants are to end too."""
    import psutil

    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.pid == root or process.environ().get(MARK, "").startswith(prefix):
                found.append(process)
    for process in [*found]:
        with suppress(psutil.Error):
            found += process.children(recursive=True)
    for process in found:
        with suppress(psutil.Error):
            process.send_signal(signal.SIGKILL)


@cache
def _guarded_prefix() -> str:
    """Starts a shell that waits for a line from gate, and runs this file if gate goes without sending it."""
    prefix = os.urandom(8).hex()
    guard = subprocess.Popen(
        ["/bin/sh", "-c", 'read _ || exec "$@"', "gate-guard", sys.executable, "-P", __file__, prefix],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        cwd="/",
        env={name: value for name, value in os.environ.items() if name != MARK},
    )
    atexit.register(guard.communicate, b"\n")
    return prefix


if __name__ == "__main__":
    kill_marked(sys.argv[1])
