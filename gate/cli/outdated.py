"""Marking the last run as out of date, before the slow imports and before the arguments are checked."""

import json
import os
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from gate.files import NOT_STARTED_FILE, RENDERED_FILES, RUN_FILE, default_out
from gate.git import repository_path

_REASON = "`gate run` ended before it had read the suite: it was stopped, or called wrongly."


def mark_outdated(arguments: list[str]) -> None:
    """Otherwise `gate comment` would post an earlier green after a mistyped option or an early signal."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    if "--help" in words or "-h" in words:
        return
    pairs = list(pairwise(["", *words]))
    files = (word for before, word in pairs if before != "--baseline" and _could_be_suite(word))
    suite = Path(next(files, "gate.yaml"))
    out = Path(dict(pairs).get("--out") or default_out(suite))
    with suppress(OSError):
        if (out / RUN_FILE).exists():  # it stays, as it may be this run's baseline
            (out / NOT_STARTED_FILE).write_text(
                json.dumps({"path": repository_path(suite), "reason": _REASON})
            )
            for name in RENDERED_FILES:
                (out / name).unlink(missing_ok=True)


def _could_be_suite(word: str) -> bool:
    return word.endswith((".yaml", ".yml")) or os.path.isfile(word)
