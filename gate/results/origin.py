"""Finding the suite that a run came from."""

from pathlib import Path

from gate.errors import SetupError, Where
from gate.files import run_file
from gate.git import repository_root
from gate.results.record import Run


def find_suite(run: Run, run_path: Path) -> Path | None:
    """The record holds a path from the repository's root, and may since have been moved or downloaded."""
    folder = run_file(run_path).resolve().parent
    recorded = Path(run.suite.path)
    here = Path.cwd()
    own_root = repository_root(folder)
    candidates = [own_root / recorded] if own_root else []
    if folder.parent.name == ".gate":  # the default --out, which lies beside the suite
        candidates.append(folder.parent.parent / recorded.name)
    candidates += [(repository_root(here) or here) / recorded, here / recorded]
    found = next((path for path in candidates if path.is_file()), None)
    return found.relative_to(here) if found and found.is_relative_to(here) else found


def suite_not_found(run: Run, run_path: Path, fix: str) -> SetupError:
    return SetupError(
        f"cannot find this run's suite, `{run.suite.path}`", fix, Where(str(run_file(run_path)))
    )
