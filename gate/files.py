"""The names of a run's files, writing one so that no reader sees half of it, and how many may be open."""

import os
import resource
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gate.errors import SetupError, Where

RUN_FILE = "run.json"
NOT_STARTED_FILE = "not-started.json"
RENDERED_FILES = ("comment.md", "report.html", "junit.xml")
WANTED_OPEN_FILES = 10_240


@contextmanager
def file_errors(cause: str, fix: str, path: Path | str) -> Iterator[None]:
    """Report an OSError as a problem that the user can mend."""
    try:
        yield
    except OSError as error:
        raise SetupError(f"{cause}: {error.strerror}", fix, Where(str(path))) from error


def write_atomically(path: Path, *parts: str | bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.writelines(part.encode() if isinstance(part, str) else part for part in parts)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def make_folder(folder: Path) -> None:
    """Create a folder to write into. One under `.gate/` is kept out of git."""
    with file_errors("cannot create this folder", "Choose a folder that you can write to.", folder):
        folder.mkdir(parents=True, exist_ok=True)
        for state in (folder, *folder.parents):
            if state.name == ".gate" and not (state / ".gitignore").exists():
                (state / ".gitignore").write_text("*\n")


def default_out(suite: Path) -> Path:
    return suite.parent / ".gate" / suite.stem


def open_file_limit() -> int:
    """Raises this process's limit first, as far as the system lets it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return WANTED_OPEN_FILES
    wanted = WANTED_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, WANTED_OPEN_FILES)
    if wanted > soft:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return wanted
    return soft


def run_file(path: Path) -> Path:
    """Commands take a run as its run.json or as the folder that holds it."""
    return path / RUN_FILE if path.is_dir() else path
