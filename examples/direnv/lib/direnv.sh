# shellcheck shell=bash
# Exports direnv's variables for the working directory to the agent's shell.
if ! direnv=$(command -v direnv); then
  [ -e .envrc ] || exit 0
  echo "$PWD/.envrc is not loaded: install direnv" >&2
  exit 1
fi

# Hooks do not inherit the shell's variables. direnv needs its previous output to unload the previous directory's.
exports=$HOOKIFY_SESSION_DIR/direnv-exports
touch "$exports"
# shellcheck source=/dev/null
(. "$exports" && "$direnv" export bash) >"$exports.new"
status=$?
echo >>"$exports.new"
cat "$exports.new" >>"$exports"
cat "$exports" >"$CLAUDE_ENV_FILE"
[ "$status" = 0 ] || exit 1
