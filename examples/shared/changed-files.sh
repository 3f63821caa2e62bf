# Lists in this script have one item on each line.
IFS='
'
set -f

# resolve_directory PATH prints PATH in this shell's notation (/c/x for C:\x), with symlinks resolved as far as it exists.
resolve_directory() (
  existing=$1
  case $HOOKIFY_ROOT in [A-Za-z]:* | \\\\*) existing=$(printf '%s\n' "$existing" | tr '\134' /) ;; esac
  missing=
  until cd -P "$existing/" 2>/dev/null; do
    case $existing in */*) ;; *) return 1 ;; esac
    missing=/${existing##*/}$missing
    existing=${existing%/*}
  done
  printf '%s\n' "${PWD%/}$missing"
)
root=$(resolve_directory "$HOOKIFY_ROOT")

# list_changed_files prints the absolute path of each changed file that is inside the project.
list_changed_files() {
  files=$(hookify get files) previous=
  case $HOOKIFY_ROOT in [A-Za-z]:* | \\\\*) files=$(printf '%s\n' "$files" | tr '\134' /) ;; esac
  for file in $files; do
    parent=${file%/*}
    [ "$parent" = "$previous" ] || resolved=$(resolve_directory "$parent")
    previous=$parent
    case $resolved/ in "$root"/*) printf '%s\n' "$resolved/${file##*/}" ;; esac
  done
}

# find_nearest PATH NAME... sets $found to the closest directory above PATH, within the project, that contains a NAME.
find_nearest() {
  candidate=$1
  shift
  while [ "${#candidate}" -gt "${#root}" ]; do
    candidate=${candidate%/*}
    for name; do
      [ -e "$candidate/$name" ] && found=$candidate && return
    done
  done
  return 1
}

# run_in_batches groups the changed files by the $tool and $directory that `select_tool FILE` sets, and calls
# `run_TOOL FILE...` once for each group, in that directory. It returns the highest status of those calls.
run_in_batches() {
  table=$(for file in $(list_changed_files); do
    tool='' directory=$root
    select_tool "$file"
    [ -z "$tool" ] || printf '%s:%s\n%s\n' "$tool" "$directory" "$file"
  done)
  highest_status=0
  for group in $(printf '%s\n' "$table" | awk 'NR % 2 && !seen[$0]++'); do
    files=$(printf '%s\n' "$table" | GROUP=$group awk 'NR % 2 { selected = $0 == ENVIRON["GROUP"]; next } selected')
    # shellcheck disable=SC2086
    (cd "${group#*:}/" && "run_${group%%:*}" $files) </dev/null
    status=$?
    [ "$status" -le "$highest_status" ] || highest_status=$status
  done
  return "$highest_status"
}

# warn_once TEXT shows TEXT to the user once in a session.
warn_once() {
  hookify state set --changed "warning/$1" shown && printf '%s\n' "$1"
  return 0
}

# find_python_tool PATH NAME sets $found to the program NAME of the virtual environment above PATH, or else to NAME.
find_python_tool() {
  for location in ".venv/bin/$2" ".venv/Scripts/$2.exe" "venv/bin/$2" "venv/Scripts/$2.exe"; do
    find_nearest "$1" "$location" && found=$found/$location && return
  done
  found=$2
}

is_installed() { command -v "$1" >/dev/null; }
