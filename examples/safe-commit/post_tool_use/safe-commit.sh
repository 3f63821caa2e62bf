#!/bin/sh
# hookify: about = "Records whether the tests pass, for the commit guard."
# hookify: commands = @@tests@@
@@include tests-failed.sh@@

result=passing
if tests_failed; then result=failing; fi
hookify state set safe-commit-tests "$result"
