"""All that is settled, and checked, before anything is spent."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from gate.dataset.case import Case
from gate.dataset.labels import LabelIndex, load_labels
from gate.dataset.loader import load_cases
from gate.errors import SetupError, Unavailable, Where, suggest
from gate.git import repository_path
from gate.masking import look_up
from gate.results.baseline import apply_baseline, get_scorer_code, load_baseline, note_on_baseline
from gate.results.changes import could_regress
from gate.results.kept import find_baseline
from gate.results.rate import fixed_rounds
from gate.results.record import CaseResult, Run
from gate.runner.grader import max_votes
from gate.runner.initial_record import initial_record, initial_result, shard_info
from gate.runner.options import Options
from gate.runner.planned_turns import PlannedTurn, names_by_turn, plan_turns
from gate.runner.session import Models, check_prices
from gate.scorers.base import Scorer, Subject
from gate.scorers.scorer_set import ScorerSet
from gate.suite.field_names import FIELDS
from gate.suite.loader import load_suite, parse_threshold
from gate.suite.schema import Suite
from gate.tasks.base import Task
from gate.tasks.recorded import recorded_reply
from gate.tasks.registry import build_task
from gate.tasks.reply import Reply, TaskFailed
from gate.text import plural, quote, quote_some

_HOW_TO_SUPPLY = {
    "baseline": "Give the case a `baseline`, or pass `--baseline` a run that has this case.",
    "context": "Add `context` to the case, or have the task return it (`protocol: json`).",
    "trace": "Set `replay: true`, have the task return a `trace` (`protocol: json`), or give the case one.",
    "seconds": "A recorded output has no latency: add a `task`.",
}


@dataclass(slots=True)
class Job:
    case: Case
    turns: list[PlannedTurn]
    result: CaseResult
    max_votes: int = 1
    started: int = 0  # attempts
    earlier: CaseResult | None = None  # in the baseline, if a replay could repeat it

    @property
    def scorers(self) -> list[Scorer]:
        return [scorer for turn in self.turns for scorer in turn.scorers]


@dataclass(kw_only=True)
class Plan:
    suite: Suite
    options: Options
    task: Task
    scorer_set: ScorerSet
    jobs: list[Job]
    run: Run  # with every case skipped
    models: Models  # those behind an API
    labels: LabelIndex
    shard_rounds: int


def make_plan(options: Options) -> Plan:
    if options.as_baseline and (options.cases or options.tags):
        raise SetupError("a baseline needs every case", "Leave out `--as-baseline`, or `--case` and `--tag`.")
    suite = load_suite(options.suite)
    if options.threshold is not None:
        suite = replace(suite, threshold=parse_threshold(options.threshold))
    task = build_task(suite)
    cases = load_cases(suite, task.reads_other_fields())
    baseline_path, note = find_baseline(options.baseline, suite.file) if options.baseline else (None, None)
    baseline = load_baseline(baseline_path) if baseline_path else None
    baseline_code = get_scorer_code(baseline) if baseline else {}
    scorer_set = ScorerSet(suite, options.judge, cases=cases, baseline_code=baseline_code)
    _check_names(suite, cases, scorer_set, options)
    jobs, path_of = [], cache(lambda file: repository_path(Path(file)))
    for position, case in _select(cases, options):
        turns = plan_turns(case, scorer_set)
        scorers = [scorer for turn in turns for scorer in turn.scorers]
        jobs.append(Job(case, turns, initial_result(case, position, scorers, path_of(case.where.file))))
        jobs[-1].result.turn_scorers = names_by_turn(turns) if case.turns else []
    run = initial_record(suite, options, scorer_set, [job.result for job in jobs])
    if baseline:
        earlier = apply_baseline(run, baseline, cases, retrials=run.suite.tries_again)
        for job in jobs if run.replay else ():
            job.earlier = earlier.get(job.result.identity)
        note_on_baseline(run, note)
    note_on_baseline(run, options.baseline_note)
    _take_baseline_outputs(jobs, run)
    task.check(suite, [turn.case_of(job.case) for job in jobs for turn in job.turns])
    _show_prompts(jobs, task, suite)
    models = [(model, suite.where("task")) for model in task.models()] + scorer_set.models()
    check_prices(suite, models)
    supplied = task.supplies() | ({"trace"} if run.replay else set())
    for job in jobs:
        for turn, subject in known_subjects(job, supplied):
            if (scorers := turn.scorers_for(subject, supplied)) or turn is job.turns[-1]:
                check_scorers(scorers, subject, supplied, turn.number)
        counts_alone = job.case.critical or (suite.max_regressions is not None and could_regress(job.result))
        job.max_votes = max_votes(suite.confirm, counts_alone)
    shard_rounds = fixed_rounds(run) if options.shard else 0
    if options.shard:
        index, count = _parse_shard(options.shard)
        run.shard = shard_info(run, task, [job.case for job in jobs], options, index, count)
        jobs, run.cases = jobs[index - 1 :: count], run.cases[index - 1 :: count]
    labels = load_labels(suite.file)
    return Plan(
        suite=suite,
        options=options,
        task=task,
        scorer_set=scorer_set,
        jobs=jobs,
        run=run,
        models=models,
        labels=labels,
        shard_rounds=shard_rounds,
    )


def _check_names(suite: Suite, cases: list[Case], scorer_set: ScorerSet, options: Options) -> None:
    """A misspelt tag or id would quietly check nothing."""
    tags = {tag for case in cases for tag in case.tags}
    named: list[tuple[str, Where | None]] = [
        (tag, suite.where("thresholds", tag)) for tag in suite.thresholds
    ]
    named += [(tag, where) for scorer, where in scorer_set.of_suite for tag in scorer.tags]
    for tag, where in named + [(tag, None) for tag in options.tags]:
        if tag not in tags:
            raise SetupError(f"no case has the tag {quote(tag)}", suggest(tag, tags), where)


def _parse_shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,6})\s*/\s*([0-9]{1,6})\s*", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise SetupError(f"{quote(text)} is not a shard", "Write I/N with I from 1 to N, such as 1/4.")
    return int(found[1]), int(found[2])


def _select(cases: list[Case], options: Options) -> list[tuple[int, Case]]:
    by_id, tags = {case.id: case.id for case in cases}, set(options.tags)
    ids = {look_up(wanted, by_id) or wanted for wanted in options.cases}  # a report may show an id masked
    for unknown in sorted(ids - by_id.keys()):
        raise SetupError(f"no case has the id {quote(unknown)}", suggest(unknown, by_id))
    selected = [
        (position, case)
        for position, case in enumerate(cases)
        if (not ids or case.id in ids) and (not tags or not tags.isdisjoint(case.tags))
    ]
    if not selected:
        raise SetupError("no case matches both `--case` and `--tag`", "Leave one of them out.")
    return selected


def _take_baseline_outputs(jobs: list[Job], run: Run) -> None:
    """Give each case that has no answer to beat the baseline run's."""
    uncompared = []
    for job in jobs:
        result, before = job.result, job.result.before
        others = [scorer for scorer in job.scorers if not scorer.compares]
        if result.baseline is not None or len(others) == len(job.scorers):
            continue
        if before and (before.output is not None or before.status == "fail"):
            result.baseline = before.output or ""
        elif others:  # otherwise no pull request could add a case
            last = job.turns[-1]
            job.turns[-1] = last._replace(scorers=[scorer for scorer in last.scorers if not scorer.compares])
            result.scorers = list(dict.fromkeys(scorer.name for scorer in others))
            uncompared.append(result.id)
    if uncompared:
        run.notes.append(
            f"There is no baseline answer to beat for {plural(len(uncompared), 'case')}, "
            f"so the scorers other than `pairwise` decide: {quote_some(uncompared)}."
        )


def _show_prompts(jobs: list[Job], task: Task, suite: Suite) -> None:
    if without := [job for job in jobs if job.case.input is None]:
        shown_input = task.shown_input(suite)
        for job in without:
            job.result.input = job.case.input = shown_input(job.case)
            job.result.input_is_prompt = job.case.input_is_prompt = job.case.input is not None


def known_subjects(
    job: Job, supplied: Collection[str], answer: str = "…"
) -> Iterator[tuple[PlannedTurn, Subject]]:
    """`answer` stands for each of the app's earlier answers in a conversation."""
    for turn in job.turns:
        baseline = job.result.baseline if turn is job.turns[-1] else None
        yield turn, recorded_subject(turn.case_of(job.case, answer), baseline, supplied)


def recorded_subject(case: Case, baseline: str | None, supplied: Collection[str] = ()) -> Subject:
    """All that is known of a case without running the task."""
    reply = Reply(output=case.output or "")
    if not supplied:
        with suppress(TaskFailed, Unavailable):  # the run reports it, as this case's result
            reply = recorded_reply(case)
    context, sources = reply.passages(case)
    return Subject(
        case=case, output=reply.output, context=context, sources=sources, trace=reply.trace, baseline=baseline
    )


def check_scorers(
    scorers: list[Scorer], subject: Subject, supplied: Collection[str] = (), turn: int | None = None
) -> None:
    case = subject.case
    name = f"turn {turn} of case {quote(case.id)}" if turn else f"case {quote(case.id)}"
    if not scorers:
        fix = "Add `scorers` to the suite, or give the case a tag that a scorer names."
        raise SetupError(f"no scorer applies to {name}", fix, case.where)
    for scorer in scorers:
        for field in scorer.needs():
            if field not in supplied and subject.lacks(field):
                cause = f"{name} has no `{field}`, which {quote(scorer.name)} needs"
                fix = f"Add `{field}`, or limit the scorer to other cases with `tags`."
                fix = _HOW_TO_SUPPLY.get(field, fix)
                if turn and field == "expected":
                    fix = "Write it as {input, expected}. The suite's scorers always judge the last turn."
                advice = (
                    f"{fix} {case.how_to_map(field)}"
                    if field in FIELDS and case.own_fields and not turn
                    else fix
                )
                raise SetupError(cause, advice, case.where)
        try:
            scorer.check(case)
        except ValueError as problem:
            cause = f"{quote(scorer.name)} cannot score {name}: {problem}"
            raise SetupError(cause, "", case.where) from None
