#!/usr/bin/env bash
# hookify: about = "Unloads the previous directory's .envrc, and loads the current one."
# hookify: lock = "direnv"
# shellcheck source=/dev/null
. "$(dirname "$0")/../lib/direnv.sh"
