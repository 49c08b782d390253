"""Starting a run's task, through the replay proxy if the suite asks for that."""

from gate.results.record import ReplayInfo
from gate.runner.plan import Plan
from gate.runner.session import Session
from gate.tasks.base import App, Launch


async def start_task(plan: Plan, session: Session, launch: Launch) -> App:
    run, options = plan.run, plan.options
    if not run.replay:
        return await plan.task.start(launch)
    from gate.tasks.replay.recordings import Recordings
    from gate.tasks.replay.replayer import Replayer

    needs_every_call = bool(run.suite.max_increase) or any(
        scorer.reads_calls() for job in plan.jobs for scorer in job.scorers
    )
    recordings = Recordings(options.cache_folder, session.secrets, options.live)
    replayer = Replayer(plan.suite, plan.task, recordings, needs_every_call)

    def report() -> None:
        tally = replayer.tally
        run.replay = ReplayInfo(replayed=tally.replayed, live=tally.live, is_live=options.live)
        run.notes += replayer.notes()

    launch.stack.callback(report)
    return await replayer.start(launch, session.pool.meter)
