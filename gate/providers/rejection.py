"""What a provider's error reply means. Its own code decides first, then the status, then the wording."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from pydantic_core import from_json

from gate.providers.headers import duration, retry_after
from gate.text import as_text, clip, dig

LONGEST_MESSAGE = 4000
LONGEST_PAGE = 300  # of a body that is not JSON, such as a gateway's HTML

Kind = Literal[
    # Another attempt may succeed.
    "throttled",
    "transient",
    "bad_sample",
    # This request cannot succeed.
    "too_long",
    "blocked",
    "refused",
    "forbidden",
    # No request can.
    "no_quota",
    "daily_quota",
    "bad_key",
    "not_found",
    "responses_only",
]

# Searched for in the error's `code`, `type`, `reason` and quota ids.
_BY_CODE: tuple[tuple[str, Kind], ...] = (
    (r"perday", "daily_quota"),
    (r"insufficient_quota|credit_balance|billing_|(spend|usage)_limit_exceeded|budget_exceeded", "no_quota"),
    (r"context_length_exceeded|exceed_context_size|string_above_max_length|request_too_large", "too_long"),
    (r"json_validate_failed|tool_use_failed|output_parse_failed", "bad_sample"),
    (r"content_filter|content_policy|policy_violation|invalid_prompt|guardrail|moderation", "blocked"),
    (r"invalid_api_key|api_key_invalid", "bad_key"),
)
_BY_STATUS: dict[int, Kind] = {
    **dict.fromkeys((200, 408, 409, 425, 498, 499), "transient"),
    **dict.fromkeys((404, 405, 410, *range(300, 400)), "not_found"),
    401: "bad_key",
    402: "no_quota",
    403: "forbidden",
    413: "too_long",
    424: "bad_sample",
    429: "throttled",
    501: "refused",
}
# For the statuses that have several meanings.
_BY_WORDING: tuple[tuple[tuple[int, ...], str, Kind], ...] = (
    ((400, 404), r"only (supported|available) (in|on|with|via) (the )?(/?v1/)?responses", "responses_only"),
    ((429,), r"\bper day\b", "daily_quota"),
    ((429,), r"insufficient_quota|budget has been exceeded", "no_quota"),
    ((429,), r"^request too large", "too_long"),  # for a whole minute's allowance
    (
        (400, 403, 422),
        r"credit balance|budget has been exceeded|api usage limits|key limit exceeded",
        "no_quota",
    ),
    (
        (400, 422),
        r"context[ _](length|size|window|limit)|(prompt|input) is too long|too many (input )?tokens"
        r"|request too large|exceeds the maximum number of tokens|max_model_len",
        "too_long",
    ),
    (
        (400, 403),
        r"moderation|flagged|guardrail|content[ _](filter|policy)|request (was )?blocked",
        "blocked",
    ),
    ((400, 403), r"api[ _-]?key|security token|token (has |is )?expired", "bad_key"),
    (
        (400, 422),
        r"model_not_found|(invalid|unknown) model|not a valid model|model identifier is invalid"
        r"|model .*(not found|not exist)",
        "not_found",
    ),
)
# Errors that come with status 200, or in a stream, may have only a name.
_STATUS_OF_CODE = {"rate_limit_exceeded": 429, "rate_limit_error": 429, "invalid_request_error": 400}


@dataclass(slots=True)
class Rejection:
    status: int
    kind: Kind
    message: str
    param: str  # the request's field at fault, if the provider names it
    after: float | None  # seconds to wait

    @classmethod
    def read(cls, status: int, content: bytes, headers: Mapping[str, str]) -> Rejection:
        try:
            return cls.of(status, from_json(content), headers)
        except ValueError:
            return cls.of(status, clip(content.decode(errors="replace"), LONGEST_PAGE), headers)

    @classmethod
    def of(cls, status: int, body: Any, headers: Mapping[str, str]) -> Rejection:
        error = _error_in(body)
        message = as_text(dig(error, "message") or dig(error, "detail") or error or "")
        errors = [error]
        if raw := dig(error, "metadata", "raw"):  # OpenRouter passes on its upstream's reply
            with suppress(ValueError, TypeError):
                raw = from_json(raw)
            errors.append(_error_in(raw))
            message += f": {as_text(dig(errors[1], 'message') or raw)}"
        details = [detail for each in errors for detail in dig(each, "details", kind=list) or ()]
        quotas = [
            quota
            for detail in details
            for violation in dig(detail, "violations", kind=list) or ()
            if (quota := dig(violation, "quotaId", kind=str))
        ]
        codes = [
            code
            for each in (*errors, *details)
            for name in ("code", "type", "reason")
            if (code := dig(each, name, kind=str))
        ]
        if status == 200:
            named = (_STATUS_OF_CODE[code] for code in codes if code in _STATUS_OF_CODE)
            status = dig(error, "code", kind=int) or next(named, status)
        # Gemini's delay is rounded down to whole seconds.
        delays = (duration(delay) + 1 for each in details if (delay := dig(each, "retryDelay", kind=str)))
        after = retry_after(headers) or max(delays, default=None)
        message = clip(" ".join(message.split()), LONGEST_MESSAGE)
        kind = _classify(status, " ".join(codes + quotas).lower(), message.lower())
        if status == 402 and after:
            kind = "throttled"  # OpenRouter's budget for the calls in flight
        elif status == 403 and (dig(error, "metadata", "reasons") or dig(error, "metadata", "patterns")):
            kind = "blocked"
        elif kind in ("transient", "refused") and (advice := headers.get("x-should-retry")):
            kind = "transient" if advice == "true" else "refused"
        if quotas:
            message += f" Quota: {', '.join(dict.fromkeys(quotas))}"
        param = next((name for each in errors if (name := dig(each, "param", kind=str))), "")
        return cls(status, kind, message, "" if param == "None" else param, after)  # LiteLLM writes "None"

    def __str__(self) -> str:
        return f"HTTP {self.status}: {self.message}".removesuffix(": ")


def _error_in(body: Any) -> Any:
    if isinstance(body, list) and body:  # Gemini
        body = body[0]
    return dig(body, "error") or body


def _classify(status: int, codes: str, message: str) -> Kind:
    for pattern, kind in _BY_CODE:
        if re.search(pattern, codes):
            return kind
    for statuses, pattern, kind in _BY_WORDING:
        if status in statuses and re.search(pattern, f"{message} {codes}"):
            return kind
    return _BY_STATUS.get(status, "transient" if status >= 500 else "refused")
