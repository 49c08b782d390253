"""Recorded model calls are saved with their baseline. With any other run's, a model's drift would be blamed
on a pull request."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from gate.files import make_folder
from gate.github.action import shards
from gate.github.action.inputs import Inputs
from gate.github.context import warn
from gate.tasks.replay.recordings import RecordingFile

FILE, TABLE = RecordingFile.file_name, RecordingFile.table
MAX_IDLE_DAYS = 14  # every baseline is an artifact, so requests that the app no longer makes must not pile up


def add(source: Path, target: Path) -> None:
    """Add one folder's recordings to another's. Where both have a request, the source's reply is kept."""
    if (target / FILE).exists():
        _execute(f"REPLACE INTO {TABLE} SELECT * FROM other.{TABLE}", target, source)
    else:
        for file in source.glob(f"{FILE}*"):  # a killed run leaves its last writes in a second file
            make_folder(target)
            shutil.copy(file, target)


def move_to_baseline(inputs: Inputs) -> None:
    add(inputs.verdicts_folder, inputs.baseline_folder)
    unused = f"day < (SELECT max(day) FROM {TABLE}) - {MAX_IDLE_DAYS}"
    _execute(f"DELETE FROM {TABLE} WHERE {unused}; VACUUM", inputs.baseline_folder)
    _remove(inputs.verdicts_folder)


def move_to_shard(inputs: Inputs) -> None:
    """Only shard 1 passes on the baseline's recordings. From the others, they could replace a fresh one."""
    if not shards.label(inputs).startswith("1of"):
        keep_new(inputs)
    add(inputs.verdicts_folder, inputs.out)
    _remove(inputs.verdicts_folder)


def keep_new(inputs: Inputs) -> None:
    """Leave in the verdict cache only the recordings that the baseline lacks, for the next push to reuse."""
    shared = f"(key, checksum) IN (SELECT key, checksum FROM other.{TABLE})"
    _execute(
        f"DELETE FROM {TABLE} WHERE {shared}; VACUUM", inputs.verdicts_folder, inputs.baseline_recordings
    )


def _remove(folder: Path) -> None:
    for file in folder.glob(f"{FILE}*"):
        file.unlink()


def _execute(script: str, folder: Path, other: Path | None = None) -> None:
    if not all((each / FILE).exists() for each in (folder, other) if each):
        return
    try:
        with closing(sqlite3.connect(folder / FILE)) as database:
            if other:
                database.execute("ATTACH ? AS other", [str(other / FILE)])
            database.executescript(script)
    except sqlite3.Error as error:
        warn(f"Some recorded model calls cannot be used: {error}")
