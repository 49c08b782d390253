"""What gate leaves out of a judge's requests once a server rejects it. The user's `params` always stay."""

import json
import re
from dataclasses import replace

from gate.providers.formats.base import WireFormat
from gate.providers.rejection import Rejection
from gate.providers.request import Request, split_system
from gate.text import dig

_REPLY_FORMAT = (
    r"response[_ ]format|json[_ ](schema|object|mode)|structured.outputs?|response_?(json_?)?schema"
    r"|text\.format|output_(config(?!\.effort)|format)"
)
_SYSTEM = (
    r"messages(\[0\]|\.0)\.role|system.? (role|message|prompt|instruction)|developer instruction"
    r"|not support .?system|roles must alternate|^instructions\b"
)
# Each part of a request that gate can do without, and how errors name it.
_NAMED_BY = {
    "json_schema": _REPLY_FORMAT,
    "response_format": _REPLY_FORMAT,
    "logprobs": r"logprobs|^include\b",
    "prompt_cache_options": r"prompt_cache_options",
    "system": _SYSTEM,
}
_STATUSES = (400, 403, 422, 501)


def rejected_part(sent: Request, rejection: Rejection) -> str | None:
    """The part of the request, other than its `params`, that the error blames."""
    if rejection.status not in _STATUSES or rejection.kind in (
        "too_long",
        "bad_sample",
        "blocked",
        "no_quota",
    ):
        return None
    in_use = {
        "json_schema": sent.schema,
        "response_format": sent.json_mode,
        "logprobs": sent.top_logprobs,
        "prompt_cache_options": sent.no_cache_write,
        "system": dig(sent.messages, 0, "role") == "system",
    }
    clues = [rejection.param] if rejection.param in sent.params else [rejection.param, rejection.message]
    return next(
        (
            part
            for clue in clues
            for part, name in _NAMED_BY.items()
            if in_use[part] and re.search(name, clue, re.I)
        ),
        None,
    )


def blames_settings(sent: Request, wire: WireFormat, rejection: Rejection) -> bool:
    """Whether the error is about what all of a model's requests share, and not about this one's text."""
    field = re.match(r"\w*", rejection.param or rejection.message)
    if field and field[0] in (*wire.prompt_fields, "prompt"):
        return False
    names = wire.write_request(sent).keys() - wire.prompt_fields
    return bool(rejection.param) or any(
        re.search(rf"\b{re.escape(name)}\b", rejection.message) for name in names
    )


def adapt(request: Request, wire: WireFormat, rejected: set[str]) -> Request:
    has_own_format = dig(request.params, *wire.schema_field) is not None
    if not rejected and not has_own_format:
        return request
    request = replace(request)
    system, rest = split_system(request.messages)
    if request.schema and ("json_schema" in rejected or has_own_format):
        system += f"\nThe reply follows this JSON Schema: {json.dumps(request.schema)}"
        request.schema, request.json_mode = None, "response_format" not in rejected and not has_own_format
    request.messages = [{"role": "system", "content": system}, *rest]
    if "system" in rejected:
        content = rest[0]["content"]
        parts = isinstance(content, list)
        joined = [{"type": "text", "text": system}, *content] if parts else f"{system}\n\n{content}"
        request.messages = [rest[0] | {"content": joined}, *rest[1:]]
    if "logprobs" in rejected:
        request.top_logprobs = 0
    if "prompt_cache_options" in rejected:
        request.no_cache_write = False
    return request
