"""The app's tokens, cost and latency beside the baseline's, and the `max_increase` rule.

Pure functions of the record. docs/replay.md gives the rule in words.
"""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

from gate.results.record import AppUsage, CaseResult, Rule, Run
from gate.text import plural

MEASURES = {"tokens": "tokens", "cost": "cost", "latency": "95th-percentile latency"}
STANDARD_ERRORS = 3  # an increase that is smaller than this could be the app's own variation
SMALLEST_DELAY = 0.1  # seconds; a machine's own timing varies by as much
RECENT_RUNS = 5


def usage_of(case: CaseResult) -> AppUsage:
    """The mean of the attempts that every case gets. A measure is unknown if it is for any answer."""
    answers = [each for each in case.all_attempts if each.purpose == "repeat" and each.output is not None]
    first = next((step for step in answers[0].trace or () if step.type == "model"), None) if answers else None
    return AppUsage(
        tokens=_mean([each.tokens for each in answers]),
        cost=_mean([each.dollars for each in answers]),
        latency=_mean([each.latency for each in answers]),
        first_prompt=first.input_tokens if first else None,
    )


def _mean(values: list[float | None]) -> float | None:
    return None if not values or None in values else fmean(value or 0 for value in values)


def percentile_95(values: Sequence[float]) -> float | None:
    return sorted(values)[math.ceil(0.95 * len(values)) - 1] if values else None


def figures(run: Run, measure: str) -> tuple[float | None, float | None]:
    """The baseline's figure and this run's, over the cases that have both. Failing that, this run's alone."""
    if pairs := _pairs(run, measure):
        return _figure(measure, [pair[1] for pair in pairs]), _figure(measure, [pair[2] for pair in pairs])
    values = [getattr(usage_of(case), measure) for case in run.cases]
    return None, _figure(measure, [value for value in values if value is not None])


def unknown_answers(run: Run, measure: str) -> int:
    return sum(case.output is not None and getattr(usage_of(case), measure) is None for case in run.cases)


def increase_rules(run: Run) -> Iterator[Rule]:
    for measure in run.suite.max_increase if run.baseline and not run.shard else ():
        name, limit = MEASURES[measure], run.suite.max_increase[measure]
        allowed = f"the {100 * limit:.10g}% that `max_increase` allows"
        before, now = figures(run, measure)
        if before is not None and now is not None and now > before * (1 + limit) * (1 + 1e-9):
            rise = f"the app's {name} rose " + (f"{100 * (now / before - 1):,.0f}%" if before else "from 0")
            if _is_beyond_variation(run, measure, before, now):
                yield Rule(kind="max_increase", holds=False, text=f"{rise}, over {allowed}")
                continue
            yield Rule(kind="max_increase", holds=True, text=f"{rise}, which may be its own variation")
        elif before is not None:
            yield Rule(kind="max_increase", holds=True, text=f"the app's {name} stayed within {allowed}")
        if unknown := unknown_answers(run, measure):
            text = f"`max_increase` needs the app's {name}, unknown for {plural(unknown, 'case')}"
            yield Rule(kind="max_increase", holds=None, text=text if run.replay else f"{text}: set `replay`")


def unchecked(run: Run) -> list[str]:
    """The measures of `max_increase` that have nothing to be compared with."""
    measures = [] if run.shard else run.suite.max_increase
    return [
        each for each in measures if not (_pairs(run, each) or (run.baseline and unknown_answers(run, each)))
    ]


def _pairs(run: Run, measure: str) -> list[tuple[CaseResult, float, float]]:
    pairs = (
        (case, getattr(case.before.usage, measure), getattr(usage_of(case), measure))
        for case in run.cases
        if case.before and case.before.usage
    )
    return [pair for pair in pairs if pair[1] is not None and pair[2] is not None]


def _figure(measure: str, values: list[float]) -> float | None:
    return percentile_95(values) if measure == "latency" or not values else fmean(values)


def _is_beyond_variation(run: Run, measure: str, before: float, now: float) -> bool:
    """A sign-flip test: were the app unchanged, each case would be as likely to fall as to rise."""
    if measure == "latency":
        recent = [past.latency or 0 for past in run.history if past.started < run.started][-RECENT_RUNS:]
        if now < max([before, *recent]) + SMALLEST_DELAY:
            return False
    total = sampled = fallen = 0.0
    for case, was, value in _pairs(run, measure):
        total += value - was
        fallen += 2 * min(value - was, 0) ** 2
        if measure == "latency" or _may_be_another_sample(case):
            # One sample seldom differs from another by more than twice the usual size.
            sampled += min(abs(value - was), 2 * max(was, before)) ** 2
    return total > STANDARD_ERRORS * math.sqrt(max(sampled, fallen))


def _may_be_another_sample(case: CaseResult) -> bool:
    """The model was given as long a prompt as in the baseline, and the answer differs."""
    assert case.before and case.before.usage
    same_prompt = case.before.usage.first_prompt == usage_of(case).first_prompt
    return same_prompt and case.before.output_digest != case.output_digest
