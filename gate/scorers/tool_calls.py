from typing import Any, ClassVar

from pydantic import Field

from gate.dataset.case import Case
from gate.scorers.base import Subject
from gate.scorers.matching import SomeTexts
from gate.scorers.measure import Measure
from gate.tasks.reply import Step, read_arguments
from gate.text import as_text, dig, quote, quote_some


class ToolCalls(Measure):
    """Did the app make the case's `expected_tools` calls? The score is the share that it made."""

    kind: ClassVar[str] = "tool_calls"
    templates: ClassVar[tuple[str, ...]] = ("forbidden",)

    ordered: bool = Field(False, description="The calls must come in the expected order.")
    allow_extra: bool = Field(True, description="Other calls may be made too.")
    forbidden: SomeTexts | None = Field(None, description="Tools that must not be called.")

    def needs(self) -> tuple[str, ...]:
        return ("expected_tools", "trace") if self.forbidden is None else ("trace",)

    def only_forbids(self, case: Case) -> bool:
        return not case.expected_tools

    def check(self, case: Case) -> None:
        for tool in case.expected_tools or ():
            if not isinstance(tool, str) and dig(tool, "name", kind=str) is None:
                raise ValueError("each of `expected_tools` must be a name, or {name, arguments}")
            if isinstance(tool, dict) and (unknown := tool.keys() - {"name", "arguments"}):
                raise ValueError(
                    f"an expected tool has only `name` and `arguments`, not {quote(min(unknown))}"
                )
            if (name := tool if isinstance(tool, str) else tool["name"]) in (self.forbidden or ()):
                raise ValueError(f"the tool {quote(name)} is both expected and forbidden")

    def measure(self, subject: Subject) -> tuple[float, str]:
        calls, expected = subject.tool_calls, subject.case.expected_tools
        if banned := [
            _shown(call.name, call.arguments) for call in calls if call.name in (self.forbidden or ())
        ]:
            return 0, f"Forbidden, but called: {quote_some(banned)}."
        if expected is None:
            return 1, "No forbidden tool was called."
        wanted = [{"name": tool} if isinstance(tool, str) else tool for tool in expected]
        fits = [[place for place, call in enumerate(calls) if _fits(tool, call)] for tool in wanted]
        matched = _in_order(fits) if self.ordered else _in_any_order(fits)
        # Expecting no tools means that none may be called.
        out_of = len(wanted) if self.allow_extra and wanted else max(len(wanted), len(calls))
        if len(matched) == out_of:
            return 1, "The expected calls were made."
        missing = [
            _shown(tool["name"], tool.get("arguments")) for at, tool in enumerate(wanted) if at not in matched
        ]
        problem = (
            f"Missing{' or out of order' if self.ordered else ''}: {quote_some(missing)}."
            if missing
            else "Too many calls."
        )
        made = quote_some([_shown(call.name, call.arguments) for call in calls], 8) or "nothing"
        return len(matched) / out_of, f"{problem} Called: {made}."


def _shown(name: str, arguments: Any) -> str:
    return name if arguments is None else f"{name}({as_text(arguments)})"


def _fits(tool: dict[str, Any], call: Step) -> bool:
    arguments = read_arguments(tool.get("arguments"))
    return tool["name"] == call.name and (arguments is None or _within(arguments, call.arguments))


def _within(wanted: Any, given: Any) -> bool:
    """Arguments that the case does not mention are free."""
    if isinstance(wanted, dict) and isinstance(given, dict | None):
        given = given or {}
        return all(key in given and _within(value, given[key]) for key, value in wanted.items())
    return bool(wanted == given) and isinstance(wanted, bool) == isinstance(given, bool)


def _in_order(fits: list[list[int]]) -> set[int]:
    """The longest run of expected calls that were made in order."""
    runs: dict[int, tuple[int, ...]] = {-1: ()}  # by the place of their last call
    for tool, places in enumerate(fits):
        for at in reversed(places):  # latest first, so that no run holds this call twice
            before = max((run for end, run in runs.items() if end < at), key=len)
            if len(before) >= len(runs.get(at, ())):
                runs[at] = (*before, tool)
    longest = max(runs.values(), key=len)
    return set(longest)


def _in_any_order(fits: list[list[int]]) -> set[int]:
    """A largest pairing: an expected tool that fits several calls yields one that another needs."""
    taken: dict[int, int] = {}

    def assign(tool: int, tried: set[int]) -> bool:
        for place in sorted(fits[tool], key=taken.__contains__):
            if place not in tried:
                tried.add(place)
                if place not in taken or assign(taken[place], tried):
                    taken[place] = tool
                    return True
        return False

    return {tool for tool in range(len(fits)) if assign(tool, set())}
