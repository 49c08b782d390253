"""What a reply's headers say about when to call again."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic

_DURATION = re.compile(r"(\d+(?:\.\d+)?)(ms|s|m|h|$)")
_SECONDS = {"ms": 0.001, "s": 1, "": 1, "m": 60, "h": 3600}


def _number(text: str | None) -> float | None:
    try:
        value = float(text or "")
    except ValueError:
        return None
    return value if 0 <= value < math.inf else None


def duration(text: str) -> float:
    """Seconds in a text such as `6m0s`, `12ms` or `34`."""
    return sum(float(amount) * _SECONDS[unit] for amount, unit in _DURATION.findall(text))


def retry_after(headers: Mapping[str, str]) -> float | None:
    if milliseconds := _number(headers.get("retry-after-ms")):  # Azure may send 0 here and mean the other
        return milliseconds / 1000
    text = headers.get("retry-after")
    if text and _number(text) is None:
        from email.utils import parsedate_to_datetime

        with suppress(ValueError):
            return max(0, parsedate_to_datetime(text).timestamp() - time.time())
    return _number(text)


class Allowance:
    """A copy of the provider's token bucket for `requests` or `tokens`, kept true by its rate headers."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._anthropic_unit = "input-tokens" if unit == "tokens" else unit
        self.spent = 0.0
        self._rate = 0.0  # a second; 0 until the provider states a limit
        self._level = self._capacity = self._at = 0.0

    def observe(self, headers: Mapping[str, str], sent: float, spent_then: float) -> None:
        """The headers describe the moment when their request arrived, so catch up from there."""
        limit, remaining = self._stated(headers, "limit"), self._stated(headers, "remaining")
        if not limit or remaining is None:
            return
        self._rate = limit / (self._stated(headers, "renewalperiod") or 60)
        until_full = duration(headers.get(f"x-ratelimit-reset-{self._unit}", ""))
        self._capacity = min(limit, max(remaining + until_full * self._rate, 1)) if until_full else limit
        self._level, self._at = remaining - (self.spent - spent_then), sent

    def is_spent(self, headers: Mapping[str, str]) -> bool:
        return bool(self._stated(headers, "limit")) and self._stated(headers, "remaining") == 0

    def _stated(self, headers: Mapping[str, str], figure: str) -> float | None:
        anthropic = f"anthropic-ratelimit-{self._anthropic_unit}-{figure}"
        return _number(headers.get(f"x-ratelimit-{figure}-{self._unit}") or headers.get(anthropic))

    def wait_for(self, amount: float) -> float:
        if not self._rate:
            return 0
        now = monotonic()
        self._level, self._at = min(self._capacity, self._level + (now - self._at) * self._rate), now
        return (min(amount, self._capacity) - self._level) / self._rate

    def take(self, amount: float) -> None:
        self.spent += amount
        self._level -= amount
