"""What outlives a run: the event loop, the models, the verdict cache, the budget and the secrets."""

import asyncio
import signal
import threading
from collections.abc import Coroutine
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from typing import Any, Self

from gate.errors import SetupError, Where
from gate.judges.pool import ModelPool
from gate.providers.address import check_key, missing_key
from gate.providers.prices import is_priced
from gate.runner.secrets import suite_secrets
from gate.scorers.resources import Resources
from gate.suite.model_spec import ModelSpec
from gate.suite.schema import Suite
from gate.text import quote

Models = list[tuple[ModelSpec, Where]]


def check_prices(suite: Suite, models: Models) -> None:
    for model, where in models:
        if suite.max_cost is not None and not is_priced(model):
            fix = "Give it `price: {input: …, output: …}`, in US dollars per million tokens."
            raise SetupError(
                f"`max_cost` needs the price of {quote(model.model)}, which is unknown", fix, where
            )


class Session:
    """A context manager. Nothing is opened until it is first used."""

    def __init__(
        self, suite: Suite, cache_folder: Path | None, models: Models, replays: bool = False
    ) -> None:
        """`models` are all that may be called, so that a missing key is found before anything is spent.

        A run that `replays` may need no key.
        """
        check_prices(suite, models)
        for model, where in models:
            if not (replays and missing_key(model)):
                check_key(model, where)
        self.suite = suite
        self.secrets = suite_secrets(suite)
        self._stack = AsyncExitStack()
        self.pool = ModelPool(cache_folder, suite.max_cost, self.secrets, self._stack)
        self.resources = Resources(self.pool, suite.folder, self._stack)
        self._runner = asyncio.Runner()
        self._exit = ExitStack()
        self._work: asyncio.Task[Any] | None = None
        self._interrupted = False

    def __enter__(self) -> Self:
        numbers = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
        if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:  # under nohup
            numbers.pop()
        if threading.current_thread() is threading.main_thread():
            for number in numbers:
                # This runs after the loop has closed, which resets the handlers.
                self._exit.callback(signal.signal, number, signal.getsignal(number))
                self._runner.get_loop().add_signal_handler(number, self._interrupt)
        self._exit.enter_context(self._runner)
        self._exit.callback(lambda: self._runner.run(self._stack.aclose()))
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._exit.close()
        if isinstance(error, SetupError):
            error.cause, error.fix = self.secrets.mask([error.cause, error.fix])

    def run[T](self, work: Coroutine[Any, Any, T]) -> T:
        """A signal cancels the work, and KeyboardInterrupt is raised once it has cleaned up."""
        loop = self._runner.get_loop()
        task = loop.create_task(work)
        self._work = task
        try:
            return loop.run_until_complete(task)
        except asyncio.CancelledError:
            if self._interrupted:
                raise KeyboardInterrupt from None
            raise

    def _interrupt(self) -> None:
        if self._work and not self._interrupted:
            self._interrupted = True
            self._work.cancel()
