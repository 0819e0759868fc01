#!/usr/bin/env bash
set -euo pipefail

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
# shellcheck source=scripts/lint.sh
source "$root/scripts/lint.sh"

usage() {
    cat <<'END'
usage: ./test.sh [lint | tests | sanitizers | validation] [CTEST OPTION]...

Installs what is missing and builds with warnings as errors. Then it runs:
  (nothing)    the style checks and the tests
  lint         the style checks alone
  tests        the tests alone, as in: ./test.sh tests -R expression
  sanitizers   the host's tests, with the whole program under AddressSanitizer and UBSan
  validation   the long comparisons with experiments and exact solutions
END
}

test_packages=(groff-base locales oclgrind python3-h5py python3-jsonschema python3-matplotlib python3-mpi4py
    python3-pandas python3-pip python3-pytest python3-yaml)
lint_packages=(mypy python3-numpy python3-typeshed shellcheck)
failures=()

# Runs one check. A failure does not hide the checks after it.
check() {
    local name=$1 start=$SECONDS
    shift
    say "$name"
    "$@" || failures+=("$name")
    say "$name took $((SECONDS - start)) s"
}

lint() {
    install_packages "${lint_packages[@]}"
    check clang-format check_format
    check clang-tidy check_c
    check ruff check_python
    check mypy check_types
    check shellcheck check_shell
}

# Installed, Mesa's drivers would join the machine's OpenCL devices, so they are only unpacked.
unpack_mesa() {
    local folder=$build/mesa needs
    if [[ -e $folder/libRusticlOpenCL.so.1 ]] || ! has apt-get; then
        return
    fi
    mapfile -t needs < <(LC_ALL=C apt-cache depends mesa-opencl-icd | sed -n 's/^  Depends: \([^<]\)/\1/p')
    install_packages "${needs[@]}"
    mkdir -p "$folder"
    (cd "$folder" && apt-get -qq download mesa-opencl-icd >&2 && dpkg-deb -x ./*.deb . && rm ./*.deb &&
        ln -sf usr/lib/*/libRusticlOpenCL.so.1 .) || say "Mesa could not be unpacked"
}

install_test_tools() {
    if [[ $mode == all ]]; then
        test_packages+=("${lint_packages[@]}")
    fi
    install_packages "${test_packages[@]}"
    unpack_mesa
}

run_tests() {
    local status=0
    (cd "$build" && ctest --output-on-failure --no-tests=error "$@") || status=$?
    # ctest names the programs that skipped a part, but not the part or the reason.
    grep -a '^skipped ' "$build/Testing/Temporary/LastTest.log" | sort -u || true
    return $status
}

run_quick_tests() {
    # Tests often wait for ranks to start or for the disk, so more run than there are cores.
    check tests run_tests -LE validation --parallel "$(($(nproc) * 3 / 2))" "$@"
}

# The style checks take the time that the tests leave idle. Unlike a background job, a pipeline ends on Ctrl-C.
run_quick_tests_and_lint() {
    {
        renice -n 19 -p "$BASHPID" >/dev/null || true
        lint
        ((${#failures[@]} == 0)) || fail "these style checks failed: ${failures[*]}"
    } >"$build/lint.log" 2>&1 | {
        run_quick_tests "$@"
        ((${#failures[@]} == 0))
    } || {
        local statuses=("${PIPESTATUS[@]}")
        ((statuses[0] == 0)) || failures+=(style)
        ((statuses[1] == 0)) || failures+=(tests)
    }
    cat "$build/lint.log" >&2
}

mode=all
case ${1:-} in
lint | tests | sanitizers | validation) mode=$1 && shift ;;
-h | --help) usage && exit ;;
'' | -*) ;;
*) usage >&2 && exit 2 ;;
esac

if [[ -n ${WAVEMOTE_REFERENCE_DIR:-} ]]; then
    WAVEMOTE_REFERENCE_DIR=$(realpath -m "$WAVEMOTE_REFERENCE_DIR")
fi
cd "$root"
if [[ $mode == sanitizers ]]; then
    build=$build/sanitize
    prepare_build -DWAVEMOTE_SANITIZE=ON -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_C_FLAGS="-O1 -g1"
else
    prepare_build -DWAVEMOTE_STRICT=ON -DWAVEMOTE_TESTS=ON
fi
if [[ $mode == all || $mode == tests ]]; then
    # These wait mostly for the network and the disk, so they run beside the compiler.
    install_test_tools | compile all
else
    compile all
fi
case $mode in
lint) lint ;;
tests) run_quick_tests "$@" ;;
all) run_quick_tests_and_lint "$@" ;;
esac
if [[ $mode == sanitizers ]]; then
    install_packages "${test_packages[@]}"
    # MPI and the OpenCL drivers never free all they hold. The plain tests look for leaks in the readers.
    export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:abort_on_error=1
    export UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1
    check tests run_tests -L '^(app|util|numerics|expression|core|fuzz|integrators|io|parallel)$' --parallel "$(nproc)" "$@"
fi
if [[ $mode == validation ]]; then
    # The check with ParaView's reader is skipped unless python3-paraview, which is large, is there too.
    # So is the one with Slurm unless slurmctld, slurmd and munge are, which would start as services.
    # The comparison with Meep needs python3-meep.
    install_packages python3-h5py python3-pip oclgrind
    # One at a time, since each uses the whole device, and verbose, since each prints its figures.
    check validation run_tests -L validation --verbose "$@"
fi

((${#failures[@]} == 0)) || fail "these checks failed: ${failures[*]}"
say "All checks passed in $SECONDS s"
