#!/usr/bin/env bash
# Times the output of a tiny tank at one length and at ten times that, for docs/output.md.
set -euo pipefail

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..
program=${1:-$root/build/wavemote}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Takes a label, the steps and further options.
measure() {
    local label=$1 steps=$2
    shift 2
    "$program" run "$root/tests/io/kept/sph.yaml" -o "$scratch/out" --overwrite --steps "$steps" --set time.end=1000s "$@" 2>"$scratch/log" ||
        { cat "$scratch/log" >&2 && return 1; }
    echo "$label, $steps steps: $(grep -o '"output_seconds": [0-9.]*' "$scratch/out/summary.json")"
}

for steps in 5000 50000; do
    measure "a checkpoint every 200 steps" $steps --set snapshots.every=1000s --set checkpoint.steps=200
done
for steps in 400 4000; do
    measure "a snapshot at every step" $steps --set snapshots.every=1us
done
