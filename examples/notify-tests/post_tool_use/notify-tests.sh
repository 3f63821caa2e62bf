#!/bin/sh
# hookify: about = "Notifies you when the tests change state."
# hookify: commands = @@tests@@
# hookify: async = true
# hookify: timeout = "1m"
@@include notify.sh@@

@@include tests-failed.sh@@

if tests_failed; then
  hookify state set --project --changed notify-tests failing || exit 0
  notify "The tests fail."
else
  hookify state set --project --changed notify-tests "" || exit 0
  notify "The tests pass again."
fi
