#!/bin/sh
# hookify: about = "Adds the last session's uncommitted changes to the context."
# hookify: match = "startup|clear"
# hookify: lock = "pending-changes"
@@include private-directory.sh@@

directory=$(create_private_directory context) || exit 1
summary=$directory/pending-changes.md
# Each linked worktree has its own uncommitted changes.
[ "$HOOKIFY_ROOT" = "$HOOKIFY_MAIN_ROOT" ] || summary=$directory/pending-changes.$(printf %s "$HOOKIFY_ROOT" | cksum | tr ' ' -).md
if [ -e "$summary" ] && [ -n "$(git --no-optional-locks status --porcelain 2>/dev/null)" ]; then
  cat "$summary"
fi
