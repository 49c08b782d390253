"""Which attempt a model call belongs to. Where that is not certain, it belongs to none."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from gate.providers.request import Request, content_text
from gate.tasks.replay.calls import CallLog

SHORTEST_REPLY = 20  # characters; a shorter reply could stand in any request


@dataclass(slots=True)
class _ProcessCalls:
    outside: CallLog = field(default_factory=CallLog)  # its calls while it has no case
    open: dict[str, tuple[CallLog, Callable[[], bool]]] = field(default_factory=dict)  # by call id
    shared: bool = False
    finished: deque[CallLog] = field(default_factory=lambda: deque(maxlen=4))


class Attribution(NamedTuple):
    log: CallLog | None  # the attempt that made the call
    slots: CallLog  # where the call's occurrence is counted
    affected: list[CallLog]  # those that may have made it


class Attributor:
    def __init__(self) -> None:
        self.start_up = CallLog()  # what goes wrong here affects every attempt
        self._processes: defaultdict[str, _ProcessCalls] = defaultdict(_ProcessCalls)
        self._unlabelled = CallLog()
        self._by_id: dict[str, CallLog] = {}

    @contextmanager
    def serving(
        self, log: CallLog, name: str, shared: bool, has_started: Callable[[], bool]
    ) -> Iterator[None]:
        process, call_id = self._processes[name], log.id
        process.open[call_id], process.shared = (log, has_started), shared
        self._by_id[call_id] = log
        try:
            yield
        finally:
            del process.open[call_id], self._by_id[call_id]
            process.finished.append(log)

    def attribute(self, name: str, call_id: str | None, request: Request) -> Attribution:
        if log := self._by_id.get(call_id or ""):
            return Attribution(log, log, [log])
        process = self._processes[name]
        served = process.open.copy()  # the task's own thread changes it
        logs = [log for log, has_started in served.values() if process.finished or has_started()]
        if not logs:
            return Attribution(None, process.outside, [] if process.finished else [self.start_up])
        # A finished case may have left work in the background, or a queue that now serves other cases.
        if len(logs) > 1 or call_id:
            found = _by_content(logs, request)
        else:
            others = [log for log in process.finished.copy() if log.id != logs[0].id]
            found = None if others and _by_content([*logs, *others], request) in others else logs[0]
        if found and (found.is_alone or not process.shared):
            return Attribution(found, found, [found])
        # Which cases overlap differs from run to run, so the choice of a recording must not depend on it.
        return Attribution(found, self._unlabelled, [found] if found else logs)


def _by_content(logs: list[CallLog], request: Request) -> CallLog | None:
    """The only attempt whose question the request holds, or else whose earlier reply it holds."""
    asked = [content_text(each.get("content")) for each in request.messages if each.get("role") == "user"]
    text = "\n".join(asked) or "\n".join(map(str, request.params.values()))
    questions = [(log.question, log) for log in logs if log.question and _holds(text, log.question)]
    replies = [
        (call.completion.text, log)
        for log in logs
        for call in log.calls
        if call.completion and len(call.completion.text) >= SHORTEST_REPLY and call.completion.text in text
    ]
    for marks in (questions, replies):
        # A match that lies inside another attempt's longer one is a coincidence.
        found = {
            log
            for mark, log in marks
            if not any(
                mark != longer and mark in longer and log is not its for longer, its in questions + replies
            )
        }
        if found:
            return found.pop() if len(found) == 1 else None
    return None


def _holds(text: str, words: str) -> bool:
    return words in text and bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text))
