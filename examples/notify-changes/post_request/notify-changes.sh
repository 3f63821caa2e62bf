#!/bin/sh
# hookify: about = "Notifies you when many files have changed."
# hookify: async = true
# hookify: timeout = "1m"
@@include notify.sh@@

changed_count=$(git --no-optional-locks status --porcelain --untracked-files=all 2>/dev/null | grep -c '')
if [ "$changed_count" -lt @@files.bare@@ ]; then
  hookify state set --project notify-changes ""
elif hookify state set --project --changed notify-changes many; then
  notify "Files with uncommitted changes: $changed_count."
fi
