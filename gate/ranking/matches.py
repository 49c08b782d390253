"""Judging each pair of variants on each case."""

from dataclasses import dataclass, field
from itertools import combinations, count

from gate.dataset.case import Case
from gate.errors import SetupError, Where
from gate.masking import Secrets, matches
from gate.providers.address import check_model
from gate.providers.usage import Usage
from gate.ranking.variants import Variant
from gate.results.record import CaseResult
from gate.runner.grader import Grader, Progress
from gate.runner.options import Options
from gate.runner.session import Session
from gate.scorers.base import Subject
from gate.scorers.pairwise import SCORES, Pairwise
from gate.scorers.score import Score
from gate.scorers.scorer_set import ScorerSet
from gate.scorers.voting import majority
from gate.suite.schema import Suite

MATCHES_AT_ONCE = 1024


@dataclass(slots=True, kw_only=True)
class Match:
    case: str
    first: str
    second: str
    points: float | None = None  # the first one's: 1, 0.5 or 0; None without a verdict
    rationale: str = ""
    order_mattered: bool = False


@dataclass(slots=True)
class Tournament:
    rounds: list[list[Match]]  # each case's matches, in the order of `pairs`
    judges: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    notes: list[str] = field(default_factory=list)


def play(
    variants: list[Variant], suite: Suite, options: Options, criteria: str | None, progress: Progress
) -> Tournament:
    tournament = Tournament([])
    waiting: list[tuple[Match, CaseResult, CaseResult]] = []
    for key, case in variants[0].cases.items():
        tournament.rounds.append([])
        for first, second in combinations(variants, 2):
            match = Match(case=case.id, first=first.name, second=second.name)
            tournament.rounds[-1].append(match)
            if not _settle(match, first.cases[key], second.cases[key]):
                match.rationale = "not reached"
                waiting.append((match, first.cases[key], second.cases[key]))
    scorer, where = _pairwise_scorer(suite, criteria, options.judge)
    models = [(judge, where) for judge in scorer.judges]
    for model in models:
        check_model(*model)
    done = count(1)

    async def judge(pair: tuple[Match, CaseResult, CaseResult]) -> None:
        match, one, two = pair
        # No second opinions: they would only be asked about the first side's losses.
        score = await grader.score(scorer, _subject(one, two, where, session.secrets), votes=1)
        match.points = _points(score)
        match.rationale = score.error or score.rationale
        match.order_mattered = any(vote.order_mattered for vote in score.votes)
        progress(next(done), len(waiting), 0)

    with Session(suite, options.cache_folder, models) as session:
        grader = Grader(session)
        session.run(grader.each(waiting, judge, lambda: MATCHES_AT_ONCE))
    tournament.judges = [judge.model for judge in scorer.judges]
    tournament.usage, tournament.notes = session.pool.meter.total, grader.notes()
    return session.secrets.mask(tournament)


def unavailable(case: CaseResult) -> bool:
    """The task gave no answer, through no fault of the variant."""
    return case.output is None and case.status != "fail"


def gave_nothing(case: CaseResult) -> bool:
    """The task crashed, timed out or answered with nothing."""
    return not unavailable(case) and not (case.output or "").strip()


def _settle(match: Match, one: CaseResult, two: CaseResult) -> bool:
    """Decide a match that has no two answers to compare."""
    if unavailable(one) or unavailable(two):
        match.rationale = "A run has no output for this case: its task was unavailable or not reached."
    elif gave_nothing(one) or gave_nothing(two):
        match.points = (1 + gave_nothing(two) - gave_nothing(one)) / 2
        match.rationale = "A crash or an empty output loses to any answer."
    return bool(match.rationale)


def _subject(one: CaseResult, two: CaseResult, where: Where, secrets: Secrets) -> Subject:
    """References that only one side had would favour it, so the judge sees those that both share."""
    nearby = [text for case in (one, two) for text in (case.output, case.input, case.expected, case.context)]
    first, second = (secrets.restore(case.output or "", case.output_digest, nearby) for case in (one, two))
    case = Case(
        id=one.id,
        where=where,
        input=_shared(one.input, two.input),
        expected=_shared(one.expected, two.expected),
    )
    return Subject(case=case, context=_shared(one.context, two.context), output=first, baseline=second)


def _shared[T](one: T, two: T) -> T | None:
    """The less masked of two values that are otherwise the same."""
    return two if matches(one, two) else one if matches(two, one) else None


def _pairwise_scorer(suite: Suite, criteria: str | None, override: str | None) -> tuple[Pairwise, Where]:
    """With the criteria, instructions and judge of the suite's own, if it has one."""
    placed = (placed for placed in ScorerSet(suite, resolve=False).of_suite if placed.scorer.compares)
    own, where = next(placed, (None, suite.where("judge")))
    settings = {name: getattr(own, name) for name in ("criteria", "instructions", "judge") if own}
    scorer = Pairwise(name="pairwise").changed(**settings | ({"criteria": criteria} if criteria else {}))
    if all(judge.is_local for judge in scorer.choose_judges(suite, override)):
        fix = "Name one, such as `--judge gpt-6-luna`."
        raise SetupError("ranking takes an API judge, and the suite names none", fix, Where(str(suite.file)))
    return scorer.resolve(suite, override, where), where


def _points(score: Score) -> float | None:
    """In a run, a panel's ties count as passes. Here a win or a loss needs a majority of its own."""
    if not score.votes:
        return None if score.verdict is None else SCORES[score.verdict]
    won, lost = (
        majority([None if vote.error else vote.verdict == side for vote in score.votes], len(score.votes))
        for side in ("win", "loss")
    )
    return None if won is None or lost is None else (1 + won - lost) / 2
