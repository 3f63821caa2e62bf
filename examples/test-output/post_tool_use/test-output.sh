#!/bin/sh
# hookify: about = "Stores the output of a failing test run for the next request."
# hookify: commands = @@tests@@
# hookify: lock = "test-output"
@@include tests-failed.sh@@

output_file=$HOOKIFY_SESSION_DIR/test-output
if tests_failed; then
  {
    printf 'The last test run failed: %s\n' "$(hookify get --mask command)"
    hookify get --mask output | tail -n @@lines.bare@@
  } >"$output_file"
elif [ -e "$output_file" ]; then
  echo "The last test run passed." >"$output_file"
fi
