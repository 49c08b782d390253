"""Environment variables in a suite's `model`, `base_url`, `url` and `headers`."""

import os
import re
from collections.abc import Mapping

from gate.errors import SetupError, Where
from gate.text import quote

_DOLLAR = re.compile(r"\$(?:\{([A-Za-z_]\w*)\}|([A-Z_][A-Z0-9_]*)\b|[${])")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def variable_names(text: str) -> list[str]:
    return [name for found in _DOLLAR.finditer(text) if (name := found[1] or found[2])]


def expand(text: str, what: str, where: Where | None = None) -> str:
    """`${NAME}` and `$NAME` are variables, and `$$` is a dollar sign. `$filter` and `$5` stay as they are."""

    def value(found: re.Match[str]) -> str:
        if found[0] == "$$":
            return "$"
        if not (name := found[1] or found[2]):
            fix = "Write ${NAME} for an environment variable, and $$ for a dollar sign."
            raise SetupError(f"{what} has a `$` that names no variable", fix, where)
        if not (held := os.environ.get(name, "").strip()):
            raise SetupError(f"{what} names {name}, which is not set", f"Set {name}.", where)
        return held

    return _DOLLAR.sub(value, text)


def expand_headers(headers: Mapping[str, str], where: Where | None = None) -> dict[str, str]:
    """With the names in lower case."""
    expanded = {}
    for name, written in headers.items():
        what = f"the header {quote(name)}"
        if not _HEADER_NAME.fullmatch(name):
            raise SetupError(f"{what} has a name that HTTP does not allow", "Use letters and hyphens.", where)
        value = expanded[name.lower()] = expand(written, what, where).strip()
        if not value.isprintable():
            raise SetupError(f"{what} holds a line break", "Keep it to one line.", where)
    return expanded
