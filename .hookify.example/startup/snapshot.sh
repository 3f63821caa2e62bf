#!/bin/sh
# hookify: about = "Adds the branch, the last commits and the uncommitted changes to the context."
git rev-parse --git-dir >/dev/null 2>&1 || exit 0

echo "Repository at the start of this session:"
git --no-optional-locks -c color.status=false status --short --branch |
  awk 'NR <= 30; END { if (NR > 30) print "and " NR - 30 " more" }'
echo "Last commits:"
git log --no-color --oneline -n 5 2>/dev/null || echo "none yet"
