#!/bin/sh
# hookify: about = "Records the errors that this turn fixed, with the model's conclusion."
# hookify: lock = "fixes"
@@include private-directory.sh@@

solved=$HOOKIFY_SESSION_DIR/fixes-solved
[ -e "$solved" ] || exit 0
fixes=$(create_private_directory context)/fixes.md || exit 1
conclusion=$(hookify get --mask message | tr '\n' ' ' | cut -c 1-300)
printf '## %s\n%s\nConclusion: %s\n\n' "$(date +%F)" "$(cat "$solved")" "$conclusion" >>"$fixes" && rm "$solved"
