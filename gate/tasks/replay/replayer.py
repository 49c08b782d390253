"""Running a task with its model calls recorded, replayed and added to its replies."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gate.dataset.case import Case
from gate.errors import SetupError, Unavailable
from gate.providers.meter import Meter
from gate.providers.request import content_text
from gate.suite.schema import Suite
from gate.tasks.base import App, Launch, Occasion, Task
from gate.tasks.child import Child
from gate.tasks.python_workers import call_id
from gate.tasks.replay.attribution import Attributor
from gate.tasks.replay.calls import CallLog
from gate.tasks.replay.model_client import ReplayedModel, current_log
from gate.tasks.replay.problems import BrokenStream, ExpiredReply, HeldUp, missing_key
from gate.tasks.replay.recordings import Recordings
from gate.tasks.replay.routes import Routes
from gate.tasks.replay.tally import ReplayTally
from gate.tasks.reply import ModelCalls, Reply, TaskFailed, TimedOut
from gate.tasks.serving import observer
from gate.tasks.traces import REASONING
from gate.text import as_text, digest, is_chat

if TYPE_CHECKING:
    from gate.tasks.replay.proxy import Proxy

TRIES = 3
SAW_NO_CALL = (
    "`replay` saw no model call, so nothing was recorded. If the app has its provider's address in its code, "
    "read it from OPENAI_BASE_URL, or from a variable that `replay: {env: […]}` names."
)
NOT_STARTED = "`replay` sees no model call of a service that gate does not start. Give the task a `start`."


def find_routes(suite: Suite, task: Task) -> Routes:
    assert suite.replay
    words = [(word, word.rpartition(".")[0].replace(".", "/")) for word in task.app_paths()]
    folders = [suite.folder / name for names in words for name in names]
    return Routes([suite.folder, *filter(Path.exists, folders)], suite.replay.env, suite.where("replay"))


class Replayer:
    def __init__(self, suite: Suite, task: Task, recordings: Recordings, needs_every_call: bool) -> None:
        """`needs_every_call`: the verdict rests on the traces, so a call may not be left out of one."""
        self._suite, self._task, self._recordings = suite, task, recordings
        self._needs_every_call = needs_every_call
        self.tally = ReplayTally(recordings, suite.file.name)
        self._attributor = Attributor()
        self._proxy: Proxy | None = None
        self._routes: Routes | None = None
        self._keys_not_given: list[str] = []
        self._answers = 0
        self._same_question: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._one_at_a_time: asyncio.Lock | None = None
        self._side_by_side, self._none_left = 0, asyncio.Event()

    async def start(self, launch: Launch, meter: Meter) -> App:
        launch.stack.callback(self._recordings.file.close)
        launch.stack.callback(self.tally.close)
        model = launch.client
        launch = replace(
            launch, client=lambda spec: ReplayedModel(spec, model(spec), self._recordings, self.tally)
        )
        if self._task.starts_app():
            launch.variables = await self._start_proxy(launch, meter)
        try:
            app = await self._task.start(launch)
        except SetupError:
            if not (problem := self._attributor.start_up.problem(timed_out=False)):
                raise
            return partial(_unavailable, problem)
        return partial(self._answer, app)

    async def _start_proxy(self, launch: Launch, meter: Meter) -> Callable[[Child], dict[str, str]]:
        from gate.tasks.replay.proxy import Proxy  # aiohttp is slow to import

        assert self._suite.replay
        routes = self._routes = find_routes(self._suite, self._task)
        prices = {judge.model: judge.price for judge in self._suite.judge if judge.price}
        prices |= self._suite.replay.prices
        proxy = self._proxy = Proxy(routes, self._recordings, self._attributor, self.tally, meter, prices)
        await proxy.start(launch.stack)
        always = routes.placeholders(self.tally.key_variables) | {"GATE_PROXY": proxy.address}
        self._keys_not_given = [name for name in routes.missing_keys() if name not in always]
        return lambda child: always | routes.environment(f"{proxy.address}/{_name(child)}")

    def notes(self) -> Iterator[str]:
        yield from self.tally.notes()
        if self._routes:
            yield from self._routes.notes()
        if not self.tally.seen and self._answers and not self._task.models():
            yield SAW_NO_CALL if self._proxy else NOT_STARTED

    def _serving(self, tries: list[CallLog], child: Child, shared: bool) -> AbstractContextManager[None]:
        if problem := next(iter(tries[-1].problems.copy().values()), None):
            raise problem  # gate has retried the call, so there is no use in trying the task again
        log = tries[-1].again()
        # The task tries again to see whether its load was to blame, which an instant replay would hide.
        log.sent_before = tries[-1].sent_before | {
            each.digest for each in tries[-1].calls if not each.replayed
        }
        tries.append(log)
        return self._attributor.serving(log, _name(child), shared, child.has_read_its_input)

    async def _answer(self, app: App, case: Case, occasion: Occasion) -> Reply:
        # Two turns may send the same request, and each must get a sample of its own.
        owner = digest(case.id, occasion.turn) if occasion.turn else digest(case.id)
        log, tries = CallLog(owner, occasion.number, _question(case)), 0
        # A service's calls are told apart by their questions, so no two may be the same.
        by_question = self._proxy and not self._task.labels_calls
        async with nullcontext() if not by_question else self._same_question[log.question]:
            while True:
                async with self._turn() as log.is_alone:
                    log, outcome = await self._try(app, case, occasion, log)
                tries += 1
                if isinstance(outcome, BrokenStream | ExpiredReply | HeldUp) and tries < TRIES:
                    log.afresh |= isinstance(outcome, ExpiredReply)
                elif self._needs_every_call and not log.is_complete and not log.is_alone:
                    self._one_at_a_time = self._one_at_a_time or asyncio.Lock()
                else:
                    break
                log = log.again()
        if isinstance(outcome, TaskFailed):
            # A client that was given no placeholder fails before it calls, and names the key's variable.
            for variable in self._keys_not_given:
                if variable in str(outcome):
                    raise missing_key(variable)
            outcome.args = (self._scrubbed(str(outcome)),)
            outcome.partial = self._with_calls(Reply(output=""), log)
        if isinstance(outcome, Exception):
            raise outcome
        while self._needs_every_call and not self.tally.seen and self._side_by_side:
            await asyncio.sleep(0.05)  # this case made no call; other cases show whether the proxy is used
        return self._with_calls(outcome, log)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[bool]:
        """Gives whether the attempt has the app to itself."""
        if self._one_at_a_time:
            async with self._one_at_a_time:
                while self._side_by_side:
                    self._none_left.clear()
                    await self._none_left.wait()
                yield True
            return
        self._side_by_side += 1
        try:
            yield False
        finally:
            self._side_by_side -= 1
            self._none_left.set()

    async def _try(
        self, app: App, case: Case, occasion: Occasion, first: CallLog
    ) -> tuple[CallLog, Reply | Exception]:
        tries = [first]  # the task may try a call several times, and the last one counts

        async def observed() -> Reply | Exception:
            observer.set(partial(self._serving, tries))
            call_id.set(first.id)
            current_log.set(first)
            try:
                return await app(case, occasion)
            except (TaskFailed, Unavailable) as failure:
                return failure

        # In a task of its own, so that the scorers' processes are not taken for the app's.
        outcome = await asyncio.create_task(observed())
        log = tries[-1]
        if log.under_way:  # such as the end of a stream, which holds its usage
            for call in log.under_way if isinstance(outcome, Exception) else ():
                call.cancel()
            await asyncio.wait(log.under_way)
        # An app may answer "try again later" to an outage. That is no verdict on the app.
        problem = log.problem(isinstance(outcome, TimedOut)) or self._attributor.start_up.problem(False)
        return log, problem or outcome

    def _with_calls(self, reply: Reply, log: CallLog) -> Reply:
        calls = log.model_calls()
        self._answers += 1
        self.tally.untraced += not log.is_complete
        reply.calls = ModelCalls(
            requests=[call.digest[:12] for call in calls],
            replies=[call.reply_digest[:12] for call in calls],
            replayed=not log.went_live,
            complete=log.is_complete,
            observed=self.tally.seen > 0,
        )
        if not self._proxy:
            return reply
        steps, own = log.steps(), reply.trace or []
        if not steps:
            steps = own
        elif any(step.type == "tool" for step in own):  # the app knows best which tools it ran
            steps = [step for step in steps if step.type == "model"]
            steps += [step for step in own if step.type == "tool" or step.name == REASONING]
        reply.trace, reply.seconds = steps, log.latency(reply.seconds or 0)
        reply.output, reply.context, reply.extra = self._scrubbed([reply.output, reply.context, reply.extra])
        for step in steps:
            step.arguments, step.result = self._scrubbed([step.arguments, step.result])
        return reply

    def _scrubbed(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self._scrubbed, value))
        if isinstance(value, dict):
            return {name: self._scrubbed(item) for name, item in value.items()}
        return self._proxy.without_address(value) if self._proxy and isinstance(value, str) else value


def _name(child: Child) -> str:
    return digest(child.mark)[:12]


def _question(case: Case) -> str:
    """The text that a request for this case is most likely to hold."""
    if is_chat(case.input):
        return content_text(case.input[-1].get("content")).strip()
    given = case.for_task() if case.input is None else case.input
    texts = [value for value in given.values() if isinstance(value, str)] if isinstance(given, dict) else []
    return max(texts, key=len, default=as_text(given)).strip()


async def _unavailable(problem: Unavailable, case: Case, occasion: Occasion) -> Reply:
    raise problem
