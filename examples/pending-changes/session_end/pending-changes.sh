#!/bin/sh
# hookify: about = "Records the uncommitted changes."
# hookify: lock = "pending-changes"
@@include private-directory.sh@@

changes=$(git --no-optional-locks status --porcelain 2>/dev/null) || exit 0
directory=$(create_private_directory context) || exit 1
summary=$directory/pending-changes.md
# Each linked worktree has its own uncommitted changes.
[ "$HOOKIFY_ROOT" = "$HOOKIFY_MAIN_ROOT" ] || summary=$directory/pending-changes.$(printf %s "$HOOKIFY_ROOT" | cksum | tr ' ' -).md
if [ -z "$changes" ]; then
  rm -f "$summary"
  exit
fi
{
  printf 'Left uncommitted on %s by the session that ended at %s:\n\n' "$(hookify get branch)" "$(date '+%F %R')"
  printf '%s\n' "$changes" |
    awk -v limit=@@files.bare@@ 'NR <= limit { print "    " $0 } END { if (NR > limit) print "    and " NR - limit " more" }'
  echo
  git --no-optional-locks diff --shortstat HEAD 2>/dev/null || true
} >"$summary"
