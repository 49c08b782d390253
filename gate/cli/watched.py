"""Which files `gate run --watch` follows."""

import os
import re
import stat
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from watchfiles import DefaultFilter

from gate.dataset.labels import labels_file
from gate.dataset.loader import dataset_files
from gate.errors import SetupError
from gate.git import repository_root
from gate.judges.cache import FILE as CACHE_FILE
from gate.pipeline import REPORTS
from gate.runner.options import Options
from gate.suite.loader import load_suite
from gate.tasks.registry import build_task
from gate.tasks.replay.recordings import FILE as RECORDINGS_FILE

UNWANTED_FOLDERS = {*DefaultFilter.ignore_dirs, ".gate", ".ruff_cache"}
UNWANTED_FILES = re.compile(
    "|".join([*DefaultFilter.ignore_entity_patterns, r"\.(log|tmp)$", CACHE_FILE, RECORDINGS_FILE])
)
SOURCE_CODE = re.compile(r"\.(py|[cm]?[jt]sx?|go|rs|rb|java|kt|cs|php|sh|md|j2|jinja2?|prompt|ya?ml|toml)$")


def is_wanted(name: str) -> bool:
    return name not in UNWANTED_FOLDERS and not UNWANTED_FILES.search(name)


@dataclass
class Snapshot:
    """Two of these tell what changed. File events can be lost, so they only prompt a new one."""

    files: dict[str, tuple[int, ...]] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    inputs: set[str] = field(default_factory=set)  # the files that gate itself reads

    def add(self, file: str) -> None:
        with suppress(OSError):
            found = os.stat(file)
            if stat.S_ISREG(found.st_mode):
                self.files[file] = found.st_mtime_ns, found.st_size, found.st_ino

    def changed_since(self, earlier: Snapshot) -> set[str]:
        return {file for file, _ in self.files.items() ^ earlier.files.items()}

    def sources(self, files: set[str]) -> set[str]:
        """Those that are the suite, its data or source code."""
        return {file for file in files & self.files.keys() if SOURCE_CODE.search(file)} | files & self.inputs


class Watched:
    """The suite's repository, or else its folder, and whatever the suite names outside it."""

    def __init__(self, options: Options) -> None:
        self.file = options.suite.absolute()
        self.folder = self.file.parent.resolve()
        self.reports = {str(options.out_folder.resolve() / name) for name in REPORTS}
        self.data: list[Path] = []
        self.app: list[Path] = []  # what the task names by a relative path, such as `../app/main.py`

    def scan(self) -> Snapshot:
        with suppress(SetupError):  # during a broken edit, keep following what the suite named before
            suite = load_suite(self.file)
            task = build_task(suite)
            names = (name for name in task.app_paths() if not os.path.isabs(name))
            self.app = [(self.folder / name).resolve() for name in names]
            self.data = dataset_files(suite) + [self.folder / name for name in task.files()]
        inputs = [self.file, labels_file(self.file), *self.data]
        snapshot = Snapshot(inputs={str(file.resolve()) for file in inputs})
        self.walk(str(self.folder), snapshot, set())
        if (root := repository_root(self.folder)) and root != self.folder:
            self.walk(str(root), snapshot, ignored_by_git(root))
        loose = set(snapshot.inputs)
        for path in self.app:
            if os.path.isdir(path):
                self.walk(str(path), snapshot, set())
            elif os.path.isfile(path) and str(path.parent) not in snapshot.folders:
                loose.update(map(str, [path, *(path.parent.glob(f"*{path.suffix}") if path.suffix else ())]))
        for file in loose - self.reports:
            snapshot.add(file)
        snapshot.folders.update(filter(os.path.isdir, map(os.path.dirname, loose)))
        return snapshot

    def walk(self, top: str, snapshot: Snapshot, skipped: set[str]) -> None:
        for folder, subfolders, names in os.walk(top):
            if folder in snapshot.folders or folder in skipped or "pyvenv.cfg" in names:
                subfolders.clear()
                continue
            snapshot.folders.add(folder)
            subfolders[:] = [name for name in subfolders if is_wanted(name)]
            for name in names:
                file = os.path.join(folder, name)
                if is_wanted(name) and file not in self.reports:
                    snapshot.add(file)


def ignored_by_git(root: Path) -> set[str]:
    query = ["git", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]
    try:
        listed = subprocess.run(query, cwd=root, capture_output=True, check=True).stdout
    except OSError, subprocess.CalledProcessError:
        return set()
    return {str(root / os.fsdecode(path)) for path in listed.split(b"\0") if path}
