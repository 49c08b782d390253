"""A whole run: starting the app, the phases of attempts, and the finished record."""

from asyncio import CancelledError
from collections.abc import Collection
from contextlib import AsyncExitStack
from functools import partial
from time import monotonic

from gate.results.differences import explain_regressions
from gate.results.history import close_history, extend_histories
from gate.results.record import Run
from gate.results.verdict import RECOUNTED, Tally, conclude, rests_on_second_opinions
from gate.runner.attempts import Attempts
from gate.runner.caveats import caveats
from gate.runner.conversations import Conversations
from gate.runner.first_round import FirstRound
from gate.runner.grader import Grader, Progress
from gate.runner.plan import Plan
from gate.runner.replay import start_task
from gate.runner.sampler import Sampler
from gate.runner.secrets import mask_run
from gate.runner.session import Session
from gate.runner.sharing import SharingCheck
from gate.tasks.base import Launch

INTERRUPTED = "interrupted"


def execute(plan: Plan, progress: Progress | None = None, failed_earlier: Collection[str] = ()) -> Run:
    """Run the plan. `failed_earlier` are the identities of the cases that `--fail-fast` tries first."""
    run, started = plan.run, monotonic()
    with Session(plan.suite, plan.options.cache_folder, plan.models, replays=bool(run.replay)) as session:
        grader = Grader(session)
        try:
            session.run(_run(plan, session, grader, progress, failed_earlier))
        except KeyboardInterrupt:
            grader.stop(INTERRUPTED)
    if run.verdict.total:  # only the attempts for the history were left
        run.notes += [f"The history is incomplete: {grader.stopped}"] if grader.stopped else []
    else:
        _conclude(run, grader)
    close_history(run)
    run.seconds, run.usage = round(monotonic() - started, 3), session.pool.meter.total
    for info, (scorer, _) in zip(run.suite.scorers, plan.scorer_set.of_suite, strict=False):
        info.steps = scorer.steps_used(session.resources)
    run.notes += session.pool.notes(grader.stopped) + caveats(run)
    explain_regressions(mask_run(run, session.secrets))
    return run


async def _run(
    plan: Plan, session: Session, grader: Grader, progress: Progress | None, failed_earlier: Collection[str]
) -> None:
    run, pool = plan.run, session.pool
    scorers = {job.case.id: job.scorers for job in plan.jobs}
    interruption = None
    async with AsyncExitStack() as stack:
        launch = Launch(
            suite=plan.suite,
            calls=len(plan.jobs) * plan.suite.repeats,
            stack=stack,
            client=pool.model,
            is_stopped=lambda: bool(grader.stopped),
            cases=[job.case for job in plan.jobs],
            time_limit=lambda case: min(scorer.time_limit() for scorer in scorers[case.id]),
        )
        app = await start_task(plan, session, launch)
        sampler = Sampler(
            plan,
            Attempts(Conversations(app, launch), grader, plan.labels, pool.meter, plan.suite.confirm),
            grader,
        )
        await grader.prepare(plan.scorer_set.all)
        first_attempts = partial(_first_attempts, plan, sampler, grader, launch, progress, failed_earlier)
        for phase in (first_attempts, sampler.retry_all, sampler.add_rounds, partial(_recount, run, sampler)):
            try:
                await phase()
            except CancelledError as error:
                # The later phases then start nothing, but record as skipped what a green would still need.
                interruption = error
                grader.stop(INTERRUPTED)
        if interruption:
            raise interruption
        if plan.options.as_baseline and not (grader.stopped or run.suite.recorded):
            _conclude(run, grader)
            await sampler.fill_history()


async def _first_attempts(
    plan: Plan,
    sampler: Sampler,
    grader: Grader,
    launch: Launch,
    progress: Progress | None,
    failed_earlier: Collection[str],
) -> None:
    sharing = SharingCheck(plan, sampler, launch.sharing)
    await FirstRound(plan, sampler, sharing, progress).run(failed_earlier)
    if not grader.stopped and await sharing.is_to_blame():
        sharing.start_over()
        await FirstRound(plan, sampler, sharing, progress).run(failed_earlier)
    plan.run.notes += filter(None, [launch.sharing.stopped_because])


async def _recount(run: Run, sampler: Sampler) -> None:
    if run.shard and Tally.of(run).status() != "fail":
        await sampler.recount()  # `gate merge` decides whether it counts
    elif rests_on_second_opinions(run):
        run.notes.append(RECOUNTED)
        await sampler.recount()


def _conclude(run: Run, grader: Grader) -> None:
    run.stopped = grader.stopped
    conclude(run)
    extend_histories(run)
