"""A suite as the YAML that a person would write."""

import re
from itertools import chain, count
from typing import Any

import yaml

from gate.importers.assertions import Scorer
from gate.importers.nunjucks import is_template, texts_in
from gate.importers.tests import FileVariable
from gate.scorers.registry import SCORERS
from gate.suite import limits
from gate.text import dig

WIDTH = 110
INLINE_CASES = 100


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def represent_text(self, text: str) -> yaml.Node:
        style = None
        if re.search(r"[\x85\u2028\u2029]|\n\s*\n\Z|\A\s*\n", text):
            style = '"'  # a block would not keep these line breaks
        elif "\n" in text:
            style = "|"
        elif re.fullmatch(r"[-\d.eE+]+", text):
            style = "'"  # to gate, as to YAML 1.2, `1e3` is a number
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)

    def represent_items(self, items: list[Any]) -> yaml.Node:
        is_short = len(repr(items)) < 80 and not any(isinstance(item, dict | list) for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=is_short)

    def represent_options(self, options: dict[str, Any]) -> yaml.Node:
        is_short = isinstance(options, FileVariable) or ("ignore_case" in options and len(repr(options)) < 90)
        return self.represent_mapping("tag:yaml.org,2002:map", options, flow_style=is_short)


_Dumper.add_representer(str, _Dumper.represent_text)
_Dumper.add_representer(list, _Dumper.represent_items)
_Dumper.add_representer(dict, _Dumper.represent_options)
_Dumper.add_representer(FileVariable, _Dumper.represent_options)


def as_yaml(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=WIDTH)


def cases_yaml(rows: list[dict[str, Any]], indent: str = "") -> str:
    return "\n".join(re.sub(r"(?m)^(?=.)", indent, as_yaml([row])) for row in rows)


def comment(lines: list[str]) -> str:
    return "".join(f"# {part}\n" for line in lines for part in printable(line).splitlines())


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def needs_a_file(rows: list[dict[str, Any]], is_shared: bool) -> bool:
    """Cases that each have code of their own stay in the suite while they fit, beside that code."""
    code = {repr(scorer) for row in rows for scorer in row.get("scorers", ()) if _needs_the_suite(scorer)}
    if len(code) <= INLINE_CASES and (is_shared or len(rows) > INLINE_CASES):
        return True
    return len(cases_yaml(rows, "  ").encode()) > limits.SUITE_BYTES * 0.95


def arranged(
    scorers: list[Scorer], rows: list[dict[str, Any]], in_file: bool
) -> tuple[list[Any], list[dict[str, Any]]]:
    """The suite's scorers and the cases, with no name twice. A dataset file may not hold code."""
    taken = set(SCORERS)
    of_suite = [_named(scorer, taken) for scorer in _merged(scorers)]
    moved: dict[str, str] = {}
    for row in rows if in_file else ():
        for scorer in filter(_needs_the_suite, row.get("scorers", ())):
            if repr(scorer) not in moved:
                named = _named({**scorer, "name": scorer.get("name") or _name_for(scorer)}, taken)
                moved[repr(scorer)] = named["name"]
                of_suite.append(named | {"only_if_named": True})
    cases = []
    for row in rows:
        own, in_row = _merged(row.get("scorers", [])), set[str]()
        listed = [moved.get(repr(scorer)) or _short(_named(scorer, in_row, taken)) for scorer in own]
        cases.append(row | {"scorers": listed} if listed else row)
    return [_short(scorer) for scorer in of_suite], cases


def _merged(scorers: list[Scorer]) -> list[Scorer]:
    """Neighbours that each look for one text become one list."""
    merged: list[Scorer] = []
    for scorer in scorers:
        earlier, later = (_search(each) for each in (merged[-1] if merged else {}, scorer))
        if earlier and later and earlier[0] == later[0]:
            (kind, any_case, name), texts = later[0], earlier[1] + later[1]
            options = {"value": texts, "ignore_case": True} if any_case else texts
            merged[-1] = {kind: options} | ({"name": name} if name else {})
        else:
            merged.append(scorer)
    return merged


def _search(scorer: Scorer) -> tuple[tuple[str, Any, Any], list[str]] | None:
    kind = next(iter(scorer), "")
    if kind not in ("contains", "not_contains") or dig(scorer, kind, "any") or _needs_the_suite(scorer):
        return None
    texts = texts_in(dig(scorer, kind, "value") or scorer[kind])
    return (kind, dig(scorer, kind, "ignore_case"), scorer.get("name")), texts


def _needs_the_suite(scorer: Scorer) -> bool:
    reads_a_file = dig(scorer, "json_schema", "schema", kind=str)
    return bool(scorer.keys() & {"javascript", "python", "judge"} or reads_a_file) or any(
        map(is_template, texts_in(scorer))
    )


def _name_for(scorer: Scorer) -> str:
    kind, options = next(iter(scorer.items()))
    found = re.fullmatch(r"adapters/.*:(\w+)", str(options))
    return found[1] if found else f"{kind}-check"


def _named(scorer: Scorer, taken: set[str], also_taken: set[str] | None = None) -> Scorer:
    if not (wanted := scorer.get("name")):
        return scorer
    names = chain([wanted], (f"{wanted} {number}" for number in count(2)))
    name = next(name for name in names if name not in taken and name not in (also_taken or ()))
    taken.add(name)
    return scorer | {"name": name}


def _short(scorer: Scorer) -> Any:
    kind, options = next(iter(scorer.items()))
    if options is not None:
        return scorer
    return {kind: {key: value for key, value in scorer.items() if key != kind}} if len(scorer) > 1 else kind
