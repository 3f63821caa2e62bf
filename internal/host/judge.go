package host

import (
	"errors"
	"strings"
)

// A JudgeRequest is a question to a model, which must respond {"ok": true} or {"ok": false, "reason": "..."}.
type JudgeRequest struct {
	Prompt string
	Model  string   // "" selects the host's small model
	Tools  []string // in Claude Code's names, optionally with a permission rule: "Bash(git diff *)"
}

// A JudgeCommand runs a JudgeRequest and saves no conversation. Argv never contains the prompt.
type JudgeCommand struct {
	Argv  []string
	Env   []string // added to the inherited environment
	Stdin string
	// ParseAnswer extracts the model's last message, or its structured output, from stdout.
	ParseAnswer func(stdout string) (string, error)
	// Cleanup removes the files that the command created. It may be nil.
	Cleanup func()
}

// ListNativeTools returns r.Tools translated by toNative. It omits a tool with a permission rule: only Claude Code
// enforces the rule, and the tool alone would permit more.
func (r JudgeRequest) ListNativeTools(toNative func(string) string) []string {
	var names []string
	for _, tool := range r.Tools {
		if !strings.Contains(tool, "(") {
			names = append(names, toNative(tool))
		}
	}
	return names
}

// ParsePlainAnswer is the JudgeCommand.ParseAnswer of a command that prints only the model's last message.
func ParsePlainAnswer(stdout string) (string, error) {
	answer := strings.TrimSpace(stdout)
	if answer == "" {
		return "", errors.New("the model's response is empty")
	}
	return answer, nil
}
