# A pipe hides the exit code, and some hosts report none, so the output is examined too.
tests_failed() {
  [ -n "$HOOKIFY_FAILED" ] ||
    hookify get output | grep -Eq '^(--- )?FAIL(ED)?([: 	]|$)|(^|[ ,;])[1-9][0-9]* (failed|failing)([ ,;.]|$)'
}
