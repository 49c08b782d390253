"""Imports the app's libraries once and forks workers, which spares each of them that time and memory.

Each worker still imports the app's own code, so no state of the app is shared. This file runs in the
user's own Python, so it uses only the standard library of Python 3.8.
"""

from __future__ import annotations

import sys

if __name__ == "__main__":
    del sys.path[0]  # this file's folder

import gc
import importlib
import json
import os
import runpy
import signal
import socket
from array import array
from typing import Any

# They patch or load native code in a way that depends on the order of imports, or does not survive a fork.
UNSAFE = {"gevent", "eventlet", "grpc", "jax", "tensorflow", "torch"}


def libraries(target: str, first_environment: dict[str, str]) -> dict[str, Any] | None:
    """What a worker has loaded, for `preload`. None if it must not be preloaded."""
    if not UNSAFE.isdisjoint(sys.modules):
        return None
    own, standard = target.partition(":")[0].partition(".")[0], os.path.dirname(os.__file__) + os.sep
    specs = {
        name: getattr(module, "__dict__", {}).get("__spec__") for name, module in sys.modules.copy().items()
    }
    modules = [
        name
        for name, spec in specs.items()
        if spec and spec.name == name and spec.has_location and name.partition(".")[0] != own
        if "-packages" + os.sep in spec.origin or spec.origin.startswith(standard)
    ]
    changed = {name: value for name, value in os.environ.items() if first_environment.get(name) != value}
    return {"modules": modules, "variables": changed}


def preload(modules: list[str], variables: dict[str, str]) -> None:
    """Exits if a library keeps a file or a thread, which its forks would share or lack."""
    files = len(os.listdir("/proc/self/fd"))
    os.environ.update(variables)  # the app may have set them for its libraries to read
    for name in modules:
        importlib.import_module(name)
    if not (pid := os.fork()):  # this ends the threads of libraries that are ready for a fork
        os._exit(0)
    os.waitpid(pid, 0)
    if len(os.listdir("/proc/self/task")) > 1 or len(os.listdir("/proc/self/fd")) > files:
        os._exit(1)
    gc.freeze()  # a collection in a fork would otherwise copy every page


def serve() -> bool:
    """Returns True in each fork, and False in this process once gate is done with it."""
    pipes = socket.socket(fileno=int(sys.argv.pop(1)))
    with pipes, os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb", buffering=0) as replies:
        os.dup2(2, 1)
        forks: dict[int, int] = {}

        def reap(*_: object) -> None:
            for pid in list(forks):
                ended, status = os.waitpid(pid, os.WNOHANG) if pid in forks else (0, 0)
                if ended:
                    code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
                    replies.write(b'{"n": %d, "exit": %d}\n' % (forks.pop(pid), code))

        signal.signal(signal.SIGCHLD, reap)
        for request in map(json.loads, requests):
            if "modules" in request:
                preload(**request)
                continue
            streams = array("i")  # `socket.recv_fds` needs Python 3.9
            streams.frombytes(pipes.recvmsg(1, socket.CMSG_LEN(3 * streams.itemsize))[1][0][2])
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGCHLD})
            if pid := os.fork():
                forks[pid] = request["n"]
                replies.write(b'{"n": %d, "pid": %d}\n' % (request["n"], pid))
            else:
                os.setsid()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                os.environ.update(request["variables"])
                for number, stream in enumerate(streams):
                    os.dup2(stream, number)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGCHLD})
            for stream in streams:
                os.close(stream)
            if not pid:
                return True
    return False


if __name__ == "__main__":
    if serve():
        if "numpy.random" in sys.modules:  # unlike `random`, it would draw the same numbers in every fork
            sys.modules["numpy.random"].seed()
        runpy.run_path(os.path.join(os.path.dirname(__file__), "python_worker.py"), run_name="__main__")
