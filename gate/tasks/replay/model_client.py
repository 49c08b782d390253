"""Replay for a `model` task, whose calls gate makes itself."""

import json
from collections.abc import Callable
from contextvars import ContextVar
from time import monotonic

from pydantic import TypeAdapter

from gate.providers import address
from gate.providers.completion import Completion
from gate.providers.request import Request
from gate.suite.model_spec import ModelSpec
from gate.tasks.base import Model
from gate.tasks.replay.calls import Call, CallLog
from gate.tasks.replay.recordings import Recording, Recordings, Slot
from gate.tasks.replay.tally import ReplayTally
from gate.text import digest

current_log: ContextVar[CallLog] = ContextVar("current_log")


class ReplayedModel:
    def __init__(self, spec: ModelSpec, client: Model, recordings: Recordings, tally: ReplayTally) -> None:
        self._spec, self._client, self._recordings, self._tally = spec, client, recordings, tally
        self._stored = TypeAdapter(Completion)

    async def complete[T](self, request: Request, read: Callable[[Completion], T]) -> T:
        spec, log = self._spec, current_log.get()
        settings = address.base_url(spec), spec.model, sorted(spec.params.items()), address.routing(spec)
        identity = json.dumps([settings, request.messages])
        shown = Request(messages=request.messages, params={"model": spec.model} | spec.params)
        call = Call(
            digest=digest(identity), kind="generation", model=spec.model, request=shown, arrived=monotonic()
        )
        # The task asks a second time only to time the call again, and that reply replaces the first.
        slot, is_first, log.calls = Slot(call.digest, log.case, log.attempt), not log.calls, [call]
        try:
            if is_first and (recording := self._recordings.find(slot, identity)):
                call.completion, call.replayed = self._stored.validate_json(recording.content), True
            else:
                log.went_live = True
                call.completion = await self._client.complete(request, lambda completion: completion)
                content, seconds = self._stored.dump_json(call.completion), call.completion.seconds
                recording = Recording(content=content, content_type="application/json", seconds=seconds)
                self._recordings.add(slot, identity, recording, "")
            call.answered = True
        finally:
            self._tally.count(call, log)
        return read(call.completion)
