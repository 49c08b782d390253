"""Writes the JavaScript and Python through which a suite calls the team's own code."""

import json
import re
import subprocess
import textwrap
from importlib.resources import files
from itertools import chain, count
from shutil import which
from typing import Any

from gate.errors import SetupError
from gate.importers.config import Config, is_file
from gate.importers.findings import expect
from gate.text import quote

FOLDER = "adapters"
NAME = "\0name"  # no source holds it
JS_CHECKS, PYTHON_CHECKS = f"{FOLDER}/checks.cjs", f"{FOLDER}/promptfoo_checks.py"

_NOT_VARS = ["id", "tags", "metadata", "output", "baseline", "trace", "latency", "sources", "reply"]
_NOT_VARS += ["expected_tools", "expected_sources", "provider_response", "transform", "transform_vars"]
_EXPORTS = {
    "support.cjs": ("asText", "fromFile", "parsed", "read"),
    "assertions.cjs": ("assertion", "weighted"),
    "measures.cjs": ("containsJson", "fits", "similarity", "validCalls", "withinEdits"),
    "serve.cjs": ("custom", "perCase", "python", "serve"),
    "providers.cjs": ("echo", "exec", "http", "model"),
}
_STATEMENT = re.compile(r"(const|let|var|if|for|try|return|throw)\b")
_FUNCTION = re.compile(r"(async\s+)?(function\b|(\([\w\s,]*\)|\w+)\s*=>)")


def literal(value: Any, indent: str = "") -> str:
    """JSON, on one line if that is short."""
    text = json.dumps(value, ensure_ascii=False)
    if len(text) > 80 and not isinstance(value, str):
        text = json.dumps(value, ensure_ascii=False, indent=2)
    return text.replace("\n", f"\n{indent}")


def identifier(text: str) -> str:
    name = "_".join(re.findall("[a-z0-9]+", text.lower())[:5])
    return name if name[:1].isalpha() else f"check_{name}".rstrip("_")


def js_function(config: Config, written: Any, parameters: str) -> str:
    """From promptfoo's file reference, expression or function body."""
    source = expect(written, str, "value").strip()
    if is_file(source):
        if not (code := config.code(source)):
            raise SetupError(f"{quote(source)} is not JavaScript or Python")
        if code.is_python:
            return f"python({literal(str(code) if code.function else f'{code}:get_transform')})"
        return f"fromFile({literal(str(code))})"
    reads_http = parameters.startswith("json")  # promptfoo's rules for `transformResponse` are wider
    if reads_http and _FUNCTION.match(source):
        return source.rstrip(";")
    if "\n" not in source and re.match(r"(const|let|var)\s", source) and not re.search(r"\breturn\b", source):
        start, semicolon, last = source.rstrip("; ").rpartition(";")
        source = f"{start}{semicolon} return {last.strip()};"
    if _STATEMENT.match(source) or ("\n" in source and not reads_http):
        if not re.search(r"\breturn\b", source):
            config.findings.note(f"{quote(source)} has several lines and no `return`, so it gives nothing.")
        # Indenting would change the text in a template literal.
        has_long_literal = any(line.count("`") % 2 for line in source.split("\n"))
        return f"({parameters}) => {{\n{source if has_long_literal else textwrap.indent(source, '  ')}\n}}"
    source = source.rstrip("; ")
    if "\n" in source or "//" in source or source.startswith("{"):
        return f"({parameters}) => (\n{textwrap.indent(source, '  ')}\n)"
    return f"({parameters}) => {source}"


def read_from_context(source: str, variables: dict[str, Any], is_python: bool) -> str:
    """Code in which `"{{ name }}"` reads the variable, so that all tests can share one function."""

    def read(found: re.Match[str]) -> str:
        if not isinstance(variables.get(found[2]), str):
            return found[0]
        return (
            f"context[{found[1]}vars{found[1]}][{found[1]}{found[2]}{found[1]}]"
            if is_python
            else f"context.vars.{found[2]}"
        )

    # Other strings and comments are matched too, so that quotes inside them are left alone.
    strings = r"""(['"])\{\{\s*([A-Za-z_]\w*)\s*\}\}\1|(['"`])(?:\\.|(?!\3).)*\3|(?://|#).*"""
    return re.sub(rf"(?<![\w'\"]){strings}", read, source)


def js_file(comment: str, body: str) -> str:
    """With the imports that it needs."""
    lines = [
        f'const {{ {", ".join(used)} }} = require("./{file}");\n'
        for file, names in _EXPORTS.items()
        if (used := [name for name in names if re.search(rf"(?<![\w.$]){name}(\(|,\n)", body)])
    ]
    return f"// {comment}\n\n{''.join(lines)}\n{body}\n"


def js_mistakes(sources: list[str]) -> list[str | None]:
    """The syntax error in each, if any. They are compiled, and never run."""
    script = """
        function mistake(source) {
          try { new (require("vm").Script)(source); } catch (error) { return error.message; }
        }
        console.log(JSON.stringify(JSON.parse(require("fs").readFileSync(0, "utf8")).map(mistake)));
    """
    if not sources or not which("node"):
        return [None] * len(sources)
    done = subprocess.run(
        ["node", "-e", script], input=json.dumps(sources), capture_output=True, encoding="utf-8", check=True
    )
    return list(json.loads(done.stdout))


class Checks:
    """The assertions that are code. Each is written once, however many tests have it."""

    def __init__(self) -> None:
        self.javascript: dict[str, str] = {}  # the name of each, by its source
        self.python: dict[str, str] = {}
        self.mistakes: dict[str, str] = {}  # by source
        self._counts: dict[str, Any] = {}
        self._names = {"then", "default"}  # these mean something to `import`

    def add_js(self, source: str, hint: str) -> dict[str, Any]:
        if source in self.mistakes:
            raise SetupError(f"it is not valid JavaScript: {self.mistakes[source]}")
        if source not in self.javascript:
            self.javascript[source] = self._name(hint)
        return {"javascript": f"{JS_CHECKS}:{self.javascript[source]}"}

    def add_python(self, source: str, hint: str) -> dict[str, Any]:
        """In `source`, `NAME` stands for the function's name."""
        if source not in self.python:
            self.python[source] = self._name(f"check {hint}")
        return {"python": f"{PYTHON_CHECKS}:{self.python[source]}"}

    def _name(self, hint: str) -> str:
        base = identifier(hint)
        names = self._counts.setdefault(base, chain([base], (f"{base}_{number}" for number in count(2))))
        name: str = next(name for name in names if name not in self._names)
        self._names.add(name)
        return name

    def files(self) -> dict[str, str]:
        found = {}
        if self.javascript:
            body = "\n\n".join(f"exports.{name} = {source};" for source, name in self.javascript.items())
            found[JS_CHECKS] = js_file("The suite's JavaScript assertions.", body)
        if self.python:
            body = "\n\n\n".join(source.replace(NAME, name) for source, name in self.python.items())
            modules = "".join(f"import {name}\n" for name in ("json", "math", "re") if f"{name}." in body)
            imports = f"{modules}\nfrom promptfoo_support import assertion, from_file".lstrip()
            found[PYTHON_CHECKS] = f'"""The suite\'s Python assertions."""\n\n{imports}\n\n\n{body}\n'
        return found


def support_files(
    config: Config, written: dict[str, str], renamed: dict[str, str], parses: bool
) -> dict[str, str]:
    """Those of the fixed adapters that the files in `written` use."""
    root = config.from_out(config.file).removesuffix(config.file.name)
    values = {
        "root": f"../{root}".rstrip("/"),
        "renamed": renamed,
        "not_vars": _NOT_VARS,
        "parses_output": parses,
    }
    found: dict[str, str] = {}
    sources = [text for path, text in written.items() if path.startswith(FOLDER)]
    for source in sources:
        needed = re.findall(r'require\("\./(\w+\.cjs)"\)', source)
        if re.search(r"^from promptfoo_support |^const \{.*\bpython\b.*require", source, re.MULTILINE):
            needed.append("promptfoo_support.py")
        for name in needed:
            if name in (*_EXPORTS, "promptfoo_support.py") and f"{FOLDER}/{name}" not in found:
                text = (files("gate.importers") / FOLDER / f"{name}.in").read_text("utf-8")
                for key, value in values.items():
                    text = text.replace(f'"@{key}"', json.dumps(value, ensure_ascii=False))
                found[f"{FOLDER}/{name}"] = text
                sources.append(text)
    return found
