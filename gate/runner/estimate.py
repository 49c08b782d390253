"""What a run would spend, worked out from the requests that it would send."""

import json
from dataclasses import dataclass, field
from functools import cache

from gate.judges.messages import reply_schema, system_message, user_message
from gate.judges.question import PromptSpec
from gate.providers.prices import cost
from gate.providers.request import BYTES_PER_TOKEN
from gate.providers.usage import Usage
from gate.results.changes import MOST_IN_A_ROW, expected_retrials
from gate.results.history import earlier, is_mixed
from gate.results.rate import MOST_ROUNDS, fixed_rounds
from gate.runner.plan import Plan, known_subjects
from gate.suite.model_spec import ModelSpec

# In tokens, for the texts that only a run can supply.
ASSUMED = {"output": 150, "context": 500, "trace": 300, "verdict": 80, "list of steps": 120}


@dataclass(kw_only=True)
class Estimate:
    parts: dict[tuple[str, str], Usage] = field(default_factory=dict)  # by scorer or "task", and model
    total: Usage = field(default_factory=Usage)
    ceiling: Usage = field(default_factory=Usage)  # if each verdict took all the votes that it can
    local_verdicts: int = 0
    attempts: int = 0  # at the cases, before any retrial or extra round
    usual_retries: float = 0  # expected, for an app that is unchanged since the baseline
    most_retries: int = 0  # if every case were retried in full, with every extra round
    assumed: set[str] = field(default_factory=set)  # the keys of ASSUMED that were needed

    def add(self, use: str, model: ModelSpec, read: int, written: int, times: int, votes: int = 1) -> None:
        price = cost(model, read, written)

        def usage(calls: int) -> Usage:
            dollars = None if price is None else price * calls
            return Usage(calls=calls, input_tokens=read * calls, output_tokens=written * calls, cost=dollars)

        self.parts.setdefault((use, model.model), Usage()).add(usage(times))
        self.total.add(usage(times))
        self.ceiling.add(usage(times * votes))

    def assume(self, unknown: str) -> str:
        self.assumed.add(unknown)
        return "x" * (ASSUMED[unknown] * BYTES_PER_TOKEN)


def estimate(plan: Plan) -> Estimate:
    """With an empty cache and no retries."""
    result, suite, supplied = Estimate(), plan.suite, plan.task.supplies()
    answer = "x" * (ASSUMED["output"] * BYTES_PER_TOKEN)
    cases = [turn.case_of(job.case, answer) for job in plan.jobs for turn in job.turns]
    for model, prompt in plan.task.planned_prompts(suite, cases):
        result.add("task", model, _tokens(prompt), _tokens(result.assume("output")), suite.repeats)
    result.attempts = len(plan.jobs) * suite.repeats
    if plan.run.suite.tries_again:
        result.usual_retries = sum(expected_retrials(earlier(job.result).results) for job in plan.jobs)
        result.usual_retries += fixed_rounds(plan.run) * sum(
            is_mixed(earlier(job.result).results) for job in plan.jobs
        )
        retried = sum(job.result.before is not None for job in plan.jobs)
        result.most_retries = len(plan.jobs) * MOST_ROUNDS + retried * max(MOST_IN_A_ROW - suite.repeats, 0)
    asked = set()
    for job in plan.jobs:
        subjects = known_subjects(job, supplied, answer)
        for scorer, subject in (
            (each, one) for turn, one in subjects for each in turn.scorers_for(one, supplied)
        ):
            for call in scorer.planned_calls(subject, supplied, result.assume):
                form, message, times = call.question.form, user_message(call.question), suite.repeats
                if call.once or not supplied:  # a task may answer anew each time, but the cache answers these
                    key = hash((repr(call.judge), call.member, form, message))
                    times = 0 if key in asked else 1
                    asked.add(key)
                if call.judge.is_local:
                    result.local_verdicts += times
                else:
                    read, votes = (
                        _form_tokens(form) + _tokens(message),
                        job.max_votes if call.can_be_confirmed else 1,
                    )
                    result.add(scorer.name, call.judge, read, _tokens(call.reply), times, votes)
    return result


def _tokens(text: str) -> int:
    return -(-len(text.encode()) // BYTES_PER_TOKEN)


@cache
def _form_tokens(form: PromptSpec) -> int:
    return _tokens(system_message(form) + json.dumps(reply_schema(form)))
