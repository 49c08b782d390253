"""What a model is asked, in no provider's format."""

from dataclasses import dataclass, field
from typing import Any

from gate.text import as_text, dig, text_at

BYTES_PER_TOKEN = 4
IMAGE_TOKENS = 1000

# As in a dataset's chat input: `role`, `content` as text or a list of `text` and `image_url` parts,
# `tool_calls` on an assistant's message, and `tool_call_id` on a tool's.
Message = dict[str, Any]


@dataclass(slots=True, kw_only=True)
class Request:
    messages: list[Message]
    params: dict[str, Any] = field(default_factory=dict)  # fields of the body that are sent as written
    schema: dict[str, Any] | None = None  # the JSON Schema that the reply must follow
    schema_name: str = "reply"
    json_mode: bool = False  # any JSON object, where a schema cannot be enforced
    top_logprobs: int = 0  # how many alternatives to report for each token of the reply
    no_cache_write: bool = False  # keep the prompt out of the provider's cache
    adaptable: bool = False  # gate wrote this request, so it may leave out what the server rejects

    def text(self) -> str:
        return "\n".join(content_text(message.get("content")) for message in self.messages)

    def estimated_tokens(self) -> int:
        parts = (part for message in self.messages for part in dig(message, "content", kind=list) or ())
        images = sum(dig(part, "type") == "image_url" for part in parts)
        return estimate_tokens(self.text()) + images * IMAGE_TOKENS


def content_text(content: Any) -> str:
    """The text of a message's content, without its images."""
    if isinstance(content, list):
        return "".join(text_at(part, "text") for part in content)
    return "" if content is None else as_text(content)


def estimate_tokens(text: str) -> int:
    return len(text.encode(errors="replace")) // BYTES_PER_TOKEN


def split_system(messages: list[Message]) -> tuple[str, list[Message]]:
    """The text of the opening system messages, and the other messages."""
    count = next(
        (at for at, message in enumerate(messages) if message["role"] not in ("system", "developer")),
        len(messages),
    )
    return "\n\n".join(content_text(message.get("content")) for message in messages[:count]), messages[count:]


def image_url(part: Any) -> str:
    return text_at(part, "image_url", "url") or text_at(part, "image_url")


def image_part(url: Any) -> dict[str, Any]:
    return {"type": "image_url", "image_url": {"url": url}}


def tool_call(call_id: Any, name: Any, arguments: Any) -> dict[str, Any]:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": as_text(arguments)}}
