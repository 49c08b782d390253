"""The user's own code, as something that takes a value and gives one. Tasks and custom scorers use it."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Literal, Protocol

from gate.errors import NotReached, Outage, Unavailable
from gate.files import open_file_limit
from gate.providers.retry import LOST_CALLS, Retrier, Retry
from gate.tasks.load import FIRST_LIMIT, Answer, Load
from gate.tasks.provider_errors import provider_error_in
from gate.tasks.reply import TaskFailed, TimedOut
from gate.text import quote

ATTEMPTS = 6
MOST_CALLS = 256

Role = Literal["task", "scorer"]


class Limits(Protocol):
    @property
    def timeout(self) -> float: ...
    @property
    def concurrency(self) -> int | None: ...


class ProviderFailed(Retry):
    """The app's model client gave up, after retries of its own."""

    attempts = 3


class Callee(ABC):
    files_per_call = 4

    def __init__(self, spec: Limits, role: Role) -> None:
        self.timeout, self.role = spec.timeout, role
        # A task may use a third of the open files. The rest are for the models and the custom scorers.
        affordable = max(open_file_limit() // (3 if role == "task" else 12) // self.files_per_call, 1)
        most = min(spec.concurrency or MOST_CALLS, affordable)
        self.first_ceiling = most
        self.load = Load(spec.concurrency or FIRST_LIMIT, most, self._room if role == "task" else None)
        self.is_stopped: Callable[[], bool] = lambda: False
        self._retrier = Retrier(f"the {role}", ATTEMPTS)
        self._lost_calls = 0
        self._provider_causes: dict[str, str] = {}

    async def call(self, value: Any, time_limit: float = math.inf) -> Answer:
        """The answer and its seconds. `time_limit` is the time over which a scorer would fail it."""
        successes = self._retrier.successes
        last: Retry | None = None

        async def once() -> Answer:
            self._retrier.check()
            if self.is_stopped():
                raise NotReached("the run had stopped")
            try:
                answer, seconds = await self._call(value)
            except TaskFailed as failure:
                if provider := provider_error_in(str(failure)):
                    raise self._provider_failed(provider) from None
                raise
            if seconds > self.timeout and self.role == "task":
                raise TimedOut(f"timed out after {self.timeout:g} s")
            return answer, seconds

        async def attempt(failures: list[Retry]) -> Answer:
            nonlocal last
            try:
                allowed = min(time_limit, self.timeout)
                return await self.load.run(once, allowed, len(failures), time_limit < math.inf)
            except Retry as failure:
                last = failure
                if isinstance(failure, ProviderFailed) and len(failures) + 1 >= failure.attempts:
                    self._end_if_hopeless(failure, successes)
                raise

        try:
            answer = await self._retrier.call(attempt)
        except NotReached, Outage:
            raise
        except Unavailable:  # worded as the outage is, so that reports show one cause
            raise Unavailable(f"{self._retrier.name} keeps failing: {last}") from None
        self._lost_calls = 0
        return answer

    async def start(self, calls: int) -> None:  # noqa: B027
        """Get ready for so many calls. Raises SetupError for a mistake that only loading the code shows."""

    async def close(self) -> None:  # noqa: B027
        pass

    @abstractmethod
    async def _call(self, value: Any) -> Answer: ...

    async def _room(self, in_flight: int) -> int:
        """Calls are added a few at a time, since a burst overflows a small server's queue of connections."""
        await asyncio.sleep(0.003)
        return 4

    def _provider_failed(self, provider: dict[str, Any]) -> ProviderFailed:
        # The first message stands for all of its kind, which differ in request ids and counts.
        said = f"its model provider gave {provider['name']}: {quote(provider['message'], 300)}"
        kind = provider["kind"]
        cause = self._provider_causes.setdefault(kind, said)
        failure = ProviderFailed(cause, "throttled" if kind == "throttled" else "down", provider["after"])
        if kind == "key":
            failure.attempts = 1
        return failure

    def _end_if_hopeless(self, failure: Retry, successes_before: int) -> None:
        """A rate limit is worth waiting for, as long as the provider answers other calls."""
        if failure.kind == "throttled" and (self._retrier.successes or failure.older_call_open):
            return
        self._lost_calls += self._retrier.successes == successes_before
        if self._lost_calls >= LOST_CALLS:
            raise self._retrier.give_up(f"keeps failing: {failure}")
        raise Unavailable
