name: release

# Pull requests build and check too, so that a release is not the first to try.
on:
  pull_request:
  merge_group:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

jobs:
  wheel:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@6d4fd22b20465ccc0f7354476588e8df7c9ca0e0 # v7.1.0
        with:
          python-version-file: .python-version
      - name: Build the wheel and install it
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" wheel --quiet --no-deps --wheel-dir dist .
          "$RUNNER_TEMP/venv/bin/pip" install --quiet --constraint action/constraints.txt dist/*.whl
      - name: Check that it runs away from the source
        run: |
          cd "$(mktemp -d)"
          "$RUNNER_TEMP/venv/bin/gate" init
          echo '{dataset: cases.jsonl, task: {python: "gate_task:answer"}, scorers: [{regex: "[.]"}]}' >gate.yaml
          "$RUNNER_TEMP/venv/bin/gate" run
      - name: Check that its version is the tag's
        if: github.ref_type == 'tag'
        run: ls dist/*-"${GITHUB_REF_NAME#v}"-*.whl
      - uses: actions/upload-artifact@cf430e030ddbb5b0abf93d22962f4752f3646cd9 # v7.0.2
        if: github.ref_type == 'tag'
        with:
          name: wheel
          path: dist

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build the image
        run: docker build --build-arg EXTRAS=local --tag gate .
      - name: Check that it does not run as root
        run: test "$(docker run --rm --entrypoint id gate --user)" != 0
      - name: Gate the example in it
        run: >-
          docker run --rm --volume "$PWD:/project:ro" --workdir /project gate
          run examples/support-bot/gate.yaml --out /tmp/reports --cache /tmp/verdicts

  major-tag:
    if: github.ref_type == 'tag'
    needs: [wheel, image]
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # for the tag
    steps:
      - name: Move the major tag, unless a later release has that major version
        run: |
          major=${GITHUB_REF_NAME%%.*}
          git=repos/$GITHUB_REPOSITORY/git
          tags=$(gh api "$git/matching-refs/tags/$major" --paginate --jq '.[].ref | ltrimstr("refs/tags/")')
          latest=$(grep -E "^$major\.[0-9]+\.[0-9]+$" <<<"$tags" | sort --version-sort | tail -n 1)
          if [[ $latest != "$GITHUB_REF_NAME" ]]; then
            echo "$major stays at $latest."
          elif grep -qx "$major" <<<"$tags"; then
            gh api --method PATCH "$git/refs/tags/$major" --raw-field sha="$GITHUB_SHA" --field force=true
          else
            gh api --method POST "$git/refs" --raw-field ref="refs/tags/$major" --raw-field sha="$GITHUB_SHA"
          fi
        env:
          GH_TOKEN: ${{ github.token }}
