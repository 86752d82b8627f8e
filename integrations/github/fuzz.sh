#!/usr/bin/env bash
# The work of action.yml. Its inputs come as variables, so that none is ever read as shell code.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
out=$RUNNER_TEMP/misfold-out
kept=$RUNNER_TEMP/misfold-kept

settings=()
while IFS= read -r line; do
  [[ -z $line ]] || settings+=("--set=$line")
done <<<"$SET"
flags=("--time=$TIME" "--seed=$SEED" "--shard=$SHARD" "--jobs=$(nproc)")
[[ -z $BASELINE ]] || flags+=("--baseline=$BASELINE")

CCACHE_DIR=$kept/ccache "$root/scripts/build"
"$root/build/misfold" setup "$TARGET" "${settings[@]}"
status=0
"$root/build/misfold" fuzz "--target=$TARGET" "${settings[@]}" "${flags[@]}" \
  --corpus "$kept/corpus" --out "$out" || status=$?
[[ ! -e $out/summary.md ]] || cat "$out/summary.md" >>"$GITHUB_STEP_SUMMARY"
[[ $status != 1 || ${FAIL_ON_FINDINGS:-true} != false ]] || status=0
exit $status
