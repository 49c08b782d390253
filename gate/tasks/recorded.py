"""A suite with no task, whose cases hold their own outputs."""

from gate.dataset.case import Case
from gate.errors import SetupError
from gate.suite.schema import Suite
from gate.tasks.answers import read_reply
from gate.tasks.base import App, Launch, Occasion, Task
from gate.tasks.reply import Reply, TaskFailed
from gate.tasks.traces import read_trace
from gate.text import quote


class RecordedOutputs(Task):
    def supplies(self) -> set[str]:
        return set()

    def check(self, suite: Suite, cases: list[Case]) -> None:
        for case in cases:
            if case.output is None:
                cause = f"case {quote(case.id)} has no `output`, and the suite has no task"
                raise SetupError(cause, "Add a `task` to the suite, or an `output` to the case.", case.where)
            try:
                read_trace(case.trace)
            except TaskFailed as problem:
                fix = "Write each step as {type: tool or model, name, arguments, result}."
                raise SetupError(f"case {quote(case.id)} {problem}", fix, case.where) from None

    async def start(self, launch: Launch) -> App:
        async def answer(case: Case, occasion: Occasion) -> Reply:
            return recorded_reply(case)

        return answer


def recorded_reply(case: Case) -> Reply:
    reply = read_reply(case.output or "", case, "text")
    if case.trace is not None:
        reasoning = [step for step in reply.trace or () if step.type == "model"]
        reply.trace = (read_trace(case.trace) or []) + reasoning
    return reply
