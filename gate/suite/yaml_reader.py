"""YAML as JSON values with line numbers.

Values are built from the parser's events, without recursion, so that a limit is met before memory or
the stack runs out, and so that `no`, `007` and `12:30` never become anything but text.
"""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

import yaml

from gate.errors import SetupError, Where
from gate.suite import limits
from gate.suite.values import WORDS, LinedDict, LinedList, Number, YamlKeyword

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NUMBER = re.compile(
    r"(0|-?[1-9][0-9]{0,999})|-?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
)
_CONSTANTS = WORDS | {"": None, "~": None}
_WORDS = {spell(word) for word in WORDS for spell in (str.title, str.upper)}
_STANDARD_TAG = "tag:yaml.org,2002:"
_TYPED_TAGS = {_STANDARD_TAG + name for name in ("int", "float", "bool", "null")}
_TAGS = _TYPED_TAGS | {_STANDARD_TAG + name for name in ("str", "map", "seq", "timestamp", "merge")}
_QUOTE_IT = "Put text in quotes if it holds `: ` or starts with one of { [ * & ! % @."
_MERGE = object()

# What JSON and YAML 1.2 allow but libyaml refuses or takes for a line break. The first branch skips `\\`.
_UNPARSABLE = re.compile(
    r"\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|[\x7f-\x9f\u2028\u2029\ufffe\uffff]", re.A
)


def read_yaml(text: str, file: str) -> Any:
    substitution = _Substitution(text)
    try:
        return _Builder(file, substitution).build(_Parser(substitution.text))
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or a missing colon is noticed lines after the mistake.
        unclosed = error.context_mark and re.search("quoted scalar|simple key|flow [ms]", error.context or "")
        mark = error.context_mark if unclosed else error.problem_mark
        cause = f"this is not valid YAML: {error.problem} {error.context or ''}".rstrip()
        line = mark.line + 1 if mark else 1
        if "nesting depth" in cause:  # libyaml reads ahead, and may meet its own limit first
            raise limits.too_deep(Where(file, line)) from error
        raise SetupError(cause, _syntax_fix(text, line), Where(file, line)) from error
    except yaml.YAMLError as error:
        control = re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", text)
        where = Where(file, text.count("\n", 0, control.start()) + 1 if control else None)
        fix = 'Remove it, or write it as an escape in double quotes, such as "\\x1b".'
        raise SetupError("YAML cannot hold this control character", fix, where) from error


def _syntax_fix(text: str, line: int) -> str:
    """Names the causes that cannot be seen, or that the parser's words do not suggest."""
    nearby = "\n".join(text.split("\n", line)[max(line - 2, 0) : line])
    for pattern, fix in (
        (r"^ *\t", "Indent with spaces, not tabs."),
        (r"(^[ -]*|:)\xa0", "Replace the no-break space here with an ordinary one."),
        ("^```", "Remove the ``` lines."),
        ("^(<{7}|={7}|>{7})", "Resolve the merge conflict."),
        (r'"[^"]*\\[^"nt\\]', "Use single quotes around text that holds a backslash."),
    ):
        if re.search(pattern, nearby, re.MULTILINE):
            return fix
    return f"Check the indentation. {_QUOTE_IT}"


class _Substitution:
    """Swaps the characters that libyaml mishandles for private-use ones, and back after parsing."""

    def __init__(self, text: str) -> None:
        found = sorted(set(_UNPARSABLE.findall(text)) - {"\\\\"})
        used = set(text) if found else set()
        unused = (chr(code) for code in range(0x10FFFD, 0xFFFF, -1) if chr(code) not in used)
        substitutes = dict(zip(found, unused, strict=False))
        self.text = (
            _UNPARSABLE.sub(lambda match: substitutes.get(match[0], match[0]), text) if found else text
        )
        self.originals = {ord(substitute): original for original, substitute in substitutes.items()}

    def restore(self, value: str, style: str | None) -> str:
        def original(match: re.Match[str]) -> str:
            text = self.originals.get(ord(match[0]), match[0])
            return str(json.loads(f'"{text}"')) if style == '"' and len(text) > 1 else text

        value = re.sub("[\U00010000-\U0010ffff]", original, value)
        # PyYAML indents what follows a line separator when it writes one.
        return re.sub("(?<=[\x85\u2028\u2029]) {2,}", "", value) if style == "'" else value


@dataclass(slots=True)
class _Node:
    """A value, with its size as it would be with every alias written out."""

    value: Any
    line: int
    anchor: str | None = None
    values: int = 1
    characters: int = 0
    height: int = 0
    key: Any = None  # in an open mapping, the key that awaits its value
    merged: _Node | None = None


class _Builder:
    def __init__(self, file: str, substitution: _Substitution) -> None:
        self.file, self.substitution = file, substitution
        self.anchors: dict[str, _Node | None] = {}  # None while the anchored value is still open
        self.aliased_values = self.aliased_characters = 0

    def build(self, parser: Any) -> Any:
        documents = LinedList()
        documents.lines = []
        parent = _Node(documents, 1)
        above: list[_Node] = []
        while (event := parser.get_event()) is not None:
            kind = type(event)
            if kind is yaml.ScalarEvent:
                text, line = event.value, event.start_mark.line + 1
                if self.substitution.originals and not text.isascii():
                    text = self.substitution.restore(text, event.style)
                typed = not event.style if event.tag is None else self._tag(event) in _TYPED_TAGS
                if event.anchor:
                    value = _resolve(text) if typed else text
                    self.anchors[event.anchor] = _Node(value, line, characters=len(text))
                parent.values += 1
                parent.characters += len(text)
                if parent.key is None and type(parent.value) is LinedDict:
                    self._add(parent, _MERGE if typed and text == "<<" else text, line)
                else:
                    self._add(parent, _resolve(text) if typed else text, line)
                continue
            if kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                above.append(parent)
                parent = self._open(event, depth=len(above))
                continue
            if kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                node, parent = self._close(parent), above.pop()
                line = node.line
            elif kind is yaml.AliasEvent:
                line = event.start_mark.line + 1
                node = self._follow(event.anchor, line, depth=len(above))
            else:
                continue
            parent.values += node.values
            parent.characters += node.characters
            parent.height = max(parent.height, node.height + 1)
            self._add(parent, node.value, line)
        written = [pair for pair in zip(documents, documents.lines, strict=True) if pair[0] is not None]
        if len(written) > 1:
            raise self._error("a second YAML document starts here", "Remove the `---` line.", written[1][1])
        return written[0][0] if written else None

    def _open(self, event: Any, depth: int) -> _Node:
        node = _Node(None, event.start_mark.line + 1, event.anchor, height=1)
        if depth > limits.NESTING:
            raise limits.too_deep(Where(self.file, node.line))
        if event.tag is not None:
            self._tag(event)
        if event.anchor:
            self.anchors[event.anchor] = None
        is_mapping = type(event) is yaml.MappingStartEvent
        node.value = LinedDict() if is_mapping else LinedList()
        node.value.lines = {} if is_mapping else []
        return node

    def _add(self, parent: _Node, value: Any, line: int) -> None:
        container, key = parent.value, parent.key
        if type(container) is LinedList:
            container.append(value)
            container.lines.append(line)
            if len(container) > limits.CASES:
                raise limits.too_many_cases(Where(self.file, line))
        elif key is _MERGE:
            if parent.merged:
                raise self._error("the key `<<` is repeated", "Merge several with `<<: [*a, *b]`.", line)
            parent.merged, parent.key = _Node(value, line), None
        elif key is not None:
            container[key], parent.key = value, None
        elif value is _MERGE:
            parent.key = value
        elif not isinstance(value, str):
            raise self._error("a key must be text", _QUOTE_IT, line)
        elif value in container:
            fix = f"It is also on line {container.lines[value]}. Keep one of the two."
            raise self._error(f"the key `{value}` is repeated", fix, line)
        else:
            container.lines[value], parent.key = line, value

    def _close(self, node: _Node) -> _Node:
        if node.merged:
            merged = node.merged.value
            for source in merged if isinstance(merged, list) else [merged]:
                if not isinstance(source, LinedDict):
                    raise self._error("`<<` can only merge mappings", "", node.merged.line)
                for key in source:
                    if key not in node.value:
                        node.value[key], node.value.lines[key] = source[key], source.lines[key]
        if node.anchor:
            self.anchors[node.anchor] = node
        return node

    def _follow(self, anchor: str, line: int, depth: int) -> _Node:
        if anchor not in self.anchors:
            raise self._error(f"no anchor `&{anchor}` comes before this alias", _QUOTE_IT, line)
        node = self.anchors[anchor]
        if node is None:
            cause = f"the alias `*{anchor}` is inside its own anchor, so its nesting never ends"
            raise self._error(cause, "Remove the alias.", line)
        if depth + node.height > limits.NESTING:
            raise limits.too_deep(Where(self.file, line))
        self.aliased_values += node.values
        self.aliased_characters += node.characters
        if self.aliased_values > limits.ALIASED_VALUES or self.aliased_characters > limits.ALIASED_CHARACTERS:
            limit = f"{limits.ALIASED_VALUES:,} values or {limits.ALIASED_CHARACTERS:,} characters"
            raise self._error(f"the aliases expand beyond the limit of {limit}", "Use fewer aliases.", line)
        return node

    def _tag(self, event: Any) -> str:
        if event.tag not in _TAGS:
            cause = f"the YAML tag `{event.tag.replace(_STANDARD_TAG, '!!')}` is not supported"
            raise self._error(cause, _QUOTE_IT, event.start_mark.line + 1)
        return str(event.tag)

    def _error(self, cause: str, fix: str, line: int) -> SetupError:
        return SetupError(cause, fix, Where(self.file, line))


def _resolve(text: str) -> Any:
    """What an unquoted scalar means where JSON is wanted."""
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if text in _WORDS:
        return YamlKeyword(text)
    number = _NUMBER.fullmatch(text)
    if number is None:
        return text
    if number[1]:
        return int(text)
    return Number(text) if math.isfinite(float(text)) else text
