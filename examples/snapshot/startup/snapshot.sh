#!/bin/sh
# hookify: about = "Tells the model the branch, the last commits and the uncommitted changes."
git rev-parse --git-dir >/dev/null 2>&1 || exit 0

echo "Repository at the start of this session:"
git --no-optional-locks status --short --branch | head -n 30
echo "Last commits:"
git log --oneline -n 5 2>/dev/null || echo "none yet"
