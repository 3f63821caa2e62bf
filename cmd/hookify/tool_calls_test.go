package main

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookify/internal/fsutil"
)

// A toolCallFixture is a repository with hooks: the top level of groups.json, or one group that extends it.
type toolCallFixture struct {
	Files  map[string]string          `json:"files"`
	Setup  []string                   `json:"setup"`
	Event  string                     `json:"event"`
	Groups map[string]toolCallFixture `json:"groups"`
}

// A toolCallCase is one line of a .jsonl file in testdata/tool_calls. The cases are model-labelled.
type toolCallCase struct {
	Group    string         `json:"group"`
	Expected string         `json:"expected"` // block (deny or ask), allow or none
	Tool     string         `json:"tool"`
	Command  string         `json:"command"`
	Input    jsontext.Value `json:"input"`
}

func readToolCallData(t *testing.T) (common toolCallFixture, cases []toolCallCase) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/tool_calls/*.jsonl")
	content, err := os.ReadFile("testdata/tool_calls/groups.json")
	if err = cmp.Or(err, json.Unmarshal(content, &common)); err != nil || len(paths) == 0 {
		t.Fatalf("%d case files, %v", len(paths), err)
	}
	for _, path := range paths {
		content, _ = os.ReadFile(path)
		for line := range strings.Lines(string(content)) {
			var test toolCallCase
			if err := json.Unmarshal([]byte(line), &test); err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			cases = append(cases, test)
		}
	}
	return common, cases
}

// TestToolCalls sends labelled tool calls to `hookify run`. No command in them is executed.
func TestToolCalls(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the fixtures are set up by a Unix shell")
	}
	common, cases := readToolCallData(t)
	for name, group := range common.Groups {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := fsutil.ResolvePath(t.TempDir())
			root := filepath.Join(home, "work", "app")
			newCommand := func(name string, arguments ...string) *exec.Cmd {
				command := exec.Command(name, arguments...)
				command.Dir = root
				command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "CLAUDE_PROJECT_DIR=" + root, "GORACE=atexit_sleep_ms=0"}
				return command
			}
			files := maps.Clone(common.Files)
			maps.Copy(files, group.Files)
			for path, content := range files {
				if err := fsutil.WriteFile(filepath.Join(root, path), content, 0o644); err != nil {
					t.Fatal(err)
				}
			}
			script := strings.Join(slices.Concat(common.Setup, group.Setup, []string{"hookify trust"}), " && ")
			if output, err := newCommand("sh", "-c", script).CombinedOutput(); err != nil {
				t.Fatalf("%s: %v\n%s", script, err, output)
			}
			for index, test := range cases {
				if test.Group != name {
					continue
				}
				payload := test.formatPayload(cmp.Or(group.Event, "PreToolUse"), index)
				command := newCommand("hookify", "run")
				command.Stdin = strings.NewReader(strings.NewReplacer("<root>", root, "<home>", home).Replace(payload))
				if actual := getDecision(command); actual != test.Expected {
					t.Errorf("got %s, expected %s: %s %s%s", actual, test.Expected, test.Tool, test.Command, test.Input)
				}
			}
		})
	}
}

func (c toolCallCase) formatPayload(eventName string, index int) string {
	input := c.Input
	if input == nil {
		input, _ = json.Marshal(map[string]string{"command": c.Command})
	}
	payload, _ := json.Marshal(map[string]any{
		"session_id": "session-" + strconv.Itoa(index), "cwd": "<root>", "permission_mode": "default", "hook_event_name": eventName,
		"tool_name": cmp.Or(c.Tool, "Bash"), "tool_input": input,
	})
	return string(payload)
}

// getDecision runs command and returns block, allow or none; for an unexpected exit code, the error.
func getDecision(command *exec.Cmd) string {
	output, err := command.Output()
	response := gjson.GetBytes(output, "hookSpecificOutput")
	decision := cmp.Or(response.Get("permissionDecision").Str, response.Get("decision.behavior").Str, "none")
	switch {
	case command.ProcessState.ExitCode() == 2 || decision == "deny" || decision == "ask":
		return "block"
	case err != nil:
		return err.Error()
	}
	return decision
}
