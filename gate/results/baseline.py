"""Pairing a run's cases with those of its baseline."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from gate.dataset.case import Case
from gate.dataset.ids import derived_stem
from gate.errors import SetupError, Where
from gate.masking import MASK, matches
from gate.results.easing import case_edits, suite_edits
from gate.results.history import mostly_unanswered, past_run
from gate.results.increase import usage_of
from gate.results.loading import load_run
from gate.results.record import PASSED, BaselineInfo, Before, CaseResult, History, Run
from gate.scorers.code_digest import FileDigests
from gate.text import digest, plural, quote, quote_some

AnyCase = Case | CaseResult
MOST_PAIRED = 100  # keeps the pairing linear where thousands of cases share one input


def load_baseline(path: Path) -> Run:
    baseline = load_run(path)
    if baseline.partial:
        cause = "this run is partial (--case, --tag or --shard), so it cannot be a baseline"
        raise SetupError(cause, "Use a whole run, or join the shards with `gate merge`.", Where(str(path)))
    return baseline


def get_scorer_code(baseline: Run) -> dict[str, FileDigests]:
    """The digests of each file that a scorer of `baseline` ran, by path."""
    return dict(item for scorer in baseline.suite.scorers for item in scorer.get_file_digests().items())


def apply_baseline(
    run: Run, baseline: Run, dataset: Sequence[AnyCase] | None, retrials: bool
) -> dict[str, CaseResult]:
    """Copy into the run all that it needs from the baseline.

    `dataset` includes the cases that a partial run leaves out. It is None where those are unknown.
    Returns the baseline's cases that a replay could repeat, by the identity that they have now.
    """
    earlier, removed = _pair(baseline.cases, dataset or run.cases)
    run.baseline = BaselineInfo(
        commit=baseline.commit,
        started=baseline.started,
        total=baseline.verdict.total,
        passed=baseline.verdict.passed,
        pass_rate=baseline.verdict.pass_rate,
        retrials=retrials,
        eased=list(suite_edits(baseline.suite, run.suite, filtered=len(run.cases) < len(dataset or ()))),
    )
    if removed and dataset:
        run.baseline.eased.insert(0, f"Removed {plural(len(removed), 'case')}: {quote_some(removed)}.")
    if run.suite.recorded and any(case.latency is not None for case in baseline.cases):
        run.baseline.eased.append("Replaced the task with recorded outputs, so the app is not run.")
    unanswered = mostly_unanswered(baseline.cases)
    run.history = baseline.history or ([] if unanswered else [past_run(baseline)])
    if not matches(baseline.suite.path, run.suite.path):
        run.notes.append(f"The baseline comes from another suite file, {quote(baseline.suite.path)}.")
    for case in run.cases:
        case.before = None
        if old := earlier.get(case.identity):
            case.before = _before(old, unanswered)
            case.before.eased = list(case_edits(old, case, run.suite))
    was_recorded = baseline.replay and baseline.replay.replayed + baseline.replay.live and not unanswered
    return {key: old for key, old in earlier.items() if old.status in PASSED} if was_recorded else {}


def note_on_baseline(run: Run, note: str | None) -> None:
    """With no baseline, the note says why one that should exist was not found."""
    if note:
        run.baseline_missing = run.baseline is None
        run.notes = list(dict.fromkeys([note, *run.notes]))


def _before(old: CaseResult, unanswered: bool) -> Before:
    """Where the baseline learnt nothing of a case, its own baseline stands in."""
    if old.before and (unanswered or old.status not in PASSED):
        return old.before
    return Before(
        status=old.status,
        output=old.output,
        output_digest=old.output_digest,
        answers=[turn.output for turn in old.turns],
        labelled=old.passed_by_people(),
        passed={name: old.passed_scorer(name) for name in old.tracked},
        history=History() if unanswered else old.history,
        context=old.context,
        trace=old.trace,
        usage=usage_of(old),
        calls=old.calls,
    )


def _identity(case: AnyCase) -> str:
    return case.identity if isinstance(case, CaseResult) else digest(case.id)


def _pair(old: list[CaseResult], new: Sequence[AnyCase]) -> tuple[dict[str, CaseResult], list[str]]:
    """The earlier cases by the identity that they have now, and the ids of those that are gone."""
    gone = {_identity(case): case for case in old}
    paired: dict[str, CaseResult] = {}
    added: dict[str, AnyCase] = {}
    for case in new:
        if (key := _identity(case)) in gone:
            paired[key] = gone.pop(key)
        else:
            added[key] = case
    for was, now in _renamed(gone, added):
        if was in gone and now not in paired:
            paired[now] = gone.pop(was)
    return paired, [case.id for case in gone.values()]


def _renamed(gone: dict[str, CaseResult], added: dict[str, AnyCase]) -> list[tuple[str, str]]:
    """Pairs of identities that may be one case, the most alike first."""
    # A renamed case keeps its input. A derived id stands for the input, even where that is masked or absent.
    alike: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for key, case in (gone | added).items() if gone and added else ():
        for mark in filter(None, (derived_stem(case.id), None if case.input is None else digest(case.input))):
            alike[mark][key in added].append(key)
    pairs = [pair for old, new in alike.values() for pair in product(old[:MOST_PAIRED], new[:MOST_PAIRED])]
    masked = [key for key, case in gone.items() if MASK in case.id][:MOST_PAIRED]  # stored with no digest
    pairs += [(was, now) for was, now in product(masked, added) if matches(gone[was].id, added[now].id)]
    return sorted(pairs, key=lambda pair: _likeness(gone[pair[0]], added[pair[1]]), reverse=True)


def _likeness(old: AnyCase, new: AnyCase) -> list[bool]:
    return [getattr(old, name) == getattr(new, name) for name in ("context", "expected", "tags", "output")]
