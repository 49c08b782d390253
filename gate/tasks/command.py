"""A task that is a shell command. One that does not exist is a wrong suite, not a regression."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from itertools import dropwhile
from pathlib import Path
from typing import Literal

from pydantic import Field

from gate.dataset.case import Case
from gate.errors import SetupError, Where
from gate.suite.types import Name
from gate.tasks.answers import holds_an_answer, read_reply
from gate.tasks.base import App, Launch, Occasion
from gate.tasks.callee import Role
from gate.tasks.conversation import conversation_variables
from gate.tasks.program_task import Close, ProgramTask
from gate.tasks.programs import OneShot, Program, Workers
from gate.tasks.reply import Reply
from gate.text import quote

_PLAIN_WORD = re.compile(r"[\w./:+-]+")  # one that the shell leaves as it is
_ASSIGNMENT = re.compile(r"(?!PATH=)\w+=")
_SCRIPT_CALL = re.compile(
    r"(\S*/)?(python[\d.]*|node|ruby|perl|php|bash|sh) \S+\.(py|[cm]?[jt]s|rb|pl|php|sh)"
)


class CommandTask(ProgramTask):
    """A command that answers a case."""

    command: Name = Field(description="Runs in the suite's folder.")
    protocol: Literal["text", "json", "jsonl"] = Field(
        default="text",
        description="text: input in, answer out. json: case in, reply out. jsonl: the same, with workers.",
    )

    def supplies(self) -> set[str]:
        return (
            {"output", "seconds"} if self.protocol == "text" and not any(self.paths) else super().supplies()
        )

    def reads_other_fields(self) -> bool:
        return self.protocol != "text"

    def app_paths(self) -> list[str]:
        return words_of(self.command)

    def callee(self, folder: Path, role: Role, where: Where) -> Program:
        if self.protocol == "jsonl":
            return Workers(self, shell(self.command), folder, role)
        return OneShot(self, shell(self.command), folder, role, as_json=self.protocol == "json")

    async def open(self, launch: Launch, closers: list[Close]) -> App:
        program = self.callee(launch.suite.folder, "task", launch.suite.where("task"))
        program.is_stopped = launch.is_stopped
        if isinstance(program, Workers):
            program.is_answer = lambda line: holds_an_answer(line, self.paths)
            program.variables = launch.variables
            launch.conversations.most = lambda is_retrial: program.load.next_limit
        else:
            program.variables = lambda child: {**launch.variables(child), **conversation_variables()}
        closers.append(program.close)
        is_text = self.protocol == "text"

        async def answer(case: Case, occasion: Occasion) -> Reply:
            given = case.input if is_text else case.for_task()
            value, seconds = await program.call(given, launch.time_limit(case))
            value = value.rstrip("\r\n") if is_text else value
            reply = read_reply(value, case, "text" if is_text else "object", self.paths)
            reply.seconds = seconds
            return reply

        return answer

    def check_program(self, folder: Path, where: Where) -> None:
        check_command(self.command, folder, where)


def check_command(command: str, folder: Path, where: Where) -> None:
    syntax = subprocess.run(["/bin/sh", "-n", "-c", command], capture_output=True, text=True)
    if syntax.returncode:
        cause = f"the shell cannot read this command: {syntax.stderr.strip()}"
        raise SetupError(cause, "Check its quotes.", where)
    try:
        words = list(dropwhile(_ASSIGNMENT.match, shlex.split(command, comments=True)))
    except ValueError:
        return  # the shell's grammar is wider than shlex's
    if not words or not _PLAIN_WORD.fullmatch(words[0]):
        return
    if not _exists(words[0], folder):
        raise SetupError(f"there is no command {quote(words[0])}", _advice(words[0], folder), where)
    runs_a_script = _SCRIPT_CALL.fullmatch(" ".join(words[:2])) and _PLAIN_WORD.fullmatch(words[1])
    # `bash` looks for a script on PATH too.
    if runs_a_script and not (os.path.exists(folder / words[1]) or shutil.which(words[1])):
        raise SetupError(
            f"there is no file {quote(words[1])}", "Give its path from the suite's folder.", where
        )


def words_of(command: str) -> list[str]:
    return re.findall(r"""[^\s"'=:;&|<>]+""", command)


def shell(command: str) -> list[str]:
    return ["/bin/sh", "-c", command]


def _exists(name: str, folder: Path) -> bool:
    if find_command(name, folder):
        return True
    builtin = [*shell('command -v "$0"'), name]
    return "/" not in name and not subprocess.run(builtin, cwd=folder, capture_output=True).returncode


def _advice(name: str, folder: Path) -> str:
    if os.path.isfile(folder / name):
        return f"Make it executable and write it as ./{name.removeprefix('./')}, or name its interpreter."
    if "://" in name:
        return "For a service, write `task: {url: ADDRESS}`."
    if ":" in name:
        return "For a Python function, write `python: module:function`."
    return "Install it, or give its path from the suite's folder."


def find_command(name: str, folder: Path) -> str | None:
    found = shutil.which(str(folder.absolute() / name) if "/" in name else name)
    return found and os.path.abspath(found)


def find_interpreter(names: Sequence[str], folder: Path, fix: str, where: Where | None) -> str:
    """The first of these commands that exists."""
    for name in names:
        if found := find_command(name, folder):
            return found
    raise SetupError(f"there is no command {quote(names[0])}", fix, where)
