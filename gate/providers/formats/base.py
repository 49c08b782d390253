"""What each wire format provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any, get_args

from pydantic_core import from_json

from gate.providers.completion import Completion, Logprob, Tokens
from gate.providers.reasoning import split_reasoning
from gate.providers.request import Request
from gate.suite.model_spec import Api
from gate.text import dig, objects, text_at

Body = dict[str, Any]
APIS = get_args(Api)


class WireFormat(ABC):
    """The readers take whatever JSON was sent, and raise nothing."""

    default_url = "https://api.openai.com/v1"
    url_variable = "OPENAI_BASE_URL"
    key_variable = "OPENAI_API_KEY"
    path: str  # after the base URL
    prompt_fields: tuple[str, ...]  # the body's fields that hold the messages
    schema_field: tuple[str, ...]  # the path in the body to the reply's format

    def url(self, base: str) -> str:
        return base.removesuffix(self.path) + self.path

    def headers(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    def write_request(self, request: Request) -> Body:
        """The body apart from the model's name. Where `params` and gate set the same field, `params` wins."""
        return _merged(request.params, self._write(request))

    def read_request(self, body: Any) -> Request:
        """Every field but the prompt, the model's name included, is in `params`."""
        fields = body if isinstance(body, dict) else {}
        return Request(messages=self._read_messages(fields), params=without(fields, self.prompt_fields))

    def read_reply(self, body: Any) -> Completion | None:
        """None if the body holds no message."""
        if completion := self._read_reply(body):
            completion.text, inline = split_reasoning(completion.text)
            completion.reasoning = "\n".join(filter(None, (completion.reasoning, inline)))
            completion.usage = self.read_usage(body)
        return completion

    def read_error(self, body: Any) -> Any:
        """The error that a reply with status 200 holds, if any."""
        return dig(body, "error")

    @abstractmethod
    def is_reply(self, body: Any) -> bool:
        """Whether JSON of unknown origin is a whole reply in this format."""

    @abstractmethod
    def starts_stream(self, event: Body) -> bool: ...

    @abstractmethod
    def read_usage(self, body: Any) -> Tokens | None:
        """None if the server reported none."""

    @abstractmethod
    def join_stream(self, events: list[Body]) -> Body | None:
        """The body that the reply would have had without streaming. None if the stream broke off."""

    @abstractmethod
    def _write(self, request: Request) -> Body: ...

    @abstractmethod
    def _read_messages(self, body: Body) -> list[Body]: ...

    @abstractmethod
    def _read_reply(self, body: Any) -> Completion | None: ...


@cache
def wire_format(api: str) -> WireFormat:
    found: WireFormat = import_module(f"gate.providers.formats.{api}").FORMAT
    return found


def format_of_reply(body: Any) -> WireFormat | None:
    """The format of a provider's reply that an app passed on whole."""
    return next((each for each in map(wire_format, APIS) if each.is_reply(body)), None)


def format_of_stream(first_event: Body) -> WireFormat | None:
    return next((each for each in map(wire_format, APIS) if each.starts_stream(first_event)), None)


def split_events(stream: str) -> Iterator[tuple[str, str]]:
    """The data and the name of each server-sent event, apart from the closing `[DONE]`."""
    for block in re.sub(r"\r\n?", "\n", stream).split("\n\n"):
        if (lines := re.findall(r"(?m)^data(?:: ?(.*))?$", block)) and lines != ["[DONE]"]:
            yield "\n".join(lines), "".join(re.findall(r"(?m)^event: ?(.*)", block)[-1:])


def read_events(stream: bytes) -> list[Body]:
    """The JSON objects in a whole stream of server-sent events."""
    events = []
    for data, _ in split_events(stream.decode(errors="surrogateescape")):
        with suppress(ValueError):
            events.append(from_json(data.encode(errors="surrogateescape")))
    return objects(events)


def count_at(value: Any, *path: str | int) -> int:
    return max(dig(value, *path, kind=int) or 0, 0)


def without(fields: Body, names: Collection[str]) -> Body:
    return {name: value for name, value in fields.items() if name not in names}


def read_logprob(entry: Body) -> Logprob:
    candidates = {
        text_at(candidate, "token"): logprob
        for candidate in (entry, *objects(entry, "top_logprobs"))
        if (logprob := dig(candidate, "logprob", kind=int | float)) is not None
    }
    return Logprob(text_at(entry, "token"), candidates)


def _merged(written: Body, own: Body) -> Body:
    body = dict(written)
    for name, value in own.items():
        if name not in body:
            body[name] = value
        elif isinstance(value, dict) and isinstance(body[name], dict):
            body[name] = value | body[name]
    return body
