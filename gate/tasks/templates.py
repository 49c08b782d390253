"""Prompts and request bodies, filled in with a case. The case's text is a value, never part of a template."""

import re
from collections.abc import Callable
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, Undefined, meta
from jinja2.sandbox import SandboxedEnvironment

from gate.dataset.case import Case
from gate.errors import SetupError, Where
from gate.suite.field_names import FIELDS
from gate.tasks.fields import unknown_field
from gate.text import as_text, quote

_ONE_VALUE = re.compile(r"\{\{-?((?:(?!\{\{|\}\}).)+?)-?\}\}", re.DOTALL)

_Fill = Callable[[dict[str, Any]], Any]


class Template:
    """Over any JSON: each text in it is a Jinja template."""

    def __init__(self, written: Any, what: str, where: Where, keeps_types: bool = False) -> None:
        """With `keeps_types`, a text that is one `{{ … }}` and no more becomes that value, of any type."""
        self._what, self._where, self._keeps_types = what, where, keeps_types
        self._environment = SandboxedEnvironment(undefined=StrictUndefined, finalize=_as_prompt_text)
        self.names: set[str] = set()  # of the fields that it uses
        self._fill = self._compile(written)

    def fill(self, case: Case, **replaced: Any) -> Any:
        fields = case.for_task() | replaced
        if "input" in fields:  # also under the name that the dataset gives it
            fields = {name: fields["input"] for name in FIELDS["input"] if name in case.columns} | fields
        try:
            return self._fill(fields)
        except Exception as error:  # a template can raise anything
            missing = [name for name in sorted(self.names - fields.keys()) if repr(name) in str(error)]
            fix = f"It may use these fields of the case: {', '.join(fields)}."
            problem = f"case {quote(case.id)} gives {quote(str(error), 200)}"
            if missing:
                problem, fix = unknown_field(missing[0], case)
            cause = f"{self._what} cannot be filled in: {problem} ({case.where})"
            raise SetupError(cause, fix, self._where) from error

    def _compile(self, written: Any) -> _Fill:
        if isinstance(written, dict):
            by_key = {key: self._compile(item) for key, item in written.items()}
            return lambda fields: {key: fill(fields) for key, fill in by_key.items()}
        if isinstance(written, list):
            fills = list(map(self._compile, written))
            return lambda fields: [fill(fields) for fill in fills]
        if not isinstance(written, str):
            return lambda fields: written
        try:
            self.names |= meta.find_undeclared_variables(self._environment.parse(written))
            if self._keeps_types and (one := _ONE_VALUE.fullmatch(written)):
                value = self._environment.compile_expression(one[1], undefined_to_none=False)
                return lambda fields: _as_data(value(fields))
            return self._environment.from_string(written).render
        except TemplateSyntaxError as error:
            cause = f"line {error.lineno} of {self._what} is not a valid Jinja template: {error.message}"
            fix = "Wrap literal braces in {% raw %} and {% endraw %}."
            raise SetupError(cause, fix, self._where) from error


def _as_data(value: Any) -> Any:
    if isinstance(value, Undefined):
        str(value)  # raises, with the name
    as_text(value)  # raises for what JSON cannot hold
    return value


def _as_prompt_text(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n\n".join(value)
    return as_text(value) if isinstance(value, list | dict) else value
