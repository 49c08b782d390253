"""How many calls one endpoint gets at once, found without tuning."""

import asyncio
import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from time import monotonic

from gate.providers.headers import Allowance
from gate.providers.retry import backoff

HEAD_START = 0.25  # seconds that the first call goes ahead, so that a bad key or parameter costs one call
HIGHEST_LIMIT = 512
FAST_GROWTH = 3.0  # added to the limit with each reply, until the provider first refuses or queues a call
SLOW_GROWTH = 0.5  # and after that
FEWEST_WHEN_QUEUED = 4
LONGEST_PAUSE = 2.0  # between attempts, while a provider refuses all and does not say for how long
# Calls started in one turn of the event loop. Built all at once, none would be sent until the last was ready.
STARTS_PER_TURN = 4


@dataclass(slots=True, eq=False)
class Ticket:
    sent: float
    first_sent: float  # earlier than `sent` for the copy of a slow call
    requests_spent: float
    tokens_spent: float
    released: bool = False


class Pacer:
    def __init__(self, concurrency: int | None, sockets: int, initial_limit: int) -> None:
        self._initial_limit = initial_limit
        self._fixed = concurrency is not None
        self._most = min(concurrency or HIGHEST_LIMIT, sockets)
        self._limit = float(self._most if concurrency else 1)
        self._first_call_only = not self._fixed
        self._growth = FAST_GROWTH
        self._refused_at = -math.inf  # calls in flight at the last refusal
        self._in_flight = self._started_this_turn = self._lone_refusals = 0
        self._waiting: deque[tuple[asyncio.Future[Ticket], float]] = deque()
        self._requests, self._tokens = Allowance("requests"), Allowance("tokens")
        self._newest_observed = self._paused_until = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._head_start_timer: asyncio.TimerHandle | None = None
        self._fastest = math.inf
        self._newest_answered = 0.0

    async def acquire(self, tokens: float, urgent: bool) -> Ticket:
        """Wait until a call may start. Retries are urgent, so that no call starves."""
        turn: asyncio.Future[Ticket] = asyncio.get_running_loop().create_future()
        (self._waiting.appendleft if urgent else self._waiting.append)((turn, tokens))
        self._admit()
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.release(turn.result())
            raise

    def release(self, ticket: Ticket) -> None:
        if not ticket.released:
            ticket.released = True
            self._in_flight -= 1
            self._admit()

    def answered(self, ticket: Ticket, headers: Mapping[str, str]) -> None:
        self._observe(ticket, headers)
        self._end_head_start()
        self._lone_refusals = 0
        took = monotonic() - ticket.sent
        self._fastest = min(self._fastest, took)
        # A server that queues answers in order. If later calls were answered first, this one was just slow.
        overtaken = self._newest_answered > ticket.sent + took / 4
        self._newest_answered = max(self._newest_answered, ticket.sent)
        if not self._fixed and not overtaken and not ticket.released and took > 3 * self._fastest + 1:
            self._growth = SLOW_GROWTH
            self._limit = max(min(self._limit, self._in_flight) - 1, min(self._limit, FEWEST_WHEN_QUEUED))
        elif self._waiting:
            self._limit = min(self._limit + self._growth, self._most)

    def refused(self, ticket: Ticket, headers: Mapping[str, str], wait: float | None) -> None:
        self._observe(ticket, headers)
        if not wait and self._in_flight == 1:
            self._lone_refusals += 1
            wait = min(backoff(self._lone_refusals - 1), LONGEST_PAUSE) if self._lone_refusals > 1 else 0
        self._paused_until = max(self._paused_until, monotonic() + (wait or 0))
        if self._requests.is_spent(headers) or self._tokens.is_spent(headers):
            return  # the allowances set the pace
        if self._first_call_only or ticket.released:
            return
        accepted = self._in_flight - 1
        self._limit = max(1, min(self._limit, accepted))
        # Refusals at the same level each time show a real cap, so the limit is raised ever more slowly.
        if abs(accepted - self._refused_at) <= 1:
            self._growth = max(self._growth / 2, 0.5 / (self._limit + 1))
        else:
            self._refused_at, self._growth = accepted, SLOW_GROWTH

    def repeat_first_call(self) -> None:
        """The first call was rejected over a parameter, so its next attempt gets a head start too."""
        if self._head_start_timer:
            self._head_start_timer.cancel()
            self._head_start_timer = None

    def _end_head_start(self) -> None:
        if self._first_call_only:
            self._first_call_only, self._limit = False, min(self._initial_limit, self._most)
            asyncio.get_running_loop().call_soon(self._admit)

    def _observe(self, ticket: Ticket, headers: Mapping[str, str]) -> None:
        if ticket.sent >= self._newest_observed:
            self._newest_observed = ticket.sent
            self._requests.observe(headers, ticket.sent, ticket.requests_spent)
            self._tokens.observe(headers, ticket.sent, ticket.tokens_spent)

    def _next_turn(self) -> None:
        self._started_this_turn = 0
        self._admit()

    def _admit(self) -> None:
        while (
            self._waiting and self._in_flight + 1 <= self._limit and self._started_this_turn < STARTS_PER_TURN
        ):
            turn, tokens = self._waiting[0]
            if turn.cancelled():
                self._waiting.popleft()
                continue
            now = monotonic()
            wait = max(self._paused_until - now, self._requests.wait_for(1), self._tokens.wait_for(tokens))
            if wait > 0:
                if self._timer:
                    self._timer.cancel()
                self._timer = turn.get_loop().call_later(wait, self._admit)
                return
            self._waiting.popleft()
            if not self._started_this_turn:
                turn.get_loop().call_soon(self._next_turn)
            self._started_this_turn += 1
            self._in_flight += 1
            self._requests.take(1)
            self._tokens.take(tokens)
            turn.set_result(Ticket(now, now, self._requests.spent, self._tokens.spent))
            if self._first_call_only and not self._head_start_timer:
                self._head_start_timer = turn.get_loop().call_later(HEAD_START, self._end_head_start)
