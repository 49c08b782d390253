"""The model calls of one attempt, and the trace and latency that follow from them."""

import asyncio
import os
import re
from contextvars import copy_context
from dataclasses import dataclass
from itertools import count
from typing import Any

from pydantic_core import from_json, to_json

from gate.errors import Unavailable
from gate.providers.completion import Completion, Tokens
from gate.providers.formats.base import without
from gate.providers.request import Request
from gate.tasks.replay.app_request import LABELS, Kind
from gate.tasks.replay.problems import HeldUp
from gate.tasks.replay.recordings import Slot
from gate.tasks.reply import Step, read_arguments, well_formed
from gate.text import digest, objects, quote, text_at

_INLINE_FILE = re.compile(rb"""(?<=base64,)[A-Za-z0-9+/]{200,}|(?<="data":")[A-Za-z0-9+/]{200,}""")


@dataclass(slots=True, kw_only=True, eq=False)
class Call:
    digest: str  # of the request
    kind: Kind
    model: str
    request: Request
    arrived: float
    ended: float | None = None
    answered: bool = False
    replayed: bool = False
    held_up: bool = False  # gate made it wait, or had to retry it
    given_up: bool = False  # the app hung up first
    completion: Completion | None = None
    usage: Tokens | None = None
    cost: float | None = None
    seconds: float = 0
    added: float = 0  # see `Recording`
    slot: tuple[CallLog, Slot] | None = None  # and the log that counts its occurrence
    reply_ids: tuple[str, ...] = ()

    @property
    def reply_digest(self) -> str:
        reply = self.completion or Completion()
        return digest(well_formed([reply.text, reply.tool_calls]))


class CallLog:
    def __init__(self, case: str = "", attempt: int = 0, question: str = "") -> None:
        self.case, self.attempt, self.question = case, attempt, question
        self.id = os.urandom(8).hex()
        self.afresh = False  # it may not use recordings
        self.sent_before: set[str] = set()  # requests for which it may not
        self.context = copy_context()  # so that the cost of a call goes to its case
        self.calls: list[Call] = []
        self.under_way: set[asyncio.Task[Any]] = set()
        self.problems: dict[str, Unavailable] = {}  # by request, until the same one is answered
        self.is_complete = True  # false once a call that may be this attempt's went to no case
        self.went_live = False
        self.is_alone = False  # no other attempt runs meanwhile
        self._slots: set[Slot] = set()
        self._busy_until = 0.0

    def again(self) -> CallLog:
        """For another try at the same attempt, whose requests are the same occurrences as this one's."""
        for call in self.calls:
            if call.answered and call.slot:
                call.slot[0].return_slot(call.slot[1])
        log = CallLog(self.case, self.attempt, self.question)
        log.afresh, log.is_alone, log.went_live = self.afresh, self.is_alone, self.went_live
        log.id, log.context = self.id, self.context
        return log

    def problem(self, timed_out: bool) -> Unavailable | None:
        """Why the app's answer, or its failure, says nothing about the app."""
        answered = {call.digest for call in self.calls if call.answered}
        for call in self.calls:
            waited = (call.ended or call.arrived) - call.arrived
            if call.given_up and waited > 0.5 and (call.held_up or timed_out) and call.digest not in answered:
                problem = Unavailable if timed_out else HeldUp
                return problem(f"the app's time ran out while it waited for {quote(call.model)}")
        return next(iter(self.problems.values()), None)

    def take_slot(self, request: str) -> Slot:
        slots = (Slot(request, self.case, self.attempt, occurrence) for occurrence in count())
        slot = next(slot for slot in slots if slot not in self._slots)
        self._slots.add(slot)
        return slot

    def return_slot(self, slot: Slot) -> None:
        """For a call that got no reply. The app's own retry of it is the same occurrence."""
        self._slots.discard(slot)

    def time_added(self, sent: float, ended: float) -> float:
        added, self._busy_until = ended - max(sent, self._busy_until), ended
        return added

    def latency(self, measured: float) -> float:
        """The time in the proxy is replaced by the time that the provider took."""
        in_proxy = until = 0.0
        for call in self.calls:
            if call.answered and call.ended and call.ended > until:
                in_proxy, until = in_proxy + call.ended - max(call.arrived, until), call.ended
        return max(measured - in_proxy, 0) + sum(call.added for call in self.calls)

    def model_calls(self) -> list[Call]:
        return [call for call in self.calls if call.answered and call.kind in ("generation", "embedding")]

    def steps(self) -> list[Step]:
        """Each model call, followed by the tool calls that it made. Later requests hold their results."""
        steps: list[Step] = []
        unanswered: list[Step] = []
        seen: list[tuple[str, Any, Any]] = []
        for call in self.model_calls():
            results = _tool_results(call.request)
            for name, arguments, result in results[len(seen) :] if results[: len(seen)] == seen else results:
                asked = [step for step in unanswered if (step.name, step.arguments) == (name, arguments)]
                # With `previous_response_id`, a result comes without its call.
                for step in (asked if name else unanswered)[:1]:
                    step.result = well_formed(result)
                    unanswered = [each for each in unanswered if each is not step]
            seen = results
            tools = [
                Step(name=name, arguments=read_arguments(arguments))
                for name, arguments in well_formed(call.completion.tool_calls if call.completion else [])
            ]
            steps += [_model_step(call), *tools]
            unanswered += tools
        return steps


def _model_step(call: Call) -> Step:
    params = without(call.request.params, ("model", *LABELS))
    arguments = well_formed({"messages": call.request.messages} | params)
    shortened, files = _INLINE_FILE.subn(lambda found: digest(found[0]).encode(), to_json(arguments))
    return Step(
        type="model",
        name=call.model,
        arguments=from_json(shortened) if files else arguments,
        result=well_formed(call.completion.text or call.completion.refusal or "")
        if call.completion
        else None,
        input_tokens=call.usage.input if call.usage else None,
        output_tokens=call.usage.output if call.usage else None,
        seconds=call.seconds,
        cost=call.cost,
    )


def _tool_results(request: Request) -> list[tuple[str, Any, Any]]:
    """The name, arguments and result of each tool call in a request's messages."""
    results, asked = [], list[dict[str, Any]]()
    for message in request.messages:
        asked = objects(message, "tool_calls") or asked
        if message.get("role") == "tool":
            call = next((each for each in asked if each.get("id") == message.get("tool_call_id")), None)
            asked = [each for each in asked if each is not call]
            arguments = read_arguments(text_at(call, "function", "arguments"))
            results.append((text_at(call, "function", "name"), arguments, message.get("content")))
    return results
