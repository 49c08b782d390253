"""Values on disk, by key. A cache that is damaged, locked or read-only costs only time."""

import os
import sqlite3
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from gate.errors import SetupError
from gate.files import make_folder

MOST_BYTES = 256_000_000
LOCK_SECONDS = 5.0

_SET_UP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS {table} (key TEXT PRIMARY KEY, value BLOB, checksum INTEGER, day INTEGER);
"""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Cache:
    """Each value is its own transaction, so a killed run keeps all that it paid for."""

    file_name: ClassVar[str]
    table: ClassVar[str]

    def __init__(self, folder: Path | None, most_bytes: int = MOST_BYTES) -> None:
        self._file = folder / self.file_name if folder else None
        self._most_bytes = most_bytes
        self._database: sqlite3.Connection | None = None
        self._rebuilt = False
        self._today = int(time.time() // 86400)
        self._reused: list[tuple[int, str]] = []
        self.is_new = not (self._file and os.path.exists(self._file))
        self.problem: str | None = None

    def get(self, key: str) -> bytes | None:
        row = self._execute(f"SELECT value, checksum, day FROM {self.table} WHERE key = ?", key)
        if row is None or not isinstance(row[0], bytes) or _checksum(key, row[0]) != row[1]:
            return None
        if row[2] != self._today:
            self._reused.append((self._today, key))
        return row[0]

    def put(self, key: str, value: bytes) -> None:
        self._execute(
            f"REPLACE INTO {self.table} VALUES (?, ?, ?, ?)", key, value, _checksum(key, value), self._today
        )

    def close(self) -> None:
        if self._database is None:
            return
        with suppress(sqlite3.Error):
            self._database.execute("BEGIN IMMEDIATE")
            self._database.executemany(f"UPDATE {self.table} SET day = ? WHERE key = ?", self._reused)
            self._database.execute("COMMIT")
            self._drop_least_recent(self._database)
        self._database.close()

    def _drop_least_recent(self, database: sqlite3.Connection) -> None:
        (size,) = database.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        ).fetchone()
        if size > self._most_bytes:
            surplus = 1 - 0.75 * self._most_bytes / size
            database.execute(
                f"DELETE FROM {self.table} WHERE rowid IN (SELECT rowid FROM {self.table} "
                f"ORDER BY day, rowid LIMIT (SELECT CAST(count(*) * ? AS INTEGER) + 1 FROM {self.table}))",
                (surplus,),
            )
            database.execute("VACUUM")

    def _execute(self, statement: str, *values: Any) -> Any:
        while self._file:
            try:
                return (self._database or self._open(self._file)).execute(statement, values).fetchone()
            except (sqlite3.Error, SetupError) as error:
                self._recover(self._file, error)
        return None

    def _open(self, file: Path) -> sqlite3.Connection:
        make_folder(file.parent)
        self._database = sqlite3.connect(file, timeout=LOCK_SECONDS, isolation_level=None)
        # Two runs that create the file together collide without waiting for the lock.
        for _ in range(20):
            try:
                self._database.executescript(_SET_UP.format(table=self.table))
                break
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                time.sleep(0.05)
        return self._database

    def _recover(self, file: Path, error: Exception) -> None:
        """Start a damaged cache again, once. After any other error, go on without one."""
        if self._database:
            self._database.close()
            self._database = None
        if (
            getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGED
            and not self._rebuilt
        ):
            self._rebuilt = True
            for suffix in ("", "-wal", "-shm"):
                with suppress(OSError):
                    file.with_name(file.name + suffix).unlink()
        else:
            self._file, self.problem = None, str(error).partition("\n")[0]


def _checksum(key: str, value: bytes) -> int:
    return zlib.crc32(key.encode() + value)
