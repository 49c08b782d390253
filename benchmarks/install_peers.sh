#!/usr/bin/env bash
# Install the tools that compare.py runs beside gate, each into its own folder under $1.
# Needs uv, and for promptfoo either Node 26 or later on PATH, or micromamba to fetch one.
set -euo pipefail
peers=$(realpath -m "${1:?usage: install_peers.sh DIR}")

python_peer() {
  uv venv --quiet --clear --python "$(command -v python3)" "$peers/$1"
  uv pip install --quiet --compile-bytecode --python "$peers/$1/bin/python" "$2" openai
}

python_peer autoevals autoevals
python_peer inspect inspect-ai
python_peer pydantic-evals pydantic-evals

export PATH="$peers/node/bin:$PATH"
if ! printf 'v26.0.0\n%s\n' "$(node --version 2>/dev/null)" | sort --version-sort --check=quiet; then
  micromamba create --quiet --yes --prefix "$peers/node" --override-channels --channel conda-forge 'nodejs>=26'
fi
mkdir -p "$peers/promptfoo"
npm install --prefix "$peers/promptfoo" --ignore-scripts --no-audit --no-fund --loglevel error promptfoo@latest

# With telemetry disabled, promptfoo still posts one "telemetry disabled" event. Turn that off too.
find "$peers/promptfoo/node_modules/promptfoo/dist/src" -name '*.js' \
  -exec sed -i 's/telemetryDisabledRecorded = false/telemetryDisabledRecorded = true/' {} +
