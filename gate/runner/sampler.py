"""Making as many attempts as the rules in `gate.results` ask for."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Literal

from gate.concurrency import together
from gate.providers.meter import case_usage
from gate.providers.usage import Usage
from gate.results import changes, history, rate
from gate.results.record import PASSED, Attempt
from gate.results.settle import own_attempts, settle
from gate.results.verdict import Tally
from gate.runner.attempts import Attempts
from gate.runner.grader import IN_FLIGHT, Grader
from gate.runner.plan import Job, Plan
from gate.runner.reuse import kept_attempts
from gate.tasks.base import Occasion

STRAGGLER_SECONDS = 90  # once the verdict is certain, the longest wait for the next attempt to end


class Sampler:
    _deadline: asyncio.Timeout  # of the attempts in flight

    def __init__(self, plan: Plan, attempts: Attempts, grader: Grader) -> None:
        self._plan, self._run, self._attempts, self._grader = plan, plan.run, attempts, grader
        self._baseline = plan.run.baseline
        self._many = changes.enough_for_many(plan.run)
        self._failed_twice: set[int] = set()
        self._last_ended = 0.0
        self._slowest_answer: float | None = None  # until an attempt has ended

    async def each(
        self,
        jobs: Iterable[Job],
        step: Callable[[Job], Awaitable[None]],
        limit: Callable[[], int] = lambda: IN_FLIGHT,
    ) -> None:
        """Run the step on the jobs side by side, until they end or only needless stragglers are left."""
        loop = asyncio.get_running_loop()
        timer: asyncio.TimerHandle

        async def costed(job: Job) -> None:
            case_usage.set(usage := Usage(cost=job.result.cost))
            try:
                await step(job)
            finally:
                job.result.cost = usage.cost

        def watch() -> None:
            nonlocal timer
            # An app that takes minutes for each answer is slow, not stuck.
            patience = max(STRAGGLER_SECONDS, 2 * (self._slowest_answer or 0))
            wait = self._last_ended + patience - loop.time()
            is_stuck = wait <= 0 and self._slowest_answer is not None
            if is_stuck and Tally.of(self._run).status() != "inconclusive":
                self._run.notes.append(f"Calls were given up {patience:.0f} s after the verdict was certain.")
                self._deadline.reschedule(0)
            else:
                timer = loop.call_later(wait if wait > 0 else STRAGGLER_SECONDS, watch)

        self._last_ended, timer = loop.time(), loop.call_later(STRAGGLER_SECONDS, watch)
        with suppress(TimeoutError):
            try:
                async with asyncio.timeout(None) as self._deadline:
                    await self._grader.each(jobs, costed, limit)
            finally:
                timer.cancel()

    def abort(self, reason: str) -> None:
        self._grader.stop(reason)
        if not self._deadline.expired():
            self._deadline.reschedule(0)

    async def first_attempts(self, job: Job) -> None:
        attempts = await together([self.make(job) for _ in range(self._run.suite.repeats)])
        kept = kept_attempts(job, attempts)
        job.result.kept, job.started = kept is not None, max(job.started, len(kept or ()))
        settle(job.result, kept or attempts, self._baseline)
        await self._retry(job)

    async def retry_all(self) -> None:
        """For the cases that were finished before it was clear that many had failed."""
        if self._baseline and self._baseline.many_failed:
            await self.each(self._plan.jobs, self._retry)

    async def add_rounds(self) -> None:
        run, jobs = self._run, {job.result.position: job for job in self._plan.jobs}
        if not run.suite.tries_again:
            return
        for _ in range(self._plan.shard_rounds if run.shard else rate.MOST_ROUNDS):
            cases = (
                [case for case in run.cases if case.status in PASSED and not case.kept]
                if run.shard
                else rate.next_round(run)
            )
            if not cases or Tally.of(run).is_red(rate.margins(run)):
                return
            for case in cases:
                self._announce(jobs[case.position], "round", 1)
            await self.each([jobs[case.position] for case in cases], lambda job: self._complete(job, 1))
            if self._grader.stopped:
                return

    async def recount(self) -> None:
        """Give passing verdicts the second opinion that failing ones had."""
        waiting: dict[int, list[Attempt]] = {}
        for job in self._plan.jobs:
            if job.max_votes > 1 and not job.result.kept and any(scorer.judges for scorer in job.scorers):
                attempts = waiting[job.result.position] = own_attempts(job.result)
                for attempt in attempts:
                    if attempt.status == "pass":  # a run that is stopped midway has not earned green
                        attempt.status, attempt.failed_recount = "skipped", True
                settle(job.result, attempts, self._baseline)

        async def recount(job: Job) -> None:
            attempts = waiting[job.result.position]
            await together([self._attempts.recount(job, each) for each in attempts if each.failed_recount])
            self._last_ended = asyncio.get_running_loop().time()
            settle(job.result, attempts, self._baseline)
            await self._retry(job)

        await self.each([job for job in self._plan.jobs if job.result.position in waiting], recount)

    async def fill_history(self) -> None:
        """Try each case until it has enough history. These attempts come after the verdict."""
        cases = self._run.cases
        if history.mostly_unanswered(cases):
            return
        varies, filled = any(map(history.has_varied, cases)), set[int]()

        async def fill(job: Job) -> None:
            nonlocal varies
            case = job.result
            while case.history and (count := history.attempts_missing(case, varies)) > 0:
                if not varies and case.position in filled:
                    return
                filled.add(case.position)
                attempts = await together([self.make(job) for _ in range(count)])
                # An app that goes down after the verdict must not make failure the case's usual result.
                attempts = [each for each in attempts if case.crashed or not each.crashed]
                case.history = history.extended(case.history, attempts, case.tracked)
                varies |= any(each.output_digest not in (None, case.output_digest) for each in attempts)
                if not attempts or any(each.status not in PASSED for each in attempts):
                    return

        # A second pass reaches the cases that were done before the app first varied.
        for _ in range(2):
            varied = varies
            await self.each([job for job in self._plan.jobs if job.result.status in PASSED], fill)
            if varies == varied:
                return

    async def _retry(self, job: Job) -> None:
        case, baseline = job.result, self._baseline
        while baseline and case.status in PASSED and (wanted := changes.retrials_wanted(case, baseline)):
            # Most cases that merely vary are settled by the first retrial, so the batches start small.
            done = sum(attempt.purpose == "retrial" for attempt in case.attempts)
            count = min(wanted, 3 * done or 1)
            self._announce(job, "retrial", count)
            await self._complete(job, count)
            if changes.solid_case_failed_twice(case):
                self._failed_twice.add(case.position)
                baseline.many_failed = len(self._failed_twice) >= self._many
            if changes.retrials_wanted(case, baseline) >= wanted:
                return  # they gave no verdict

    def _announce(self, job: Job, purpose: Literal["round", "retrial"], count: int) -> None:
        """Record attempts as skipped first, so that a run which ends early cannot pass without them."""
        planned = [Attempt(status="skipped", purpose=purpose) for _ in range(count)]
        settle(job.result, own_attempts(job.result) + planned, self._baseline)

    async def _complete(self, job: Job, count: int) -> None:
        attempts = job.result.attempts
        purpose = attempts[-1].purpose
        attempts[-count:] = await together([self.make(job, purpose) for _ in range(count)])
        settle(job.result, attempts, self._baseline)

    async def make(self, job: Job, purpose: Literal["repeat", "round", "retrial"] = "repeat") -> Attempt:
        job.started += 1
        attempt = await self._attempts.make(job, Occasion(job.started - 1, is_retrial=purpose == "retrial"))
        attempt.purpose, self._last_ended = purpose, asyncio.get_running_loop().time()
        self._slowest_answer = max(self._slowest_answer or 0, attempt.latency or 0)
        return attempt
