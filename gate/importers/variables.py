"""Gives each of promptfoo's variables a field of the case, where some names mean something to gate."""

import re
from typing import Any

from gate.dataset.answers import without_answers
from gate.dataset.columns import Columns, Row
from gate.dataset.unsupported import is_instruction
from gate.errors import SetupError, Where
from gate.importers.tests import Test
from gate.suite.field_names import FIELDS

# The adapters and custom scorers use these, and the dataset's reader looks inside some.
_TAKEN = {"latency", "sources", "reply", "fields", "case", "metadata", "conversation_id", "provider_response"}
_TAKEN |= {"transform", "transform_vars", "item", "row", "turns"}
_USUAL_INPUTS = ("input", "question", "user_input", "query", "prompt", "message", "user_message")


class Variables:
    def __init__(
        self, tests: list[Test], prompted: set[str], for_task: str | None, keeps_names: bool
    ) -> None:
        """`for_task` is all text in which the task may name a variable, or None if its code gets them all.

        With `keeps_names`, a prompt file is to be used unchanged.
        """
        self._tests, self._for_task = tests, for_task
        names = list({name: None for test in tests for name in test.variables})
        self.prompted = prompted.intersection(names)
        self.input = self._choose_input(names, keeps_names)
        self.fields = {name: name if self._is_free(name) else f"var_{name}" for name in names}
        self._columns = dict(self.fields)
        if self.input:
            self.fields[self.input] = "input"
            self._columns[self.input] = self.input if keeps_names else "input"

    @property
    def renamed(self) -> dict[str, str]:
        """promptfoo's name for each field that has another."""
        return {field: name for name, field in self.fields.items() if field != name}

    def of(self, test: Test) -> dict[str, Any]:
        """promptfoo fills in a missing variable with nothing, where gate would stop."""
        missing = dict.fromkeys(sorted(self.prompted - test.variables.keys()), "")
        values = test.variables | missing
        if not values:
            return {"input": ""}  # a case needs some field
        first = {self.input: values[self.input]} if self.input else {}
        return {self._columns[name]: value for name, value in (first | values).items()}

    def cut_for_the_task(self, test: Test) -> list[str]:
        """The variables that the task may read, and that gate would take a key such as `expected` out of."""
        return [
            name
            for name, value in test.variables.items()
            if name != self.input and self._reaches_the_task(name) and without_answers(value, False) != value
        ]

    def _reaches_the_task(self, name: str) -> bool:
        return self._for_task is None or bool(re.search(rf"\b{re.escape(name)}\b", self._for_task))

    def _is_text(self, name: str, everywhere: bool) -> bool:
        values = [t.variables.get(name) for t in self._tests if everywhere or name in t.variables]
        return all(isinstance(value, str) and value.strip() for value in values)

    def _choose_input(self, names: list[str], keeps_names: bool) -> str | None:
        texts = [name for name in names if self._is_text(name, everywhere=True)]
        usual = [name for name in (FIELDS["input"] if keeps_names else _USUAL_INPUTS) if name in texts]
        if usual or keeps_names:
            return next(iter(usual), None)
        varied = {name: len({test.variables[name] for test in self._tests}) for name in texts}
        return max(
            (self.prompted.intersection(texts) or set(texts)) - {"context", "expected"},
            key=lambda n: (varied[n], n),
            default=None,
        )

    def _is_free(self, name: str) -> bool:
        may_be_withheld = not self._reaches_the_task(name)
        if name == "context" or (name == "expected" and may_be_withheld):
            return self._is_text(name, everywhere=name in self.prompted)
        if name in _TAKEN or name == "input" or is_instruction(name, {}):
            return False
        try:
            columns = Columns([Row({"input": "", name: ""} if self.input else {name: ""}, Where(""))], {})
        except SetupError:
            return False
        if name in columns.other_inputs and not self.input:
            return name == "query"
        if name in (*columns.reserved, *columns.unclear, *columns.other_expected):
            return False
        return may_be_withheld or name not in columns.withheld
