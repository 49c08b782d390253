"""A config's prompts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from gate.errors import SetupError
from gate.importers.config import DATA_SUFFIXES, Code, Config, is_file, listed
from gate.importers.findings import expect
from gate.importers.nunjucks import js_text, texts_in
from gate.suite.values import as_json
from gate.suite.yaml_reader import read_yaml
from gate.text import is_chat, quote

_PATH = re.compile(r"file://.+|[^\s{]+\.(txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py)(:[\w.]+)?")
_SEPARATOR = re.compile(r"^[ \t]*---[ \t]*$", re.MULTILINE)


@dataclass(kw_only=True)
class Prompt:
    label: str
    template: Any = None  # text, or JSON such as chat messages
    file: Path | None = None  # that holds just this template
    code: Code | None = None
    settings: Any = None  # they override the provider's


def read_prompts(config: Config) -> list[Prompt]:
    written = config.keys.get("prompts") or "{{prompt}}"
    if isinstance(written, dict) and not written.keys() & {"id", "raw"}:
        written = [{"id": path, "label": label} for path, label in written.items()]
    found: list[Prompt] = []
    for item, where in listed(written, config.at("prompts")):
        with config.findings.attempt(where, "this prompt"):
            entry = {"raw": item} if isinstance(item, str | list) else expect(as_json(item), dict, "prompt")
            config.findings.ignored(entry.keys() - {"id", "raw", "label", "config"}, "a prompt")
            for prompt in _prompts(config, as_json(entry.get("raw") or entry.get("id"))):
                prompt.label = (
                    js_text(entry.get("label") or (entry.get("raw") and entry.get("id"))) or prompt.label
                )
                prompt.settings = expect(entry.get("config"), dict, "config")
                found.append(prompt)
    return found


def _prompts(config: Config, raw: Any) -> Iterator[Prompt]:
    if is_chat(raw):
        yield Prompt(label="", template=config.with_files(raw))
    elif not isinstance(raw, str):
        raise SetupError("it has no text")
    elif re.match(r"exec:|(portkey|langfuse|helicone)://", raw):
        raise SetupError(f"{quote(raw)} is not text or a function", "Save the prompt in a file.")
    elif not _PATH.fullmatch(raw):
        yield Prompt(label="", template=parsed(raw))
    elif code := config.code(raw):
        yield Prompt(label=code.function or Path(code.path).stem, code=code)
    else:
        for file in config.find_all(raw):
            yield from _in_file(config, file)


def _in_file(config: Config, file: Path) -> Iterator[Prompt]:
    text = config.text(file)
    if file.suffix == ".csv":
        raise SetupError("prompts in a table are not read", "Give each a file of its own.")
    parts = _SEPARATOR.split(text) if file.suffix == ".txt" else [text]
    parts = [
        part.strip() for part in (text.split("\n") if file.suffix == ".jsonl" else parts) if part.strip()
    ]
    if len(parts) != 1 or parts[0] != text.strip():
        config.copied(file)
        yield from (Prompt(label=file.stem, template=parsed(part)) for part in parts)
        return
    template = parsed(parts[0])
    if file.suffix in DATA_SUFFIXES and isinstance(template, str):
        with suppress(SetupError):  # it may be YAML only once it is filled in
            template = as_json(read_yaml(text, str(file)))
    yield Prompt(label=file.stem, template=template, file=file)


def parsed(text: str) -> Any:
    """promptfoo takes a prompt that is JSON, or a YAML list of messages, as that data."""
    with suppress(ValueError, SetupError):
        value = as_json(read_yaml(text, "")) if text.lstrip().startswith("- role:") else from_json(text)
        if isinstance(value, dict | list):
            return value
    return text


def includes_files(prompt: Prompt) -> bool:
    return not isinstance(prompt.template, str) and any(map(is_file, texts_in(prompt.template)))


def is_selected(wanted: Any, *names: str) -> bool:
    """For the `prompts` and `providers` that a test or provider is limited to."""
    return wanted is None or any(
        name == pattern or name.startswith((f"{pattern}:", pattern[:-1] if pattern.endswith("*") else "\0"))
        for pattern in texts_in(wanted)
        for name in names
    )
