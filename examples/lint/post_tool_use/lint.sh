#!/bin/sh
# hookify: about = "Lints the changed files, and gives the model the findings."
# hookify: paths = @@paths@@
# hookify: access = "write"
# hookify: stdout = "message"
# hookify: timeout = "2m"
# hookify: lock = true
# shellcheck disable=SC2016,SC2317,SC2329
lint_command=@@command@@
export NO_COLOR=1

@@include changed-files.sh@@

select_tool() {
  [ -f "$1" ] || return
  [ -n "$lint_command" ] && tool=given_command && return
  case $1 in
  *.go) find_nearest "$1" go.mod && tool=go directory=$found ;;
  *.rs) find_nearest "$1" Cargo.toml && tool=clippy directory=$found ;;
  *.sh | *.bash) tool=shellcheck ;;
  *.py | *.pyi) select_python_linter "$1" ;;
  *) select_javascript_linter "$1" ;;
  esac
}

select_python_linter() {
  tool=ruff
  find_nearest "$1" ruff.toml .ruff.toml .flake8 .pylintrc pylintrc pyproject.toml setup.cfg tox.ini || return
  directory=$found
  if [ -e "$found/ruff.toml" ] || [ -e "$found/.ruff.toml" ] || grep -qs '^\[tool\.ruff' "$found/pyproject.toml"; then
    tool=ruff
  elif grep -qs '\[flake8\]' "$found/.flake8" "$found/setup.cfg" "$found/tox.ini"; then
    tool=flake8
  elif [ -e "$found/.pylintrc" ] || [ -e "$found/pylintrc" ] || grep -qs '^\[tool\.pylint' "$found/pyproject.toml"; then
    tool=pylint
  fi
}

select_javascript_linter() {
  if find_nearest "$1" eslint.config.js eslint.config.mjs eslint.config.cjs eslint.config.ts eslint.config.mts eslint.config.cts; then
    tool=eslint directory=$found
  elif find_nearest "$1" .eslintrc .eslintrc.js .eslintrc.cjs .eslintrc.json .eslintrc.yml .eslintrc.yaml; then
    tool=eslintrc directory=$found
  elif find_nearest "$1" biome.json biome.jsonc; then
    tool=biome directory=$found
  else
    tool=unconfigured
  fi
}

# report_findings PROGRAM TEXT gives TEXT to the model.
report_findings() {
  printf '%s reports, in %s:\n%s\n' "${1##*/}" "$PWD" "$2" |
    awk 'NR <= 60; END { if (NR > 60) print "and " NR - 60 " more lines" }' >&2
  return 2
}

# lint_with PROGRAM ARGUMENT... reports the output of PROGRAM if it fails, and a missing PROGRAM to the user.
lint_with() {
  if ! is_installed "$1"; then
    warn_once "Some files are not linted: $1 is not installed."
  elif ! findings=$("$@" 2>&1); then
    report_findings "$1" "$findings"
  fi
}

# lint_with_node_tool NAME ARGUMENT... prefers the project's own copy of the program NAME.
lint_with_node_tool() {
  find_nearest "$PWD/package.json" "node_modules/.bin/$1" && PATH=$found/node_modules/.bin:$PATH
  lint_with "$@"
}

# lint_with_python_tool NAME ARGUMENT... prefers the copy of the program NAME in the project's virtual environment.
lint_with_python_tool() {
  find_python_tool "$PWD/pyproject.toml" "$1"
  shift
  lint_with "$found" "$@"
}

run_given_command() {
  findings=$(sh -c "$lint_command"' "$@"' sh "$@" 2>&1) || report_findings "The linter" "$findings"
}

# Go's linters take packages, not files.
run_go() {
  packages=$(for file; do
    case ${file#"$PWD"} in */testdata/* | */vendor/*) ;; *) printf '%s\n' "${file%/*}" ;; esac
  done | sort -u)
  [ -n "$packages" ] || return 0
  # shellcheck disable=SC2086
  if find_nearest "$1" .golangci.yml .golangci.yaml .golangci.toml .golangci.json && is_installed golangci-lint; then
    lint_with golangci-lint run --allow-parallel-runners $packages
  elif is_installed go; then
    # A package whose files are all excluded by build constraints cannot be vetted.
    packages=$(go list -e -f '{{if or .GoFiles .CgoFiles .TestGoFiles .XTestGoFiles .InvalidGoFiles}}{{.Dir}}{{end}}' $packages 2>/dev/null) || packages=./...
    [ -z "$packages" ] || lint_with go vet $packages
  else
    lint_with go
  fi
}

# Clippy checks a whole crate and exits 0 on warnings, so its output is filtered for errors and for the changed files.
run_clippy() {
  cargo clippy --version >/dev/null 2>&1 || { warn_once "Some files are not linted: cargo clippy is not installed." && return; }
  patterns=$(for file; do printf '%s:\n' "${file#"$PWD"/}"; done)
  findings=$(cargo clippy --quiet --all-targets --message-format short 2>&1 | tr '\134' / | grep -F -e "$patterns" -e 'error:' -e 'error[') || return 0
  report_findings clippy "$findings"
}

run_shellcheck() { lint_with shellcheck --format=gcc "$@"; }
run_ruff() { lint_with_python_tool ruff check --no-fix --no-cache --force-exclude --quiet --output-format=concise "$@"; }
run_flake8() { lint_with_python_tool flake8 "$@"; }
run_pylint() { lint_with_python_tool pylint --score=n "$@"; }
run_eslint() { lint_with_node_tool eslint --max-warnings=0 --no-warn-ignored "$@"; }
run_eslintrc() { lint_with_node_tool eslint --quiet "$@"; }
run_biome() { lint_with_node_tool biome lint --error-on-warnings --no-errors-on-unmatched --colors=off "$@"; }
run_unconfigured() { warn_once "Some files are not linted: no ESLint or Biome configuration applies to them."; }

run_in_batches
