"""What changed on the way to a regression's answer. Pure functions of the masked record."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from gate.masking import alike
from gate.results.record import PASSED, Before, CaseResult, Difference, Run
from gate.tasks.reply import Step
from gate.text import as_text, is_chat

MOST_DIFFERENCES = 10  # of a case
MOST_ITEMS = 20  # on each side of one
MOST_ALIGNED = 1000  # lines; the alignment of a longer edit could take quadratic time


def explain_regressions(run: Run) -> None:
    for case in run.cases:
        if (before := case.before) is None:
            continue
        if case.change == "regressed" and case.output is not None:
            case.differences = list(_differences(before, case))[:MOST_DIFFERENCES]
        if case.output is not None and case.status in PASSED:
            before.context = before.trace = None


def _differences(old: Before, new: CaseResult) -> Iterator[Difference]:
    passages = _compare("passages", old.context or [], new.context or [], ordered=True)
    was, now = old.trace or [], new.trace or []
    old_calls, new_calls = ([step for step in steps if step.type == "model"] for steps in (was, now))
    if old_calls and new_calls:  # otherwise only the tracing has changed
        yield from _compare("model", (step.name for step in old_calls), (step.name for step in new_calls))
        yield from _compare("parameter", _parameters(old_calls), _parameters(new_calls))
        # Passages that a prompt holds are reported as passages.
        moved = [
            line.strip()
            for each in passages
            for text in each.removed + each.added
            for line in text.splitlines()
        ]
        for part, roles in (("system prompt", ("system", "developer")), ("prompt", ("user",))):
            yield from _edits(part, _lines(old_calls, roles, moved), _lines(new_calls, roles, moved))
    yield from passages
    if old.trace is not None and new.trace is not None:
        old_tools, new_tools = ([step for step in steps if step.type == "tool"] for steps in (was, now))
        yield from _compare(
            "tool calls", map(_call, old_tools), map(_call, new_tools), ordered=True
        ) or _compare("tool results", map(_result, old_tools), map(_result, new_tools))


def _compare(part: Any, old: Iterable[str], new: Iterable[str], ordered: bool = False) -> list[Difference]:
    was, now = dict.fromkeys(old), dict.fromkeys(new)
    removed, added = [item for item in was if item not in now], [item for item in now if item not in was]
    if ordered and not (removed or added) and list(was) != list(now):
        removed, added = list(was), list(now)
    return _difference(part, removed, added)


def _difference(part: Any, removed: list[str], added: list[str]) -> list[Difference]:
    if alike(removed, added):  # the runs may have masked different secrets
        return []
    return [Difference(part=part, removed=removed[:MOST_ITEMS], added=added[:MOST_ITEMS])]


@lru_cache(maxsize=16)  # cases share their system prompt
def _edits(part: Any, old: tuple[str, ...], new: tuple[str, ...]) -> list[Difference]:
    """One for each run of changed lines, so that cases can share one edit and differ in another."""
    if max(len(old), len(new)) > MOST_ALIGNED:
        return _compare(part, old, new)
    return [
        difference
        for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
        for difference in _difference(part, list(old[old_start:old_end]), list(new[new_start:new_end]))
    ]


def _request(call: Step) -> dict[str, Any]:
    if isinstance(call.arguments, dict):
        return call.arguments
    if is_chat(call.arguments):
        return {"messages": call.arguments}
    return {"messages": [{"role": "user", "content": call.arguments or ""}]}


def _parameters(calls: list[Step]) -> Iterator[str]:
    for call in calls:
        for name, value in _request(call).items():
            if name not in ("messages", "model"):
                items = value if name == "tools" and isinstance(value, list) else [value]
                yield from (f"{name}: {as_text(item)}" for item in items)


def _lines(calls: list[Step], roles: tuple[str, ...], passages: list[str]) -> tuple[str, ...]:
    """Each call of an agent repeats the messages of the call before, so each message counts once."""
    requests = (_request(call).get("messages") for call in calls)
    messages = (message for each in requests if is_chat(each) for message in each if message["role"] in roles)
    texts = dict.fromkeys(_text(message.get("content")) for message in messages)
    lines = (line for text in texts for line in text.splitlines() if line.strip())
    return tuple(line for line in lines if not any(passage and passage in line for passage in passages))


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(_text(part.get("text", "") if isinstance(part, dict) else part) for part in content)
    return as_text(content or "")


def _call(step: Step) -> str:
    return f"{step.name}({'' if step.arguments is None else as_text(step.arguments)})"


def _result(step: Step) -> str:
    return f"{step.name} → {as_text(step.result)}"
