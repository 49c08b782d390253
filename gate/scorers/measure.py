"""Scorers that are plain functions. Slow work in the event loop would be timed as the app's."""

import os
import pickle
import sys
from base64 import b64encode
from importlib import import_module
from typing import ClassVar

from gate.errors import Unavailable, Where
from gate.scorers.base import Scorer, Subject
from gate.scorers.comparing import normalise
from gate.scorers.resources import Resources
from gate.scorers.score import Score
from gate.tasks.base import ScorerLimits
from gate.tasks.programs import Workers
from gate.tasks.reply import TaskFailed

_WORKER = [sys.executable, "-P", "-m", "gate.scorers.measure_worker"]
_NO_ANSWER = "The output is empty, and the case's checks only forbid things."


class Measure(Scorer):
    """A scorer that is a plain function of its subject."""

    libraries: ClassVar[tuple[str, ...]] = ()  # imported before any case is timed

    def measure(self, subject: Subject) -> tuple[float, str]:
        """The score and its rationale."""
        raise NotImplementedError

    def is_slow(self, subject: Subject) -> bool:
        """Whether `measure` may take more than a few milliseconds. It then runs in another process."""
        return False

    async def prepare(self, resources: Resources, where: Where) -> None:
        for library in self.libraries:
            import_module(library)

    async def score(self, subject: Subject, resources: Resources) -> Score:
        excused = not self._must_see_an_answer or subject.may_be_empty or subject.tool_calls
        if not (excused or normalise(subject.output).strip()):
            return Score(scorer=self.name, score=0.0, passed=False, rationale=_NO_ANSWER)
        if self.is_slow(subject):
            return self.decide(*await self._measure_elsewhere(subject, resources))
        return self.decide(*self.measure(subject))

    async def _measure_elsewhere(self, subject: Subject, resources: Resources) -> tuple[float, str]:
        def make() -> Workers:
            limits = ScorerLimits(timeout=600, concurrency=min(4, (os.cpu_count() or 1) // 2 or 1))
            return Workers(limits, _WORKER, resources.folder, "scorer")

        workers = resources.program("slow measures", make)
        work = b64encode(pickle.dumps((self.changed(), subject))).decode()
        try:
            (score, text), _ = await workers.call({"id": subject.case.id, "work": work})
        except TaskFailed as failure:
            raise Unavailable(f"the scorer {failure}") from None
        if score is None:
            raise Unavailable(text)
        return score, text
