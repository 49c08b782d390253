from typing import ClassVar

from pydantic import Field

from gate.dataset.case import Case
from gate.scorers.base import Subject
from gate.scorers.measure import Measure
from gate.suite.types import Seconds


class Latency(Measure):
    """Did the task answer in time?"""

    kind: ClassVar[str] = "latency"
    main_option: ClassVar[str | None] = "max_seconds"
    can_be_overruled: ClassVar[bool] = False
    requires: ClassVar[tuple[str, ...]] = ("seconds",)

    max_seconds: Seconds = Field(10, description="The longest that one answer may take.")

    def only_forbids(self, case: Case) -> bool:
        return True

    def time_limit(self) -> float:
        return self.max_seconds

    def measure(self, subject: Subject) -> tuple[float, str]:
        seconds = subject.seconds or 0
        return seconds <= self.max_seconds, f"It took {seconds:.2f} s; the limit is {self.max_seconds:g} s."
