"""The programs that .ci/install-tools provides, and the docs' recipes that they check."""

import os
import re
import shutil
from pathlib import Path

from ci_tools import TOOLS_DIRECTORY, skip_or_fail

ROOT = Path(__file__).parents[2]
TOOLS_PATH = f"{TOOLS_DIRECTORY / 'bin'}{os.pathsep}{os.environ['PATH']}"


def tool(name):
    found = shutil.which(name, path=TOOLS_PATH)
    if not found:
        skip_or_fail(f"{name} is not installed: run .ci/install-tools")
    return found


def copy_gate_source(target_directory):
    """Copy only the package and the action, because act copies an action's whole directory for each job."""
    for name in ("gate", "action"):
        shutil.copytree(ROOT / name, target_directory / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("action.yml", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, target_directory)
    return target_directory


def yaml_blocks(page):
    return re.findall(r"^```yaml\n(.*?)^```$", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)
