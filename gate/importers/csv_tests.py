"""promptfoo's tests in a table, where columns such as `__expected` hold the assertions."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gate.errors import SetupError, Where
from gate.suite import limits

_TYPES = (
    "i?contains(-all|-any)?|(contains|is)-(json|html|sql|xml|refusal|valid-[a-z-]+)|equals|regex|starts-with"
    "|llm-rubric|g-eval|factuality|model-graded-[a-z]+|answer-relevance|context-[a-z]+|similar|classifier"
    "|levenshtein|rouge-n|bleu|gleu|meteor|latency|cost|perplexity(-score)?|word-count|moderation|webhook"
    "|finish-reason|javascript|python|ruby|grade|fn|eval"
)
_ASSERTION = re.compile(rf"(?s)(?P<type>(not-)?({_TYPES}))(\((?P<threshold>[\d.]+)\))?(:(?P<value>.*))?")
_OTHER_NAMES = {"grade": "llm-rubric", "fn": "javascript", "eval": "javascript"}


def read_table(text: str, file: str) -> Iterator[tuple[dict[str, Any], Where]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text), limits.SUITE_BYTES))
    reader = csv.DictReader(io.StringIO(text, newline=""), restval="")
    for row in reader:
        where = Where(file, reader.line_num)
        if None in row:
            raise SetupError("this row has more cells than the header", "Quote cells with commas.", where)
        yield _test({name.strip(): cell for name, cell in row.items()}), where


def comma_separated(text: str) -> list[str]:
    cells = next(csv.reader([text.replace("\n", " ")], skipinitialspace=True), [])
    return [cell.strip() for cell in cells if cell.strip()]


def _test(row: dict[str, str]) -> dict[str, Any]:
    test: dict[str, Any] = {"vars": {}, "assert": [], "options": {}, "metadata": {}}
    for name, cell in row.items():
        if not name.startswith("__"):
            test["vars"][name] = cell
        elif not cell.strip() or name == "__metric":
            continue
        elif name.startswith("__expected"):
            test["assert"].append(_assertion(cell.strip()) | {"metric": row.get("__metric") or None})
        elif name.startswith("__metadata:"):
            key = name.removeprefix("__metadata:")
            test["metadata"][key.removesuffix("[]")] = comma_separated(cell) if key.endswith("[]") else cell
        elif name in ("__prefix", "__suffix"):
            test["options"][name[2:]] = cell
        elif not name.startswith("__config:"):
            test[name[2:]] = _number(cell) if name == "__threshold" else cell
    for position, assertion in enumerate(test["assert"], 1):
        for column in (f"__expected{position}", "__expected" if position == 1 else ""):
            if threshold := row.get(f"__config:{column}:threshold"):
                assertion["threshold"] = _number(threshold)
    return test


def _number(cell: str) -> float | str:
    with suppress(ValueError):
        return float(cell)
    return cell


def _assertion(cell: str) -> dict[str, Any]:
    if re.fullmatch(r"file://.*\.([cm]?[jt]s|py)(:\w+)?", cell):
        return {"type": "python" if re.search(r"\.py(:|$)", cell) else "javascript", "value": cell}
    if not (found := _ASSERTION.fullmatch(cell)):
        return {"type": "equals", "value": cell}
    return {
        "type": _OTHER_NAMES.get(found["type"], found["type"]),
        "value": found["value"] and found["value"].strip(),
        "threshold": found["threshold"] and _number(found["threshold"]),
    }
