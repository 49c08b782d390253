"""Locates what .ci/install-tools installs. A missing tool skips its tests, or fails them under .ci/run."""

import os
from pathlib import Path

import pytest

TOOLS_DIRECTORY = Path(__file__).parents[1] / ".tools"
OLDEST_PYTHON = "3.8"  # for the user's app; gate itself needs 3.14
IS_FULL_RUN = os.environ.get("GATE_TEST_ALL") == "1"


def skip_or_fail(reason):
    (pytest.fail if IS_FULL_RUN else pytest.skip)(reason)


def require_tool_path(relative_path):
    path = TOOLS_DIRECTORY / relative_path
    if not path.exists():
        skip_or_fail(f"{path} is not installed: run .ci/install-tools")
    return path


def require_python(version):
    return str(require_tool_path(f"bin/python{version}"))
