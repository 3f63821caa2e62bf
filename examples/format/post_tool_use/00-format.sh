#!/bin/sh
# The number in this file's name makes it run before the unnumbered hooks, such as linters.
# hookify: about = "Formats the changed files."
# hookify: match = @@tools@@
# hookify: paths = @@paths@@
# hookify: access = "write"
# hookify: stdout = "message"
# hookify: lock = true
# shellcheck disable=SC2317,SC2329
package_manager=@@package_manager@@
export COREPACK_ENABLE_NETWORK=0

@@include changed-files.sh@@

select_tool() {
  # The target of a symlink may be outside the project.
  [ -f "$1" ] && [ ! -L "$1" ] || return
  case $1 in
  *.go) tool=gofmt ;;
  *.py | *.pyi)
    tool=ruff
    find_nearest "$1" .venv venv && directory=$found
    ;;
  *)
    tool=prettier
    if find_nearest "$1" node_modules/.bin/prettier ||
      { find_nearest "$1" .pnp.cjs && grep -qs '"prettier"' "$found/package.json"; }; then
      tool=project_prettier directory=$found
    fi
    ;;
  esac
}

# format_with PROGRAM ARGUMENT... reports a syntax error to the model, and a missing PROGRAM to the user.
format_with() {
  if ! is_installed "$1"; then
    warn_once "Some files are not formatted: $1 is not installed."
  elif ! errors=$("$@" 2>&1); then
    printf 'Some files could not be formatted:\n%s\n' "$errors" | grep -Ev '[0-9]ms( \(unchanged\))?$' | head -n 30 >&2
    return 2
  fi
}

run_gofmt() { format_with gofmt -w "$@"; }

run_ruff() {
  find_python_tool "$1" ruff
  format_with "$found" format --quiet --force-exclude --no-cache "$@"
}

run_prettier() { format_with prettier --write --ignore-unknown "$@"; }

# The package manager runs only a Prettier that the project has installed, so it downloads nothing. npm is not
# used, because `npm exec` expands a name such as [id].ts as a glob.
run_project_prettier() {
  if [ "$package_manager" = auto ]; then
    package_manager=npm
    for pair in pnpm:pnpm-lock.yaml yarn:yarn.lock bun:bun.lock bun:bun.lockb; do
      find_nearest "$1" "${pair#*:}" && package_manager=${pair%:*}
    done
  fi
  PATH=$PWD/node_modules/.bin:$PATH
  set -- prettier --write --ignore-unknown "$@"
  is_installed "$package_manager" && case $package_manager in
  pnpm) set -- pnpm exec "$@" ;;
  yarn | bun) set -- "$package_manager" run "$@" ;;
  esac
  format_with "$@"
}

run_in_batches
