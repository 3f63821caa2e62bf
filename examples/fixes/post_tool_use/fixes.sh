#!/bin/sh
# hookify: about = "Tracks a failed command until it succeeds."
# hookify: match = "Bash|Edit|Write|MultiEdit|NotebookEdit"
# hookify: lock = "fixes"

# Each failing command has a file in this directory, with its error and each later step.
open=$HOOKIFY_SESSION_DIR/fixes-open
[ -n "$HOOKIFY_FAILED" ] || [ -d "$open" ] || exit 0
mkdir -p "$open"

command=$(hookify get --mask command)
entry=$open/$(printf '%s' "$command" | cksum | tr ' ' -)
summary=$(printf '%s' "$command" | tr '\n' ' ' | cut -c 1-200)

if [ -n "$HOOKIFY_FAILED" ]; then
  error=$(hookify get --mask output | grep -Ev '^(Exit code [0-9]+)?[[:space:]]*$' | tail -n 4 | cut -c 1-200)
  if [ -n "$error" ] && [ ! -e "$entry" ]; then
    printf 'Failed: %s\n%s\n' "$summary" "$(printf '%s\n' "$error" | sed 's/^/    /')" >"$entry"
  fi
  exit 0
fi

if [ -e "$entry" ]; then
  # With no step between the failure and the success, there is no fix to record.
  if grep -q '^- ' "$entry"; then
    {
      grep -v '^- ' "$entry"
      echo "It passed after:"
      grep '^- ' "$entry" | awk '!seen[$0]++' | tail -n 5
    } >>"$HOOKIFY_SESSION_DIR/fixes-solved"
  fi
  rm "$entry"
fi

step="ran $summary"
if [ -z "$command" ]; then
  file=$(hookify get --mask file)
  step="edited $(printf '%s' "${file#"$HOOKIFY_ROOT"/}" | tr '\n' ' ')"
fi
for entry in "$open"/*; do
  [ ! -e "$entry" ] || printf -- '- %s\n' "$step" >>"$entry"
done
