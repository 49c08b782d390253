"""JSON and JSON Lines, with the line on which each case starts."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

from gate.errors import SetupError, Where
from gate.suite import limits
from gate.suite.values import Number

_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise SetupError(f"the key `{key}` is repeated", "Keep one of the two.")
            seen.add(key)
    return mapping


def _refuse_constant(name: str) -> NoReturn:
    raise SetupError(f"{name} is not a JSON value", "Write null for a missing value, or quote it as text.")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_unique_keys, parse_float=Number, parse_constant=_refuse_constant, strict=False
)


def decode(text: str, start: int = 0) -> tuple[Any, int]:
    """The value that starts at an offset, and where it ends. Bad syntax raises JSONDecodeError."""
    try:
        value, end = _DECODER.raw_decode(text, start)
        if _SURROGATE.search(text, start, end):
            json.dumps(value, ensure_ascii=False).encode()
    except RecursionError:
        raise limits.too_deep() from None
    except UnicodeEncodeError as error:
        cause = f"\\u{ord(error.object[error.start]):04x} is half of a character (a lone surrogate)"
        raise SetupError(cause, "Remove it; the text was probably cut in the middle of an emoji.") from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise SetupError("a number is too long", "Put it in quotes to make it text.") from None
    return value, end


def read_json_lines(lines: Iterable[str], file: str) -> Iterator[tuple[Any, Where]]:
    for number, line in enumerate(lines, 1):
        text = line.lstrip("\ufeff").strip()  # files joined with `cat` keep their byte-order marks
        if not text:
            continue
        where = Where(file, number)
        try:
            value, end = decode(text)
            if end < len(text):
                raise json.JSONDecodeError("Extra data", text, end)
        except json.JSONDecodeError as error:
            fix = "Each line must be one whole JSON object, with no comma after it."
            raise _invalid(error, fix, where) from error
        except SetupError as error:
            raise SetupError(error.cause, error.fix, where) from error
        yield value, where


class JsonDocument:
    """Walks the outer levels of a JSON text, since the decoder does not say where a value was."""

    def __init__(self, text: str, file: str) -> None:
        self.text, self.file = text, file
        self.offset, self._counted, self._line = 0, 0, 1

    def at(self, symbol: str) -> bool:
        self._skip_space()
        return self.text.startswith(symbol, self.offset)

    def finished(self) -> bool:
        self._skip_space()
        return self.offset == len(self.text)

    def value(self) -> tuple[Any, Where]:
        self._skip_space()
        self._line += self.text.count("\n", self._counted, self.offset)
        self._counted, where = self.offset, Where(self.file, self._line)
        try:
            value, self.offset = decode(self.text, self.offset)
        except json.JSONDecodeError as error:
            raise _invalid(error, "", Where(self.file, error.lineno)) from error
        except SetupError as error:
            raise SetupError(error.cause, error.fix, where) from error
        return value, where

    def items(self) -> Iterator[tuple[Any, Where]]:
        self._expect("[")
        while not self.at("]"):
            yield self.value()
            if not self.at("]"):
                self._expect(",")
        self._expect("]")

    def enter(self, key: str) -> None:
        """Move to the value of a key that the object here is known to have."""
        self._expect("{")
        while self.value()[0] != key:
            self._expect(":")
            self.value()
            self._expect(",")
        self._expect(":")

    def _expect(self, symbol: str) -> None:
        if not self.at(symbol):
            error = json.JSONDecodeError(f"Expecting '{symbol}'", self.text, self.offset)
            raise _invalid(error, "", Where(self.file, error.lineno))
        self.offset += 1

    def _skip_space(self) -> None:
        if space := _SPACE.match(self.text, self.offset):
            self.offset = space.end()


def _invalid(error: json.JSONDecodeError, fix: str, where: Where) -> SetupError:
    problem = error.msg[0].lower() + error.msg[1:].removesuffix(" at")
    if error.doc.startswith("```", error.pos):
        fix = "Remove the ``` lines."
    elif error.doc.startswith(("//", "/*", "#"), error.pos):
        fix = "Remove the comment: JSON has none."
    return SetupError(f"this is not valid JSON: {problem} at column {error.colno}", fix, where)
