"""Finding out whether cases failed only because they shared a process."""

import math
from collections import Counter
from itertools import cycle, islice

from gate.concurrency import together
from gate.results.record import PASSED, Attempt
from gate.results.settle import settle
from gate.runner.plan import Job, Plan
from gate.runner.sampler import Sampler
from gate.tasks.base import Sharing

FIRST_BATCH, MOST_ATTEMPTS = 4, 60
CHANCE = 0.01  # of blaming the sharing for an app that merely varies
FAILURES_VANISHED = (
    "Cases that failed while they shared a process passed in one of their own, so all cases were run again "
    "that way. The task may keep state between calls: mend that, or set `shared: false`."
)


class SharingCheck:
    """A case that has failed should fail at least as often as the average case, unless sharing did it."""

    def __init__(self, plan: Plan, sampler: Sampler, sharing: Sharing) -> None:
        self._plan, self._sampler, self._sharing = plan, sampler, sharing
        self._applies = sharing.is_on and plan.run.suite.tries_again

    async def may_excuse(self, job: Job) -> bool:
        """For `--fail-fast`, which would end the run before `is_to_blame` has enough cases to go on."""
        if not self._applies:
            return False
        return job.result.status != "fail" or (await self._sampler.make(job, "retrial")).status == "pass"

    def start_over(self) -> None:
        self._applies, self._sharing.is_on, self._sharing.stopped_because = False, False, FAILURES_VANISHED
        for job in self._plan.jobs:
            job.started, job.result.kept = 0, False
            settle(job.result, [Attempt(status="skipped")], self._plan.run.baseline)

    async def is_to_blame(self) -> bool:
        if not self._applies:
            return False
        shared, alone, failed = Counter[str](), Counter[str](), []
        for job in (job for job in self._plan.jobs if not job.result.kept):
            attempts = [each for each in job.result.all_attempts if each.status in PASSED]
            shared.update(own := [each.status for each in attempts if each.purpose == "repeat"])
            if "fail" in own:
                failed.append(job)
                alone.update(each.status for each in attempts if each.purpose == "retrial")
        if _chance(shared, Counter({"pass": MOST_ATTEMPTS})) > CHANCE:
            return False  # too few failed for the attempts to show it
        turns, batch = cycle(failed), FIRST_BATCH
        while True:
            if alone and alone["fail"] * shared.total() >= shared["fail"] * alone.total():
                return False
            if (is_shown := _chance(shared, alone) <= CHANCE) or alone.total() >= MOST_ATTEMPTS:
                return is_shown
            made = await together([self._sampler.make(job, "retrial") for job in islice(turns, batch)])
            if any(each.status not in PASSED for each in made):
                return False
            alone.update(each.status for each in made)
            batch *= 2


def _chance(shared: Counter[str], alone: Counter[str]) -> float:
    """Fisher's exact test: of so few failures alone, if sharing made no difference."""
    both = shared + alone
    ways = sum(
        math.comb(both["fail"], count) * math.comb(both["pass"], alone.total() - count)
        for count in range(alone["fail"] + 1)
    )
    return ways / math.comb(both.total(), alone.total())
