#!/usr/bin/env bash
# hookify: about = "Loads .envrc into the agent's shell."
# hookify: cwd = "agent"
# hookify: lock = "direnv"
[ "$(hookify get source)" = compact ] || rm -f "$HOOKIFY_SESSION_DIR/direnv-exports"
# shellcheck source=/dev/null
. "$(dirname "$0")/../lib/direnv.sh"
