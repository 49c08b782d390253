name: gate LLM regression check
description: Stops a pull request from making an LLM app worse, and explains the verdict in one comment.
branding:
  icon: shield
  color: green

inputs:
  suite:
    description: The suite file, from the workspace.
    default: gate.yaml
  name:
    description: A name for this job of a matrix, which gives it its own baseline, caches and comment.
    default: ""
  threshold:
    description: The pass rate to reach, such as 95%, in place of the suite's.
    default: ""
  judge:
    description: A model name or `local`, in place of every judge of the suite.
    default: ""
  baseline:
    description: A run to compare with, or `none`. By default, the saved run of the base branch's commit.
    default: ""
  shard:
    description: Run only shard I of N, written I/N. A later job with `merge` gives the verdict.
    default: ""
  merge:
    description: Join the shards that earlier jobs of this workflow run made, instead of running the suite.
    default: "false"
  comment:
    description: Whether to comment on the pull request.
    default: "true"
  github-token:
    description: The token that finds the baseline and comments. The step that runs the suite does not get it.
    default: ${{ github.token }}

outputs:
  status:
    description: pass, fail, inconclusive or not-started.
    value: ${{ steps.run.outputs.status }}
  pass-rate:
    description: Passes over all cases, from 0 to 1.
    value: ${{ steps.run.outputs.pass-rate }}
  passed:
    description: The number of cases that passed.
    value: ${{ steps.run.outputs.passed }}
  failed:
    description: The number of cases that failed.
    value: ${{ steps.run.outputs.failed }}
  errors:
    description: The number of cases that got no verdict.
    value: ${{ steps.run.outputs.errors }}
  regressions:
    description: The number of cases that newly fail. Empty with no baseline.
    value: ${{ steps.run.outputs.regressions }}
  run-file:
    description: The path of run.json. The other reports are beside it.
    value: ${{ steps.run.outputs.run-file }}

# The logic is in gate/github/action/. Python runs with -I, so that it imports none of the project's modules.
runs:
  using: composite
  steps:
    - name: Withdraw the earlier verdict
      # Done first, because a runner that dies runs no later step.
      if: github.event.pull_request && inputs.comment != 'false' && inputs.shard == ''
      continue-on-error: true
      shell: bash
      run: python3 -I "$GITHUB_ACTION_PATH/action/no_verdict.py" started
      env:
        GATE_ACTION_SUITE: ${{ inputs.suite }}
        GATE_ACTION_NAME: ${{ inputs.name }}
        GITHUB_TOKEN: ${{ inputs.github-token }}

    - name: Stop if the job is cancelled
      if: job.status == 'cancelled' # a workflow that calls the action with `if: always()` gets here
      shell: bash
      run: exit 3

    - name: Install gate
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Prepare
      id: prepare
      shell: bash
      run: exec "$GATE_ACTION_PYTHON" -I -m gate.github.action prepare
      env:
        GATE_ACTION_PYTHON: ${{ steps.install.outputs.python }}
        GATE_ACTION_SUITE: ${{ inputs.suite }}
        GATE_ACTION_NAME: ${{ inputs.name }}
        GATE_ACTION_JUDGE: ${{ inputs.judge }}
        GATE_ACTION_SHARD: ${{ inputs.shard }}
        GATE_ACTION_MERGE: ${{ inputs.merge }}

    - name: Install the extras that the suite needs
      id: extras
      if: steps.prepare.outputs.extras != ''
      continue-on-error: true # the run then says what is missing, and so does the comment
      shell: bash
      run: |
        bash "$GITHUB_ACTION_PATH/action/install.sh" "$GATE_ACTION_EXTRAS"
        if [[ $GATE_ACTION_EXTRAS == *local* ]]; then "$GATE_ACTION_PYTHON" -I -m gate.github.action model; fi
      env:
        GATE_ACTION_PYTHON: ${{ steps.install.outputs.python }}
        GATE_ACTION_EXTRAS: ${{ steps.prepare.outputs.extras }}

    - name: Restore the local judge's model
      id: restore-model
      if: steps.extras.outputs.model-key != '' && steps.extras.outputs.has-model != 'true'
      continue-on-error: true
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.extras.outputs.model-path }}
        key: ${{ steps.extras.outputs.model-key }}

    - name: Restore verdicts
      if: inputs.merge != 'true'
      continue-on-error: true
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.prepare.outputs.verdicts-path }}
        key: ${{ steps.prepare.outputs.verdicts-key }}
        restore-keys: ${{ steps.prepare.outputs.verdicts-prefixes }}

    - name: Name the baseline's cache keys
      id: search
      if: inputs.baseline == '' && inputs.merge != 'true'
      shell: bash
      run: exec "$GATE_ACTION_PYTHON" -I -m gate.github.action search
      env:
        GATE_ACTION_PYTHON: ${{ steps.install.outputs.python }}
        GATE_ACTION_INVOCATION: ${{ steps.prepare.outputs.invocation }}
        GATE_ACTION_SUITE: ${{ inputs.suite }}
        GATE_ACTION_NAME: ${{ inputs.name }}
        GATE_ACTION_JUDGE: ${{ inputs.judge }}
        GITHUB_TOKEN: ${{ inputs.github-token }}

    - name: Restore the baseline
      id: restore-baseline
      if: steps.search.outcome == 'success'
      continue-on-error: true
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.prepare.outputs.baseline-path }}
        key: gate-baseline-${{ steps.prepare.outputs.invocation }}
        restore-keys: ${{ steps.search.outputs.keys }}

    - name: Choose the baseline
      if: steps.search.outcome == 'success'
      shell: bash
      run: exec "$GATE_ACTION_PYTHON" -I -m gate.github.action choose
      env:
        GATE_ACTION_PYTHON: ${{ steps.install.outputs.python }}
        GATE_ACTION_INVOCATION: ${{ steps.prepare.outputs.invocation }}
        GATE_ACTION_RESTORED: ${{ steps.restore-baseline.outputs.cache-matched-key }}
        GATE_ACTION_SUITE: ${{ inputs.suite }}
        GATE_ACTION_NAME: ${{ inputs.name }}
        GATE_ACTION_JUDGE: ${{ inputs.judge }}
        GATE_ACTION_SHARD: ${{ inputs.shard }}
        GITHUB_TOKEN: ${{ inputs.github-token }}

    - name: Download the shards
      if: inputs.merge == 'true'
      continue-on-error: true # merging then names what is missing
      uses: actions/download-artifact@9000827ccba6bdab643e8b6fd33ac0654aef8333 # v8.0.2
      with:
        pattern: ${{ steps.prepare.outputs.shards-pattern }}
        path: ${{ steps.prepare.outputs.shards-path }}

    - name: Run gate
      id: run
      shell: bash
      run: exec "$GATE_ACTION_PYTHON" -I -m gate.github.action run
      env:
        GATE_ACTION_PYTHON: ${{ steps.install.outputs.python }}
        GATE_ACTION_INVOCATION: ${{ steps.prepare.outputs.invocation }}
        GATE_ACTION_SUITE: ${{ inputs.suite }}
        GATE_ACTION_NAME: ${{ inputs.name }}
        GATE_ACTION_THRESHOLD: ${{ inputs.threshold }}
        GATE_ACTION_JUDGE: ${{ inputs.judge }}
        GATE_ACTION_BASELINE: ${{ inputs.baseline }}
        GATE_ACTION_SHARD: ${{ inputs.shard }}
        GATE_ACTION_MERGE: ${{ inputs.merge }}
        HF_HUB_DISABLE_SHARED_BLOBS: "1" # or the model's folder, which is what gets saved, holds only links

    - name: Save verdicts
      # Verdicts cost money, so save them even if the run was cancelled.
      if: always() && steps.prepare.outputs.may-save == 'true' && steps.run.outputs.no-verdicts != 'true' && inputs.merge != 'true'
      continue-on-error: true
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.prepare.outputs.verdicts-path }}
        key: ${{ steps.prepare.outputs.verdicts-key }}

    - name: Check the model's download
      id: model
      if: >-
        steps.prepare.outputs.may-save == 'true' && steps.restore-model.outcome == 'success' &&
        steps.restore-model.outputs.cache-hit != 'true'
      continue-on-error: true
      shell: bash
      run: exec "$GATE_ACTION_PYTHON" -I -m gate.github.action model
      env:
        GATE_ACTION_PYTHON: ${{ steps.install.outputs.python }}

    - name: Save the local judge's model
      if: steps.model.outputs.has-model == 'true'
      continue-on-error: true
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.extras.outputs.model-path }}
        key: ${{ steps.extras.outputs.model-key }}

    - name: Save the baseline
      if: steps.run.outputs.baseline-key != ''
      continue-on-error: true
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.prepare.outputs.baseline-path }}
        key: ${{ steps.run.outputs.baseline-key }}

    - name: Upload the baseline
      # The cache evicts an entry after seven idle days.
      if: steps.run.outputs.baseline-artifact != ''
      continue-on-error: true
      uses: actions/upload-artifact@cf430e030ddbb5b0abf93d22962f4752f3646cd9 # v7.0.2
      with:
        name: ${{ steps.run.outputs.baseline-artifact }}
        path: ${{ steps.prepare.outputs.baseline-path }}
        include-hidden-files: true # the path is under .gate
        overwrite: true # an earlier attempt's

    - name: Upload the reports
      continue-on-error: true # Enterprise Server has no artifacts of this version
      uses: actions/upload-artifact@cf430e030ddbb5b0abf93d22962f4752f3646cd9 # v7.0.2
      with:
        name: ${{ steps.prepare.outputs.artifact }}
        path: ${{ steps.prepare.outputs.out }}

    - name: Upload the dashboard
      id: dashboard
      if: steps.run.outputs.dashboard != ''
      continue-on-error: true
      uses: actions/upload-artifact@cf430e030ddbb5b0abf93d22962f4752f3646cd9 # v7.0.2
      with:
        path: ${{ steps.run.outputs.dashboard }}
        archive: false # so that a browser shows it

    - name: Link the dashboard in the job summary
      if: steps.dashboard.outputs.artifact-url != ''
      continue-on-error: true
      shell: bash
      run: echo "[Open the dashboard]($GATE_ACTION_DASHBOARD)" >>"$GITHUB_STEP_SUMMARY"
      env:
        GATE_ACTION_DASHBOARD: ${{ steps.dashboard.outputs.artifact-url }}

    - name: Comment
      id: comment
      if: inputs.comment != 'false' && inputs.shard == ''
      continue-on-error: true
      shell: bash
      run: exec "$GATE_ACTION_PYTHON" -I -m gate.github.action comment "$GATE_ACTION_OUT"
      env:
        GATE_ACTION_PYTHON: ${{ steps.install.outputs.python }}
        GATE_ACTION_OUT: ${{ steps.prepare.outputs.out }}
        GATE_ACTION_DASHBOARD: ${{ steps.dashboard.outputs.artifact-url }}
        GITHUB_TOKEN: ${{ inputs.github-token }}

    - name: Say that there is no verdict
      if: >-
        always() && steps.comment.outcome != 'success' &&
        github.event.pull_request && inputs.comment != 'false' && inputs.shard == ''
      continue-on-error: true
      shell: bash
      run: python3 -I "$GITHUB_ACTION_PATH/action/no_verdict.py" ended
      env:
        GATE_ACTION_SUITE: ${{ inputs.suite }}
        GATE_ACTION_NAME: ${{ inputs.name }}
        GITHUB_TOKEN: ${{ inputs.github-token }}

    - name: Give the verdict
      shell: bash
      run: exit "${GATE_ACTION_CODE:-3}"
      env:
        GATE_ACTION_CODE: ${{ steps.run.outputs.exit-code }}
