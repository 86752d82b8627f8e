name: misfold
description: Fuzz a tensor optimizer, and fail on a defect that is not in the baseline
inputs:
  target:
    description: NAME[@VERSION]
    default: sample
  set:
    description: Options of the target, one KEY=VALUE on each line
    default: ""
  time:
    description: How long to fuzz
    default: 5m
  baseline:
    description: The folder of accepted findings
    default: ""
  shard:
    description: This job's share of a matrix, as I/N
    default: 0/1
  seed:
    description: By default the id of the workflow run
    default: ${{ github.run_id }}
  fail-on-findings:
    description: With false, new defects are only reported. A campaign that cannot run still fails
    default: "true"
runs:
  using: composite
  steps:
    - name: Name the caches
      id: names
      shell: bash
      env:
        TARGET: ${{ inputs.target }}
        SET: ${{ inputs.set }}
        SHARD: ${{ inputs.shard }}
        TIME: ${{ inputs.time }}
        BASELINE: ${{ inputs.baseline }}
        SEED: ${{ inputs.seed }}
      # The jobs of a matrix may differ in any input. The corpus is kept from seed to seed.
      run: |
        digest() { printf '%s\0' "$@" | sha256sum | cut -c1-8; }
        job=${TARGET//[^[:alnum:].]/-}-${SHARD//[^0-9]/-}-$(digest "$TARGET" "$SET")
        echo "job=$job" >> "$GITHUB_OUTPUT"
        echo "artifact=$job-$(digest "$BASELINE" "$SEED" "$TIME")" >> "$GITHUB_OUTPUT"
    # In a container job, the runner maps only the first line of a path into the container. So
    # the corpus and the compiler's cache share one folder.
    - uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/misfold-kept
        key: misfold-${{ steps.names.outputs.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: misfold-${{ steps.names.outputs.job }}-
    - name: Fuzz
      shell: bash
      env:
        TARGET: ${{ inputs.target }}
        SET: ${{ inputs.set }}
        TIME: ${{ inputs.time }}
        BASELINE: ${{ inputs.baseline }}
        SHARD: ${{ inputs.shard }}
        SEED: ${{ inputs.seed }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
      run: '"$GITHUB_ACTION_PATH/integrations/github/fuzz.sh"'
    # A run that found something has grown the corpus too.
    - if: always()
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/misfold-kept
        key: misfold-${{ steps.names.outputs.job }}-${{ github.run_id }}-${{ github.run_attempt }}
    - if: always()
      uses: actions/upload-artifact@v4
      with:
        name: misfold-${{ steps.names.outputs.artifact }}
        path: ${{ runner.temp }}/misfold-out
        overwrite: true
