#!/usr/bin/env bash
# Writes docs/keys.md and docs/case.schema.json anew, after a change to the reader or the examples.
set -euo pipefail

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

install_packages python3-yaml python3-jsonschema
prepare_build -DWAVEMOTE_TESTS=ON
compile watch_reader
exec /usr/bin/python3 "$root/scripts/keys/describe_keys.py" "$build/tests/watch_reader" --write
