"""Stops a pull request from making an LLM app worse."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from gate.version import __version__

if TYPE_CHECKING:
    from gate.results.record import Run

__all__ = ["__version__", "run"]


def run(suite: str | Path = "gate.yaml", **options: Any) -> "Run":  # noqa: UP037 (for `inspect.signature`)
    """Run a suite as `gate run` does, and return its record.

    The options are those of the command. A wrong suite raises `gate.errors.SetupError`.
    """
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from gate.pipeline import run_suite
    from gate.runner.options import Options

    for name, value in options.items():
        if name in ("out", "baseline", "cache") and value is not None:
            options[name] = Path(value)
        elif name in ("cases", "tags") and isinstance(value, str):
            options[name] = [value]
    chosen = Options(suite=Path(suite), **options)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # a notebook's loop is already running in this thread
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(run_suite, chosen).result()
    return run_suite(chosen)
