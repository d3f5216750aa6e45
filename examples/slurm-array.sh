#!/usr/bin/env bash
# Converts a folder as a Slurm job array, one shard for each task:
#
#   sbatch --array=1-20 slurm-array.sh IN OUT [to-half flags]
#
# Every node must see IN, OUT and imgconv. Each task writes a JSON line for each
# file to imgconv-JOB_TASK.jsonl, beside Slurm's own output. To finish a run that
# was cut short, submit it again with any range: whole outputs are skipped.
#
#SBATCH --job-name=imgconv
#SBATCH --array=1-8
#SBATCH --cpus-per-task=4
set -euo pipefail

if (($# < 2)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  echo "usage: sbatch [--array=RANGE] slurm-array.sh IN OUT [to-half flags]" >&2
  exit 2
fi
in=$1 out=$2
shift 2

# Shards count from 1, but a range starts anywhere and may step: 0-7, 10-50:10.
# A task cannot tell its place in a list with gaps, such as 1,2,7, so that is
# refused: a guess would leave files out.
shards=$SLURM_ARRAY_TASK_COUNT
step=${SLURM_ARRAY_TASK_STEP:-1}
first=${SLURM_ARRAY_TASK_MIN:?}
offset=$((SLURM_ARRAY_TASK_ID - first))
span=$((SLURM_ARRAY_TASK_MAX - first))
if ((span != (shards - 1) * step || offset % step != 0)); then
  echo "--array must be one range, such as 1-20 or 0-90:10, not a list" >&2
  exit 2
fi

# With exec, the SIGTERM of scancel or the time limit goes straight to imgconv.
exec imgconv to-half --skip-existing --json \
  --shard "$((offset / step + 1))/$shards" \
  --threads "${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}" \
  "$@" -o "$out" -- "$in" \
  >>"imgconv-${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID.jsonl"
