#!/usr/bin/env bash
# Converts a folder with GNU parallel, and prints a JSON line for each file:
#
#   gnu-parallel.sh IN OUT [to-half flags]
#
# It runs on this machine unless PARALLEL, which holds parallel's own options,
# names others. They must have imgconv on PATH, and IN and OUT at the same paths:
#
#   PARALLEL='--sshlogin node1,node2' gnu-parallel.sh /mnt/scans /mnt/exr
#
# Run it again to finish a run that was cut short: whole outputs are skipped.
set -euo pipefail

if (($# < 2)); then
  echo "usage: [SHARDS=N] gnu-parallel.sh IN OUT [to-half flags]" >&2
  exit 2
fi
in=$1 out=$2
shift 2

# With several shards for each host, the faster hosts take more of them.
shards=${SHARDS:-16}

# The arguments travel quoted in a variable, where parallel leaves a {} alone.
printf -v ARGUMENTS '%q ' --skip-existing --json "$@" -o "$out" -- "$in"
export ARGUMENTS

# One job at a time on each host, because one imgconv keeps every core busy.
seq "$shards" | parallel --jobs 1 --env ARGUMENTS \
  "bash -c \"imgconv to-half --shard {}/$shards \$ARGUMENTS\""
