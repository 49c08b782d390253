"""Joining the shards of one run."""

from dataclasses import replace
from pathlib import Path

from gate.errors import SetupError, Where
from gate.providers.usage import Usage
from gate.results.baseline import apply_baseline, load_baseline, note_on_baseline
from gate.results.differences import explain_regressions
from gate.results.history import close_history, extend_histories
from gate.results.loading import load_run
from gate.results.record import BaselineInfo, Run
from gate.results.settle import before_recount
from gate.results.verdict import RECOUNTED, conclude, rests_on_second_opinions


def merge(paths: list[Path], baseline_path: Path | None = None, baseline_note: str | None = None) -> Run:
    shards = _load_shards(paths, same_baseline=baseline_path is None)
    first = shards[0]
    assert first.shard
    usage = Usage()
    for shard in shards:
        usage.add(shard.usage)
    run = replace(
        first,
        shard=None,
        partial=first.shard.filtered,
        started=min(shard.started for shard in shards),
        seconds=max(shard.seconds for shard in shards),
        stopped=next((shard.stopped for shard in shards if shard.stopped), None),
        notes=list(dict.fromkeys(note for shard in shards for note in shard.notes)),
        usage=usage,
        replay=first.replay
        and replace(
            first.replay,
            replayed=sum(shard.replay.replayed for shard in shards if shard.replay),
            live=sum(shard.replay.live for shard in shards if shard.replay),
        ),
        cases=sorted((case for shard in shards for case in shard.cases), key=lambda case: case.position),
    )
    if len(run.cases) != first.shard.total:
        cause = f"the shards hold {len(run.cases):,} of the run's {first.shard.total:,} cases"
        raise SetupError(cause, "Run the shards again.")
    for place, scorer in enumerate(run.suite.scorers):
        scorer.steps = next(filter(None, (shard.suite.scorers[place].steps for shard in shards)), [])
    if run.baseline:
        run.baseline.many_failed = any(shard.baseline and shard.baseline.many_failed for shard in shards)
    if baseline_path and {_baseline_of(shard) for shard in shards} != {
        _identify(load_baseline(baseline_path))
    }:
        _compare_late(run, baseline_path)
    note_on_baseline(run, baseline_note)
    # Every shard recounts its passing votes, because it cannot know whether the whole run needs that.
    recounted, run.cases = run.cases, [before_recount(case, run.baseline) for case in run.cases]
    if rests_on_second_opinions(run):
        run.cases = recounted
        run.notes.append(RECOUNTED)
    conclude(run)
    close_history(run)
    return run


def _compare_late(run: Run, baseline: Path) -> None:
    """The shards did not have this baseline, so no case had a retrial against it."""
    apply_baseline(run, load_baseline(baseline), None if run.partial else run.cases, retrials=False)
    conclude(run)
    if run.suite.tries_again and any(case.evidence for case in run.cases):
        cause = "some results differ from this baseline, and only a shard can try them again"
        raise SetupError(cause, "Give `--baseline` to each shard.", Where(str(baseline)))
    extend_histories(run)
    explain_regressions(run)


def _identify(baseline: Run | BaselineInfo) -> tuple[str | None, str]:
    return baseline.commit, baseline.started


def _load_shards(paths: list[Path], same_baseline: bool) -> list[Run]:
    by_index: dict[int, Run] = {}
    for path in paths:
        run, where = load_run(path), Where(str(path))
        first = next(iter(by_index.values()), run)
        if not run.shard or not first.shard:
            raise SetupError("this run is not a shard", "Give only runs made with `--shard I/N`.", where)
        if (run.shard.plan, run.shard.count) != (first.shard.plan, first.shard.count):
            fix = "Run every shard on the same commit, with the same suite, cases and options."
            raise SetupError(f"this shard is from another run than {paths[0]}", fix, where)
        if same_baseline and _baseline_of(run) != _baseline_of(first):
            fix = "Give every shard the same baseline, or give one to `gate merge --baseline`."
            raise SetupError(f"this shard has another baseline than {paths[0]}", fix, where)
        if run.shard.index in by_index:
            raise SetupError(
                f"shard {run.shard.index}/{run.shard.count} is repeated", "Give each once.", where
            )
        by_index[run.shard.index] = run
    assert first.shard
    count = first.shard.count
    missing = next((index for index in range(1, count + 1) if index not in by_index), None)
    if missing:
        cause = f"shard {missing}/{count} is missing ({len(by_index)} of {count} were given)"
        raise SetupError(cause, "Give every shard. If its job failed, run it again.")
    return [by_index[index] for index in sorted(by_index)]


def _baseline_of(run: Run) -> tuple[str | None, str] | None:
    return _identify(run.baseline) if run.baseline else None
