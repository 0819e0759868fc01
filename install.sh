#!/usr/bin/env bash
set -euo pipefail

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

usage() {
    cat <<'END'
usage: ./install.sh PREFIX | --deb

Installs what is missing, and builds the program, the library and the man page. Then it:
  PREFIX   installs them in that folder, such as ~/.local or /usr/local
  --deb    makes a Debian package in build/
END
}

case $#:${1:-} in
1:-h | 1:--help) usage && exit ;;
1:--deb | 1:[!-]*) ;;
*) usage >&2 && exit 2 ;;
esac

prepare_build -DWAVEMOTE_STRICT=OFF
compile product
if [[ $1 == --deb ]]; then
    install_packages dpkg-dev file
    (cd "$build" && cpack)
else
    cmake --install "$build" --prefix "$(realpath -m "$1")" >/dev/null
    say "Installed $1/bin/wavemote"
fi
