"""The server on loopback that the app's model clients call."""

import asyncio
import hmac
import json
import os
import re
import socket
from collections.abc import Mapping
from contextlib import AsyncExitStack
from time import monotonic

from aiohttp import web

from gate.errors import Unavailable
from gate.providers.meter import Meter
from gate.suite.model_spec import Price
from gate.tasks.replay.app_request import AppRequest, is_stream, without_usage
from gate.tasks.replay.attribution import Attribution, Attributor
from gate.tasks.replay.calls import Call
from gate.tasks.replay.problems import ExpiredReply, missing_key
from gate.tasks.replay.recordings import Recording, Recordings, Slot
from gate.tasks.replay.routes import PLACEHOLDER, Routes
from gate.tasks.replay.tally import ReplayTally
from gate.tasks.replay.upstream import CALL_HEADER, Downstream, Upstream
from gate.text import digest, objects, quote, text_at

FAILED_DEPENDENCY = 424  # no client retries this status, and gate has already retried

_PATH = re.compile(r"/(\w+)/([^/]+)/(\w+)([/?].*)", re.ASCII)  # token, process, variable and the rest


class Proxy:
    def __init__(
        self,
        routes: Routes,
        recordings: Recordings,
        attributor: Attributor,
        tally: ReplayTally,
        meter: Meter,
        prices: Mapping[str, Price],
    ) -> None:
        self._routes, self._recordings, self._attributor, self._tally = routes, recordings, attributor, tally
        self._upstream = Upstream(meter, prices)
        self._token = os.urandom(16).hex()  # other programs on this machine do not have it
        self._socket = socket.create_server(("127.0.0.1", 0), backlog=4096)
        self.address = f"http://127.0.0.1:{self._socket.getsockname()[1]}/{self._token}"
        self._own_urls = re.compile(rf"{re.escape(self.address)}/[^/]+/(\w+)")
        self._tasks: set[asyncio.Task[None]] = set()
        self._being_recorded: dict[Slot, asyncio.Event] = {}

    async def start(self, stack: AsyncExitStack) -> None:
        server = web.Server(self._handle, handler_cancellation=True, access_log=None, max_field_size=65536)
        runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await runner.setup()
        stack.push_async_callback(self._close, runner)
        await web.SockSite(runner, self._socket, backlog=4096).start()

    def without_address(self, text: str) -> str:
        """The proxy's address differs in each run, so text that holds it gets the provider's instead."""
        if self._token not in text:
            return text
        origins = {name: route.origin for name, route in self._routes.by_variable.items()}
        return self._own_urls.sub(lambda url: origins.get(url[1], ""), text).replace(self._token, "")

    async def _close(self, runner: web.ServerRunner) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await runner.cleanup()
        await self._upstream.close()

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        parts = _PATH.fullmatch(request.raw_path)
        route = (
            parts and hmac.compare_digest(parts[1], self._token) and self._routes.by_variable.get(parts[3])
        )
        if not parts or not route:
            return _error(404, "this proxy serves only the task that gate started")
        path = parts[4] if parts[4].startswith("/") else f"/{parts[4]}"
        asked = AppRequest.read(route, request.method, path, request.headers, await request.content.read())
        identity, app = self.without_address(asked.identity()), Downstream(request)
        call = Call(
            digest=digest(identity),
            kind=asked.kind,
            model=asked.model,
            request=asked.reader.read_request(asked.body),
            arrived=monotonic(),
        )
        owner = self._attributor.attribute(parts[2], request.headers.get(CALL_HEADER), call.request)
        context = owner.log.context.copy() if owner.log else None
        task = asyncio.create_task(self._serve(asked, identity, call, owner, app), context=context)
        for tasks in (self._tasks, *([owner.log.under_way] if owner.log else ())):
            tasks.add(task)
            task.add_done_callback(tasks.discard)
        try:
            await asyncio.shield(task)
        except asyncio.CancelledError:  # the app hung up
            if not app.is_streaming:
                task.cancel()
            raise
        assert app.response is not None
        return app.response

    async def _serve(
        self, asked: AppRequest, identity: str, call: Call, owner: Attribution, app: Downstream
    ) -> None:
        if owner.log:
            owner.log.calls.append(call)
        for log in owner.affected:
            log.is_complete &= log is owner.log
        slot = owner.slots.take_slot(call.digest) if asked.kind == "generation" else Slot(call.digest)
        call.slot = owner.slots, slot
        try:
            while slot in self._being_recorded:  # such as by another worker that is starting up
                await self._being_recorded[slot].wait()
            recording = self._replay(asked, identity, slot, owner, app)
            call.replayed = recording is not None
            recording = recording or await self._record(asked, identity, slot, call, owner, app)
            if recording:
                _fill_in(call, asked, recording)
            for log in owner.affected:
                log.problems.pop(call.digest, None)
        except Unavailable as problem:
            for log in owner.affected:
                log.problems[call.digest] = problem
            if not app.is_streaming:
                app.response = _error(FAILED_DEPENDENCY, str(problem))
        except asyncio.CancelledError:
            call.given_up = True
            raise
        finally:
            call.ended = monotonic()
            self._tally.count(call, owner.log)
            if not call.answered:
                owner.slots.return_slot(slot)

    def _replay(
        self, asked: AppRequest, identity: str, slot: Slot, owner: Attribution, app: Downstream
    ) -> Recording | None:
        afresh = any(log.afresh or slot.request in log.sent_before for log in owner.affected)
        if asked.has_side_effects or (afresh and asked.kind == "generation"):
            return None
        recording = self._recordings.find(slot, identity, any_case=owner.slots.is_alone)
        if recording:
            content = recording.content
            if asked.omits_usage and is_stream(recording.content_type):
                content = b"".join(without_usage(content))
            app.set(200, {"content-type": recording.content_type}, content)
        return recording

    async def _record(
        self, asked: AppRequest, identity: str, slot: Slot, call: Call, owner: Attribution, app: Downstream
    ) -> Recording | None:
        for log in owner.affected:
            log.went_live = True
        self._check_key(asked)
        replayed = {
            id for log in owner.affected for each in log.calls if each.replayed for id in each.reply_ids
        }
        if replayed.intersection(asked.earlier_replies()):
            raise ExpiredReply(
                "the request continues a replayed reply, which the provider may no longer have"
            )
        is_kept = self._recordings.are_kept and not asked.has_side_effects
        if is_kept:
            self._being_recorded[slot] = asyncio.Event()
        try:
            recording = await self._upstream.forward(asked, call, app)
        finally:
            if is_kept:
                self._being_recorded.pop(slot).set()
        if recording:
            now = monotonic()
            started = now - recording.seconds
            recording.added = owner.log.time_added(started, now) if owner.log else recording.seconds
            if is_kept:
                whole = asked.whole_reply(recording.content_type, recording.content)
                joined = json.dumps(whole) if is_stream(recording.content_type) else ""
                self._recordings.add(slot, identity, recording, joined)
                self._tally.used_key(asked.key, self._routes)
        return recording

    def _check_key(self, asked: AppRequest) -> None:
        for value in (asked.path, *asked.headers.values()):
            if found := re.search(rf"{PLACEHOLDER}(\w+)", value):
                raise missing_key(found[1])
        if not self._routes.may_send(asked.route, asked.key):
            provider = asked.route.provider
            raise Unavailable(
                f"the app's key is not the one in {provider.key_variables[0]}, so gate did not send it to "
                f"{quote(asked.route.origin)}. Set {provider.url_variables[0]} to the app's provider."
            )


def _fill_in(call: Call, asked: AppRequest, recording: Recording) -> None:
    whole = asked.whole_reply(recording.content_type, recording.content)
    call.completion, call.usage = asked.reader.read_reply(whole), asked.reader.read_usage(whole)
    call.cost, call.seconds, call.added = recording.cost, recording.seconds, recording.added
    call.reply_ids = tuple(text_at(each, "id") for each in (whole, *objects(whole, "output")))
    call.answered = True


def _error(status: int, message: str) -> web.Response:
    body = {"type": "error", "error": {"type": "gate_error", "message": f"gate: {message}"}}
    return web.json_response(body, status=status, headers={"x-should-retry": "false"})
