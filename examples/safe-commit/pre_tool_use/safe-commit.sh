#!/bin/sh
# hookify: about = "Denies a commit while there are conflicts or the tests fail."
# hookify: commands = ["git commit !--dry-run|--help|-h"]
# hookify: cwd = "agent"
few=@@few@@

deny_commit() {
  printf '%s\n' "$@" >&2
  exit 2
}

print_diff() { git --no-optional-locks diff --no-color --no-ext-diff --no-prefix "$@" 2>/dev/null; }

# Prints the field $2 of the first command in the call whose subcommand is $1.
get_command_field() { hookify get "analysis.commands.#(operands.0==\"$1\").$2"; }

stages_files() {
  [ -n "$(get_command_field add text)" ] || get_command_field commit 'options.#.name' | grep -Eq '"(-a|--all)"'
}

directory=$(get_command_field commit directory)
if [ -d "$directory" ]; then cd "$directory" || exit 3; fi

unmerged=$(print_diff --name-only --diff-filter=U)
[ -z "$unmerged" ] || stages_files ||
  deny_commit "Resolve the conflicts in these files, and git add them, before you commit:" "$unmerged"

marked=$({ print_diff --cached; print_diff; } | awk '/^\+\+\+ / { file = substr($0, 5) } /^( \+|\+ |\+\+?)<<<<<<< / { print file }' | sort -u)
[ -z "$marked" ] || deny_commit "Remove the conflict markers from these files, and git add them, before you commit:" "$marked"

# If the state cannot be read, the result is unknown: exit code 3 is an execution error, which asks the user.
tests=$(hookify state get safe-commit-tests none) || exit 3
[ "$tests" != failing ] ||
  deny_commit "The last test run failed. Get the tests to pass, in a command of their own, before you commit."

if [ -n "$few" ]; then
  changed=$(git --no-optional-locks status --porcelain 2>/dev/null | grep -c '')
  [ "$changed" -ge "$few" ] || echo "Files changed: only $changed. Check that this commit is complete."
fi
