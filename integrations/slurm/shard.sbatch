#!/usr/bin/env bash
#SBATCH --job-name=misfold
# One task of the array that submit.sh starts. misfold ends cleanly on SIGTERM.
#SBATCH --signal=B:TERM@30
misfold=$1 out=$2
shift 2
exec "$misfold" fuzz "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
  --jobs "${SLURM_CPUS_PER_TASK:-1}" --out "$out/shard-$SLURM_ARRAY_TASK_ID"
