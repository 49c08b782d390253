"""Each case's recent results, carried from baseline to baseline. Pure functions of the record."""

from collections.abc import Sequence

from gate.results.increase import percentile_95
from gate.results.record import PASSED, Attempt, CaseResult, History, PastRun, Run

KEPT = 20  # attempts in a case's history, and runs in a run's
ENOUGH = 5  # attempts for a baseline
ENOUGH_WHEN_MIXED = 15

_MARKS = {True: "1", False: "0", None: ""}


def results_of(attempts: Sequence[Attempt], scorers: Sequence[str]) -> History:
    """An attempt with no verdict leaves no mark."""
    return History(
        results="".join([_MARKS[PASSED.get(attempt.status)] for attempt in attempts]),
        by_scorer={
            name: "".join([_MARKS[each.passed_scorer(name)] for each in attempts]) for name in scorers
        },
    )


def earlier(case: CaseResult) -> History:
    """The case's history in the baseline. A run that kept none gives a history of one."""
    before = case.before
    if before is None:
        return History()
    return before.history or History(
        results=_MARKS[PASSED.get(before.status)],
        by_scorer={name: _MARKS[passed] for name, passed in before.passed.items()},
    )


def is_mixed(results: str) -> bool:
    return "0" in results and "1" in results


def extended(history: History, attempts: Sequence[Attempt], scorers: Sequence[str]) -> History:
    """A replayed sample counts once. Only a scorer that is new has not seen it yet."""
    unseen = [each for each in attempts if not _is_counted(each, history)]
    new = results_of(unseen, scorers)
    every = new if len(unseen) == len(attempts) else results_of(attempts, scorers)
    by_scorer = {
        name: history.by_scorer[name] + new.by_scorer[name] if name in history.by_scorer else results
        for name, results in every.by_scorer.items()
    }
    samples = [each.sample for each in unseen if each.sample and each.status in PASSED]
    return History(
        results=(history.results + new.results)[-KEPT:],
        by_scorer={name: results[-KEPT:] for name, results in by_scorer.items()},
        samples=list(dict.fromkeys(history.samples + samples))[-KEPT:],
    )


def _is_counted(attempt: Attempt, history: History) -> bool:
    calls = attempt.calls
    return bool(calls and calls.replayed and calls.observed and attempt.sample in history.samples)


def mostly_unanswered(cases: Sequence[CaseResult]) -> bool:
    """The app crashed or was down. That says nothing about how it usually answers."""
    return 2 * sum(case.output is None for case in cases) > len(cases)


def extend_histories(run: Run) -> None:
    """For a concluded run. A change that was shown starts the case's history afresh."""
    for case in run.cases:
        attempts = case.all_attempts if case.status in PASSED and not case.kept else []
        case.history = extended(History() if case.evidence else earlier(case), attempts, case.tracked)


def close_history(run: Run) -> None:
    """Add a whole run to the list of runs, unless its results must not replace the baseline's."""
    if run.shard:
        return
    if mostly_unanswered(run.cases):
        for case in run.cases:
            case.history = earlier(case)
    elif not (run.partial or run.stopped):
        run.history = [*run.history, past_run(run)][-KEPT:]


def past_run(run: Run) -> PastRun:
    answers = [attempt for case in run.cases for attempt in case.all_attempts if attempt.purpose == "repeat"]
    tokens = [attempt.tokens for attempt in answers if attempt.tokens is not None]
    return PastRun(
        commit=run.commit,
        started=run.started,
        pass_rate=run.verdict.pass_rate,
        latency=percentile_95([attempt.latency for attempt in answers if attempt.latency is not None]),
        tokens=sum(tokens) / len(tokens) if tokens else None,
    )


def has_varied(case: CaseResult) -> bool:
    """Whether the app is known to answer this case in more than one way."""
    outputs = {attempt.output_digest for attempt in case.attempts} - {None}
    return len(outputs) > 1 or (case.history is not None and is_mixed(case.history.results))


def attempts_missing(case: CaseResult, app_varies: bool) -> int:
    """How many more attempts the case's history needs to serve as a baseline."""
    assert case.history
    history = case.history
    if any(map(is_mixed, (history.results, *history.by_scorer.values()))):
        return ENOUGH_WHEN_MIXED - len(history.results)
    if app_varies:
        return ENOUGH - len(history.results)
    if case.calls and case.calls.replayed and case.calls.requests:  # a replay shows nothing new
        return 2 - len(history.results)
    # An answer that differs from the baseline's may be an edit to the app, or variation: a second one tells.
    is_new_answer = not (case.attempts or (case.before and case.before.output_digest == case.output_digest))
    return int(is_new_answer)
