"""The forms of a suite's `dataset` key, and the files that they name."""

import glob
import io
from pathlib import Path
from typing import Any

from gate.errors import SetupError, Where, suggest
from gate.suite.field_names import FIELDS, is_field
from gate.suite.schema import DatasetFile
from gate.suite.validation import unknown_key, validate
from gate.suite.values import locate

Part = tuple[DatasetFile | dict[str, Any], Where]  # files to read, or one inline case


def dataset_parts(written: Any, where: Where) -> list[Part]:
    if not written:
        raise SetupError("the dataset has no cases", "Give `dataset` a path, or a list of cases.", where)
    if not isinstance(written, list):
        return [(_parse_file(written, where), where)]
    places = [locate(written, where, index) for index in range(len(written))]
    return [
        (item if _is_case(item) else _parse_file(item, place), place)
        for item, place in zip(written, places, strict=True)
    ]


def matching_files(pattern: str, suite: Path, where: Where) -> list[Path]:
    named = suite.parent / pattern
    try:
        if named.is_file():
            return [named]
        found = [suite.parent / name for name in glob.glob(pattern, root_dir=suite.parent, recursive=True)]
    except OSError, ValueError:  # too long to be a path, or with a NUL in it
        raise SetupError("this is not a path", "Write a case as `- input: TEXT`.", where) from None
    own = {suite.name, f"{suite.stem}.labels.jsonl", f"{suite.stem}.agreement.json"}
    files = [
        file
        for file in sorted(found)
        if file.is_file()
        and not file.name.startswith("~$")  # Excel's lock on an open workbook
        and not (file.name in own and file.parent.samefile(suite.parent))
    ]
    if files:
        return files
    if named.is_dir():
        raise SetupError(f"`{pattern}` is a folder", f"Use a glob: `{Path(pattern) / '*.jsonl'}`.", where)
    nearest = suggest(named.name, (file.name for file in named.parent.glob("*.*") if file.name not in own))
    fix = f"Paths are relative to the suite file. {nearest if nearest.endswith('?') else ''}".rstrip()
    raise SetupError(f"no dataset file matches `{pattern}`", fix, where)


def _is_case(item: Any) -> bool:
    if not isinstance(item, dict):
        return False
    return item.keys().isdisjoint(DatasetFile.model_fields) or any(map(is_field, item))


def _parse_file(written: Any, where: Where) -> DatasetFile:
    if isinstance(written, str) and written:
        return DatasetFile.model_construct(path=written, columns={})  # faster than building the validator
    spec = validate(DatasetFile, written if isinstance(written, dict) else {"path": written}, where)
    for field, column in spec.columns.items():
        if field not in (*FIELDS, "turns"):
            error = unknown_key(field, FIELDS, locate(written, where, "columns", field))
            fix = f"gate's name comes first: `{column}: {field}`." if column in FIELDS else error.fix
            raise SetupError(error.cause, fix, error.where)
    try:
        io.TextIOWrapper(io.BytesIO(), spec.encoding)
    except LookupError, ValueError:
        fix = suggest(spec.encoding, ("utf-8", "utf-16", "cp1252", "latin-1", "shift_jis", "gb18030"))
        place = locate(written, where, "encoding")
        raise SetupError(f"unknown encoding `{spec.encoding}`", fix, place) from None
    return spec
