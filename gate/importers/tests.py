"""A config's tests, from all their files, with the defaults merged in and lists expanded."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from gate.errors import SetupError, Where
from gate.importers.config import DATA_SUFFIXES, Config, is_file, listed
from gate.importers.csv_tests import read_table
from gate.importers.findings import expect
from gate.importers.nunjucks import fill, js_text, names_in, texts_in
from gate.suite import limits
from gate.suite.values import as_json, locate
from gate.suite.yaml_reader import read_yaml
from gate.text import dig, quote

Located = tuple[Any, Where]

_KEYS = {"description", "vars", "assert", "options", "metadata", "threshold", "providers", "prompts"}
_NOT_CARRIED = {
    "provider": "A suite has one task: give these tests a config of their own.",
    "providerOutput": "Put recorded answers in a suite with no `task`, as `output`.",
    "assertScoringFunction": "In gate, a case must pass all its scorers.",
}
_NOT_READ = (".pdf", ".mp3", ".mp4", ".wav")


class FileVariable(dict[str, str]):
    """`{from_file: PATH}`, which the adapters read on each run. A script is called, as promptfoo does."""

    @property
    def is_text(self) -> bool:
        return not re.search(r"(?i)\.([cm]?[jt]s|py|png|jpe?g|gif|webp)$", self["from_file"])


@dataclass(kw_only=True)
class Test:
    where: Where
    description: str = ""
    variables: dict[str, Any] = field(default_factory=dict)
    assertions: list[Located] = field(default_factory=list)  # its own
    defaults: list[Located] = field(default_factory=list)  # those of `defaultTest`
    options: dict[str, Any] = field(default_factory=dict)
    metadata: dict[str, Any] = field(default_factory=dict)
    threshold: Any = None
    providers: Any = None  # if set, the only ones that it is run with
    prompts: Any = None


def read_tests(config: Config) -> list[Test]:
    default, where = config.section("defaultTest"), config.at("defaultTest")
    if isinstance(config.keys.get("defaultTest"), str) and default:
        where = Where(str(config.find(config.keys["defaultTest"])))
    shared = _assertions(config, default, where)
    written = [[each] for each in _gather(config, config.keys.get("tests"), config.at("tests"))]
    for scenario, at in _gather(config, config.keys.get("scenarios"), config.at("scenarios")):
        settings, tests = (_gather(config, scenario.get(key) or {}, at) for key in ("config", "tests"))
        written += map(list, product(settings, tests))
    if not config.keys.get("tests") and not config.keys.get("scenarios"):
        written = [[({}, config.where)]]  # promptfoo then runs each prompt once
    found: list[Test] = []
    for layers in written:
        with config.findings.attempt(layers[-1][1], "this test"):
            found += _tests(config, (default, where), layers, shared)
    return found


def _gather(config: Config, written: Any, where: Where, depth: int = 0) -> Iterator[Located]:
    for item, at in listed(written, where):
        with config.findings.attempt(at, "these tests"):
            reference = item if isinstance(item, str) else dig(item, "path", kind=str)
            if reference is None:
                yield expect(item, dict, "test"), at
                continue
            if "://" in reference.removeprefix("file://"):
                raise SetupError(f"{quote(reference)} is not a file", "Save the tests as CSV or YAML.")
            if config.code(reference):
                cause = f"{quote(reference)} is code, which an import does not run"
                raise SetupError(cause, "Have it write its tests to a JSON file, and name that.")
            if depth > 10:
                raise SetupError(f"{quote(reference)} includes itself")
            for file in config.find_all(reference, Path(at.file).parent):
                for test, line in _read_file(config, file):
                    yield from _gather(config, test, line, depth + 1)


def _read_file(config: Config, file: Path) -> Iterator[Located]:
    if file.suffix == ".csv":
        yield from read_table(config.text(file), str(file))
    elif file.suffix == ".jsonl":
        for line, text in enumerate(config.text(file).split("\n"), 1):
            if text.strip():
                yield as_json(read_yaml(text, str(file))), Where(str(file), line)
    elif file.suffix in DATA_SUFFIXES:
        yield from listed(config.data(file), Where(str(file)))
    else:
        raise SetupError(f"{quote(file.name)} is not CSV, YAML, JSON or JSON Lines", "Save it as one.")


def _assertions(config: Config, test: dict[str, Any], where: Where) -> list[Located]:
    found: list[Located] = []
    for item, at in listed(test.get("assert"), locate(test, where, "assert")):
        with config.findings.attempt(at, "this assertion"):
            inner = config.data(config.find(item)) if is_file(item) else item
            found += [(expect(as_json(one), dict, "assert"), at) for one, _ in listed(inner, at)]
    return found


def _tests(config: Config, default: Located, layers: list[Located], shared: list[Located]) -> Iterator[Test]:
    merged: dict[str, Any] = {"vars": {}, "options": {}, "metadata": {}}
    for layer, where in (default, *layers):
        for key, value in layer.items():
            if key in _NOT_CARRIED:
                config.findings.leave(locate(layer, where, key), f"`{key}`. {_NOT_CARRIED[key]}")
            elif key not in _KEYS:
                config.findings.ignored([key], "a test")
            elif key == "vars":
                merged[key] |= _variables(config, value, Path(where.file).parent)
            elif key in ("options", "metadata"):
                merged[key] |= expect(as_json(value), dict, key)
            elif key != "assert" and (key != "description" or layer is not default[0]):
                merged[key] = as_json(value)
    where, options = layers[-1][1], merged["options"]
    assertions = [each for layer, at in layers for each in _assertions(config, layer, at)]
    choices = {
        name: _choices(config, value, Path(where.file).parent, not options.get("disableVarExpansion"))
        for name, value in merged["vars"].items()
    }
    if math.prod(map(len, choices.values())) > limits.CASES:
        raise limits.too_many_cases(where)
    for values in product(*choices.values()):
        yield Test(
            where=where,
            description=" ".join(js_text(merged.get("description")).split()),
            variables=_filled(dict(zip(choices, values, strict=True))),
            assertions=assertions,
            defaults=[] if options.get("disableDefaultAsserts") else shared,
            options=options,
            metadata=merged["metadata"],
            threshold=merged.get("threshold"),
            providers=merged.get("providers"),
            prompts=merged.get("prompts"),
        )


def _variables(config: Config, written: Any, beside: Path) -> dict[str, Any]:
    if not isinstance(written, str | list):
        return expect(as_json(written), dict, "vars")
    files = [file for name in texts_in(written) for file in config.find_all(name, beside)]
    return {k: v for file in files for k, v in expect(as_json(config.data(file)), dict, "vars").items()}


def _choices(config: Config, value: Any, beside: Path, expands: bool) -> list[Any]:
    """A list of texts, or a glob, makes a test of each item."""
    if is_file(value):
        if value.lower().endswith(_NOT_READ):
            raise SetupError(
                f"the variable {quote(value)} is not text or an image", "Save its text in a file."
            )
        return [_file_variable(config, file) for file in config.find_all(value, beside)]
    if expands and isinstance(value, list) and isinstance(dig(value, 0), str):
        return [choice for item in value for choice in _choices(config, item, beside, False)]
    return [value.removesuffix("\n") if isinstance(value, str) else config.with_files(value)]


def _file_variable(config: Config, file: Path) -> Any:
    if file.suffix in (".yaml", ".yml"):  # promptfoo gives it as JSON, and the adapters cannot read YAML
        return fill("{{ data | dump }}", {"data": config.with_files(f"file://{config.from_config(file)}")})
    return FileVariable(from_file=config.from_config(file))


def _filled(variables: dict[str, Any]) -> dict[str, Any]:
    """A variable may use others. One that is no template of theirs stays as it is."""
    known = {name: value for name, value in variables.items() if not isinstance(value, FileVariable)}
    for name, value in variables.items():
        if isinstance(value, str) and (used := names_in(value)):
            if (used & {"env", *variables}) - known.keys():
                cause = f"the variable {quote(name)} uses a file or the environment"
                raise SetupError(cause, "Use that in the prompt instead.")
            if used <= known.keys():
                with suppress(SetupError):
                    known[name] = fill(value, known)
    return variables | known
