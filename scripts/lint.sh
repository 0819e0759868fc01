# shellcheck shell=bash
# The style checks of test.sh, which sources this after setup.sh.

# Other versions format differently and have other checks.
clang_version=14.0.6
ruff_version=0.6.9

# Prints the project's files whose names match a pattern, each ended by a NUL.
find_sources() {
    (cd "${root:?}" && find . \( -path './build*' -o -name '.?*' -o -name '*.out' \) -prune \
        -o -type f -regextype posix-extended -regex "$1" -print0)
}

# Prints the path of a program that comes from PyPI, installing it under build/ first if need be.
from_pypi() {
    local tools="${build:?}/tools"
    if [[ ! -x $tools/bin/$1 ]]; then
        install_packages python3-venv ca-certificates
        say "Installing $1 $2 from PyPI into $tools"
        python3 -m venv "$tools" >&2 || fail "could not make a Python environment in $tools"
        "$tools/bin/pip" install --quiet --disable-pip-version-check "$1==$2" >&2 || fail "could not install $1"
    fi
    echo "$tools/bin/$1"
}

# Prints the command for clang-format or clang-tidy: the system's package where it has this version.
clang_tool() {
    local packaged="$1-${clang_version%%.*}"
    if ! has "$packaged" && has apt-cache && [[ $(LC_ALL=C apt-cache policy "$packaged") == *'Candidate: '[0-9]* ]]; then
        install_packages "$packaged"
    fi
    command -v "$packaged" || from_pypi "$1" "$clang_version"
}

check_format() {
    local tool
    tool=$(clang_tool clang-format) || return
    find_sources '.*\.(c|cpp|h|cl)' | xargs -0 "$tool" --dry-run --Werror
}

check_c() {
    local tool
    tool=$(clang_tool clang-tidy) || return
    # Without caret diagnostics the compiler does not count the warnings that it hid in system headers.
    find_sources '.*\.c' |
        xargs -0 -n 8 -P "$(nproc)" "$tool" -p "$build" --quiet --extra-arg=-fno-caret-diagnostics
}

check_python() {
    local files tool
    mapfile -d '' files < <(find_sources '.*\.py')
    ((${#files[@]} > 0)) || return 0
    tool=$(command -v ruff || from_pypi ruff "$ruff_version") || return
    "$tool" check --no-cache "${files[@]}" && "$tool" format --no-cache --check --quiet python tests/python
}

# Tests need no annotations. Each folder is checked apart, since two may have modules of one name.
check_types() {
    local folder status=0
    while IFS= read -r -d '' folder; do
        mypy --strict --cache-dir "$build/mypy/$folder" "$folder"/*.py || status=1
    done < <(find_sources '.*\.py' | grep -zv '^\./tests/' | xargs -0 -r dirname -z | sort -zu)
    return $status
}

check_shell() {
    find_sources '.*\.sh' | xargs -0 shellcheck --external-sources .ci/run
}
