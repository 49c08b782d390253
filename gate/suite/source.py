"""Opening a user's text file in its stated encoding."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from gate.errors import SetupError, Where
from gate.suite import limits

ENCODING_FIX = "Save it as UTF-8, or state a dataset's encoding: `dataset: {path: FILE, encoding: cp1252}`."


@contextmanager
def open_text(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding) as file:
            start = file.read(64)
            if "\0" in start[:2]:  # UTF-16 without a byte-order mark is valid UTF-8
                raise UnicodeError
            file.seek(0)
            if start.startswith("\ufeff"):
                file.read(1)
            yield file
    except OSError as error:
        raise SetupError(f"cannot read this file: {error.strerror}", "", Where(str(path))) from error
    except UnicodeError as error:
        raise _misencoded(path, encoding) from error


def read_document(path: Path, encoding: str) -> str:
    with open_text(path, encoding) as file:
        if path.stat().st_size > limits.DOCUMENT_BYTES:
            raise limits.too_large(Where(str(path)))
        return file.read()


def bounded_lines(file: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(partial(file.readline, limits.LINE_CHARACTERS + 1), ""), 1):
        if len(line) > limits.LINE_CHARACTERS:
            raise limits.too_long("line", Where(file.name, number))
        yield line


def _misencoded(path: Path, encoding: str) -> SetupError:
    with path.open("rb") as file:
        content, line, fix = file.read(limits.LINE_CHARACTERS), None, ENCODING_FIX
    try:
        codecs.getincrementaldecoder(encoding)().decode(content)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "replace").count("\n") + 1
    except UnicodeError:  # such as UTF-16 with no byte-order mark
        pass
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        fix = "It starts with the mark of UTF-16. " + fix.replace("cp1252", "utf-16")
    return SetupError(f"this file is not in the {encoding.upper()} encoding", fix, Where(str(path), line))
