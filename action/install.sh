#!/usr/bin/env bash
# Installs gate, with the extras named in $1, into an environment of its own, and gives that environment's
# interpreter as the step output `python`. Nothing is added to the job's PATH or to its Python.
set -euo pipefail

source=$(cd "$(dirname "$0")/.." && pwd)
extras=${1:-}
home="$RUNNER_TEMP/gate/install-$(printf %s "$source" | cksum | cut -d ' ' -f 1)"

# The project's own settings for Python and uv, in its folder or in the job's variables, are not for gate.
mkdir -p "$home"
cd "$home"
unset PYTHONPATH PYTHONHOME VIRTUAL_ENV CONDA_PREFIX PIP_USER PIP_REQUIRE_VIRTUALENV PIP_CONSTRAINT \
  UV_PYTHON UV_SYSTEM_PYTHON UV_PROJECT UV_WORKING_DIR UV_CONSTRAINT UV_OVERRIDE UV_REQUIRE_HASHES UV_EXCLUDE_NEWER
export UV_PYTHON_INSTALL_DIR="$home/python"
export PATH="$PATH:$home/uv/bin"

if ! command -v uv >/dev/null; then
  if ! python3 -I -m pip install --quiet --disable-pip-version-check --target uv \
    "$(grep '^uv==' "$source/action/constraints.txt")"; then
    echo "::error title=gate::Installing gate needs uv, or python3 with pip. Set up either one in an earlier step."
    exit 2
  fi
fi

options=(--quiet --python venv --constraint constraints.txt --build-constraint constraints.txt)
if [[ ! -e installed ]]; then
  rm -rf venv
  cp "$source/action/constraints.txt" . # uv splits this option's value at spaces
  # Only Python 3.14 can run the local judge. uv downloads it if the machine has none; failing that, a later one will do.
  if ! uv venv --quiet --no-project --python 3.14 venv && ! uv venv --quiet --no-project --python '>=3.15' venv; then
    echo "::error title=gate::gate needs Python 3.14 or later, and uv could not download it. Install it on the runner."
    exit 2
  fi
  # A self-hosted runner's cache may hold a build of other code from the same folder.
  options+=(--refresh-package judge-gate)
fi
if [[ ! -e installed || $extras ]]; then
  uv pip install "${options[@]}" "$source${extras:+[$extras]}"
  touch installed
fi

echo "python=$home/venv/bin/python" >>"$GITHUB_OUTPUT"
