package agent

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"hookify/e2e/scratch"
)

// These tests verify the harness itself, with hooks that are registered natively.

func TestMain(m *testing.M) {
	os.Exit(RunOffline(func(string) error { return nil }, func(string) int { return m.Run() }))
}

// guard denies a call that names "forbidden" in the formats of all hosts. Its reason contains the response of a nested
// client, which the command that replaces ASK starts.
const guard = `#!/bin/sh
grep -q forbidden || exit 0
reason="refused: $(cd "$TMPDIR" && ASK 2>&1 </dev/null | grep -o 'nested-no' | head -1)"
echo '{"decision": "block", "reason": "'$reason'", "hookSpecificOutput":
  {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "'$reason'"}}' | tr -d '\n'
`

var natives = map[*Client]struct{ file, settings, ask string }{
	Claude: {
		".claude/settings.json", `{"hooks": {"PreToolUse": [{"hooks": [%s]}]}}`,
		`claude -p why --tools '' --output-format json --json-schema '{"type": "object"}'`,
	},
	Codex:   {".codex/hooks.json", `{"hooks": {"PreToolUse": [{"hooks": [%s]}]}}`, "codex exec --skip-git-repo-check why"},
	Gemini:  {".gemini/settings.json", `{"hooks": {"BeforeTool": [{"hooks": [%s]}]}}`, "gemini -m gemini-2.5-flash -p why"},
	Copilot: {".github/hooks/guard.json", `{"version": 1, "hooks": {"PreToolUse": [%s]}}`, "copilot -p why"},
}

func TestEachClientPlaysAScriptAndObeysANativeHook(t *testing.T) {
	for client, native := range natives {
		t.Run(client.Name, func(t *testing.T) {
			p := newProject(t, client, scratch.Files{
				"guard.sh":  strings.Replace(guard, "ASK", native.ask, 1),
				"old.txt":   "hello\n",
				native.file: fmt.Sprintf(native.settings, `{"type": "command", "command": "./guard.sh"}`),
			})
			result := runSession(t, client, p, Session{
				Prompts: []string{"the-prompt"},
				Script: []Turn{
					RunShell("echo sum=$((40 + 2))"), ReadFile("old.txt"), EditFile("old.txt", "hello", "goodbye"),
					WriteFile("new.txt", "fresh\n"), RunShell("touch forbidden"), SayText("the-answer"),
				},
				Nested: []Turn{JudgeRejects("nested-no")},
			})

			assertContains(t, result.GetNewText(0), "the-prompt")
			assertContains(t, result.GetNewText(1), "sum=42")
			assertContains(t, result.GetNewText(2), "hello")
			assertContains(t, result.GetNewText(5), "refused: nested-no")
			assertContains(t, result.DisplayedText, "the-answer")
			assertFiles(t, p, scratch.Files{"old.txt": "goodbye\n", "new.txt": "fresh\n", "forbidden": missing})
			if len(result.Requests) != 6 || len(result.Nested) != 1 || result.ExitCode != 0 {
				t.Error("expected 6 requests, 1 nested request and exit 0")
			}
			if strings.Contains(result.GetNewText(2), "sum=42") {
				t.Error("request 2 contains text of an earlier request as new")
			}
		})
	}
}

func TestAPatchChangesSeveralFiles(t *testing.T) {
	for _, client := range []*Client{Codex, Copilot} {
		t.Run(client.Name, func(t *testing.T) {
			p := newProject(t, client, scratch.Files{"old.txt": "hello\n"})
			runSession(t, client, p, Session{Script: []Turn{
				ApplyPatch(Change{"old.txt", "hello", "goodbye"}, Change{Path: "new.txt", New: "fresh\n"}),
			}})
			assertFiles(t, p, scratch.Files{"old.txt": "goodbye\n", "new.txt": "fresh\n"})
		})
	}
}

func TestClaudeAsksCompactsAndContinues(t *testing.T) {
	notice := `[{"hooks": [{"type": "command", "command": "echo '{\"systemMessage\": \"notice-of-%s\"}'"}]}]`
	p := newProject(t, Claude, scratch.Files{
		"sub/keep": "",
		"~/.claude/settings.json": fmt.Sprintf(`{"hooks": {"SessionStart": `+notice+`, "Stop": `+notice+`}}`,
			"start", "stop"),
	})
	first := runSession(t, Claude, p, Session{
		Dir:             "sub",
		RequireApproval: true,
		Prompts:         []string{"first-prompt", "/compact"},
		Script:          []Turn{RunShell("pwd"), RunShell("touch unasked"), SayText("ok"), SayText("the-summary")},
	})
	assertContains(t, first.GetNewText(1), p.ResolvePath("sub"))
	assertContains(t, first.DisplayedText, "notice-of-start")
	assertContains(t, first.DisplayedText, "notice-of-stop")
	assertFiles(t, p, scratch.Files{"sub/unasked": missing})

	second := runSession(t, Claude, p, Session{Dir: "sub", Continue: true})
	assertContains(t, second.GetLastRequestText(), "the-summary")
}

func TestOnlyLoopbackIsUp(t *testing.T) {
	Claude.RequireInstalled(t)
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, found := range interfaces {
		if up, loopback := found.Flags&net.FlagUp != 0, found.Flags&net.FlagLoopback != 0; up != loopback {
			t.Errorf("%s has the flags %s", found.Name, found.Flags)
		}
	}
}

func newProject(t *testing.T, client *Client, files scratch.Files) *scratch.Project {
	t.Helper()
	client.RequireInstalled(t)
	t.Parallel()
	p, err := scratch.NewProject(os.Getenv(dirVariable))
	if err == nil {
		err = p.WriteFiles(files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func runSession(t *testing.T, client *Client, p *scratch.Project, s Session) *Result {
	t.Helper()
	result, err := client.RunSession(p, s)
	if err != nil {
		t.Fatal(err)
	}
	t.Log(result)
	return result
}

func assertContains(t *testing.T, text, expected string) {
	t.Helper()
	if !strings.Contains(text, expected) {
		t.Errorf("%q is missing", expected)
	}
}

const missing = "(no such file)"

func assertFiles(t *testing.T, p *scratch.Project, expected scratch.Files) {
	t.Helper()
	for name, content := range expected {
		actual, err := os.ReadFile(p.ResolvePath(name))
		if err != nil {
			actual = []byte(missing)
		}
		if string(actual) != content {
			t.Errorf("%s contains %q, expected %q", name, actual, content)
		}
	}
}
