name: action

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  example:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      actions: read # for baselines that have left the cache
      contents: read
      pull-requests: write # for the comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] actionlint 1.7.12 rejects `$/`
        id: gate
        with:
          suite: examples/support-bot/gate.yaml
      - name: Check the outputs
        run: test "$STATUS" = pass && test -s "$RUN_FILE"
        env:
          STATUS: ${{ steps.gate.outputs.status }}
          RUN_FILE: ${{ steps.gate.outputs.run-file }}
