name: trustwarden gate
description: Reads every extension that a pull request adds or moves, against the policy on its base branch.

inputs:
  step:
    description: scan, which needs no token; or post, which comments from the saved reports, in a job of its own.
    default: scan
  path:
    description: The checkout to scan, with its whole history.
    default: .
  base:
    description: The branch that the change would be merged into.
    default: origin/${{ github.base_ref }}
  policy:
    description: strict, marketplace or a file. By default .trustwarden/policy.toml, or else marketplace.
    default: ""
  all:
    description: Set to true to scan every entry, changed or not.
    default: "false"
  shard:
    description: I/N, to scan one share of the entries in each job of a matrix.
    default: 1/1

outputs:
  report:
    description: The path of the JSON report.
    value: ${{ steps.setup.outputs.reports }}/gate-${{ steps.setup.outputs.shard }}.json
  sarif:
    description: The path of the SARIF log.
    value: ${{ steps.setup.outputs.reports }}/gate-${{ steps.setup.outputs.shard }}.sarif

runs:
  using: composite
  steps:
    - id: setup
      shell: bash
      env:
        STEP: ${{ inputs.step }}
        SHARD: ${{ inputs.shard }}
      run: |
        if [[ ! "$STEP" =~ ^(scan|post)$ || ! "$SHARD" =~ ^[0-9]+/[0-9]+$ ]]; then
          echo "::error::step must be scan or post, and shard must be I/N."
          exit 1
        fi
        mkdir -p "$RUNNER_TEMP/trustwarden/reports"
        {
          echo "shard=${SHARD/\//-of-}"
          echo "reports=$RUNNER_TEMP/trustwarden/reports"
          echo "source=$(cd "$GITHUB_ACTION_PATH/../.." && pwd)"
        } >>"$GITHUB_OUTPUT"

    - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version-file: ${{ steps.setup.outputs.source }}/go.mod
        cache: false
    - shell: bash
      working-directory: ${{ steps.setup.outputs.source }}
      env:
        CGO_ENABLED: "0"
        GOWORK: "off" # a go.work in the checkout could swap a dependency
      run: go build -trimpath -o "$RUNNER_TEMP/trustwarden/bin/" .

    # A pull request finds its own last cache here, or else the default branch's.
    - if: ${{ inputs.step == 'scan' }}
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/trustwarden/cache
        key: trustwarden-${{ steps.setup.outputs.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: trustwarden-${{ steps.setup.outputs.shard }}-
    - if: ${{ inputs.step == 'scan' }}
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        BASE: ${{ inputs.base }}
        POLICY: ${{ inputs.policy }}
        ALL: ${{ inputs.all }}
        SHARD: ${{ inputs.shard }}
        SAVED: ${{ steps.setup.outputs.reports }}/gate-${{ steps.setup.outputs.shard }}
      run: |
        "$RUNNER_TEMP/trustwarden/bin/trustwarden" gate --base="$BASE" --head=HEAD ${POLICY:+"--policy=$POLICY"} \
          --all="$ALL" --shard="$SHARD" --cache="$RUNNER_TEMP/trustwarden/cache" \
          --report="$SAVED.json" --sarif="$SAVED.sarif" --summary="$GITHUB_STEP_SUMMARY"
    # A fail is kept as much as a pass.
    - if: ${{ !cancelled() && inputs.step == 'scan' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/trustwarden/cache
        key: trustwarden-${{ steps.setup.outputs.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
    - if: ${{ !cancelled() && inputs.step == 'scan' }}
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: trustwarden-gate-${{ steps.setup.outputs.shard }}
        path: ${{ steps.setup.outputs.reports }}
        overwrite: true

    - if: ${{ inputs.step == 'post' }}
      uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        pattern: trustwarden-gate-*
        merge-multiple: true
        path: ${{ steps.setup.outputs.reports }}
    - if: ${{ inputs.step == 'post' }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        REPORTS: ${{ steps.setup.outputs.reports }}
      run: |
        "$RUNNER_TEMP/trustwarden/bin/trustwarden" gate post --pr="$NUMBER" "$REPORTS"/gate-*.json
