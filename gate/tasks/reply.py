"""What a task gives back."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, Literal

from gate.dataset.case import Case
from gate.text import quote

OUTPUT_LIMIT = 10_000_000
NESTING_LIMIT = 100
TOO_MUCH_OUTPUT = f"gave more than {OUTPUT_LIMIT // 10**6} MB of output in one call, which is the limit"
_TOO_DEEP = f"answered with JSON nested more than {NESTING_LIMIT} deep, which is the limit"
_SURROGATE = re.compile("[\ud800-\udfff]")


class TaskFailed(Exception):
    """The user's code broke: it crashed, timed out or answered with nonsense. Reads after "the task"."""

    partial: Reply | None = None  # with `replay`, the model calls that it made first


class TimedOut(TaskFailed):
    pass


@dataclass(slots=True, kw_only=True)
class Step:
    """One model call or tool call that the app made."""

    type: Literal["model", "tool"] = "tool"
    name: str
    arguments: Any = None
    result: Any = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float | None = None
    cost: float | None = None  # US dollars


@dataclass(slots=True, kw_only=True)
class ModelCalls:
    """What the replay proxy saw of one attempt."""

    requests: list[str]  # a digest of each
    replies: list[str]
    replayed: bool  # none went to a provider
    complete: bool  # none can be missing from these lists
    observed: bool  # the app is known to use the proxy


@dataclass(slots=True, kw_only=True)
class Reply:
    output: str
    context: list[str] | None = None
    sources: list[str | None] | None = None  # the id of each passage in `context`
    trace: list[Step] | None = None
    seconds: float | None = None
    cut_off: bool = False  # the model reached its token limit
    extra: dict[str, Any] = field(default_factory=dict)  # the reply's other fields, for custom scorers
    calls: ModelCalls | None = None

    def passages(self, case: Case) -> tuple[list[str] | None, list[str | None] | None]:
        """The context and its sources: the task's own if it gave any, else the dataset's."""
        return (case.context, case.sources) if self.context is None else (self.context, self.sources)


def read_text(data: bytes | bytearray) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise TaskFailed(f"wrote bytes that are not UTF-8 (at byte {error.start})") from None


def read_json(data: bytes | bytearray | str) -> Any:
    """The result may hold half characters: see `well_formed`."""
    text = data if isinstance(data, str) else read_text(data)
    try:
        value = json.loads(text, parse_constant=lambda _: None)
    except RecursionError:
        raise TaskFailed(_TOO_DEEP) from None
    except ValueError as error:
        raise TaskFailed(
            f"answered {quote(text, 200)}, which is not JSON ({error}). Logs belong on stderr."
        ) from None
    level = [value]
    for _ in range(NESTING_LIMIT + 1):
        containers = [item for item in level if isinstance(item, list | dict)]
        if not containers:
            return value
        level = [item for each in containers for item in (each.values() if isinstance(each, dict) else each)]
    raise TaskFailed(_TOO_DEEP)


def json_in(text: str) -> Any:
    """The object or list that a text holds, or else the text."""
    if text.lstrip().startswith(("{", "[")):
        try:
            return read_json(text)
        except TaskFailed:
            pass
    return text


def well_formed(value: Any) -> Any:
    """Joins the halves of a character, and replaces a lone half, which UTF-8 cannot hold, with U+FFFD."""
    if isinstance(value, str) and value.isascii():
        return value
    text = json.dumps(value, ensure_ascii=False)
    if not _SURROGATE.search(text):
        return value
    return json.loads(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def read_arguments(arguments: Any) -> Any:
    """OpenAI's API gives a tool's arguments as JSON inside a string."""
    is_object = isinstance(arguments, str) and arguments.lstrip().startswith("{")
    return well_formed(json_in(arguments)) if is_object else arguments
