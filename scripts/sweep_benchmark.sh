#!/bin/sh
# Times a sweep of the gold grating beside a shell loop of the same runs.
#
#   scripts/sweep_benchmark.sh [RUNS [END_TIME [LOOP_RUNS [OPTIONS...]]]]
#
# END_TIME, such as 500fs, sets how long each run steps. OPTIONS go to both, as in --device gpu.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
program=${WAVEMOTE_PROGRAM:-$root/build/wavemote}
case_file=$root/cases/gold_grating.yaml
runs=${1:-100}
end=${2:-500fs}
loop_runs=${3:-$runs}
shift $(($# < 3 ? $# : 3))
set -- --set "time={end: $end}" "$@"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM

# Arguments: a label, the time at which it began, and the runs' summaries.
report() {
    label=$1
    began=$2
    shift 2
    awk -v label="$label" -v at_once="$(sed -n 's/^Sweeping .*, \([0-9]*\) at a time.*/\1/p' "$work/log")" \
        -v began="$began" -v ended="$(date +%s.%N)" '
        /"step_seconds"/ { stepping += $2; runs++ }
        END {
            seconds = ended - began
            printf "%s: %d runs in %.1f s, %.1f runs/min", label, runs, seconds, 60 * runs / seconds
            # Runs that share a device step at the same time.
            if (at_once <= 1)
                printf ", %.3f s of stepping each, %.1f%% outside stepping", stepping / runs, 100 * (1 - stepping / seconds)
            print ""
        }' "$@"
}

quietly() {
    "$@" </dev/null 2>"$work/log" || { cat "$work/log" >&2; exit 1; }
}

# The sweep goes first, so that it is the one to meet a cold kernel cache.
began=$(date +%s.%N)
quietly "$program" sweep "$case_file" -o "$work/sweep" "$@" \
    --set "sweep.grid={width: {from: 100 nm, to: 200 nm, count: $runs}}"
report sweep "$began" "$work"/sweep/runs/*/summary.json

[ "$loop_runs" -gt 0 ] || exit 0
began=$(date +%s.%N)
sed -n "2,$((loop_runs + 1))p" "$work/sweep/sweep.csv" | while IFS=, read -r _ width _; do
    quietly "$program" run "$case_file" -o "$work/loop/$width" "$@" --set "width=$width m"
done
report "shell loop" "$began" "$work"/loop/*/summary.json
