"""Overruling a run's failing verdicts, with `gate accept` or with a line for the labels file."""

from gate.dataset.labels import Label
from gate.errors import SetupError, suggest
from gate.masking import MASK, matches
from gate.results.record import CaseResult, Run
from gate.review.queue import Item, comparing_scorers
from gate.scorers.registry import scorer_class
from gate.scorers.score import Score
from gate.text import digest, quote

_OTHERWISE = "Fix the app, or give the case a `known_failure`."


def find_case(run: Run, name: str) -> CaseResult:
    """By its id, masked or not."""
    identity = digest(name)
    for case in run.cases:
        if case.id == name or case.identity == identity or (MASK in case.id and matches(case.id, name)):
            return case
    raise SetupError(f"this run has no case {quote(name)}", suggest(name, (case.id for case in run.cases)))


def obstacle(run: Run, case: CaseResult) -> SetupError | None:
    """Why labels cannot make this case pass, if they cannot."""
    name = f"case {quote(case.id)}"
    if case.status == "pass":
        return SetupError(f"{name} passed, so there is nothing to accept", "`--run` names another run.")
    if case.output is None or not case.scores:
        what = "its task broke" if case.status == "fail" else "the run got no answer for it"
        fix = _OTHERWISE if case.status == "fail" else "Run it again."
        return SetupError(f"{name} has no output to accept, because {what}", fix)
    kinds = {info.name: info.type for info in run.suite.scorers}
    for score in (score for score in case.scores if not score.passed):
        if not scorer_class(kinds.get(score.scorer, "")).can_be_overruled:
            cause = f"{name} fails {quote(score.scorer)}, which does not judge the output"
            return SetupError(cause, f"Raise its limit. {_OTHERWISE}")
    return None


def accepting(run: Run, case: CaseResult, note: str) -> list[Label]:
    """Labels for the output that the reports show, and for the other `repeats` that failed.

    Retrials are left out: they only confirm a failure, and nobody has read their outputs.
    """
    if problem := obstacle(run, case):
        raise problem
    comparing = comparing_scorers(run)
    labels = [
        Item(case, attempt, score, compares=score.scorer in comparing).reviewed().labelled(True, note)
        for attempt in [case, *(each for each in case.attempts if each.purpose == "repeat")]
        for score in attempt.scores
        if not score.passed
    ]
    return list({label.identity: label for label in labels}.values())


def label_line(run: Run, case: CaseResult, score: Score, note: str) -> str:
    """The line that passes this score of the case's shown output. Check `obstacle` first.

    The output is whole, to serve as a precedent. Any other long text is replaced by its digest.
    """
    item = Item(case, case, score, compares=score.scorer in comparing_scorers(run))
    return item.reviewed().shortened().labelled(True, note).line().decode().rstrip("\n")
