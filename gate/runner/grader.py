"""Scoring outputs, with second opinions and people's labels, until something stops it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from gate.dataset.labels import Label
from gate.errors import NotReached, Outage, SetupError, Unavailable
from gate.runner.session import Session
from gate.scorers.base import Scorer, Subject
from gate.scorers.score import Score
from gate.scorers.scorer_set import Placed
from gate.text import quote

IN_FLIGHT = 1024

Progress = Callable[[int, int, int], None]  # done, total, failed


def max_votes(confirm: bool, could_break_the_gate: bool) -> int:
    """The most votes that a single judge's second opinion takes."""
    if not confirm:
        return 1
    return 5 if could_break_the_gate else 3


class Grader:
    """One pass over some outputs. An outage or the end of the budget stops the pass, not its session."""

    def __init__(self, session: Session) -> None:
        self._session, self._resources = session, session.resources
        self.secrets = session.secrets
        self.stopped: str | None = None

    async def prepare(self, scorers: Iterable[Placed]) -> None:
        calls_an_api = False
        for scorer, where in scorers:
            await scorer.prepare(self._resources, where)
            calls_an_api |= any(not judge.is_local for judge in scorer.judges)
        if calls_an_api:
            self._session.pool.load_client_early()

    def stop(self, reason: str) -> None:
        """Start nothing more."""
        self.stopped = self.stopped or reason

    def stop_if_final(self, problem: Exception) -> None:
        if isinstance(problem, Outage | NotReached):
            self.stop(str(problem))

    def notes(self) -> list[str]:
        notes = self._session.pool.notes(self.stopped)
        return [f"Stopped early: {self.stopped}", *notes] if self.stopped else notes

    async def each[T](
        self,
        items: Iterable[T],
        step: Callable[[T], Awaitable[None]],
        limit: Callable[[], int] = lambda: IN_FLIGHT,
    ) -> None:
        """Run the step on the items side by side, with at most `limit()` in flight."""
        in_flight, finished = 0, asyncio.Event()

        async def one(item: T) -> None:
            nonlocal in_flight
            try:
                await step(item)
            finally:
                in_flight -= 1
                finished.set()

        async with asyncio.TaskGroup() as group:
            for item in items:
                while in_flight >= limit():
                    finished.clear()
                    await finished.wait()
                if self.stopped:
                    break
                in_flight += 1
                group.create_task(one(item))

    async def score(
        self,
        scorer: Scorer,
        subject: Subject,
        votes: int,
        label: Label | None = None,
        confirm_pass: bool = False,
    ) -> Score:
        """A failing verdict gets a second opinion of up to `votes`, as does any with `confirm_pass`."""
        score = await self._first_score(scorer, subject)
        if not label and (score.passed is False or (score.passed and confirm_pass)):
            return await self.confirm(scorer, score, subject, votes)
        self._inspect(scorer, score)
        return _overruled(score, label) if label else score

    async def _first_score(self, scorer: Scorer, subject: Subject) -> Score:
        if missing := next(filter(subject.lacks, scorer.needs()), None):
            rationale = f"The task gave no `{missing}`, which {quote(scorer.name)} needs."
            return Score(scorer=scorer.name, score=0.0, passed=False, rationale=rationale)
        try:
            return await scorer.score(subject, self._resources)
        except (Unavailable, SetupError) as problem:
            self.stop_if_final(problem)
            return Score(scorer=scorer.name, error=str(problem))

    async def confirm(self, scorer: Scorer, score: Score, subject: Subject, votes: int) -> Score:
        if votes > 1 and not score.human:
            score = await scorer.confirm(score, subject, self._resources, votes)
        self._inspect(scorer, score)
        return score

    def _inspect(self, scorer: Scorer, score: Score) -> None:
        """Flag a doubtful score, and stop once a scorer's judges can no longer pass a case."""
        pool = self._session.pool
        if not score.error:
            doubtful = score.confidence is not None and score.confidence < self._session.suite.review_below
            score.needs_look = score.split or doubtful
        elif scorer.judges:
            outages = [outage for spec in scorer.judges if (outage := pool.judge(spec).outage)]
            if 2 * len(outages) >= len(scorer.judges):
                self.stop(outages[0])
            elif pool.meter.refusal:
                self.stop(pool.meter.refusal)


def _overruled(score: Score, label: Label) -> Score:
    rationale = (
        f"A person labelled this output a {'pass' if label.passed else 'failure'}. {label.note}".strip()
    )
    return Score(
        scorer=score.scorer,
        score=float(label.passed),
        passed=label.passed,
        rationale=rationale,
        confidence=1.0,
        verdict=score.verdict,
        votes=score.votes,
        human=True,
    )
