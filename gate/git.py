"""Where a file stands in its repository."""

import os
import subprocess
from functools import cache
from pathlib import Path


@cache
def repository_root(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def repository_path(file: Path) -> str:
    """The path from the repository's root, or from the working folder outside a repository."""
    file = file.resolve()
    return Path(os.path.relpath(file, repository_root(file.parent) or Path.cwd())).as_posix()


def head_commit(folder: Path) -> str | None:
    return run_git(folder, "rev-parse", "HEAD")


def has_changes(folder: Path) -> bool:
    """Whether a tracked file differs from the commit."""
    return run_git(folder, "status", "--porcelain", "--untracked-files=no") != ""


def commits_shared_with(ref: str, folder: Path, most: int) -> list[str] | None:
    """The merge base of HEAD and the ref, then its ancestors. None where git knows no such base."""
    base = run_git(folder, "merge-base", "--end-of-options", "HEAD", ref)
    return (run_git(folder, "rev-list", f"--max-count={most}", base) or "").split() if base else None


def default_branch(root: Path) -> str | None:
    found = run_git(root, "symbolic-ref", "--short", "refs/remotes/origin/HEAD")
    return found and found.removeprefix("origin/")


def run_git(folder: Path, *arguments: str) -> str | None:
    """What the command prints, or None if it fails."""
    if repository_root(folder.resolve()) is None:
        return None
    try:
        found = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True)
    except OSError, subprocess.CalledProcessError:
        return None
    return os.fsdecode(found.stdout).strip()
