"""The one retry policy, for model calls and unavailable tasks alike."""

import asyncio
import math
import random
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Literal

from gate.errors import Outage, Unavailable

FIRST_WAIT = 0.25
LONGEST_WAIT = 8.0
CALL_DEADLINE = 600.0  # no attempt starts this long after a call's first failure
LONGEST_RETRY_AFTER = 300.0

# An endpoint is dead after this many calls in a row are lost...
LOST_CALLS = 32
# ...or after this many attempts in a row fail, over a long enough silence.
FAILED_ATTEMPTS = 16
SILENCE = 45.0
SILENCE_WHEN_THROTTLED = 75.0  # outlasts a limit that resets each minute
# ...or if it has never answered, and after one wait asks for another that would end later than this...
LONGEST_START = 55.0
# ...or after this many calls in a row get no reply by their deadline.
SILENT_CALLS = 3

Kind = Literal["down", "timeout", "throttled", "invalid", "adapted"]


class Retry(Exception):
    """This attempt failed, and another may not."""

    def __init__(
        self, reason: str, kind: Kind = "down", after: float | None = None, waited: float = 0
    ) -> None:
        super().__init__(reason)
        self.kind, self.after, self.waited = kind, after, waited
        self.older_call_open = False  # the endpoint may just be slow: it is still at work on an earlier call


class Retrier:
    """Retries the calls to one endpoint, and gives the endpoint up when nothing gets through."""

    def __init__(self, name: str, attempts: int) -> None:
        self.name, self.attempts = name, attempts
        self.successes = 0
        self.outage: Outage | None = None
        self._lost_calls = self._failed_attempts = 0
        self._failing_since = self._asked_to_wait_until = 0.0
        self._open_calls: set[asyncio.Timeout] = set()

    async def call[T](self, attempt: Callable[[list[Retry]], Awaitable[T]]) -> T:
        """`attempt` is given this call's earlier failures."""
        self.check()
        try:
            async with asyncio.timeout(None) as until_outage:
                self._open_calls.add(until_outage)
                return await self._retry(attempt)
        except TimeoutError:
            self.check()
            raise
        finally:
            self._open_calls.discard(until_outage)

    async def _retry[T](self, attempt: Callable[[list[Retry]], Awaitable[T]]) -> T:
        failures: list[Retry] = []
        spent = deadline = 0.0
        successes_at_start = seen = self.successes
        while True:
            try:
                result = await attempt(failures)
            except Retry as failure:
                failure.__context__ = None  # it holds the frames of the whole request
                failures.append(failure.with_traceback(None))
            else:
                self.successes += 1
                self._lost_calls = self._failed_attempts = 0
                return result
            last = failures[-1]
            self._watch(last)
            weight = self._weight(last, others_got_through=self.successes > seen)
            spent, seen = spent + weight, self.successes
            if weight and not deadline:
                deadline = monotonic() + CALL_DEADLINE - (last.waited if last.kind == "timeout" else 0)
            if spent >= self.attempts or (weight and monotonic() >= deadline):
                self._lost_calls += self.successes == successes_at_start
                if self._lost_calls >= LOST_CALLS:
                    raise self.give_up(f"keeps failing: {last}")
                raise Unavailable(f"{self.name} failed {len(failures)} times: {last}")
            await asyncio.sleep(_pause(last, spent))

    def check(self) -> None:
        if self.outage:
            raise Outage(str(self.outage))

    def give_up(self, reason: str) -> Outage:
        """Ends every call that is waiting or under way."""
        if not self.outage:
            self.outage = Outage(f"{self.name} {reason}")
            for call in self._open_calls:
                call.reschedule(0)
        return Outage(str(self.outage))

    def _weight(self, failure: Retry, others_got_through: bool) -> float:
        """Waiting one's turn at a busy provider is not a failure of the call."""
        if failure.kind == "adapted" or (
            failure.kind == "throttled" and (others_got_through or failure.older_call_open)
        ):
            return 0
        return 0.25 if failure.kind == "throttled" and self.successes else 1

    def _watch(self, failure: Retry) -> None:
        if (failure.after or 0) > LONGEST_RETRY_AFTER:
            raise self.give_up(f"asks for a wait of {failure.after:.0f} s: {failure}")
        if failure.kind in ("adapted", "invalid"):
            return
        now = monotonic()
        sent, until = now - failure.waited, now + (failure.after or 0)
        if not self._failed_attempts:
            # An endpoint that has never answered has been silent since the call was sent.
            self._failing_since, self._asked_to_wait_until = now if self.successes else sent, until
        self._failed_attempts += 1
        silent = now - self._failing_since
        allowed = SILENCE_WHEN_THROTTLED if failure.kind == "throttled" and self.successes else SILENCE
        dead = self._failed_attempts >= FAILED_ATTEMPTS and silent >= allowed
        if failure.waited >= CALL_DEADLINE:
            dead |= self._failed_attempts >= SILENT_CALLS
        if failure.after and not self.successes and sent >= self._asked_to_wait_until:
            dead |= until - self._failing_since > LONGEST_START
        if dead and not failure.older_call_open:
            raise self.give_up(f"keeps failing: {failure}")


def backoff(failures: float) -> float:
    return min(FIRST_WAIT * math.pow(2, min(max(failures - 1, 0), 32)), LONGEST_WAIT)


def _pause(failure: Retry, spent: float) -> float:
    if failure.kind in ("invalid", "adapted", "timeout"):
        return 0
    return max((failure.after or 0) * random.uniform(1, 1.2), backoff(spent) * random.uniform(0.5, 1))
