"""A `model` task's messages."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from gate.dataset.case import Case
from gate.errors import SetupError, Where
from gate.providers.request import Message
from gate.suite.schema import Suite
from gate.suite.values import as_json
from gate.suite.yaml_reader import read_yaml
from gate.tasks.model import ModelTask, TextFile
from gate.tasks.reply import json_in
from gate.tasks.templates import Template
from gate.text import as_text, dig, is_chat, quote

_PLACEHOLDER = re.compile(r"\{\s*(\w+)\s*\}")
_ROLES = ("system", "developer", "user", "assistant", "tool")


class Prompt:
    def __init__(self, spec: ModelTask, suite: Suite) -> None:
        self._where = where = suite.where("task", "prompt")
        system = _read(spec.system, suite.folder, suite.where("task", "system"))[0]
        self._system = [{"role": "system", "content": system}] if system else []
        written = _chat(*_read(spec.prompt, suite.folder, where), where)
        self._template = Template(written, "the prompt", where)
        if "{{" not in as_text(written):
            fix = "Put {{ input }} where the case's input belongs, or write this text as `system`."
            raise SetupError("the prompt uses no field of the case", fix, where)
        self._unfilled = set(_PLACEHOLDER.findall(f"{system} {as_text(written)}")) - self._template.names

    def messages(self, case: Case) -> list[Message]:
        return [*self._system, *self._turns(case)]

    def as_input(self, case: Case) -> Any:
        turns = self._turns(case)
        is_one_text = len(turns) == 1 and isinstance(turns[0].get("content"), str)
        return turns[0]["content"] if is_one_text else turns

    def _turns(self, case: Case) -> list[Message]:
        """In a conversation, the prompt's last user message shapes the last turn."""
        if case.input_is_prompt:
            case = replace(case, input=None)
        *earlier, last = case.input if is_chat(case.input) else [{"role": "user", "content": case.input}]
        is_shaped = last["role"] == "user" and not (
            is_chat(case.input) and isinstance(last.get("content"), list)
        )
        for name in self._unfilled & case.for_task().keys() if is_shaped else ():
            fix = f"Write {{{{ {name} }}}} in `prompt`. `system` is sent as it is."
            raise SetupError(f"the case's `{name}` would not reach the model", fix, self._where)
        given = last.get("content") if is_shaped else ""
        turns: list[Message] = self._template.fill(case, **({} if given is None else {"input": given}))
        at = max((at for at, turn in enumerate(turns) if turn["role"] == "user"), default=None)
        if at is None:
            return [*turns, *earlier, *([] if case.input is None else [last])]
        return [*turns[:at], *earlier, last | turns[at] if is_shaped else last, *turns[at + 1 :]]


def _chat(written: Any, file: Path | None, where: Where) -> list[Message]:
    if file and file.suffix.lower() in (".json", ".yaml", ".yml"):
        where = Where(str(file))
        parsed = json_in(written)
        written = as_json(read_yaml(written, str(file))) if isinstance(parsed, str) else parsed
        written = dig(written, "messages", kind=list) or written
    elif not isinstance(written, list):
        parsed = json_in(written or "")
        written = parsed if is_chat(parsed) else [{"role": "user", "content": written or "{{ input }}"}]
    fix = f"Write a list of {{role, content}}, where a role is one of {', '.join(_ROLES)}."
    if not isinstance(written, list) or not written:
        raise SetupError("the prompt is not a list of chat messages", fix, where)
    for number, turn in enumerate(written, 1):
        if dig(turn, "role") not in _ROLES or not turn.keys() & {"content", "tool_calls"}:
            raise SetupError(f"message {number} of the prompt needs a `role` and `content`", fix, where)
        if isinstance(turn.get("content"), dict):  # YAML reads `{{ input }}` without quotes as a mapping
            raise SetupError(f"the `content` of message {number} is not text", "Put it in quotes.", where)
    return written


def _read(written: Any, folder: Path, where: Where) -> tuple[Any, Path | None]:
    if isinstance(written, str) and os.path.isfile(folder / written):
        written = TextFile(file=written)
    if not isinstance(written, TextFile):
        return written, None
    try:
        return (folder / written.file).read_text("utf-8-sig"), folder / written.file
    except (OSError, UnicodeDecodeError) as error:
        fix = "Give a UTF-8 file, by its path from the suite's folder."
        raise SetupError(f"cannot read {quote(written.file)}: {error}", fix, where) from error
