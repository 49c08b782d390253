"""The record of a run that has not begun: every case is there, and none is reached."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from gate.dataset.case import Case
from gate.dataset.labels import labels_file
from gate.git import head_commit, repository_path
from gate.providers.address import base_url, routing
from gate.results.record import CaseResult, ReplayInfo, Run, ScorerInfo, Shard, SuiteInfo
from gate.runner.options import Options
from gate.scorers.base import Scorer
from gate.scorers.scorer_set import ScorerSet
from gate.suite.agreement import FEWEST_QUOTED, load_agreements
from gate.suite.schema import Suite
from gate.tasks.base import Task
from gate.text import digest
from gate.version import __version__

# Options that do not change what a given output scores.
_NOT_SCORING = {
    "name",
    "min_score",
    "tags",
    "only_if_named",
    "judge",
    "timeout",
    "concurrency",
    "interpreter",
}


def initial_record(suite: Suite, options: Options, scorer_set: ScorerSet, cases: list[CaseResult]) -> Run:
    return Run(
        version=__version__,
        suite=SuiteInfo(
            name=suite.name,
            path=repository_path(suite.file),
            threshold=float(suite.threshold),
            thresholds={tag: float(rate) for tag, rate in suite.thresholds.items()},
            max_regressions=suite.max_regressions,
            max_increase=suite.max_increase,
            repeats=suite.repeats,
            confirm=suite.confirm,
            has_labels_file=labels_file(suite.file).exists(),
            recorded=suite.task is None,
            scorers=_scorer_infos(suite, scorer_set),
            judge_override=options.judge,
        ),
        started=datetime.now(UTC).isoformat(timespec="milliseconds"),
        commit=head_commit(suite.folder),
        partial=bool(options.cases or options.tags or options.shard),
        replay=ReplayInfo(is_live=options.live) if suite.replay and suite.task is not None else None,
        cases=cases,
    )


def initial_result(case: Case, position: int, scorers: list[Scorer], file: str) -> CaseResult:
    return CaseResult(
        id=case.id,
        status="skipped",
        position=position,
        file=file,
        line=case.where.line,
        input=case.input,
        expected=case.expected,
        context=case.context,
        baseline=case.baseline,
        tags=case.tags,
        critical=case.critical,
        known_failure=case.known_failure,
        label=case.label,
        scorers=list(dict.fromkeys(scorer.name for scorer in scorers)),
        demands=_demands(case, scorers),
        given_context=digest(case.context) if case.context else "",
    )


def _demands(case: Case, scorers: Sequence[Scorer] = ()) -> str:
    demands = [entry.written for entry in case.scorers], case.expected_tools, case.baseline
    others = list(
        filter(None, [case.expected_sources, case.turn_demands, *(scorer.fields_used for scorer in scorers)])
    )
    return digest(demands, *others) if any(demands) or others else ""


def _scorer_infos(suite: Suite, scorer_set: ScorerSet) -> list[ScorerInfo]:
    infos = {scorer.name: scorer_info(scorer, suite.confirm) for scorer, _ in scorer_set.of_suite}
    agreements = {key: one for key, one in load_agreements(suite.file).items() if one.n >= FEWEST_QUOTED}
    for info in infos.values():
        info.agreement = agreements.get(info.fingerprint)
    for scorer, _ in scorer_set.all:
        if scorer.name not in infos:
            # Cases may use one name for different options, so no fingerprint stands for them all.
            infos[scorer.name] = replace(scorer_info(scorer, suite.confirm), fingerprint="")
        info = infos[scorer.name]
        for file, digests in scorer.code().items():
            info.code[file], info.code_text[file] = digests.code, digests.text
            info.code_variants[file] = list(digests.variants)
    return list(infos.values())


def scorer_info(scorer: Scorer, confirm: bool) -> ScorerInfo:
    options = digest(scorer.kind, scorer.model_dump(exclude=_NOT_SCORING, exclude_defaults=True))
    judges = scorer.judges
    judge_digest = digest(
        [(one.model, one.base_url, sorted(one.params.items()), *routing(one)) for one in judges]
    )
    addresses = digest([base_url(one).partition("?")[0] for one in judges if not one.is_local])  # no keys
    return ScorerInfo(
        name=scorer.name,
        type=scorer.kind,
        min_score=scorer.min_score,
        judges=[judge.model for judge in scorer.judges],
        judge_digest=judge_digest,
        address_digest=addresses,
        options=options,
        fingerprint=digest(options, judge_digest, addresses, scorer.method(), scorer.min_score, confirm),
    )


def shard_info(run: Run, task: Task, cases: list[Case], options: Options, index: int, count: int) -> Shard:
    """`cases` are those of all the shards."""
    contents = [digest(c.for_task(), c.expected, c.output, c.critical, c.trace, _demands(c)) for c in cases]
    rules = run.suite.path, run.commit, run.version, repr(task), repr(run.suite)
    tags = Counter(tag for case in cases for tag in set(case.tags) if tag in run.suite.thresholds)
    return Shard(
        index=index,
        count=count,
        plan=digest(rules, contents),
        total=len(cases),
        filtered=bool(options.cases or options.tags),
        tag_totals=dict(tags),
    )
