#!/bin/sh
# hookify: about = "Runs the tests that the changed files affect, and blocks the stop if they fail."
# hookify: paths = @@paths@@
# hookify: stdout = "message"
# hookify: timeout = "10m"
# shellcheck disable=SC2016,SC2086,SC2317,SC2329
test_command=@@tests@@
hooks_directory=$(cd "$(dirname "$0")/.." && pwd)
export NO_COLOR=1

@@include changed-files.sh@@

select_tool() {
  [ -n "$test_command" ] && tool=given_command && return
  tool=unknown
  case $1 in
  "$root"/.hookify/*) tool= ;;
  *.py | */pyproject.toml)
    tool=pytest
    find_nearest "$1" pytest.ini pyproject.toml tox.ini setup.cfg setup.py && directory=$found
    ;;
  *.js | *.jsx | *.[mc]js | *.ts | *.tsx | *.[mc]ts | *.vue | *.svelte | */package.json) select_javascript_runner "$1" ;;
  *.rs | */Cargo.toml) find_nearest "$1" Cargo.toml && tool=cargo directory=$found ;;
  *.go | */go.mod | */go.sum | */go.work) find_nearest "$1" go.mod go.work && tool=go ;;
  *) # test data, or source code that is compiled into a package
    if find_nearest "$1" go.mod Cargo.toml; then
      if [ -e "$found/go.mod" ]; then tool=go; else tool=cargo directory=$found; fi
    fi
    ;;
  esac
}

# The nearest package.json that names a test runner, or has a test script, decides.
select_javascript_runner() {
  found=$1
  while find_nearest "$found" package.json; do
    directory=$found
    if grep -Eq '"vitest["[:space:]]' "$found/package.json"; then
      tool=vitest
    elif grep -Eq '"jest["[:space:]]' "$found/package.json"; then
      tool=jest
    elif grep -E '"test"[[:space:]]*:' "$found/package.json" | grep -qv 'no test specified'; then
      tool=package_script
    else
      continue
    fi
    return
  done
  directory=$root
}

# report_failure COMMAND OUTPUT blocks the stop, with the start and the end of OUTPUT as the reason.
report_failure() {
  printf 'Tests affected by your changes fail. Fix them before you stop.\n`%.300s` in %s:\n' "$1" "$PWD" >&2
  printf '%s\n' "$2" | grep -Ev '^(ok|\?) ' | cut -c 1-300 |
    awk '{ line[NR] = $0 } END { for (i = 1; i <= NR; i++) if (i <= 25 || i > NR - 45) print line[i]; else if (i == 26) print "..." }' >&2
  return 2
}

# require_program PROGRAM fails the hook, without blocking, if PROGRAM is not installed.
require_program() {
  is_installed "$1" && return
  echo "The tests in $PWD were not run: $1 is not installed." >&2
  exit 1
}

# test_with PROGRAM ARGUMENT... runs the tests. $empty_status is the runner's exit code for "no tests", if it has one.
test_with() {
  require_program "$1"
  output=$(CI=1 "$@" 2>&1) || [ $? = "${empty_status:-}" ] || report_failure "$(IFS=' ' && printf '%s' "$*")" "$output"
}

run_given_command() { output=$(sh -c "$test_command" 2>&1) || report_failure "$test_command" "$output"; }

run_unknown() {
  warn_once "No test runner was detected for some changed files. Set test_command in $HOOKIFY_HOOK to test them."
}

# list_go_packages FILE... prints the import path of the package that owns each FILE, or MODULE/... for a module file.
list_go_packages() {
  for file; do
    package=${file%%/testdata/*}
    [ "$package" = "$file" ] && package=${file%/*}
    case $file in */go.work) echo /... && continue ;; esac
    find_nearest "$package/go.mod" go.mod || continue
    [ "$found" = "${module:-}" ] || module_path=$(awk '$1 == "module" { gsub(/["\r]/, "", $2); print $2; exit }' "$found/go.mod")
    module=$found
    case $file in
    "$module"/go.mod | "$module"/go.sum) printf '%s\n' "$module_path/..." ;;
    *.go) printf '%s\n' "$module_path${package#"$module"}" ;;
    *) # an embedded file may belong to any package above it
      while [ "${#package}" -ge "${#module}" ]; do
        printf '%s\n' "$module_path${package#"$module"}"
        package=${package%/*}
      done
      ;;
    esac
  done | sort -u
}

# list_go_modules FILE... prints the modules of the FILEs, and those that may depend on them by go.work or replace.
list_go_modules() {
  {
    for file; do find_nearest "${file%%/testdata/*}/go.mod" go.mod && printf '%s\n' "$found"; done
    for file in $(git -c core.quotePath=false ls-files --cached --others --exclude-standard go.mod '*/go.mod' 2>/dev/null); do
      case /$file in */testdata/*) continue ;; esac
      file=$root/$file
      if grep -qs '=> *"*\.' "$file" || { [ -e "$file" ] && find_nearest "$file" go.work; }; then printf '%s\n' "${file%/*}"; fi
    done
  } | sort -u
}

# run_go tests each package that is changed, or that imports a changed one, directly, indirectly or in its tests.
run_go() {
  require_program go
  changed=$(list_go_packages "$@")
  result=0
  for module in $(list_go_modules "$@"); do
    cd "$module/" || return
    if graph=$(go list -e -test -f '{{.ImportPath}} {{join .Deps " "}}' ./... 2>/dev/null); then
      packages=$(printf '%s\n' "$graph" | CHANGED=$changed awk '
        BEGIN {
          count = split(ENVIRON["CHANGED"], list, "\n")
          for (i = 1; i <= count; i++) if (sub(/\/\.\.\.$/, "", list[i])) modules[list[i]]; else changed[list[i]]
        }
        function is_changed(path,    module) {
          for (module in modules) if (module == "" || index(path "/", module "/") == 1) return 1
          return path in changed
        }
        $2 !~ /^\[/ { # not a variant that is compiled for a test; the line of PACKAGE.test covers those
          sub(/\.test$/, "", $1)
          for (i = 1; i <= NF; i++) if (is_changed($i)) { if (!seen[$1]++) print $1; break }
        }')
    else
      packages=./...
    fi
    [ -z "$packages" ] || test_with go test $packages || result=$?
  done
  return "$result"
}

has_python_tests() {
  [ -e pytest.ini ] || grep -qs pytest pyproject.toml setup.cfg tox.ini ||
    find . \( -name '.?*' -o -name node_modules -o -name venv \) -prune -o \( -name 'test_*.py' -o -name '*_test.py' \) -print | grep -q .
}

run_pytest() {
  has_python_tests || return 0
  find_python_tool "$1" python
  python=$found
  [ "$python" != python ] || ! is_installed python3 || python=python3
  unaffected=$("$python" -I "$hooks_directory/lib/unaffected_tests.py" "$@" 2>/dev/null | tr -d '\r')
  # A cached module that was edited within the same second would be stale. 5 means that the project has no tests.
  export PYTHONDONTWRITEBYTECODE=1 PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$PWD"
  empty_status=5
  find_python_tool "$1" pytest
  if [ "$found" = pytest ] && find_nearest "$1" poetry.lock && is_installed poetry; then
    set -- poetry run pytest
  elif [ "$found" = pytest ] && ! is_installed pytest && "$python" -c 'import pytest' 2>/dev/null; then
    set -- "$python" -m pytest
  else
    find_python_tool "$1" pytest
    set -- "$found"
  fi
  test_with "$@" -q --tb=short $unaffected
}

# has_only_sources FILE... fails if a FILE is deleted or is a configuration file, since a runner finds no tests for those.
has_only_sources() {
  for file; do
    case $file in */package.json | *.config.*) return 1 ;; esac
    [ -e "$file" ] || return 1
  done
}

# test_with_node_tool NAME ARGUMENT... runs the project's own copy of the program NAME.
test_with_node_tool() {
  if find_nearest "$PWD/package.json" "node_modules/.bin/$1"; then
    PATH=$found/node_modules/.bin:$PATH
  elif find_nearest "$PWD/package.json" .pnp.cjs; then
    set -- yarn run "$@"
  fi
  test_with "$@"
}

run_vitest() {
  if has_only_sources "$@"; then set -- related --run "$@"; else set -- run; fi
  test_with_node_tool vitest "$@" --passWithNoTests
}

run_jest() {
  if has_only_sources "$@"; then set -- --findRelatedTests "$@"; else set --; fi
  # A test script that only runs Jest may give it necessary options, such as --config.
  if grep -Eq '"test"[[:space:]]*:[[:space:]]*"[^"&|;]*jest[^"&|;]*"' package.json && find_nearest "$PWD/package.json" node_modules/.bin/jest; then
    test_with npm test --silent -- --watchAll=false --coverage=false --passWithNoTests "$@"
  else
    test_with_node_tool jest --passWithNoTests "$@"
  fi
}

run_package_script() {
  if find_nearest "$PWD/package.json" .pnp.cjs; then test_with yarn run test; else test_with npm test --silent; fi
}

# run_cargo tests the crate in the working directory, and the workspace members that depend on it.
run_cargo() {
  require_program cargo
  set -- --workspace
  if grep -q '^\[package\]' Cargo.toml && crate=$(cargo tree --quiet --depth 0 --prefix none 2>/dev/null | awk 'NR == 1 { print $1 "@" substr($2, 2) }') &&
    dependents=$(cargo tree --quiet --workspace --invert "$crate" --prefix none 2>/dev/null); then
    # shellcheck disable=SC2046
    set -- $(printf '%s\n' "$dependents" | awk 'NF && !seen[$1]++ { print "--package=" $1 "@" substr($2, 2) }')
  fi
  test_with cargo test --quiet "$@"
}

run_in_batches
