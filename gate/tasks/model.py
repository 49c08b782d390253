"""A task that is a prompt and a model, with no app around them."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field, field_validator

from gate.dataset.case import Case
from gate.errors import SetupError
from gate.providers.address import check_model
from gate.providers.completion import Completion
from gate.providers.request import Message, Request
from gate.suite.model_spec import ModelSpec
from gate.suite.schema import Suite
from gate.suite.types import Name, Strict, Text
from gate.tasks.answers import read_completion
from gate.tasks.base import App, Launch, Occasion, Task
from gate.tasks.reply import Reply, Step
from gate.tasks.stalls import Stalls
from gate.text import as_text

if TYPE_CHECKING:
    from gate.tasks.prompted import Prompt

TIMINGS = 3


class TextFile(Strict):
    """Text kept in a file."""

    file: Name = Field(description="Relative to the suite file.")


class ModelTask(Task, ModelSpec):
    """A direct model call, for testing a prompt with no app."""

    initial_limit: ClassVar[int] = 256  # all its calls are ready at the start, and each is slow

    system: Text | TextFile | None = Field(default=None, description="The system message.")
    prompt: Text | TextFile | list[dict[str, Any]] | None = Field(
        default=None, description="A Jinja template over the case, or a list of chat messages that are."
    )

    @field_validator("system", "prompt")
    @classmethod
    def _file_by_its_name(cls, text: Any) -> Any:
        """Taken as text, a mistyped path would be sent as the prompt."""
        is_path = isinstance(text, str) and re.fullmatch(
            r"file://\S+|[\w./-]+\.(txt|md|j2|jinja2?|prompt|json|ya?ml)", text
        )
        return TextFile(file=text.removeprefix("file://")) if is_path else text

    def supplies(self) -> set[str]:
        return {"output", "seconds", "trace"}

    def reads_other_fields(self) -> bool:
        return self.prompt is not None

    def models(self) -> list[ModelSpec]:
        return [self]

    def files(self) -> list[str]:
        return [text.file for text in (self.system, self.prompt) if isinstance(text, TextFile)]

    def check(self, suite: Suite, cases: list[Case]) -> None:
        if self.is_local:
            cause = "`local` is a judge and cannot be a task"
            raise SetupError(cause, "Name a chat model.", suite.where("task"))
        check_model(self, suite.where("task"))
        prompt = self._prompt(suite)
        for case in cases:
            prompt.messages(case)

    def planned_prompts(self, suite: Suite, cases: list[Case]) -> Iterator[tuple[ModelSpec, str]]:
        prompt = self._prompt(suite)
        for case in cases:
            yield self, "".join(as_text(turn.get("content")) for turn in prompt.messages(case))

    def shown_input(self, suite: Suite) -> Callable[[Case], Any]:
        return self._prompt(suite).as_input

    async def start(self, launch: Launch) -> App:
        prompt, client, stalls = self._prompt(launch.suite), launch.client(self), Stalls()
        launch.stack.callback(stalls.close)

        async def answer(case: Case, occasion: Occasion) -> Reply:
            messages, limit = prompt.messages(case), launch.time_limit(case)
            for _ in range(TIMINGS):
                before = stalls.seconds
                reply = await client.complete(Request(messages=messages), partial(self._read, messages))
                # The client shares gate's event loop. A call is timed again if gate may have made it late.
                if not limit < (reply.seconds or 0) <= limit + stalls.seconds - before:
                    break
            return reply

        return answer

    def _read(self, messages: list[Message], completion: Completion) -> Reply:
        reply = read_completion(completion)
        call = Step(
            type="model",
            name=self.model,
            arguments={"messages": messages} | self.params,
            result=reply.output,
            input_tokens=completion.usage.input if completion.usage else None,
            output_tokens=completion.usage.output if completion.usage else None,
            seconds=completion.seconds,
            cost=completion.cost,
        )
        reply.trace, reply.seconds = [call, *(reply.trace or ())], completion.seconds
        return reply

    def _prompt(self, suite: Suite) -> Prompt:
        from gate.tasks.prompted import Prompt  # Jinja is slow to import

        return Prompt(self, suite)
