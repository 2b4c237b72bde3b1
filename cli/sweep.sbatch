#!/bin/sh
# Runs a sweep as a Slurm job array, one shard to a task. Options given to sbatch override those below.
#
#     sbatch --array=0-15 sweep.sbatch parts routh sweep ball --vary e=0:1:1e6
#     routh join parts/*.csv --out ball.csv
#
# If a task fails or runs out of time, submit the same command again: each goes on from its last row.
#
#SBATCH --job-name=routh-sweep
#SBATCH --array=0-7
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=1
#SBATCH --time=01:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu

if [ $# -lt 3 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    echo "usage: sbatch [--array=0-LAST] sweep.sbatch FOLDER PROGRAM sweep MODEL OPTION..." >&2
    exit 2
fi
part=$SLURM_ARRAY_TASK_ID
parts=$SLURM_ARRAY_TASK_COUNT
if [ "$SLURM_ARRAY_TASK_MAX" -ne $((parts - 1)) ]; then
    echo "error: --array must run from 0 with no gaps; submit all of it, since finished parts end at once" >&2
    exit 2
fi

folder=$1
shift
mkdir -p -- "$folder"
exec "$@" --shard "$part/$parts" --threads "${SLURM_CPUS_PER_TASK:-1}" --resume --out="$folder/$part-of-$parts.csv"
