# shellcheck shell=bash
# Installing and building, for run.sh and test.sh. The script that sources this sets `root`.

build="${root:?}/build"

build_packages=(gcc g++ libc6-dev cmake make ninja-build pkg-config ocl-icd-opencl-dev pocl-opencl-icd libopenmpi-dev
    openmpi-bin libhdf5-openmpi-dev libyaml-dev liblapacke-dev libcunit1-dev libpng-dev libgif-dev libstb-dev
    libnlopt-dev libutf8proc-dev libjansson-dev libpolyclipping-dev fonts-dejavu-core)

say() {
    printf '==> %s\n' "$*" >&2
}

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

apt_get() {
    local elevate=()
    ((EUID == 0)) || elevate=(sudo)
    "${elevate[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@" >&2
}

# Installs those of the given packages that are missing.
install_packages() {
    if ! has apt-get || ! has dpkg-query; then
        say "This system has no apt. Its equivalents of these Debian packages are needed: $*"
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    ((EUID == 0)) || has sudo || fail "packages are missing and there is no sudo; as root, run: apt-get install ${missing[*]}"
    say "Installing with apt: ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    apt_get update || say "The package lists could not all be updated"
    apt_get install -y --no-remove --no-install-recommends "${missing[@]}" || fail "apt could not install: ${missing[*]}"
}

# Configures build/ with the given CMake options. An existing folder keeps its generator and other options.
configure() {
    local options=("$@")
    if [[ ! -f $build/CMakeCache.txt ]] && has ninja; then
        options+=(-G Ninja)
    fi
    mkdir -p "$build"
    if ! cmake -S "$root" -B "$build" "${options[@]}" >"$build/configure.log" 2>&1; then
        cat "$build/configure.log" >&2
        fail "CMake could not configure $build"
    fi
}

# Builds one target.
compile() {
    cmake --build "$build" --parallel "$(nproc)" --target "$1" >&2
}

prepare_build() {
    install_packages "${build_packages[@]}"
    say "Building in $build"
    configure "$@"
}
