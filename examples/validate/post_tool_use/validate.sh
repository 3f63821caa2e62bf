#!/bin/sh
# hookify: about = "Validates each changed file, and logs the result."
# hookify: paths = @@paths@@
# hookify: access = "write"
# hookify: lock = "validate"
# shellcheck disable=SC2016
validator=@@command@@

@@include private-directory.sh@@

validate_file() {
  if [ -n "$validator" ]; then
    sh -c "$validator"
  else
    LC_ALL=C awk -f "$(dirname "$0")/../lib/validate.awk" <"$HOOKIFY_FILE"
  fi
}

[ -e "$HOOKIFY_FILE" ] || exit 0
name=${HOOKIFY_FILE#"$HOOKIFY_ROOT"/}
result=PASS
output=$(validate_file 2>&1 </dev/null) || result=FAIL
output=$(printf '%s\n' "$output" | tail -n 30)

# A validator may quote the file, so its output is masked.
format_log_field() { printf '%s' "$1" | hookify mask | tr '[:cntrl:]' ' ' | cut -c 1-500; }
log=$(create_private_directory logs)/validate.log &&
  printf '%s\t%s\t%s\t%s\n' "$(date -u +%FT%TZ)" "$result" "$(format_log_field "$name")" "$(format_log_field "$output")" >>"$log"

if [ "$result" = FAIL ]; then
  printf '%s is not valid after your edit, which was not undone. Fix it.\n%s\n' "$name" "$output" >&2
  exit 2
fi
