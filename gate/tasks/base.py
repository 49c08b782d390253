"""What every form of task has."""

import math
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol

from pydantic import Field

from gate.dataset.case import Case
from gate.providers.completion import Completion
from gate.providers.request import Request
from gate.suite.model_spec import ModelSpec
from gate.suite.schema import Suite
from gate.suite.types import Concurrency, Seconds, Strict
from gate.tasks.child import Variables
from gate.tasks.conversation import ConversationLimit
from gate.tasks.reply import Reply


class Occasion(NamedTuple):
    """Which of a case's attempts a call belongs to."""

    number: int = 0  # from 0, in the order of their start
    is_retrial: bool = False
    turn: int = 0  # of a live conversation, from 0


App = Callable[[Case, Occasion], Awaitable[Reply]]


class Model(Protocol):
    async def complete[T](self, request: Request, read: Callable[[Completion], T]) -> T: ...


@dataclass(kw_only=True)
class Sharing:
    """Whether one process takes several cases at once. The task turns it on; the runner may stop it."""

    is_on: bool = False
    stopped_because: str | None = None  # a sentence for the run's notes

    def stop(self, because: str) -> None:
        if self.is_on:
            self.is_on, self.stopped_because = False, because


@dataclass(kw_only=True)
class Launch:
    """What a task is given when a run starts it."""

    suite: Suite
    calls: int  # how many are expected
    stack: AsyncExitStack  # closed when the run ends
    client: Callable[[ModelSpec], Model]
    is_stopped: Callable[[], bool]  # once true, no call may start
    cases: list[Case] = field(default_factory=list)
    time_limit: Callable[[Case], float] = lambda case: math.inf  # over which a scorer fails the case
    sharing: Sharing = field(default_factory=Sharing)
    conversations: ConversationLimit = field(default_factory=ConversationLimit)
    variables: Variables = lambda child: {}  # added to the environment of each of the task's processes


class Task(Strict):
    """A task's fields are its options."""

    labels_calls: ClassVar[bool] = True  # a model call shows its case, by its process or by a header

    def supplies(self) -> set[str]:
        """The fields of a scorer's subject that come from the task and not from the case."""
        return {"output", "seconds", "trace", "context", "sources"}

    def reads_other_fields(self) -> bool:
        """Whether the app sees more of a case than its `input`."""
        return False

    def starts_app(self) -> bool:
        """Whether gate starts the app's processes, and so chooses their environment."""
        return False

    def models(self) -> list[ModelSpec]:
        """The models that gate itself calls for this task."""
        return []

    def files(self) -> list[str]:
        """The files that gate itself reads for the task, from the suite's folder."""
        return []

    def app_paths(self) -> list[str]:
        """Words of the task that may be paths to the app's code."""
        return []

    def shown_input(self, suite: Suite) -> Callable[[Case], Any]:
        """The input that judges and reports get for a case that has none."""
        return lambda case: None

    def check(self, suite: Suite, cases: list[Case]) -> None:
        """Raise SetupError for the mistakes that show without running anything."""

    def planned_prompts(self, suite: Suite, cases: list[Case]) -> Iterator[tuple[ModelSpec, str]]:
        """For the estimate: the model and the text of each call that one attempt at every case makes."""
        return iter(())

    async def start(self, launch: Launch) -> App:
        raise NotImplementedError


class ScorerLimits(Strict):
    """The limits on calls to a custom scorer."""

    timeout: Seconds = Field(default=120, description="Seconds that one case may take.")
    concurrency: Concurrency = Field(default=8, description="Cases at once.")
