#!/usr/bin/env bash
set -euo pipefail

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

if [[ ${1:-} == -h || ${1:-} == --help ]]; then
    cat <<'END'
usage: ./run.sh [CASE] [OPTION]...

Installs what is missing, builds build/wavemote and runs CASE, or else a 2-D dam break.
The options are those of `wavemote run`, such as --set dp=10mm or -o DIR.
Results go to CASE's stem plus .out; if that exists, to STEM.2.out, STEM.3.out and so on.
END
    exit
fi

case_file="$root/cases/dam_break_2d.yaml"
if (($# > 0)) && [[ $1 != -* ]]; then
    case_file=$1
    shift
fi
if [[ ! -f $case_file ]]; then
    echo "$case_file: error: there is no such case file" >&2
    exit 2
fi

# Succeeds if the options name the folder, or say what becomes of earlier results.
options_choose_folder() {
    local option
    for option in "$@"; do
        case $option in -o | --output | --output=* | --resume | --overwrite) return 0 ;; esac
    done
    return 1
}

prepare_build -DWAVEMOTE_STRICT=OFF
compile wavemote

stem=$(basename "$case_file")
stem=${stem%.*}
if [[ -e $stem.out ]] && ! options_choose_folder "$@"; then
    number=2
    while [[ -e $stem.$number.out ]]; do
        number=$((number + 1))
    done
    say "Keeping the earlier results in $stem.out"
    set -- -o "$stem.$number.out" "$@"
fi

say "Running $case_file"
exec "$build/wavemote" run "$case_file" "$@"
