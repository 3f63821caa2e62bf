package wizard

import (
	"fmt"
	"slices"
	"strings"

	"hookify/internal/diagnostic"
)

// ListLanguages returns the file extensions for which a script template exists.
func ListLanguages() []string { return []string{"sh", "py", "js"} }

// A scriptTemplate holds the parts of an empty script in one language.
type scriptTemplate struct{ shebang, comment, read, block, end string }

// formatScript returns an empty script with the TOML lines of settings in its header, and with code to block if canBlock is true.
func formatScript(extension string, settings string, canBlock bool) (string, error) {
	if !slices.Contains(ListLanguages(), extension) {
		return "", fmt.Errorf("unknown language %q%s", extension, diagnostic.FormatSuggestion(extension, ListLanguages()))
	}
	parts := map[string]scriptTemplate{
		"sh": {"#!/usr/bin/env bash", "#", shellRead, shellBlock, ""},
		"py": {"#!/usr/bin/env python3", "#", pythonRead, pythonBlock, ""},
		"js": {"#!/usr/bin/env node", "//", nodeRead, nodeBlock, "}\n"},
	}[extension]
	var script strings.Builder
	fmt.Fprintln(&script, parts.shebang)
	for line := range strings.Lines(settings) {
		script.WriteString(parts.comment + " hookify: " + line)
	}
	script.WriteString(parts.read)
	if canBlock {
		script.WriteString(parts.block)
	}
	return script.String() + parts.end, nil
}

const shellRead = `set -euo pipefail

# The event is JSON on stdin. $HOOKIFY_COMMAND, $HOOKIFY_FILE and $HOOKIFY_PROMPT are set where it has them,
# and "hookify get tool_input.url" prints any other field.
`

const shellBlock = `
reason="" # set this to block

if [ -n "$reason" ]; then
	echo "$reason" >&2
	exit 2 # any other non-zero code is an execution error
fi
`

const pythonRead = `import json
import sys

event = json.load(sys.stdin)  # as Claude Code sends it: "tool_name", "tool_input", "prompt", ...
`

const pythonBlock = `
reason = ""  # set this to block

if reason:
    print(reason, file=sys.stderr)
    sys.exit(2)  # any other non-zero code is an execution error
`

// Without require or import, the script runs regardless of the module type in package.json.
const nodeRead = `
async function main() {
  let input = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) input += chunk;
  handle(JSON.parse(input));
}

main();

// The event is as Claude Code sends it: tool_name, tool_input, prompt, ...
function handle(event) {
`

const nodeBlock = `  let reason = ""; // set this to block

  if (reason) {
    console.error(reason);
    process.exitCode = 2; // any other non-zero code is an execution error
  }
`
