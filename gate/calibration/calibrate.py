"""Judging labelled outputs as a run would, and comparing the verdicts with the labels: calibration.json."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from fractions import Fraction

from gate.calibration.check import ENOUGH_BAD, Check, check, worst
from gate.calibration.labelled import Labelled, gather
from gate.calibration.labelled_verdict import LabelledVerdict
from gate.calibration.metrics import Metrics, measure
from gate.concurrency import together
from gate.dataset.case import Case
from gate.dataset.loader import load_cases
from gate.git import repository_path
from gate.masking import Secrets
from gate.providers.meter import case_usage
from gate.providers.usage import Usage
from gate.results.record import CaseResult, ScorerInfo, Status
from gate.runner.grader import Grader, Progress, max_votes
from gate.runner.initial_record import initial_result, scorer_info
from gate.runner.options import Options
from gate.runner.plan import check_scorers, recorded_subject
from gate.runner.session import Session
from gate.scorers.score import Score
from gate.scorers.scorer_set import ScorerSet
from gate.suite.agreement import FEWEST_QUOTED, Agreement
from gate.suite.schema import Suite
from gate.tasks.recorded import RecordedOutputs
from gate.tasks.registry import build_task
from gate.text import plural, quote

CALIBRATION_FILE = "calibration.json"
OVERALL = "all scorers together"
ENOUGH_LABELS = 100
OWN_LABELS_TO_DECIDE = 20  # for a scorer whose other labels are shared with other scorers


@dataclass(slots=True, kw_only=True)
class JudgeResult:
    judge: str
    status: Status
    usage: Usage
    cost_per_1000: float | None  # US dollars for as many labels, with cached verdicts priced like the others
    overall: Metrics  # each label once
    checks: list[Check]


@dataclass(slots=True, kw_only=True)
class Calibration:
    format: int = 1
    status: Status = "inconclusive"
    reason: str = ""
    suite: str
    date: str
    min_agreement: float
    scorers: list[Metrics] = field(default_factory=list)
    judges: list[JudgeResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def calibrate(
    suite: Suite, options: Options, judges: Sequence[str], needed: Fraction, progress: Progress
) -> tuple[Calibration, dict[str, Agreement]]:
    """The figures, and those to keep for the comment, by fingerprint."""
    choices: list[str | None] = [*dict.fromkeys(judges)] or [None]
    cases = load_cases(suite, build_task(suite).reads_other_fields())
    tests = [_JudgeTest(suite, cases, judge) for judge in choices]
    total, counts = sum(len(test.outputs) for test in tests), Counter[bool]()

    def count(failed: bool) -> None:
        counts[failed] += 1
        progress(counts.total(), total, counts[True])

    with Session(suite, options.cache_folder, [model for test in tests for model in test.models]) as session:
        for test in tests:
            session.run(test.judge(Grader(session), count))
    today = datetime.now(UTC).date().isoformat()
    calibration = Calibration(suite=repository_path(suite.file), date=today, min_agreement=float(needed))
    agreements: dict[str, Agreement] = {}
    for judge, test in zip(choices, tests, strict=True):
        test.compare(session.secrets)
        figures, result = test.conclude(judge, needed)
        calibration.scorers += figures
        calibration.judges.append(result)
        calibration.notes += session.secrets.mask(test.notes)
        agreements |= test.agreements(figures, needed, today)
    calibration.notes = [*dict.fromkeys([*_sample_notes(calibration), *calibration.notes])]
    calibration.status = worst([result.status for result in calibration.judges])
    calibration.reason = _reason(calibration)
    return calibration, agreements


class _JudgeTest:
    """One judge's verdicts on all the labels."""

    def __init__(self, suite: Suite, cases: list[Case], judge: str | None) -> None:
        self._confirm, self._scorer_set = suite.confirm, ScorerSet(suite, judge, cases=cases)
        self.outputs, self.notes = gather(suite, cases, self._scorer_set)
        self.models = self._scorer_set.models()
        RecordedOutputs().check(suite, [output.case for output in self.outputs])
        for one in self.outputs:
            check_scorers(one.scorers, recorded_subject(one.case, one.case.baseline))
        self._results = [initial_result(one.case, 0, one.scorers, "") for one in self.outputs]
        self._stopped: str | None = None
        self._usage = Usage()
        self._infos: dict[str, ScorerInfo] = {}
        self._overall: list[LabelledVerdict] = []
        self._own: dict[str, list[LabelledVerdict]] = defaultdict(list)
        self._shared: dict[str, list[LabelledVerdict]] = defaultdict(list)

    async def judge(self, grader: Grader, count: Callable[[bool], None]) -> None:
        async def score(pair: tuple[Labelled, CaseResult]) -> None:
            (case, _, scorers, _), result = pair
            subject, votes = recorded_subject(case, case.baseline), max_votes(self._confirm, case.critical)
            result.output = case.output
            result.scores = await together(
                [grader.score(scorer, subject, votes, confirm_pass=case.critical) for scorer in scorers]
            )
            count(any(score.passed is False for score in result.scores))

        case_usage.set(self._usage)
        await grader.prepare(self._scorer_set.all)
        await grader.each(zip(self.outputs, self._results, strict=True), score)
        self._stopped = grader.stopped
        self.notes += grader.notes()

    def compare(self, secrets: Secrets) -> None:
        """Set each verdict beside its label."""
        in_suite = {scorer.name: scorer for scorer, _ in self._scorer_set.of_suite}
        unreached = secrets.mask(Score(scorer="", error=self._stopped))
        results = secrets.mask(self._results, keep={scorer.name for scorer, _ in self._scorer_set.all})
        for (_, opinion, scorers, _), result in zip(self.outputs, results, strict=True):
            scores = result.scores or [unreached] * len(scorers)
            target = self._own if len(scores) == 1 else self._shared
            for scorer, score in zip(scorers, scores, strict=True):
                if scorer.name not in self._infos:
                    info = scorer_info(in_suite.get(scorer.name, scorer), self._confirm)
                    self._infos[scorer.name] = (
                        info if scorer.name in in_suite else replace(info, fingerprint="")
                    )
                target[scorer.name].append(LabelledVerdict(result, score, opinion))
            self._overall.append(LabelledVerdict(result, _deciding(scores), opinion))

    def conclude(self, override: str | None, needed: Fraction) -> tuple[list[Metrics], JudgeResult]:
        models = dict.fromkeys(model for info in self._infos.values() for model in info.judges)
        judge = override or ", ".join(models) or "code"
        checks = [check(OVERALL, self._overall, needed)] if any(self._shared.values()) else []
        figures = []
        for name, info in self._infos.items():
            own, shared = self._own[name], self._shared[name]
            if not shared or len(own) >= OWN_LABELS_TO_DECIDE:
                checks.append(check(name, own, needed))
            figures.append(measure(own + shared, name, judge, info, shared=len(shared)))
        overall = figures[0] if len(figures) == 1 else measure(self._overall, OVERALL, judge)
        return figures, JudgeResult(
            judge=judge,
            status=worst([one.status for one in checks]),
            usage=self._usage,
            cost_per_1000=_cost_per_1000(self._usage, overall.n - overall.errors),
            overall=overall,
            checks=checks,
        )

    def agreements(self, figures: list[Metrics], needed: Fraction, date: str) -> dict[str, Agreement]:
        """Only figures that speak of the judge: not those of an outage, a handful or picked labels."""
        picked = {one.scorers[0].name for one in self.outputs if one.picked}
        kept = {}
        for one, info in zip(figures, self._infos.values(), strict=True):
            errors_decide = one.errors == one.n or one.agreed < needed * one.n <= one.agreed + one.errors
            is_fair = one.n >= FEWEST_QUOTED and one.scorer not in picked
            if info.judges and info.fingerprint and is_fair and not (self._stopped or errors_decide):
                kept[info.fingerprint] = Agreement(
                    scorer=one.scorer,
                    n=one.n,
                    agreement=one.agreement,
                    date=date,
                    bad=one.labelled_fail,
                    caught=one.misses.of - one.misses.count,
                )
        return kept


def _deciding(scores: list[Score]) -> Score:
    """The score that settles a case: its surest failure, else an error, else its weakest pass."""
    if len(scores) == 1:
        return scores[0]

    def sureness(score: Score) -> float:
        return 1 if score.confidence is None else score.confidence

    if failures := [score for score in scores if score.passed is False]:
        score = max(failures, key=sureness)
    else:
        score = min(scores, key=lambda score: (score.passed is not None, score.score or 0, sureness(score)))
    return replace(score, rationale=f"{score.scorer}: {score.rationale}")


def _cost_per_1000(usage: Usage, labels: int) -> float | None:
    if usage.cost is None or not labels or (usage.cached and not usage.calls):
        return None
    return 1000 * usage.cost * (1 + usage.cached / (usage.calls or 1)) / labels


def _sample_notes(calibration: Calibration) -> list[str]:
    notes = []
    for figures in calibration.scorers:
        name = quote(figures.scorer)
        if figures.n < ENOUGH_LABELS:
            count = plural(figures.n, "label")
            notes.append(f"{name} has only {count}, fewer than {ENOUGH_LABELS}: its figures are rough.")
        if figures.n < FEWEST_QUOTED and figures.asks_judge:
            notes.append(f"The comment quotes no figure from fewer than {FEWEST_QUOTED} labels.")
        if figures.labelled_fail < ENOUGH_BAD:
            count = plural(figures.labelled_fail, "bad output")
            notes.append(f"{name} has {count} among its labels: too few to tell how many it catches.")
        if figures.labelled_fail == figures.n:
            notes.append(f"Every label for {name} is a fail, so nothing here measures its false alarms.")
    if len(calibration.judges) > 1 and any(
        one.usage.cached > one.usage.calls == 0 for one in calibration.judges
    ):
        notes.append("A judge whose verdicts were all cached shows no cost. `--no-cache` measures it.")
    return notes


def _reason(calibration: Calibration) -> str:
    several = len(calibration.judges) > 1
    return "; ".join(
        (OVERALL if one.scorer == OVERALL else quote(one.scorer))
        + (f" with {quote(result.judge)} " if several else " ")
        + one.finding
        for result in calibration.judges
        for one in result.checks
        if one.status == calibration.status
    )
