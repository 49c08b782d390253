"""Sending the app's request on to its provider, and the reply back as it arrives."""

from collections.abc import Mapping
from contextlib import suppress
from time import monotonic
from typing import Any

import aiohttp
from aiohttp import web
from multidict import CIMultiDict
from yarl import URL

from gate.errors import Outage, Unavailable
from gate.providers import prices
from gate.providers.completion import Completion, Tokens
from gate.providers.dispatch import Dispatcher
from gate.providers.formats.base import read_events
from gate.providers.meter import Meter
from gate.providers.network import proxy_for
from gate.providers.pacing import Ticket
from gate.providers.rejection import Rejection
from gate.providers.request import estimate_tokens
from gate.providers.retry import Retry
from gate.suite.model_spec import ModelSpec, Price
from gate.tasks.replay.app_request import AppRequest, is_stream, without_usage
from gate.tasks.replay.calls import Call
from gate.tasks.replay.problems import BrokenStream
from gate.tasks.replay.recordings import Recording
from gate.text import quote

CALL_HEADER = "x-gate-call"
CONNECT_SECONDS, SILENT_SECONDS = 10, 600

_OF_ONE_HOP = {
    *("host", "connection", "keep-alive", "upgrade", "expect", "te", "proxy-authorization", CALL_HEADER),
    *("content-length", "transfer-encoding", "content-encoding", "accept-encoding"),
}
# The provider's trouble, not the request's. The app sees any other error as it would without gate.
_NOT_THE_APPS = ("throttled", "transient", "no_quota", "daily_quota", "bad_key")


class Downstream:
    """The reply to the app."""

    def __init__(self, request: web.BaseRequest) -> None:
        self._request = request
        self.response: web.StreamResponse | None = None
        self.is_streaming = False

    def set(self, status: int, headers: Mapping[str, str], content: bytes) -> None:
        self.response = web.Response(status=status, headers=_forwarded(headers), body=content)

    async def start(self, headers: Mapping[str, str]) -> None:
        self.response, self.is_streaming = web.StreamResponse(headers=_forwarded(headers)), True
        with suppress(ConnectionError):
            await self.response.prepare(self._request)

    async def write(self, data: bytes) -> None:
        """An app may stop reading early. The stream is still recorded whole."""
        if data and self.response is not None:
            with suppress(ConnectionError):
                await self.response.write(data)


class Upstream:
    def __init__(self, meter: Meter, price_list: Mapping[str, Price]) -> None:
        self._meter, self._prices = meter, price_list
        self._models: dict[tuple[str, str], tuple[ModelSpec, Dispatcher]] = {}
        self._reject_usage: set[str] = set()  # origins that refuse to be asked for a stream's usage
        self._sessions: dict[str, aiohttp.ClientSession] = {}

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def forward(self, asked: AppRequest, call: Call, app: Downstream) -> Recording | None:
        """The reply if it is a whole one. Raises Unavailable if the provider is at fault."""
        spec, dispatcher = self._model(asked)
        tokens = call.request.estimated_tokens() or estimate_tokens(asked.content.decode(errors="replace"))

        async def exchange(ticket: Ticket | None) -> Recording | None:
            if app.is_streaming:
                raise Retry("the stream did not end", "invalid")
            sent = ticket.first_sent if ticket else monotonic()
            call.held_up = sent - call.arrived > 0.5
            status, headers, content = await self._send(asked, app)
            content_type = headers.get("content-type", "")
            whole = asked.whole_reply(content_type, content) if status == 200 else None
            error = asked.reader.read_error(whole)
            if status >= 300 or error:
                rejection = (
                    Rejection.of(200, error, headers) if error else Rejection.read(status, content, headers)
                )
                self._raise_unless_the_apps(asked, rejection, headers, dispatcher, ticket)
            elif whole is not None and asked.kind != "other":
                call.completion, call.usage = asked.reader.read_reply(whole), asked.reader.read_usage(whole)
                # A server that reports no usage must still count against the budget.
                billed = call.usage or Tokens(tokens, estimate_tokens((call.completion or Completion()).text))
                if ticket:
                    dispatcher.answered(ticket, headers, billed)
                else:
                    dispatcher.bill(billed)
            if not app.is_streaming:
                app.set(status, headers, content)
            if whole is None or error or (call.completion and call.completion.finish == "failed"):
                return None
            cost = prices.cost(spec, *call.usage) if call.usage else None
            return Recording(
                content=content, content_type=content_type, seconds=monotonic() - sent, cost=cost
            )

        async def paced(ticket: Ticket) -> Recording | None:
            try:
                return await exchange(ticket)
            except Retry:
                call.held_up = True
                raise

        try:
            if not asked.has_side_effects:
                call.held_up = True
                return await dispatcher.call(paced, tokens)
            self._meter.check()
            return await exchange(None)  # once, as a second request could do its work twice
        except Retry as failure:
            raise Unavailable(f"the app's call to {quote(asked.route.origin)} failed: {failure}") from None

    def _model(self, asked: AppRequest) -> tuple[ModelSpec, Dispatcher]:
        route, name = asked.route, asked.model
        if (route.origin, name) not in self._models:
            spec = ModelSpec.model_construct(
                model=name,
                base_url=route.origin + route.upstream.path,
                api_key_env=next(iter(route.provider.key_variables), None),
                price=self._prices.get(name, None if asked.kind in ("generation", "embedding") else _FREE),
            )
            if self._meter.max_cost is not None and not prices.is_priced(spec):
                raise Outage(
                    f"`max_cost` needs the price of the app's model {quote(name)}, which is unknown. "
                    "Give it in `replay: {prices: {MODEL: {input: …, output: …}}}`."
                )
            self._models[route.origin, name] = spec, Dispatcher(spec, self._meter)
        return self._models[route.origin, name]

    def _raise_unless_the_apps(
        self,
        asked: AppRequest,
        rejection: Rejection,
        headers: Mapping[str, str],
        dispatcher: Dispatcher,
        ticket: Ticket | None,
    ) -> None:
        """Returns if the error is the app's to handle."""
        if rejection.status in (401, 403) and not asked.key:
            raise Unavailable(f"the app's call has no recording, and it sent no key ({rejection})")
        if rejection.kind in _NOT_THE_APPS:
            if ticket:
                dispatcher.rejected(ticket, headers, rejection)
            raise Retry(str(rejection))

    async def _send(self, asked: AppRequest, app: Downstream) -> tuple[int, Mapping[str, str], bytes]:
        """A stream goes to the app as it comes. Until its first piece, the call can still be retried."""
        adds_usage = asked.omits_usage and asked.route.origin not in self._reject_usage
        url, headers = asked.route.url(asked.path), _forwarded(asked.headers)
        if asked.route.upstream.username:
            headers.popall("authorization", None)  # as in the clients, a login in the address comes first
        content = asked.asking_for_usage() if adds_usage else asked.content
        try:
            async with self._session(asked.route.upstream.scheme).request(
                asked.method,
                URL(url, encoded=True),
                headers=headers,
                data=content or None,
                allow_redirects=False,
                proxy=proxy_for(url),
            ) as reply:
                if reply.status == 200 and is_stream(reply.headers.get("content-type", "")):
                    return 200, reply.headers, await _relay(asked, reply, app)
                content = await reply.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Retry(f"no connection ({error or 'timed out'})") from None
        if adds_usage and reply.status in (400, 422) and b"stream_options" in content:
            self._reject_usage.add(asked.route.origin)
            return await self._send(asked, app)
        return reply.status, reply.headers, content

    def _session(self, scheme: str) -> aiohttp.ClientSession:
        if scheme not in self._sessions:
            certificates: Any = True
            if scheme == "https":
                from httpx2 import create_ssl_context  # the certificates that the app's client would trust

                certificates = create_ssl_context()
            self._sessions[scheme] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, ssl=certificates, keepalive_timeout=4),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS, sock_read=SILENT_SECONDS),
                skip_auto_headers=("user-agent", "accept", "content-type"),
            )
        return self._sessions[scheme]


_FREE = Price.model_construct(input=0, output=0)


async def _relay(asked: AppRequest, reply: aiohttp.ClientResponse, app: Downstream) -> bytes:
    first = await reply.content.readany()
    if asked.reader.read_error(asked.reader.join_stream(read_events(first))):
        return first
    if app.is_streaming or not first:  # a copy of this slow call may have been answered first
        raise Retry("the stream was empty", "invalid")
    await app.start(reply.headers)
    pieces, unsent, piece, hides_usage = [], b"", first, asked.omits_usage
    with suppress(aiohttp.ClientError, TimeoutError):
        while piece:
            pieces.append(piece)
            ready, unsent = without_usage(unsent + piece) if hides_usage else (piece, b"")
            await app.write(ready)
            piece = await reply.content.readany()
    await app.write(unsent)
    content = b"".join(pieces)
    if asked.kind == "generation":
        whole = asked.whole_reply("text/event-stream", content)
        error = asked.reader.read_error(whole)
        if whole is None or (error and Rejection.of(200, error, {}).kind in _NOT_THE_APPS):
            raise BrokenStream(f"the stream from {quote(asked.model)} broke off")
    return content


def _forwarded(headers: Mapping[str, str]) -> CIMultiDict[str]:
    return CIMultiDict((name, value) for name, value in headers.items() if name.lower() not in _OF_ONE_HOP)
