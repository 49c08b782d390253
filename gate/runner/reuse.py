"""Reusing the baseline's verdicts for a case whose replayed answers and checks are the baseline's."""

from gate.dataset.labels import LabelIndex
from gate.results.record import PASSED, Attempt
from gate.runner.initial_record import scorer_info
from gate.runner.plan import Job
from gate.scorers.base import Scorer
from gate.scorers.score import Score
from gate.text import digest


def checks_digest(job: Job, attempt: Attempt, labels: LabelIndex, confirm: bool) -> str:
    """A digest of all that decides an attempt's scores."""
    case = job.case
    scorers = [(_scorer_digest(each, confirm), labels.of(case.id, each.name)) for each in job.scorers]
    given = case.for_task() | {"id": None}, case.expected, case.critical, job.result.demands
    tools = [(step.name, step.arguments, step.result) for step in attempt.trace or () if step.type == "tool"]
    return digest(scorers, given, attempt.output_digest, attempt.context, attempt.sources, tools)


def _scorer_digest(scorer: Scorer, confirm: bool) -> str:
    code = {file: digests.code for file, digests in scorer.code().items()}
    return digest(scorer.name, scorer_info(scorer, confirm).fingerprint, code)


def sample_digest(attempt: Attempt, number: int) -> str:
    """The same for an attempt and for its replay."""
    requests = sorted(attempt.calls.requests) if attempt.calls and attempt.calls.complete else []
    return digest(number, attempt.output_digest, requests)[:12]


def same_attempt(job: Job, attempt: Attempt, number: int) -> Attempt | None:
    """The baseline's attempt of which this one is a replay, if it had the same checks."""
    calls = attempt.calls
    old = next(iter(job.earlier.all_attempts[number:]), None) if job.earlier else None
    if not (calls and calls.replayed and old and old.calls and old.status in PASSED):
        return None
    other_requests = calls.complete and old.calls.complete and set(calls.requests) != set(old.calls.requests)
    return None if other_requests or old.checks != attempt.checks else old


def judged_scores(job: Job, old: Attempt | None) -> dict[tuple[str, int | None], Score]:
    """Other scorers cost nothing, and may depend on timing or on the baseline itself, so they always run."""
    judged = {
        each.name for each in job.scorers if each.judges and not (each.compares and not job.case.baseline)
    }
    return {
        (each.scorer, each.turn): each
        for each in (old.scores if old else ())
        if each.scorer in judged and not each.error
    }


def kept_attempts(job: Job, repeats: list[Attempt]) -> list[Attempt] | None:
    """These attempts and the baseline's later ones, if these only repeat what the baseline saw."""
    earlier = job.earlier
    if not earlier or sum(each.purpose == "repeat" for each in earlier.all_attempts) != len(repeats):
        return None
    for number, attempt in enumerate(repeats):
        old = same_attempt(job, attempt, number)
        if not old or _results(old) != _results(attempt):
            return None
    return repeats + earlier.attempts[len(repeats) :]


def _results(attempt: Attempt) -> list[tuple[str, bool | None]]:
    return [(score.scorer, score.passed) for score in attempt.scores]
