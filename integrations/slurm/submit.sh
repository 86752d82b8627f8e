#!/usr/bin/env bash
# Submits a job array of shards, and a job that merges them into OUT/merged. Prints the merge job's id.
#
#   submit.sh SHARDS OUT [FLAGS OF misfold fuzz]
#
# OUT must be on a file system that the nodes share. MISFOLD names the program, and sbatch takes
# its own settings from variables such as SBATCH_PARTITION and SBATCH_TIMELIMIT.
set -euo pipefail
if (($# < 2)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: submit.sh SHARDS OUT [FLAGS OF misfold fuzz]" >&2
  exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
shards=$1
mkdir -p "$2"
out=$(cd "$2" && pwd)
shift 2
# Each shard runs as many jobs as it has CPUs, and has its own number and folder.
flags=() cpus=()
while (($# > 0)); do
  case $1 in
    --jobs) cpus=("--cpus-per-task=${2:-}") && shift $(($# > 1)) ;;
    --jobs=*) cpus=("--cpus-per-task=${1#*=}") ;;
    --shard | --shard=* | --out | --out=*)
      echo "submit.sh sets ${1%%=*} itself, from SHARDS and OUT" >&2
      exit 2
      ;;
    *) flags+=("$1") ;;
  esac
  shift
done
misfold=$(realpath "$(command -v "${MISFOLD:-misfold}")")
# sbatch reads % in a file name as a pattern.
logs=${out//%/%%}

array=$(sbatch --parsable "--array=0-$((shards - 1))" "${cpus[@]}" "--output=$logs/log-%a.txt" \
  "$here/shard.sbatch" "$misfold" "$out" "${flags[@]}")
sbatch --parsable "--dependency=afterany:${array%%;*}" "--output=$logs/log-merge.txt" "$here/merge.sbatch" "$misfold" "$out"
