"""Runs that `--as-baseline` keeps under their commits, for `--baseline REF` to find."""

from pathlib import Path

from gate.errors import SetupError
from gate.files import make_folder, run_file, write_atomically
from gate.git import commits_shared_with
from gate.results.history import mostly_unanswered
from gate.results.record import Run
from gate.text import plural, quote

MOST_KEPT = 30
MOST_SEARCHED = 5000  # commits


def _folder(suite: Path) -> Path:
    return suite.parent / ".gate" / "baselines" / suite.stem


def why_not_kept(run: Run, tree_is_dirty: bool) -> str | None:
    if run.commit is None:
        return "there is no git commit"
    if tree_is_dirty:
        return "the tree has uncommitted changes"
    if run.stopped or mostly_unanswered(run.cases):
        return "too many of its cases have no answer"
    return None


def keep_run(run: Run, suite: Path) -> None:
    folder = _folder(suite)
    make_folder(folder)
    write_atomically(folder / f"{run.commit}.json", run.to_json())
    for file in sorted(folder.glob("*.json"), key=lambda file: file.stat().st_mtime)[:-MOST_KEPT]:
        file.unlink()


def find_baseline(given: Path, suite: Path) -> tuple[Path, str | None]:
    """The run at a path or for a git ref, and a note if that is not the merge base's own."""
    commits = (
        None if run_file(given).exists() else commits_shared_with(str(given), suite.parent, MOST_SEARCHED)
    )
    if commits is None and not given.exists() and given.suffix != ".json":
        cause = f"{quote(str(given))} is no saved run, and no git ref that shares a commit with HEAD"
        raise SetupError(
            cause, "Give a run's folder, or a ref such as `origin/main`, fetched with its history."
        )
    if commits is None:
        return given, None
    ref = quote(str(given))
    for behind, commit in enumerate(commits):
        if (file := _folder(suite) / f"{commit}.json").exists():
            note = f"The baseline is {plural(behind, 'commit')} older than the merge base with {ref}."
            return file, note if behind else None
    cause = f"no run is kept for the merge base with {ref}, or for an earlier commit"
    raise SetupError(cause, f"Check out {commits[0][:12]}, and make one with `gate run --as-baseline`.")
