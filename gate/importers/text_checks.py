"""promptfoo's assertions on text, as gate's scorers or, where their meanings differ, as JavaScript."""

import re
from typing import Any

from gate.errors import SetupError
from gate.importers.code import literal
from gate.importers.csv_tests import comma_separated
from gate.importers.findings import number
from gate.importers.nunjucks import dump, js_text
from gate.suite.values import as_json
from gate.suite.yaml_reader import read_yaml

_CONTAINS = re.compile(r"(i?)contains(?:-(all|any))?")


def built_in(kind: str, value: Any, negated: bool) -> dict[str, Any] | None:
    if found := _CONTAINS.fullmatch(kind):
        return _contains(_texts(value, found[2]), found[2], bool(found[1]), negated)
    if negated:
        return None
    if kind == "equals" and (text := dump(value) if isinstance(value, dict | list) else js_text(value)):
        return {"exact": text}
    if kind in ("regex", "starts-with"):
        (text,) = _texts(value, None)
        return {"regex": text if kind == "regex" else f"^{_escaped(text)}"}
    if kind == "is-json":
        schema = as_json(read_yaml(value, "the schema")) if isinstance(value, str) else value
        return {"json_schema": {"schema": schema} if schema else None}
    return None


def expression(kind: str, value: Any, output: str) -> str | None:
    """JavaScript that is true if the text in `output` passes."""
    if found := _CONTAINS.fullmatch(kind):
        texts = [text.lower() if found[1] else text for text in _texts(value, found[2])]
        output += ".toLowerCase()" if found[1] else ""
        if len(texts) == 1:
            return f"{output}.includes({literal(texts[0])})"
        return f"{dump(texts)}.{'some' if found[2] == 'any' else 'every'}((text) => {output}.includes(text))"
    if kind == "equals" and isinstance(value, dict | list):
        return f'require("node:util").isDeepStrictEqual(parsed({output}), {dump(value)})'
    if kind == "equals":
        return f"{output} === {literal(js_text(value))}"
    if kind == "regex":
        pattern = re.sub(r"(?s)(\\.)|/", lambda found: found[1] or r"\/", _texts(value, None)[0])
        return "/" + pattern.replace("\n", r"\n") + f"/.test({output})"
    if kind == "starts-with":
        return f"{output}.startsWith({literal(js_text(value))})"
    if kind == "is-json" and not value:
        return f"parsed({output}) !== undefined"
    if kind == "word-count":
        words = rf"({output}.match(/\S+/g) ?? []).length"
        bounds = value if isinstance(value, dict) else {"min": value, "max": value}
        signs = {"min": ">=", "max": "<="}
        return " && ".join(
            f"{words} {signs[key]} {number(bounds[key], key)}" for key in signs if key in bounds
        )
    return None


def _texts(value: Any, quantifier: str | None) -> list[str]:
    if quantifier and isinstance(value, str):
        value = comma_separated(value)
    elif not quantifier and isinstance(value, list | dict):
        raise SetupError("its `value` is not text")
    texts = [js_text(item) for item in (value if isinstance(value, list) else [value])]
    if not any(texts):
        raise SetupError("its `value` is empty")
    return texts


def _contains(
    texts: list[str], quantifier: str | None, any_case: bool, negated: bool
) -> dict[str, Any] | None:
    # gate's `contains` does not find a number inside another, and promptfoo's does.
    has_number = any(text[:1].isdecimal() or text[-1:].isdecimal() for text in texts)
    if not all(texts) or (negated and (has_number or (quantifier == "all" and len(texts) > 1))):
        return None
    kind = "not_contains" if negated else "regex" if has_number else "contains"
    texts = [_escaped(text) for text in texts] if has_number else texts
    key = "any" if quantifier == "any" and not negated else "value"
    options: dict[str, Any] = {key: texts if quantifier else texts[0]}
    if any_case:
        options["ignore_case"] = True
    return {kind: options["value"] if options.keys() == {"value"} else options}


def _escaped(text: str) -> str:
    return re.sub(r"[\\.^$*+?()[\]{}|]", r"\\\g<0>", text)
