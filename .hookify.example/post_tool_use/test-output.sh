#!/bin/sh
# hookify: about = "Stores the output of a failing test run for the next request."
# hookify: commands = ["go|cargo|npm|pnpm|yarn|bun|deno|make|just|dotnet|swift|mix|mvn|gradle|./gradlew test", "npm|pnpm|yarn|bun run test|test:*", "pytest|tox|jest|vitest|rspec|phpunit|ctest", "python|python3 -m pytest|unittest", "uv|poetry run pytest", "npx jest|vitest", "!* --version|--help|--collect-only|--co|--listTests|--no-run"]
# hookify: lock = "test-output"
# A pipe hides the exit code, and some hosts report none, so the output is examined too.
tests_failed() {
  [ -n "$HOOKIFY_FAILED" ] ||
    hookify get output | grep -Eq '^(--- )?FAIL(ED)?([: 	]|$)|(^|[ ,;])[1-9][0-9]* (failed|failing)([ ,;.]|$)'
}

output_file=$HOOKIFY_SESSION_DIR/test-output
if tests_failed; then
  {
    printf 'The last test run failed: %s\n' "$(hookify get --mask command)"
    hookify get --mask output | tail -n 60
  } >"$output_file"
elif [ -e "$output_file" ]; then
  echo "The last test run passed." >"$output_file"
fi
