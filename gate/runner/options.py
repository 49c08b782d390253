"""The options of a run, as the command line and `gate.run` give them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gate.files import default_out


@dataclass(frozen=True, kw_only=True)
class Options:
    suite: Path
    out: Path | None = None
    baseline: Path | None = None  # or a git ref
    baseline_note: str | None = None  # from the action: on the baseline that it found, or why it found none
    as_baseline: bool = False
    judge: str | None = None
    threshold: str | None = None
    cases: Sequence[str] = ()
    tags: Sequence[str] = ()
    shard: str | None = None  # "I/N"
    cache: Path | None = None
    no_cache: bool = False
    live: bool = False  # record the app's model calls afresh
    fail_fast: bool = False

    @property
    def out_folder(self) -> Path:
        return self.out or default_out(self.suite)

    @property
    def cache_folder(self) -> Path | None:
        return None if self.no_cache else self.cache or self.suite.parent / ".gate" / "cache"
