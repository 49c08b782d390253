"""Finding the `.env` files that an app may load."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from gate.git import repository_root


def read_env_files(folders: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    """Each one in these folders and above them, up to the repository's root, with its text."""
    searched: set[Path] = set()
    for folder in (Path(os.path.realpath(folder)) for folder in folders):
        root = repository_root(folder)
        searched.update(one for one in (folder, *folder.parents) if not root or one.is_relative_to(root))
    for file in (file for folder in searched for file in folder.glob(".env*")):
        with suppress(OSError):
            if file.is_file() and file.suffix not in (".example", ".sample", ".template"):
                yield file, file.read_text("utf-8-sig", errors="replace")
