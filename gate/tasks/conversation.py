"""Holding a live conversation with the app, in one of its processes from start to end."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from uuid import uuid4
from weakref import WeakKeyDictionary

from gate.errors import SetupError, Unavailable
from gate.tasks.child import Child
from gate.tasks.reply import Reply, TaskFailed

LOOK_AGAIN = 0.1  # seconds; the number of calls that the app can take may rise meanwhile


@dataclass(slots=True, eq=False)
class Conversation:
    id: str = field(default_factory=lambda: str(uuid4()))
    replies: list[Reply] = field(default_factory=list)
    problem: TaskFailed | SetupError | Unavailable | None = None  # why the next turn got no reply
    process: str | None = None  # the mark of the worker that has it
    times_sent: int = 0  # the current turn
    must_restart: bool = False  # the app may remember other messages than it was sent
    is_over: bool = False


current: ContextVar[Conversation | None] = ContextVar("conversation", default=None)
_served_by: WeakKeyDictionary[Child, Conversation] = WeakKeyDictionary()


def take_worker(idle: list[Child]) -> Child | None:
    """The current conversation's own worker, or else one that no other conversation is using."""
    own, free = current.get(), None
    for worker in idle:
        served = _served_by.get(worker)
        if served and served is own:
            free = worker
            break
        if not served or served.is_over:
            free = worker
    if free:
        idle.remove(free)
    return free


def assign_worker(worker: Child) -> None:
    """Call this before each turn that a long-lived process gets."""
    if conversation := current.get():
        conversation.must_restart |= bool(conversation.replies) and conversation.process != worker.mark
        conversation.process, _served_by[worker] = worker.mark, conversation


def count_call() -> None:
    """For each call that the app took. One that it refused does not count."""
    if conversation := current.get():
        conversation.times_sent += 1


def conversation_variables() -> dict[str, str]:
    """For a process that takes one turn, and may get nothing else of the case but its input."""
    conversation = current.get()
    return {"GATE_CONVERSATION_ID": conversation.id} if conversation else {}


class ConversationLimit:
    """Where each conversation keeps a worker between its turns, only so many may be open at once."""

    def __init__(self) -> None:
        self.most: Callable[[bool], float] = lambda is_retrial: math.inf  # set by the task
        self._open = 0
        self._queue, self._one_ended = asyncio.Lock(), asyncio.Event()

    @asynccontextmanager
    async def place(self, is_retrial: bool) -> AsyncIterator[None]:
        async with self._queue:
            while self._open >= self.most(is_retrial):
                self._one_ended.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(LOOK_AGAIN):
                        await self._one_ended.wait()
            self._open += 1
        try:
            yield
        finally:
            self._open -= 1
            self._one_ended.set()
