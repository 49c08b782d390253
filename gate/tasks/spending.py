"""What the app's own model calls used for one answer."""

from typing import NamedTuple

from gate.providers import prices
from gate.suite.model_spec import ModelSpec
from gate.tasks.reply import Reply, Step
from gate.tasks.traces import REASONING


class Spending(NamedTuple):
    """None where it is not known, which is never the same as zero."""

    tokens: int | None = None
    dollars: float | None = None


def model_steps(trace: list[Step] | None) -> list[Step]:
    return [step for step in trace or () if step.type == "model" and step.name != REASONING]


def spending(reply: Reply) -> Spending:
    steps, calls = model_steps(reply.trace), reply.calls
    is_own_trace = bool(steps) and not (calls and calls.requests)
    if not (is_own_trace or (calls and calls.complete and calls.observed)):
        return Spending()
    costs = [_cost(step) if is_own_trace else step.cost for step in steps]
    tokens = [count for step in steps for count in (step.input_tokens, step.output_tokens)]
    return Spending(
        None if None in tokens else sum(filter(None, tokens)),
        None if None in costs else sum(filter(None, costs), 0.0),
    )


def _cost(step: Step) -> float | None:
    if step.cost is not None or step.input_tokens is None or step.output_tokens is None:
        return step.cost
    return prices.cost(ModelSpec.model_construct(model=step.name), step.input_tokens, step.output_tokens)
