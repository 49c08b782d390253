"""The line that sets the app's tokens, cost and latency beside the baseline's."""

from collections.abc import Callable

from gate.results.increase import figures, unknown_answers
from gate.results.record import Run
from gate.text import plural


def app_usage(run: Run) -> str:
    """Empty if gate saw nothing of the app's model calls."""
    calls = run.replay.replayed + run.replay.live if run.replay else 0
    has_tokens = any(attempt.tokens is not None for case in run.cases for attempt in case.all_attempts)
    tokens = figures(run, "tokens") if has_tokens else (None, None)
    if tokens[1] is None and not calls:
        return ""
    parts = [
        _compared(tokens, lambda count: f"{count:,.0f}", " tokens") or "unknown tokens",
        _compared(figures(run, "cost"), _dollars) or "unknown cost",
    ]
    line = f"App: {' and '.join(parts)} an answer"
    if tokens[1] is not None and (unknown := unknown_answers(run, "tokens")):
        line += f" (unknown for {plural(unknown, 'case')})"
    if latency := _compared(figures(run, "latency"), lambda seconds: f"{seconds:,.2f} s"):
        line += f", p95 {latency}"
    if run.replay and calls:
        line += f"; {run.replay.replayed:,} of {plural(calls, 'model call')} replayed"
    return f"{line}."


def _compared(pair: tuple[float | None, float | None], show: Callable[[float], str], unit: str = "") -> str:
    before, now = pair
    return "" if now is None else show(now) + unit + ("" if before is None else f" (was {show(before)})")


def _dollars(amount: float) -> str:
    return f"${amount:,.{6 if 0 < amount < 0.001 else 4}f}"
