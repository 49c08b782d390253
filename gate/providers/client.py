"""One model at one endpoint: a request goes out in its wire format, and a completion comes back."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING, NoReturn

from pydantic_core import from_json, to_json

from gate.errors import Unavailable
from gate.providers import address, fallbacks, prices
from gate.providers.completion import Completion, Tokens
from gate.providers.dispatch import Dispatcher
from gate.providers.formats.base import WireFormat, wire_format
from gate.providers.loading import load_client
from gate.providers.meter import Meter
from gate.providers.pacing import Ticket
from gate.providers.rejection import Rejection
from gate.providers.request import Request, estimate_tokens
from gate.providers.retry import Retry
from gate.providers.truncation import refuse_silent_cut
from gate.suite.model_spec import ModelSpec
from gate.text import plural, quote

if TYPE_CHECKING:
    from httpx2 import Response

    from gate.providers.connection import Connection

# From GPT-5.6, OpenAI caches each long prompt and charges extra for it. A judge's prompt is rarely repeated.
_CHARGES_FOR_CACHE_WRITES = re.compile(r"\bgpt-(5\.([6-9]|\d\d)|[6-9])")


class ModelClient:
    def __init__(self, spec: ModelSpec, meter: Meter) -> None:
        self.spec, self.meter = spec, meter
        self.format = self._judge_format = address.format_of(spec)
        self._dispatcher = Dispatcher(spec, meter)
        self._rejected: set[str] = set()
        self._avoid_cache_writes = bool(_CHARGES_FOR_CACHE_WRITES.search(spec.model))
        self._connection: Connection | None = None

    async def complete[T](self, request: Request, read: Callable[[Completion], T], urgent: bool = False) -> T:
        """`read` turns a reply into the result, or raises Retry for another one."""
        request = replace(request, params=self.spec.params)
        if not self._connection:
            if variable := address.missing_key(self.spec):  # with `replay`, a run starts without it
                raise Unavailable(f"{quote(self.spec.model)} needs an API key, and {variable} is not set")
            self._dispatcher.retrier.check()
            self._connection = self._connect()
        connection, tokens = self._connection, request.estimated_tokens()

        async def exchange(ticket: Ticket) -> T:
            return read(await self._exchange(connection, request, tokens, ticket))

        return await self._dispatcher.call(exchange, tokens, urgent)

    def notes(self) -> list[str]:
        name = quote(self.spec.model)
        notes = [
            f"{name} rejected {quote(part)}, so its calls went without it." for part in sorted(self._rejected)
        ]
        if self._judge_format is not self.format:
            notes.append(f"{name} is served only by the Responses API, so its calls went there.")
        if given_up := self._dispatcher.given_up:
            notes.append(
                f"The cost includes an estimate for {plural(given_up, 'unanswered call')} to {name}."
            )
        return notes

    async def close(self) -> None:
        if self._connection:
            await self._connection.close()

    def _connect(self) -> Connection:
        try:
            certificates = load_client()
        except OSError as error:
            reason = f"cannot be called: the certificates are unreadable ({error}). Check SSL_CERT_FILE."
            raise self._dispatcher.retrier.give_up(reason) from None
        from gate.providers.connection import Connection

        # The price table is slow to load: do it while the first replies are awaited.
        asyncio.get_running_loop().call_later(0.6, prices.is_priced, self.spec)
        return Connection(self.spec, certificates, self._dispatcher.sockets)

    async def _exchange(
        self, connection: Connection, request: Request, tokens: int, ticket: Ticket
    ) -> Completion:
        wire = self._judge_format if request.adaptable else self.format
        if request.adaptable:
            request = fallbacks.adapt(
                replace(request, no_cache_write=self._avoid_cache_writes), wire, self._rejected
            )
        body = to_json({"model": self.spec.model} | wire.write_request(request))
        response = await connection.post(address.request_url(self.spec, wire), body)
        if response.status_code != 200:
            rejection = Rejection.read(response.status_code, response.content, response.headers)
            self._raise_for(rejection, request, wire, response, ticket)
        try:
            reply = from_json(response.content)
        except ValueError:
            raise Retry("the reply is not JSON; check the base URL") from None
        completion, error = wire.read_reply(reply), wire.read_error(reply)
        usage = completion.usage if completion else wire.read_usage(reply)
        if completion or usage or not error:
            # A server that reports no usage must still count against the budget.
            written = estimate_tokens(completion.text + completion.reasoning) if completion else 0
            self._dispatcher.answered(ticket, response.headers, usage or Tokens(tokens, written))
        if error:
            self._raise_for(Rejection.of(200, error, response.headers), request, wire, response, ticket)
        if not completion:
            raise Retry("the reply holds no message", "invalid")
        if completion.finish == "blocked":
            name = self._dispatcher.retrier.name
            raise Unavailable(f"{name} blocked the reply ({completion.finish_reason})")
        if completion.finish == "failed":
            raise Retry(f"the reply broke off ({completion.finish_reason})", "invalid")
        if usage:
            completion.cost = prices.cost(self.spec, *usage)
            refuse_silent_cut(request.text(), usage.input)
            self._avoid_cache_writes |= usage.cache_write > 0  # a deployment's name may hide its model
        completion.seconds = monotonic() - ticket.first_sent
        return completion

    def _raise_for(
        self, rejection: Rejection, sent: Request, wire: WireFormat, response: Response, ticket: Ticket
    ) -> NoReturn:
        part = fallbacks.rejected_part(sent, rejection)
        wrong_api = rejection.kind == "responses_only" and not self.spec.api and wire is self.format
        if sent.adaptable and (part or wrong_api):
            if part:
                self._rejected.add(part)
            else:
                self._judge_format = wire_format("responses")
            self._dispatcher.pacer.repeat_first_call()
            raise Retry(str(rejection), "adapted")
        # A reply to any other request would have shown that the settings are not at fault.
        may_be_settings = rejection.kind in ("refused", "forbidden") and not self._dispatcher.replies
        if may_be_settings and (part or fallbacks.blames_settings(sent, wire, rejection)):
            reason = f"refuses the suite's settings ({rejection}). Change `params`, `api` or the model."
            raise self._dispatcher.retrier.give_up(reason)
        self._dispatcher.rejected(ticket, response.headers, rejection)
