#!/usr/bin/env bash
set -euo pipefail

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

reader=${1:-}
case $reader in
case | calc) seeds=("$root/cases" "$root/tests/kernels/cases") ;;
expression | csv | index | stl | gdsii | bed) seeds=("$root/tests/fuzz/seeds/$reader") ;;
*)
    echo "usage: scripts/fuzz.sh case|expression|calc|csv|index|stl|gdsii|bed [SECONDS [LIBFUZZER OPTION]...]" >&2
    exit 2
    ;;
esac
seconds=${2:-600}
shift $(($# < 2 ? $# : 2))

build=$root/build/fuzz
has clang || install_packages clang libclang-rt-dev
prepare_build -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Fuzz -DWAVEMOTE_FUZZ=ON
compile "fuzz_$reader"

# The words of the readers' own sources make the dictionary.
grep -rohE --include='*.c' '"[A-Za-z_][A-Za-z_0-9]*"' "$root"/io/{case,csv,formats} "$root"/engine/{expression,formula} |
    sort -u >"$build/words"
mkdir -p "$build/corpus/$reader"
# An input that takes over 10 s or 2 GB is a failure, and is kept as a crash is.
exec "$build/tests/fuzz_$reader" -max_total_time="$seconds" -max_len=4096 -timeout=10 -dict="$build/words" \
    -artifact_prefix="$build/$reader-" -print_final_stats=1 "$@" "$build/corpus/$reader" "${seeds[@]}"
