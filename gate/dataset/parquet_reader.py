"""Parquet, through the `parquet` extra. A row's number stands in for its line."""

import math
from collections.abc import Iterator
from datetime import date, time
from pathlib import Path
from typing import Any

from gate.errors import SetupError, Where
from gate.extras import require_extra
from gate.suite import limits
from gate.suite.schema import DatasetFile


def read_parquet(path: Path, spec: DatasetFile) -> Iterator[tuple[Any, Where]]:
    where = Where(str(path))
    require_extra("a Parquet file", "parquet", where)
    from pyarrow import ArrowException, parquet

    try:
        with parquet.ParquetFile(path) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            if sum(group.total_byte_size for group in groups) > limits.DOCUMENT_BYTES:
                raise limits.too_large(where)
            names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
            batches = file.iter_batches(1024, columns=names)
            rows = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="strict"))
            for number, row in enumerate(rows, 1):
                place = Where(where.file, number)
                yield {name: _as_json(value, name, place) for name, value in row.items()}, place
    except (ArrowException, OSError, ValueError, KeyError) as error:
        fix = "Export it again. If Git LFS stores it, run `git lfs pull`."
        raise SetupError(f"cannot read this as a Parquet file ({error})", fix, where) from error


def _as_json(value: Any, column: str, where: Where) -> Any:
    if isinstance(value, dict):
        return {str(key): _as_json(item, column, where) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_json(item, column, where) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None  # pandas writes NaN for a missing number
    if isinstance(value, bytes):
        fix = "Remove the column, or store it as text."
        raise SetupError(f"the column `{column}` holds binary data", fix, where)
    if isinstance(value, date | time):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int) else str(value)
