package host_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hookify/internal/host"
	"hookify/internal/host/registry"

	"hookify/internal/fsutil"
)

func TestJudges(t *testing.T) {
	createHome(t)
	for name, stdout := range map[string]string{
		"claude":   `{"type":"result","result":"","structured_output":{"ok":true}}`,
		"qwen":     `{"ok":true}`,
		"opencode": `{"ok":true}`,
		"codex":    `{"ok":true}` + "\n",
		"gemini":   `{"response":"{\"ok\":true}"}`,
		"copilot":  `{"ok":true}` + "\n\n",
	} {
		judge := lookupHost(t, name).BuildJudgeCommand(host.JudgeRequest{Prompt: "secret", Model: "tiny"})
		if judge.Stdin != "secret" || slices.Contains(judge.Argv, "secret") || !slices.Contains(judge.Argv, "tiny") {
			t.Errorf("%s: %q with %q on stdin", name, judge.Argv, judge.Stdin)
		}
		if answer, err := judge.ParseAnswer(stdout); answer != `{"ok":true}` || err != nil {
			t.Errorf("%s answered %q, %v", name, answer, err)
		}
		if answer, err := judge.ParseAnswer("\n"); err == nil {
			t.Errorf("%s parsed an empty output as %q", name, answer)
		}
		if judge.Cleanup != nil {
			judge.Cleanup()
		}
	}
	if _, err := registry.GetDefaultHost().BuildJudgeCommand(host.JudgeRequest{}).ParseAnswer(`{"is_error":true,"result":"Not logged in"}`); err == nil {
		t.Error("an error was parsed as an answer")
	}
}

func TestGeminiJudgeRemovesItsFiles(t *testing.T) {
	home := createHome(t)
	judge := lookupHost(t, "gemini").BuildJudgeCommand(host.JudgeRequest{Tools: []string{"Read", "Bash(git diff *)"}})
	getFlagValue := func(flag string) string { return judge.Argv[slices.Index(judge.Argv, flag)+1] }
	policy, _ := os.ReadFile(getFlagValue("--policy"))
	if !strings.Contains(string(policy), "read_file") || strings.Contains(string(policy), "shell") {
		t.Errorf("the policy is %s", policy)
	}
	chats := filepath.Join(home, ".gemini/tmp/project/chats")
	own, users := filepath.Join(chats, "session-1-"+getFlagValue("--session-id")[:8]+".jsonl"), filepath.Join(chats, "session-1-a.jsonl")
	writeFile(t, own, "")
	writeFile(t, users, "")
	judge.Cleanup()
	if fsutil.PathExists(own) || fsutil.PathExists(getFlagValue("--policy")) || !fsutil.PathExists(users) {
		t.Error("the judge's files, and only those, must be removed")
	}
}
