package examples_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hookify/internal/decode"
)

// TestEverydayCommandsPassAllDestructiveCategories runs the cases of each category against all categories, and checks
// that the cases contain at least as many everyday commands as destructive ones.
func TestEverydayCommandsPassAllDestructiveCategories(t *testing.T) {
	p := newProject(t)
	runProgram(t, p, "hookify", "add", "destructive")
	hookKey := regexp.MustCompile(`(?m)^hook = .*\n`)
	commandCounts := map[string]int{}
	for _, path := range requireValue(filepath.Glob(p.ResolvePath(".hookify/tests/*.toml"))) {
		content := hookKey.ReplaceAllString(string(requireValue(os.ReadFile(path))), "")
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		for _, testCase := range requireValue(decode.ParseTOML(path, content)).GetChild("case").Items {
			commandCounts[testCase.GetChild("expect").Text] += len(testCase.GetChild("commands").Items)
		}
	}
	runProgram(t, p, "hookify", "test")
	if commandCounts["ask"] == 0 || commandCounts["none"] < commandCounts["ask"] {
		t.Errorf("got the command counts %v, expected at least as many everyday commands as destructive ones", commandCounts)
	}
}

func TestSafeCommitAsksIfStateIsUnavailable(t *testing.T) {
	p := newProject(t)
	runProgram(t, p, "hookify", "add", "safe-commit")
	const sendCommit = `echo '{"event": "pre_tool_use", "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "git commit"}}' |
		hookify run --scope project`
	if output := runProgram(t, p, "sh", "-c", sendCommit); strings.Contains(output, "permissionDecision") {
		t.Errorf("with a state directory: got %s, expected no decision", output)
	}
	output := runProgram(t, p, "sh", "-c", `touch ../not-a-directory && export XDG_STATE_HOME="$PWD/../not-a-directory"; `+sendCommit)
	if !strings.Contains(output, `"permissionDecision":"ask"`) {
		t.Errorf("without a state directory: got %s, expected an ask", output)
	}
}
