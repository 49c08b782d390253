"""The rows of a dataset file, whatever its format."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gate.dataset.columns import Row
from gate.dataset.json_reader import JsonDocument, read_json_lines
from gate.dataset.layouts import Items, list_key, listed_cases, mapping_cases
from gate.dataset.parquet_reader import read_parquet
from gate.errors import SetupError, Where
from gate.suite.schema import DatasetFile
from gate.suite.source import bounded_lines, open_text, read_document
from gate.suite.values import locate
from gate.suite.yaml_reader import read_yaml


def read_rows(path: Path, spec: DatasetFile) -> Iterator[Row]:
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        fix = "Save it as .jsonl, .json, .yaml, .csv, .tsv, .xlsx or .parquet."
        raise SetupError("gate does not read this kind of file", fix, Where(str(path)))
    if spec.sheet is not None and reader is not _workbook:
        raise SetupError("`sheet` is set, but this file is no workbook", "Remove `sheet`.", Where(str(path)))
    for values, where in reader(path, spec):
        if not isinstance(values, dict):
            raise SetupError("this is not a case", 'A case has named fields: {"input": "…"}.', where)
        yield Row(values, where)


def _json_lines(path: Path, spec: DatasetFile) -> Items:
    with open_text(path, spec.encoding) as file:
        if not re.match(r"\s*(\[|\{ *\n)", file.read(64)):
            file.seek(0)
            yield from read_json_lines(bounded_lines(file), str(path))
            return
    yield from _json(path, spec)  # an array, or indented objects, under the wrong extension


def _json(path: Path, spec: DatasetFile) -> Items:
    document = JsonDocument(read_document(path, spec.encoding), str(path))
    if document.at("{"):
        first, where = document.value()
        if not document.finished():
            yield first, where
        elif key := list_key(first, spec.columns):
            first[key] = None  # read again, for each case's line
            document = JsonDocument(document.text, document.file)
            document.enter(key)
            yield from listed_cases(first, document.items())
            return
        else:
            yield from mapping_cases(first, where, spec.columns)
    while not document.finished():  # pandas and `datasets` write JSON Lines to .json files
        yield from document.items() if document.at("[") else [document.value()]


def _yaml(path: Path, spec: DatasetFile) -> Items:
    written = read_yaml(read_document(path, spec.encoding), str(path))
    where = Where(str(path), 1)
    if isinstance(written, dict):
        where = locate(written, where, next(iter(written), ""))
        if key := list_key(written, spec.columns):
            yield from listed_cases(written, _with_lines(written[key], where))
        else:
            yield from mapping_cases(written, where, spec.columns)
    elif isinstance(written, list):
        yield from _with_lines(written, where)
    elif written is not None:
        yield written, where


def _with_lines(items: list[Any], where: Where) -> Items:
    return ((item, locate(items, where, index)) for index, item in enumerate(items))


def _delimited(path: Path, spec: DatasetFile) -> Items:
    from gate.dataset.csv_reader import read_delimited

    return read_delimited(path, spec)


def _workbook(path: Path, spec: DatasetFile) -> Items:
    from gate.dataset.xlsx_reader import read_workbook

    return read_workbook(path, spec)


_READERS = {
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".json": _json,
    ".yaml": _yaml,
    ".yml": _yaml,
    ".csv": _delimited,
    ".tsv": _delimited,
    ".xlsx": _workbook,
    ".xlsm": _workbook,
    ".parquet": read_parquet,
}
