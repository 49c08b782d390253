"""Waiting for a reply: when to send a copy of a slow call, and when to give the call up."""

import asyncio
from collections.abc import Callable, Coroutine
from time import monotonic
from typing import Any

from gate.errors import NotReached
from gate.providers.retry import Retry

LONGEST_WAIT = 600.0  # as in OpenAI's and Anthropic's SDKs
SOONEST_COPY = 10.0
COPY_AFTER = 4  # times the slowest reply so far
NEXT_COPY_AFTER = 3  # times the wait for the last copy
SENT_TOGETHER = 1.0  # calls sent this close together may reach the server in any order
CHECK_EVERY = 1.0


class Stragglers:
    """Tells a hung call from a slow or queued one, by the endpoint's other replies."""

    def __init__(self, timeout: float | None) -> None:
        self._timeout = timeout or LONGEST_WAIT
        self._replies = 0
        self._spare_copies = 0  # sent, and not the first to be answered
        self._slowest = self._last_reply_at = self._last_reply_sent = 0.0

    def answered(self, sent: float) -> None:
        self._replies += 1
        self._last_reply_at, self._last_reply_sent = monotonic(), sent
        self._slowest = max(self._slowest, self._last_reply_at - sent)

    async def first_reply[T](
        self, call: Coroutine[Any, Any, T], copy: Callable[[], Coroutine[Any, Any, T]]
    ) -> T:
        sent, tasks = monotonic(), [asyncio.create_task(call)]
        pending, waited = set(tasks), 0.0
        try:
            while waited < self._timeout:
                done, pending = await asyncio.wait(
                    pending, timeout=min(self._timeout - waited, CHECK_EVERY), return_when="FIRST_COMPLETED"
                )
                for task in done:
                    if not isinstance(task.exception(), Retry | NotReached):
                        if task is not tasks[0]:
                            self._spare_copies -= len(tasks) - 1
                        return task.result()
                if not pending:
                    return tasks[0].result()
                # Time in the server's queue does not count: it is still answering calls that came before.
                queued = self._last_reply_sent <= sent + SENT_TOGETHER
                waited = monotonic() - (max(sent, self._last_reply_at) if queued else sent)
                if waited < self._timeout and self._needs_copy(waited, len(tasks) - 1):
                    self._spare_copies += 1
                    tasks.append(asyncio.create_task(copy()))
                    pending.add(tasks[-1])
            reason = f"no reply within {self._timeout:g} s; if the model is just slow, raise `timeout`"
            raise Retry(reason, "timeout", waited=waited)
        finally:
            if len(tasks) > 1 or pending:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    def _needs_copy(self, waited: float, copies: int) -> bool:
        """Copies cost money, so there are few while they turn out not to help."""
        due: float = max(SOONEST_COPY, COPY_AFTER * self._slowest) * NEXT_COPY_AFTER**copies
        return self._replies > 0 and waited >= due and self._spare_copies < 2 + self._replies // 10
