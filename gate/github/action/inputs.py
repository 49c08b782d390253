"""The action's inputs, and the cache names and folders derived from them."""

import os
import re
import shutil
from dataclasses import dataclass, fields
from pathlib import Path

from gate.files import make_folder
from gate.text import digest

EARLIER_FILE = "earlier.json"  # the baseline that a run is compared with
NOTE_FILE = "baseline-note.txt"  # why that is not the right one, or is missing


@dataclass(frozen=True)
class Inputs:
    suite: str
    name: str
    threshold: str
    judge: str
    baseline: str
    shard: str
    merge: str
    invocation: str  # unique to this call of the action: RUN_ID-ATTEMPT-RANDOM

    @classmethod
    def from_environment(cls) -> Inputs:
        names = (field.name for field in fields(cls))
        return cls(*(os.environ.get(f"GATE_ACTION_{name.upper()}", "").strip() for name in names))

    @property
    def merging(self) -> bool:
        return self.merge.lower() == "true"

    @property
    def suite_file(self) -> Path:
        return Path(self.suite or "gate.yaml")

    @property
    def suite_name(self) -> str:
        """For cache keys and artifact names. It needs no checkout, which a merging job may lack."""
        path = Path(os.path.relpath(self.suite_file)).as_posix()
        parts = [path, self.name] if self.name else [path]
        return f"{re.sub(r'[^A-Za-z0-9]+', '_', ' '.join(parts))[-60:]}-{digest(*parts)[:12]}"

    @property
    def judge_name(self) -> str:
        """Keeps apart the jobs of a matrix over judges."""
        return digest(self.judge)[:8]

    @property
    def run_id(self) -> int:
        return run_and_attempt(self.invocation)[0]

    def baseline_prefix(self, branch: str) -> str:
        """How the cache keys of a branch's baselines start, with any judge."""
        return f"gate-baseline-{self.suite_name}-{digest(branch)[:12]}-"

    def baseline_name(self, branch: str) -> str:
        """The name of the baseline's artifact. Its cache key adds the commit and the invocation."""
        return self.baseline_prefix(branch) + self.judge_name

    @property
    def cache_folder(self) -> Path:
        """Where caches are restored. A cache is found by its path too, and only a relative one is the same
        on every runner."""
        return Path(".gate", "action", self.suite_name)

    @property
    def verdicts_folder(self) -> Path:
        """gate's `--cache`, which holds the recordings too while it runs."""
        return self.cache_folder / "verdicts"

    @property
    def baseline_folder(self) -> Path:
        return self.cache_folder / "baseline"

    @property
    def temp_folder(self) -> Path:
        return Path(os.environ["RUNNER_TEMP"], "gate", self.invocation)

    @property
    def chosen_folder(self) -> Path:
        """Holds EARLIER_FILE and NOTE_FILE. A shard uploads them with its reports, for the merge job."""
        return self.out if self.shard else self.temp_folder / "chosen"

    @property
    def baseline_recordings(self) -> Path:
        """The folder for the recordings of the chosen baseline."""
        return self.temp_folder / "recordings"

    @property
    def out(self) -> Path:
        return self.temp_folder / "reports"

    def clear_cache_folder(self) -> None:
        """Remove files and symlinks that a pull request committed here, so none is taken for a cache."""
        for path in (*reversed(self.cache_folder.parents[:-1]), self.cache_folder):
            if path.is_symlink() or path.is_file():
                path.unlink()
        if self.cache_folder.exists():
            shutil.rmtree(self.cache_folder)
        make_folder(self.cache_folder)


def new_invocation_id() -> str:
    run, attempt = os.environ.get("GITHUB_RUN_ID", "0"), os.environ.get("GITHUB_RUN_ATTEMPT", "1")
    return f"{run}-{attempt}-{os.urandom(4).hex()}"


def run_and_attempt(name: str) -> tuple[int, int]:
    """Parse a cache key or artifact name that ends in an invocation id. Other text gives zeros."""
    found = re.search(r"(\d+)-(\d+)-[0-9a-f]{8}$", name)
    return (int(found[1]), int(found[2])) if found else (0, 0)
