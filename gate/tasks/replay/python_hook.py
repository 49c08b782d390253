"""Labels each model call of a Python app with the case that made it, where cases share a process.

This file runs in the user's own Python, so it uses only the standard library of Python 3.8.
"""

from __future__ import annotations

import functools
import importlib.util
import os
import sys
from typing import Any

HEADER = "x-gate-call"


def install(current: Any) -> None:
    """`current` is the context variable that holds the id of the call to the task."""
    proxy = os.environ["GATE_PROXY"]

    def label(url: Any) -> dict[str, str]:
        call_id = current.get(None)
        return {HEADER: call_id} if call_id and str(url).startswith(proxy) else {}

    def wrap(owner: Any, name: str, replacement: Any) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def method(self: Any, *args: Any, **options: Any) -> Any:
            return replacement(functools.partial(original, self), *args, **options)

        setattr(owner, name, method)

    def send(original: Any, request: Any, *args: Any, **options: Any) -> Any:
        request.headers.update(label(request.url))
        return original(request, *args, **options)

    def aiohttp_request(original: Any, method: Any, str_or_url: Any, **options: Any) -> Any:
        if extra := label(str_or_url):
            options["headers"] = {**dict(options.get("headers") or {}), **extra}
        return original(method, str_or_url, **options)

    def urllib_open(original: Any, fullurl: Any, *args: Any, **options: Any) -> Any:
        for name, value in label(getattr(fullurl, "full_url", "")).items():
            fullurl.add_unredirected_header(name, value)
        return original(fullurl, *args, **options)

    def submit(original: Any, function: Any, /, *args: Any, **options: Any) -> Any:
        """A pool's threads do not inherit context variables."""
        call_id = current.get(None)

        def labelled() -> Any:
            current.set(call_id)
            return function(*args, **options)

        return original(labelled)

    httpx = [("Client", "send", send), ("AsyncClient", "send", send)]
    patches: dict[str, Any] = {
        "httpx": httpx,
        "httpx2": httpx,
        "requests": [("Session", "send", send)],
        "aiohttp": [("ClientSession", "_request", aiohttp_request)],
        "urllib.request": [("OpenerDirector", "open", urllib_open)],
        "concurrent.futures.thread": [("ThreadPoolExecutor", "submit", submit)],
    }

    def patch(module: Any, methods: Any) -> None:
        for owner, name, replacement in methods:
            if hasattr(getattr(module, owner, None), name):
                wrap(getattr(module, owner), name, replacement)

    class Finder:
        """Patches a library when the app imports it, so that none is loaded for nothing."""

        def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
            methods = patches.pop(name, None)
            spec: Any = importlib.util.find_spec(name) if methods else None
            if spec and hasattr(spec.loader, "exec_module"):
                load = spec.loader.exec_module

                def load_and_patch(module: Any) -> None:
                    load(module)
                    patch(module, methods if module.__name__ == name else ())

                spec.loader.exec_module = load_and_patch
            if methods:
                patches[name] = methods  # a search for a module may come before its import
            return spec

    for name in patches.keys() & sys.modules.keys():
        patch(sys.modules[name], patches.pop(name))
    sys.meta_path.insert(0, Finder())
