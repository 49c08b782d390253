name: gate comment
description: Comments on a fork's pull request from a workflow_run job. It runs none of that pull request's code.

inputs:
  reports:
    description: The folder that the `gate-report-*` artifacts were downloaded to.
    required: true
  github-token:
    description: The token that comments.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Install gate
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../install.sh"

    - name: Comment
      shell: bash
      run: exec "$GATE_ACTION_PYTHON" -I -m gate.github.action comment "$GATE_ACTION_REPORTS"
      env:
        GATE_ACTION_PYTHON: ${{ steps.install.outputs.python }}
        GATE_ACTION_REPORTS: ${{ inputs.reports }}
        GITHUB_TOKEN: ${{ inputs.github-token }}
