"""Tells an outage of the app's model provider from a bug in the app, by the exception.

The Python worker runs this file, so it uses only the standard library of Python 3.8.
"""

from __future__ import annotations

import re
from typing import Any

_CLIENTS = re.compile(
    r"(openai|anthropic|google|litellm|pydantic_ai|langchain\w*|llama_index|agents|cohere|mistralai|groq"
    r"|together|ollama|botocore|azure|huggingface_hub|httpx2?|httpcore2?|requests|aiohttp|urllib3?)(\.|$)"
)
_STATUSES = {
    **dict.fromkeys((401, 402, 403), "key"),
    **dict.fromkeys((408, 500, 502, 503, 504, 520, 521, 522, 523, 524, 529), "down"),
    429: "throttled",
}
_NAMES = {
    "throttled": r"RateLimit|Throttl|ResourceExhausted",
    "key": r"Authentication|PermissionDenied|Credentials",
    "down": r"Connect|Timeout|Unavailable|Overloaded|InternalServer|ReadError|RemoteProtocol|Disconnected",
}
_NO_KEY = re.compile(r"(?i)api[_ ]?key|authentication method|missing credentials")
_NO_QUOTA = re.compile(r"insufficient_quota|credit balance is too low")
_MID_STREAM = re.compile(r"overloaded_error|server_error|'api_error'")
_LAST_EXCEPTION = re.compile(r"(?s:.*)\n  .*\n(?P<module>[\w.]+)\.(?P<name>\w+): (?P<message>.*)\Z")
_STATUS_IN_MESSAGE = re.compile(r"(?:Error code: |status_code: )?([45]\d\d)\b")
# One of these, raised while a provider's error is being handled, is a mistake in the handler.
_BUGS = (NameError, AttributeError, TypeError, LookupError, ImportError, ArithmeticError, AssertionError)


def provider_error(error: BaseException | None, depth: int = 0) -> dict[str, Any] | None:
    """{kind, name, message, after}, where kind is `throttled`, `down` or `key`. None for the app's own."""
    if error is None or depth > 20:
        return None
    if isinstance(group := getattr(error, "exceptions", None), tuple):
        found = [provider_error(each, depth + 1) for each in group]
        return found[0] if found and all(found) else None
    is_a_clients = any(_CLIENTS.match(kind.__module__) for kind in type(error).__mro__)
    status = _status(error) if is_a_clients else None
    if kind := _kind(error, status) if is_a_clients else _missing_key(error):
        name = type(error).__name__
        return {"kind": kind, "name": name, "message": str(error), "after": _retry_after(error)}
    if status:  # the provider answered, and blames the request
        return None
    hides_context = isinstance(error, _BUGS)
    return provider_error(error.__cause__ or (None if hides_context else error.__context__), depth + 1)


def provider_error_in(log: str) -> dict[str, Any] | None:
    """The same for a Python program that died of a client's exception, from the traceback that it left."""
    found = _LAST_EXCEPTION.match(log)
    if not (found and _CLIENTS.match(found["module"])):
        return None
    status = _STATUS_IN_MESSAGE.match(found["message"])
    kind = _known_kind(found["name"], found["message"], int(status[1]) if status else None)
    return {"kind": kind, "name": found["name"], "message": found["message"], "after": None} if kind else None


def _known_kind(names: str, message: str, status: int | None) -> str | None:
    if _NO_QUOTA.search(message):
        return "key"
    if status:
        return _STATUSES.get(status)
    return next((kind for kind, pattern in _NAMES.items() if re.search(pattern, names)), None)


def _kind(error: BaseException, status: int | None) -> str | None:
    names = " ".join(kind.__name__ for kind in type(error).__mro__)
    kind = _known_kind(names, f"{error} {getattr(error, 'code', '')}", status)
    if kind or status:
        return kind
    is_refused = type(error).__name__ == "URLError" and isinstance(getattr(error, "reason", None), OSError)
    return "down" if is_refused or _MID_STREAM.search(str(error)) else _missing_key(error)


def _missing_key(error: BaseException) -> str | None:
    """Clients raise even TypeError or ValueError for it, so what counts is where it was raised."""
    if isinstance(error, KeyError):
        return None
    frames = error.__traceback__
    while frames and frames.tb_next:
        frames = frames.tb_next
    in_a_client = frames and _CLIENTS.match(frames.tb_frame.f_globals.get("__name__", ""))
    return "key" if in_a_client and _NO_KEY.search(str(error)) else None


def _status(error: BaseException) -> int | None:
    response = getattr(error, "response", None)
    found = [
        getattr(holder, name, None) for holder in (error, response) for name in ("status_code", "status")
    ]
    found.append(getattr(error, "code", None))
    if isinstance(response, dict):  # botocore
        found.append(response.get("ResponseMetadata", {}).get("HTTPStatusCode"))
    return next((int(each) for each in found if isinstance(each, int) and 400 <= each < 600), None)


def _retry_after(error: BaseException) -> float | None:
    try:
        return float(error.response.headers["retry-after"])  # type: ignore[attr-defined]
    except (AttributeError, LookupError, TypeError, ValueError):
        return None
