"""How many calls the app gets at once, and whether a call went wrong because of that."""

import asyncio
import math
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import Context, copy_context
from dataclasses import dataclass, field
from statistics import median_low
from time import monotonic
from typing import Any

from gate.providers.retry import Retry
from gate.tasks.conversation import count_call
from gate.tasks.reply import TaskFailed, TimedOut

FIRST_LIMIT = 8
QUICK = 0.05  # seconds; an app that answers sooner gains nothing from more calls at once
PROBES = 2  # calls that must go wrong alone too, before the load is ruled out
FEWEST_COMPARED = 4
SLOW = "slow"

Answer = tuple[Any, float]  # with its seconds


@dataclass(slots=True, eq=False)
class _Trial:
    call: Callable[[], Coroutine[Any, Any, Answer]]
    allowed: float  # seconds
    context: Context = field(default_factory=copy_context)
    load: int = 0  # calls in flight when it started, itself included
    started: float = 0
    clock_from: float = 0
    alone: bool = False
    value: Any = None
    seconds: float = 0
    failure: TaskFailed | None = None
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    decision: _Trial | bool | None = None  # the trial that counts, or False to make the call again

    @property
    def trouble(self) -> str | None:
        """The kind of thing that went wrong, if any did."""
        if self.failure and not isinstance(self.failure, TimedOut):
            return str(self.failure).partition(":")[0]
        return SLOW if self.failure or self.seconds > self.allowed else None


class Load:
    def __init__(self, first: int, most: int, room: Callable[[int], Awaitable[int]] | None) -> None:
        """`room` pauses, then says how many calls may be added to so many. None keeps the limit fixed."""
        self.ceiling = most
        self._limit = self._before_refusals = float(min(first, most))
        self._room = room
        self._running: dict[asyncio.Task[Any] | None, _Trial] = {}
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._admitted = self._since_refusal = 0
        self._recent: deque[_Trial] = deque(maxlen=512)
        self._fastest = math.inf
        self._may_ramp, self._was_refused = True, False
        self._ramp: asyncio.Task[None] | None = None
        self._suspects: list[_Trial] = []
        self._reviewing = asyncio.Lock()
        self._paused = False
        self._ruled_out: dict[str | None, int] = {}  # the load up to which a trouble is the app's own

    async def run(
        self, call: Callable[[], Coroutine[Any, Any, Answer]], allowed: float, failures: int, is_timed: bool
    ) -> Answer:
        """`failures` are this call's earlier refusals. With `is_timed`, a scorer will judge its time."""
        self._may_ramp &= not is_timed
        urgent = failures > 0
        while True:
            trial = _Trial(call, allowed)
            await self._admit(urgent)
            try:
                await self._try(trial)
            except Retry as refusal:
                refusal.older_call_open = any(t.started < trial.started for t in self._running.values())
                if failures < 2:  # after that, the refusal is more likely about this case
                    self._refused()
                raise
            finally:
                self._release()
            if counted := await self._review(trial) if trial.trouble and self._room else trial:
                assert isinstance(counted, _Trial)
                if counted.failure:
                    raise counted.failure
                value, counted.value = counted.value, None  # the trial is kept, and the answer may be large
                return value, counted.seconds
            urgent = True

    @property
    def next_limit(self) -> float:
        """More calls than it admits now, if it may admit more. The limit rises only while some wait."""
        return min(2 * self._limit, self.ceiling)

    async def within[T](self, seconds: float, work: Awaitable[T]) -> T:
        """Raises TimeoutError. The clock restarts while the app is answering calls that came before."""
        loop, trial = asyncio.get_running_loop(), self._running[asyncio.current_task()]
        timer: asyncio.TimerHandle

        def check() -> None:
            nonlocal timer
            if (left := trial.clock_from + seconds - monotonic()) > 0:
                timer = loop.call_later(left, check)
            else:
                deadline.reschedule(0)

        async with asyncio.timeout(None) as deadline:
            timer = loop.call_later(seconds, check)
            try:
                return await work
            finally:
                timer.cancel()

    async def _try(self, trial: _Trial) -> None:
        task = asyncio.current_task()
        if len(self._running) == 1:
            next(iter(self._running.values())).alone = False
        self._running[task] = trial
        trial.load, trial.alone, trial.started = len(self._running), len(self._running) == 1, monotonic()
        try:
            trial.value, trial.seconds = await trial.call()
        except TaskFailed as failure:
            trial.failure, trial.seconds = failure, monotonic() - trial.started
        finally:
            del self._running[task]
            trial.ended.set()
        count_call()
        if self._room:
            self._recent.append(trial)
            if not trial.failure:
                self._answered(trial)

    def _answered(self, trial: _Trial) -> None:
        now = monotonic()
        for later in self._running.values():
            if later.started > trial.started:
                later.clock_from = now
        self._fastest = min(self._fastest, trial.seconds)
        self._since_refusal += 1
        has_slack = trial.seconds < trial.allowed / 2 or not self._is_slowed(trial)
        if self._waiting and not self._may_ramp and has_slack and trial.seconds > QUICK:
            is_careful = self._was_refused and self._since_refusal < 2 * self._limit
            self._limit = min(self._limit + (1 / self._limit if is_careful else 1), self.ceiling)
        self._before_refusals = self._limit

    def _refused(self) -> None:
        self._may_ramp, self._was_refused, self._since_refusal = False, True, 0
        self._before_refusals = max(self._before_refusals, self._limit)
        if self._running:
            self._limit = min(self._limit, len(self._running))
        else:  # it took none of them, which looks more like an outage than a limit
            least = min(self._before_refusals, FIRST_LIMIT)
            self._limit = self._before_refusals = max(self._before_refusals / 2, least)

    def _is_slowed(self, trial: _Trial) -> bool:
        return trial.seconds > 1.5 * self._fastest + QUICK

    async def _review(self, trial: _Trial) -> _Trial | bool:
        """Making every failed call again would favour green, so the load must first be shown to matter."""
        if trial.alone or trial.load <= self._ruled_out.get(trial.trouble, 0):
            return trial
        for other in list(self._running.values()):
            await other.ended.wait()
        if not self._is_common(trial):
            return trial
        self._suspects.append(trial)
        try:
            async with self._reviewing:
                if trial.decision is None:
                    await self._probe(trial.trouble)
        finally:
            self._suspects.remove(trial)
        return trial.decision or False

    def _is_common(self, trial: _Trial) -> bool:
        """Whether the same happened to most calls under as much load."""
        by_load = sorted(self._recent, key=lambda other: -other.load)
        peers = [other for other in by_load if other.load >= trial.load]
        if trial.trouble == SLOW:
            return 2 * sum(bool(other.trouble) or self._is_slowed(other) for other in peers) >= len(peers)
        peers = by_load[: max(len(peers), FEWEST_COMPARED)]
        return 3 * sum(bool(other.trouble) for other in peers) >= 2 * len(peers)

    async def _probe(self, trouble: str | None) -> None:
        """Makes the calls that had the most load again, alone, and decides for all with this trouble."""
        self._paused = True
        try:
            while self._admitted:
                await asyncio.sleep(0.005)
            await asyncio.sleep(0.005)  # for the calls that just ended to join the suspects
            suspects = [each for each in self._suspects if each.trouble == trouble and each.decision is None]
            suspects.sort(key=lambda each: -each.load)
            for suspect in suspects[:PROBES]:
                again = _Trial(suspect.call, suspect.allowed)
                try:
                    await asyncio.create_task(self._try(again), context=suspect.context)
                except Exception:  # such as a refusal: the call's own retry will meet it
                    suspect.decision = False
                    continue
                suspect.decision = again
                if not again.trouble or (trouble == SLOW and 1.5 * again.seconds < suspect.seconds):
                    self.ceiling = max(min(self.ceiling, median_low(each.load for each in suspects) - 1), 1)
                    self._limit = max(min(self.ceiling, suspects[-1].load // 2), 1)
                    self._may_ramp, self._before_refusals = False, self._limit
                    for each in suspects:
                        each.decision = each.decision or False
                    return
            self._ruled_out[trouble] = suspects[0].load
            for each in suspects[PROBES:]:
                each.decision = each
        finally:
            self._paused = False
            self._wake()

    async def _admit(self, urgent: bool) -> None:
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        (self._waiting.appendleft if urgent else self._waiting.append)(turn)
        self._wake()
        if self._waiting and self._room and self._may_ramp and (not self._ramp or self._ramp.done()):
            self._ramp = asyncio.create_task(self._ramp_up(self._room))
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._release()
            raise

    def _release(self) -> None:
        self._admitted -= 1
        self._wake()

    def _wake(self) -> None:
        while self._waiting and not self._paused and self._admitted + 1 <= self._limit:
            if not (turn := self._waiting.popleft()).cancelled():
                self._admitted += 1
                turn.set_result(None)

    async def _ramp_up(self, room: Callable[[int], Awaitable[int]]) -> None:
        """Waiting for replies before each step would cost a slow app several rounds."""
        while self._waiting and self._may_ramp:
            oldest = next(iter(self._running.values()), None)
            waited = monotonic() - oldest.started if oldest else 0
            is_slow = (self._recent[-1].seconds if self._recent else waited) > QUICK
            if not is_slow:
                await asyncio.sleep(QUICK / 2)
                continue
            extra = await room(self._admitted)
            if self._may_ramp and not self._paused:
                self._limit = min(max(self._limit + extra, 1), self.ceiling)
                self._wake()
