"""Lists and objects that were written into a table's cell."""

import json
import re
import warnings
from contextlib import suppress
from typing import Any

from gate.dataset.json_reader import decode
from gate.errors import SetupError

YES_OR_NO = {
    **dict.fromkeys(("true", "yes", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "n", "0", "0.0", ""), False),
}
_PYTHON_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""


class Cells(dict[str, Any]):
    """A table's row: every value is text, even one that spells a list."""

    __slots__ = ()


def structure_in(cell: str) -> Any:
    """The list or object that a cell spells, in JSON or as pandas writes it. Other text is returned as is."""
    text = cell.strip()
    if text[:1] + text[-1:] not in ("[]", "{}"):
        return cell
    for read in (str, _python_to_json):
        try:
            spelled = read(text)
            value, end = decode(spelled)
        except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
            continue
        except SetupError:
            if '"' in text or "'" in text:
                raise
            break  # text such as [NaN]
        if end == len(spelled):
            return value
    return cell


def loosely_parsed(cell: str) -> Any:
    """Like `structure_in`, for a cell that may well be free text: flawed JSON stays text."""
    if cell.lstrip().startswith(("[", "{")):
        with suppress(SetupError):
            return structure_in(cell)
    return cell


def _python_to_json(text: str) -> str:
    import ast

    if "'" not in text and '"' not in text:
        raise ValueError("no string in it")
    # NumPy puts no commas between the items, and Python would join such strings into one.
    text = re.sub(rf"({_PYTHON_STRING})(\s+(?=['\"]))?", lambda m: f"{m[1]}," if m[2] else m[1], text)
    if "array(" in text:
        text = re.sub(rf"({_PYTHON_STRING})|array\(|,\s*dtype=[^)]*\)|\)", lambda m: m[1] or "", text)
    with warnings.catch_warnings(action="ignore"):  # about unknown escapes
        return json.dumps(ast.literal_eval(text))
