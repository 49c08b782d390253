"""The attempts that every case gets, with their progress and `--fail-fast`."""

from collections.abc import Collection

from gate.results.rate import margins
from gate.results.verdict import Tally
from gate.runner.grader import IN_FLIGHT, Progress
from gate.runner.plan import Job, Plan
from gate.runner.sampler import Sampler
from gate.runner.sharing import SharingCheck

FAIL_FAST_START = 16  # cases in flight, and one more with each pass: a red run spends little


class FirstRound:
    def __init__(
        self, plan: Plan, sampler: Sampler, sharing: SharingCheck, progress: Progress | None
    ) -> None:
        self._jobs, self._sampler, self._progress = plan.jobs, sampler, progress
        self._sharing = sharing
        self._tally = Tally(plan.run) if plan.options.fail_fast else None
        self._margins = margins(plan.run) if self._tally and plan.run.suite.tries_again else {}
        self._done = self._failed = 0

    async def run(self, failed_earlier: Collection[str]) -> None:
        if not self._tally:
            await self._sampler.each(self._jobs, self._attempt)
            return
        batches: tuple[list[Job], list[Job]] = [], []
        for job in self._jobs:
            before = job.result.before
            failed = job.result.identity in failed_earlier or (before and before.status == "fail")
            batches[0 if failed else 1].append(job)
        for batch in batches:
            await self._sampler.each(batch, self._attempt, self._most_in_flight)

    def _most_in_flight(self) -> int:
        return min(IN_FLIGHT, FAIL_FAST_START + self._done - self._failed)

    async def _attempt(self, job: Job) -> None:
        await self._sampler.first_attempts(job)
        self._done += 1
        self._failed += job.result.status == "fail"
        if self._progress:
            self._progress(self._done, len(self._jobs), self._failed)
        if self._tally:
            self._tally.add(job.result)
            is_red = self._done < len(self._jobs) and self._tally.is_red(self._margins)
            if is_red and not await self._sharing.may_excuse(job):
                self._sampler.abort("`--fail-fast`: the gate is already red")
