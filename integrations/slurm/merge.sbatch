#!/usr/bin/env bash
#SBATCH --job-name=misfold-merge
# Runs after the array that submit.sh starts, and has the campaign's exit status.
exec "$1" merge "$2"/shard-* --out "$2/merged"
