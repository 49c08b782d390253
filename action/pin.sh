#!/usr/bin/env bash
# Rewrites constraints.txt from pyproject.toml. Pass --upgrade to move every pin to its newest version.
set -euo pipefail
cd "$(dirname "$0")/.."

# uv installs gate in the action; hatchling builds gate, and setuptools any package that has no wheel.
printf '%s\n' uv hatchling setuptools | uv pip compile pyproject.toml - --extra local --extra metrics \
  --extra parquet --universal --python-version 3.14 --no-annotate --quiet \
  --custom-compile-command action/pin.sh --output-file action/constraints.txt "$@"
