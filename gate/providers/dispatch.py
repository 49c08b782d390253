"""Pacing, retrying and metering the calls to one endpoint, whatever they hold."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, nullcontext
from time import monotonic
from typing import NoReturn

from gate.errors import Unavailable
from gate.providers import address, prices
from gate.providers.completion import Tokens
from gate.providers.meter import Meter
from gate.providers.network import sockets_per_model
from gate.providers.pacing import Pacer, Ticket
from gate.providers.rejection import Rejection
from gate.providers.retry import Retrier, Retry
from gate.providers.stragglers import Stragglers
from gate.providers.usage import Usage
from gate.suite.model_spec import ModelSpec
from gate.text import quote

ATTEMPTS = 8
ASSUMED_REPLY_TOKENS = 500  # until a reply has been seen


class Dispatcher:
    def __init__(self, spec: ModelSpec, meter: Meter) -> None:
        self._spec, self._meter = spec, meter
        self.retrier = Retrier(f"{quote(spec.model)} at {quote(address.host(spec))}", ATTEMPTS)
        self.sockets = sockets_per_model()
        paced = self.sockets * 3 // 4  # the rest are for stragglers
        self.pacer = Pacer(spec.concurrency, paced, spec.initial_limit)
        self.replies = self.given_up = 0
        self._stragglers = Stragglers(spec.timeout)
        self._open: dict[Ticket, None] = {}  # the calls that await a reply, oldest first
        self._longest_reply = self._reply_tokens = 0

    async def call[T](
        self, exchange: Callable[[Ticket], Awaitable[T]], tokens: int, urgent: bool = False
    ) -> T:
        """`exchange` sends a request of about so many tokens, once.

        It then calls `answered` or `rejected`, or raises Retry. Two may run at once for a slow call.
        """

        async def send(ticket: Ticket) -> T:
            self._open[ticket] = None
            try:
                return await exchange(ticket)
            except Retry as failure:
                oldest = next(iter(self._open))
                failure.waited = monotonic() - ticket.sent
                failure.older_call_open = oldest is not ticket and monotonic() - oldest.sent > 1
                raise
            except asyncio.CancelledError:
                # A provider bills what it has started on, unless it refuses everything.
                if self.replies or not self.retrier.outage or monotonic() - ticket.sent > 1:
                    self.given_up += 1
                    usual = self._reply_tokens // self.replies if self.replies else ASSUMED_REPLY_TOKENS
                    self.bill(Tokens(tokens, usual))
                raise
            finally:
                del self._open[ticket]
                self.pacer.release(ticket)

        async def copy(original: Ticket) -> T:
            # Hung calls must not use up the limit, so neither a straggler nor its copy counts towards it.
            asyncio.get_running_loop().call_soon(self.pacer.release, original)
            async with self._turn(tokens, urgent=True) as ticket:
                self.pacer.release(ticket)
                ticket.first_sent = original.sent
                return await send(ticket)

        async def attempt(failures: list[Retry]) -> T:
            async with self._turn(tokens, urgent or bool(failures)) as ticket:
                return await self._stragglers.first_reply(send(ticket), lambda: copy(ticket))

        return await self.retrier.call(attempt)

    def answered(self, ticket: Ticket, headers: Mapping[str, str], tokens: Tokens) -> None:
        self.replies += 1
        self._reply_tokens += tokens.output
        self._longest_reply = max(self._longest_reply, tokens.output)
        self.pacer.answered(ticket, headers)
        self._stragglers.answered(ticket.sent)
        self.bill(tokens)

    def rejected(self, ticket: Ticket, headers: Mapping[str, str], rejection: Rejection) -> NoReturn:
        """Raises Retry, Unavailable for this call alone, or Outage for all."""
        name, stop = self.retrier.name, self.retrier.give_up
        match rejection.kind:
            case "throttled":
                self.pacer.refused(ticket, headers, rejection.after)
                raise Retry(str(rejection), "throttled", rejection.after)
            case "transient":
                raise Retry(str(rejection), after=rejection.after)
            case "bad_sample":
                raise Retry(str(rejection), "invalid")
            case "too_long":
                raise Unavailable(f"the input is too long for {name} ({rejection})")
            case "blocked":
                raise Unavailable(f"{name} blocked this request ({rejection})")
            case "no_quota":
                raise stop(f"has no quota left ({rejection}). Check the account's billing.")
            case "daily_quota":
                raise stop(f"has no quota left today ({rejection}).")
            case "not_found":
                raise stop(f"was not found ({rejection}). Check the model's name and the base URL.")
            case "responses_only":
                raise stop(f"needs another API ({rejection}). Set `api: responses`.")
            case "bad_key" | "forbidden" if rejection.kind == "bad_key" or not self.replies:
                variable = address.key_variable(self._spec)
                fix = f"Check {variable}." if variable else "Give it in `api_key_env` or `headers`."
                raise stop(f"rejected the key ({rejection}). {fix}")
        raise Unavailable(f"{name} refused this request ({rejection})")

    @asynccontextmanager
    async def _turn(self, tokens: int, urgent: bool) -> AsyncIterator[Ticket]:
        """Wait until the budget and the pace let a call start."""
        has_budget = self._meter.max_cost is not None
        longest = self._longest_reply or ASSUMED_REPLY_TOKENS
        async with (
            self._meter.reserve(prices.cost(self._spec, tokens, longest) or 0)
            if has_budget
            else nullcontext()
        ):
            ticket = await self.pacer.acquire(tokens, urgent)
            try:
                self.retrier.check()
                self._meter.check()
                yield ticket
            finally:
                self.pacer.release(ticket)

    def bill(self, tokens: Tokens) -> None:
        cost = prices.cost(self._spec, *tokens)
        self._meter.record(Usage(calls=1, input_tokens=tokens.input, output_tokens=tokens.output, cost=cost))
