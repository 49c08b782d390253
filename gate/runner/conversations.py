"""Calling the app for each turn of a case, and joining its replies into one."""

from contextlib import nullcontext

from gate.dataset.case import Case
from gate.errors import SetupError, Unavailable
from gate.results.record import TurnResult
from gate.tasks.base import App, Launch, Occasion
from gate.tasks.conversation import Conversation, current
from gate.tasks.reply import ModelCalls, Reply, TaskFailed
from gate.tasks.spending import spending
from gate.text import digest

RESTARTS = 2


class Conversations:
    def __init__(self, app: App, launch: Launch) -> None:
        self._app = app
        # A case without `turns` waits for a place too, or it would need a worker beyond the limit.
        self._limit = launch.conversations if any(case.turns for case in launch.cases) else None

    async def hold(self, case: Case, occasion: Occasion) -> Conversation:
        """Starts again after a lost worker or a repeated turn. A case without `turns` is one call."""
        restarts = RESTARTS
        while True:
            async with self._limit.place(occasion.is_retrial) if self._limit else nullcontext():
                held = await self._try(case, occasion, may_restart=restarts > 0)
            if not (held.must_restart and restarts):
                return held
            restarts -= 1

    async def _try(self, case: Case, occasion: Occasion, may_restart: bool) -> Conversation:
        held = Conversation() if case.turns else Conversation(id="")
        token = current.set(held if case.turns else None)
        try:
            for index in range(len(case.turns) or 1):
                answers = [reply.output for reply in held.replies]
                asked = case.at_turn(index + 1, answers, held.id) if case.turns else case
                held.times_sent = 0
                held.replies.append(await self._app(asked, occasion._replace(turn=index)))
                held.must_restart |= held.times_sent > 1
                if held.must_restart and may_restart:
                    break
        except (TaskFailed, SetupError, Unavailable) as problem:
            held.problem = problem
        finally:
            held.is_over = True
            current.reset(token)
        return held


def turn_results(case: Case, held: Conversation) -> list[TurnResult]:
    """The turns that were answered, and any that got no answer."""
    results = [
        TurnResult(input=turn.input, expected=turn.expected) for turn in case.turns[: len(held.replies) + 1]
    ]
    for result, reply in zip(results, held.replies, strict=False):
        result.output, result.output_digest = reply.output, digest(reply.output)
        result.context, result.sources = reply.passages(case)
        result.trace, result.latency, result.dollars = reply.trace, reply.seconds, spending(reply).dollars
    return results


def joined(replies: list[Reply]) -> Reply:
    """The last answer, with the passages, steps, time and model calls of all."""
    if len(replies) == 1:
        return replies[0]
    whole = Reply(output=replies[-1].output, cut_off=any(reply.cut_off for reply in replies))
    whole.seconds = sum(reply.seconds or 0 for reply in replies)
    if any(reply.context is not None for reply in replies):
        whole.context = [passage for reply in replies for passage in reply.context or ()]
    if any(reply.sources for reply in replies):
        whole.sources = [
            source for reply in replies for source in reply.sources or [None] * len(reply.context or ())
        ]
    if any(reply.trace is not None for reply in replies):
        whole.trace = [step for reply in replies for step in reply.trace or ()]
    if calls := [reply.calls for reply in replies if reply.calls]:
        whole.calls = ModelCalls(
            requests=[request for each in calls for request in each.requests],
            replies=[reply for each in calls for reply in each.replies],
            replayed=all(each.replayed for each in calls),
            complete=all(each.complete for each in calls),
            observed=any(each.observed for each in calls),
        )
    return whole
