from typing import ClassVar

from pydantic import Field

from gate.dataset.case import Case
from gate.errors import Unavailable
from gate.scorers.base import Subject
from gate.scorers.measure import Measure
from gate.suite.types import Dollars
from gate.tasks.spending import model_steps
from gate.text import plural, quote


class Cost(Measure):
    """Did the app's model calls for this case stay within a budget?"""

    kind: ClassVar[str] = "cost"
    main_option: ClassVar[str | None] = "max_dollars"
    can_be_overruled: ClassVar[bool] = False
    requires: ClassVar[tuple[str, ...]] = ("trace",)

    max_dollars: Dollars = Field(description="The most that one answer may cost, in US dollars.")

    def only_forbids(self, case: Case) -> bool:
        return True

    def measure(self, subject: Subject) -> tuple[float, str]:
        steps = model_steps(subject.trace)
        # The calls with a known cost may be over the limit by themselves.
        dollars = sum(step.cost or 0 for step in steps) if subject.dollars is None else subject.dollars
        is_within = dollars <= self.max_dollars * (1 + 1e-9)
        if is_within and subject.dollars is None:
            raise Unavailable(f"the cost of the answer is unknown: {self._why_unknown(subject)}")
        limit = f"the limit is ${self.max_dollars:.6f}".rstrip("0").rstrip(".")
        return is_within, f"{plural(len(steps), 'model call')} cost ${dollars:.6f}; {limit}."

    def _why_unknown(self, subject: Subject) -> str:
        for step in model_steps(subject.trace):
            if step.input_tokens is None or step.output_tokens is None:
                return f"{quote(step.name)} reported no usage"
            if step.cost is None:
                return f"{quote(step.name)} has no known price. Give it one in `replay: {{prices: …}}`"
        return "gate did not see the app's model calls"
