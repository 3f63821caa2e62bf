#!/bin/sh
# hookify: about = "Stores each line of the response that starts with Preference:."
# hookify: when.message = '(?m)^Preference: '
# hookify: stdout = "message"
# hookify: lock = "preferences"
@@include private-directory.sh@@

preferences=$(create_private_directory context)/preferences.md || exit 1
hookify get --mask message | sed -n 's/^Preference: *//p' | while IFS= read -r preference; do
  if ! grep -qsxF -- "- $preference" "$preferences"; then
    printf -- '- %s\n' "$preference" >>"$preferences"
    printf 'Kept for later sessions: %s\n' "$preference"
  fi
done
