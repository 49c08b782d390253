"""A request that the app sent to the proxy: what kind of call it is, and what identifies it."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import parse_qs, urlsplit

from gate.providers.formats import chat
from gate.providers.formats.base import Body, read_events, wire_format, without
from gate.tasks.replay.readers import Embeddings, Gemini, Reader, TextCompletions
from gate.tasks.replay.routes import Route
from gate.text import objects, text_at

# A generation is a sample. An embedding or a lookup has one right reply, which any case may be given.
Kind = Literal["generation", "embedding", "lookup", "other"]

# These label a request for the provider's logs and cache, and do not change the reply.
LABELS = ("user", "metadata", "safety_identifier", "prompt_cache_key")
_KEY_HEADERS = ("authorization", "x-api-key", "api-key", "x-goog-api-key")
_MODEL_IN_PATH = re.compile(r"/(?:models|deployments)/([^/:]+)")
_EVENT_END = re.compile(rb"(?<=\n\n)|(?<=\n\r\n)")


@dataclass(slots=True, kw_only=True)
class AppRequest:
    route: Route
    method: str
    path: str  # with the query
    headers: Mapping[str, str]
    content: bytes
    body: Body
    kind: Kind
    reader: Reader

    @classmethod
    def read(
        cls, route: Route, method: str, path: str, headers: Mapping[str, str], content: bytes
    ) -> AppRequest:
        body = parse(content)
        fields = body if isinstance(body, dict) and method == "POST" else {}
        kind, reader = _endpoint(path.partition("?")[0], fields)
        return cls(
            route=route,
            method=method,
            path=path,
            headers=headers,
            content=content,
            body=fields,
            kind=kind,
            reader=reader,
        )

    @property
    def model(self) -> str:
        in_path = _MODEL_IN_PATH.search(self.path)
        return text_at(self.body, "model") or (in_path[1] if in_path else "model")

    @property
    def key(self) -> str:
        for name in _KEY_HEADERS:
            if value := self.headers.get(name, "").removeprefix("Bearer").strip():
                return value
        return parse_qs(urlsplit(self.path).query).get("key", [""])[0]

    @property
    def has_side_effects(self) -> bool:
        """Whether the provider may do more than answer: run the user's tools, or add to stored state."""
        calls_out = any(tool.get("type") == "mcp" for tool in objects(self.body, "tools"))
        keeps_state = any(map(self.body.get, ("conversation", "background", "mcp_servers", "container")))
        return self.kind == "other" or calls_out or keeps_state

    @property
    def omits_usage(self) -> bool:
        return self.reader is chat.FORMAT and chat.omits_usage(self.body)

    def asking_for_usage(self) -> bytes:
        return json.dumps(chat.asking_for_usage(self.body)).encode()

    def identity(self) -> str:
        """All that could change the reply. Stored recordings depend on it."""
        path = re.sub(r"(?<=[?&])key=[^&]*", "", self.path)
        fields = sorted(without(self.body, LABELS).items())
        return json.dumps([self.route.origin + path, self.headers.get("anthropic-beta"), fields])

    def earlier_replies(self) -> list[str]:
        """The ids of replies that the provider must still have in order to answer this request."""
        items = [item for item in objects(self.body, "input") if item.get("type") == "item_reference"]
        ids = [text_at(self.body, "previous_response_id"), *(text_at(item, "id") for item in items)]
        return list(filter(None, ids))

    def whole_reply(self, content_type: str, content: bytes) -> Any:
        """The reply's JSON, with a stream's events joined. None if it broke off or is not JSON."""
        if not is_stream(content_type):
            return parse(content)
        events = read_events(content)
        whole = self.reader.join_stream(events)
        if whole is None and content.rstrip().endswith(b"[DONE]"):
            return self.reader.join_stream([*events, chat.LAST_EVENT])
        return whole


def parse(content: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(content)
    return None


def is_stream(content_type: str) -> bool:
    return "event-stream" in content_type


def without_usage(stream: bytes) -> tuple[bytes, bytes]:
    """The whole events, apart from one that holds only usage, and the unfinished rest."""
    *events, rest = _EVENT_END.split(stream)
    return b"".join(event for event in events if not _is_usage(event)), rest


def _is_usage(event: bytes) -> bool:
    return b"_tokens" in event and any(map(chat.holds_only_usage, read_events(event)))


def _endpoint(path: str, body: Body) -> tuple[Kind, Reader]:
    if path.endswith("/chat/completions") and "messages" in body:
        return "generation", wire_format("chat")
    if path.endswith("/messages") and "messages" in body:
        return "generation", wire_format("anthropic")
    if path.endswith("/responses") and body:
        return "generation", wire_format("responses")
    if path.endswith("/completions") and "prompt" in body:
        return "generation", TextCompletions()
    if path.endswith((":generateContent", ":streamGenerateContent")) and body:
        return "generation", Gemini()
    if path.endswith(("/embeddings", ":embedContent", ":batchEmbedContents")) and body:
        return "embedding", Embeddings()
    is_lookup = path.endswith(("/moderations", "/rerank", "/count_tokens", ":countTokens")) and body
    return "lookup" if is_lookup else "other", Embeddings()
