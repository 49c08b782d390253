"""Paths into JSON, as a suite writes them: `choices[0].text`, `sources[*].id`, `$["a.b"]`, `/a/0`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

_STEP = re.compile(r"""\[(['"])(.*?)\1]|([^.\[\]$/'"]+)""")


@lru_cache(maxsize=1024)
def path_steps(path: str) -> tuple[str, ...]:
    return tuple(quoted or plain for _, quoted, plain in _STEP.findall(path))


def at_path(value: Any, path: str | Sequence[str]) -> Any:
    """None where nothing is there. `-1` is a list's last item, and `*` gives a list from all its items."""
    steps = path_steps(path) if isinstance(path, str) else path
    for position, step in enumerate(steps, 1):
        if isinstance(value, dict):
            value = value.get(step)
        elif not isinstance(value, list):
            return None
        elif step == "*":
            rest = steps[position:]
            found = [one for item in value if (one := at_path(item, rest)) is not None]
            if value and not found:
                return None
            return [one for part in found for one in part] if "*" in rest else found
        elif re.fullmatch(r"-?[0-9]{1,9}", step) and -len(value) <= int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value
