"""Reads a promptfoo config and the files that it names. Nothing here runs any of them."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard

from gate.errors import SetupError, Where
from gate.importers.findings import Findings, expect
from gate.suite import limits
from gate.suite.source import open_text
from gate.suite.values import as_json, locate
from gate.suite.yaml_reader import read_yaml
from gate.text import dig, quote

DATA_SUFFIXES = (".yaml", ".yml", ".json")
ENV = re.compile(r"""\{\{\s*env\.(\w+)\s*(?:(?:\|\s*default\(|or )\s*(['"])(.*?)\2[^{}]*)?\}\}""")
_CODE = re.compile(r"(?:file://)?([^\n]+?\.(?:[cm]?[jt]s|py))(?::([\w$.]+))?")


class Code(NamedTuple):
    """A function in one of the team's files."""

    path: str  # from the config's folder
    function: str | None

    @property
    def is_python(self) -> bool:
        return self.path.endswith(".py")

    def __str__(self) -> str:
        return f"{self.path}:{self.function}" if self.function else self.path


class Config:
    def __init__(self, file: Path, out: Path) -> None:
        self.file, self.folder, self.out = file, file.parent, out
        self.where, self.findings = Where(str(file)), Findings()
        self.variables: set[str] = set()  # of the environment, which the suites name
        if file.suffix not in DATA_SUFFIXES:
            fix = "gate runs none of a config's code. If it is a program, have it write itself as JSON."
            raise SetupError("this is not a YAML or JSON file", fix, self.where)
        if not file.is_file():
            raise SetupError("there is no such file", "Give the path of a promptfoo config.", self.where)
        self.keys: Any = {}
        self.keys = self.data(file)
        if not isinstance(self.keys, dict) or not self.keys.keys() & {"providers", "targets"}:
            fix = "One has `providers`, and usually `prompts` and `tests`."
            raise SetupError("this is not a promptfoo config", fix, self.where)

    def at(self, *keys: str | int) -> Where:
        return locate(self.keys, self.where, *keys)

    def section(self, key: str) -> dict[str, Any]:
        with self.findings.attempt(self.at(key), f"`{key}`"):
            written = self.keys.get(key)
            written = self.data(self.find(written)) if isinstance(written, str) else written
            return expect(written, dict, key)
        return {}

    def text(self, file: Path) -> str:
        with open_text(file) as opened:
            return opened.read()

    def data(self, file: Path) -> Any:
        """With line numbers, and with each `$ref` replaced by what it names."""
        document = read_yaml(self.text(file), str(file))
        return self._resolve(document, document, file, 0)

    def find(self, reference: str, beside: Path | None = None) -> Path:
        name = self._path(reference)
        for folder in filter(None, (self.folder, beside)):
            if os.path.isfile(folder / name):
                return Path(os.path.normpath(folder / name))
        raise SetupError(f"there is no file {quote(name)}")

    def find_all(self, pattern: str, beside: Path | None = None) -> list[Path]:
        names = sorted(glob.glob(self._path(pattern), root_dir=self.folder, recursive=True))
        found = [Path(os.path.normpath(self.folder / name)) for name in names]
        return [file for file in found if file.is_file()] or [self.find(pattern, beside)]

    def code(self, reference: str, beside: Path | None = None) -> Code | None:
        if not (found := _CODE.fullmatch(reference.strip())):
            return None
        if found[1].endswith("ts"):
            self.findings.note("TypeScript files are loaded with `tsx` if it is installed, or else by Node.")
        return Code(self.from_config(self.find(found[1], beside)), found[2])

    def with_files(self, value: Any) -> Any:
        """A copy in which each `file://` is that file's data or text."""
        if isinstance(value, dict):
            return {key: self.with_files(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.with_files(item) for item in value]
        if not is_file(value):
            return as_json(value)
        if _CODE.fullmatch(value):
            raise SetupError(f"{quote(value)} is code, which an import does not run", "Write its value out.")
        file = self.find(value)
        self.copied(file)
        return as_json(self.data(file)) if file.suffix in DATA_SUFFIXES else self.text(file).strip()

    def copied(self, file: Path) -> None:
        self.findings.note(f"{quote(str(file), 200)} was copied, so edits to it no longer reach the suite.")

    def from_config(self, file: Path) -> str:
        return os.path.relpath(file, self.folder)

    def from_out(self, file: Path) -> str:
        return os.path.relpath(file.parent.resolve() / file.name, self.out.resolve())

    def _path(self, reference: str) -> str:
        def variable(found: re.Match[str]) -> str:
            if not (value := os.environ.get(found[1]) or dig(self.keys, "env", found[1]) or found[3]):
                raise SetupError(f"the path {quote(reference)} needs {found[1]}", "Set it, and import again.")
            self.findings.note(f"The path {quote(reference)} is fixed at its value of today.")
            return str(value)

        return ENV.sub(variable, reference).removeprefix("file://")

    def _resolve(self, value: Any, document: Any, file: Path, depth: int) -> Any:
        if depth > limits.NESTING:
            raise SetupError("a `$ref` leads back to itself", "Remove it.", Where(str(file)))
        if isinstance(reference := dig(value, "$ref"), str):
            name, _, pointer = reference.partition("#")
            root = self.find(name, file.parent) if name else file
            whole = read_yaml(self.text(root), str(root)) if name else document
            target = dig(whole, *(int(s) if s.isdecimal() else s for s in pointer.split("/") if s))
            if target is not None:  # otherwise it may be a JSON Schema's own
                target = self._resolve(target, whole, root, depth + 1)
                beside = {key: item for key, item in value.items() if key != "$ref"}
                return target | beside if beside and isinstance(target, dict) else target
        if isinstance(value, dict | list):
            for key in list(value) if isinstance(value, dict) else range(len(value)):
                value[key] = self._resolve(value[key], document, file, depth + 1)
        return value


def is_file(value: Any) -> TypeGuard[str]:
    return isinstance(value, str) and value.startswith("file://")


def listed(value: Any, where: Where) -> Iterator[tuple[Any, Where]]:
    """Each item with its line. One item needs no list around it."""
    if isinstance(value, list):
        yield from ((item, locate(value, where, index)) for index, item in enumerate(value))
    elif value is not None:
        yield value, where
