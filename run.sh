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

stem=$(basename "$case_file")
stem=${stem%.*}
folder=
reuse=false
previous=
for argument in "$@"; do
    case $previous in -o | --output) folder=$argument ;; esac
    case $argument in
    --output=*) folder=${argument#*=} ;;
    --resume | --overwrite) reuse=true ;;
    esac
    previous=$argument
done
if [[ -z $folder ]]; then
    folder="$stem.out"
    for ((number = 2; ; number++)); do
        if $reuse || [[ ! -e $folder ]]; then
            break
        fi
        folder="$stem.$number.out"
    done
    [[ $folder == "$stem.out" ]] || say "Keeping the earlier results in $stem.out"
    set -- -o "$folder" "$@"
fi

prepare_build -DWAVEMOTE_STRICT=OFF
compile wavemote

say "Running $case_file"
status=0
"$build/wavemote" run "$case_file" "$@" || status=$?
if ((status != 2)) && [[ -d $folder ]]; then
    say "The results are in $(readlink -f "$folder")"
fi
exit "$status"
