package copilot

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"uuid"

	"hookify/internal/host"
	"hookify/internal/host/translate"
)

var judgeTools = translate.Aliases{
	{Native: "bash", Claude: "Bash"},
	{Native: "view", Claude: "Read"},
	{Native: "grep", Claude: "Grep"},
	{Native: "glob", Claude: "Glob"},
	{Native: "edit", Claude: "Edit"},
	{Native: "create", Claude: "Write"},
	{Native: "web_fetch", Claude: "WebFetch"},
}

// BuildJudgeCommand deletes the saved conversation afterwards, because Copilot CLI has no flag to prevent saving it.
func (Host) BuildJudgeCommand(request host.JudgeRequest) host.JudgeCommand {
	sessionID := uuid.New().String()
	toolNames := request.ListNativeTools(judgeTools.ToNative)
	argv := []string{
		"copilot", "--silent", "--model", cmp.Or(request.Model, "claude-haiku-4.5"), "--session-id", sessionID,
		"--no-custom-instructions", "--no-auto-update", "--disable-builtin-mcps",
		"--available-tools=" + cmp.Or(strings.Join(toolNames, ","), "none"), // an empty list enables all tools
	}
	if toolNames != nil {
		argv = append(argv, "--allow-all-tools")
	}
	return host.JudgeCommand{
		Argv: argv, Stdin: request.Prompt, ParseAnswer: parseAnswer,
		Cleanup: func() { _ = os.RemoveAll(filepath.Join(getHomeDir(), "session-state", sessionID)) },
	}
}

func parseAnswer(stdout string) (string, error) {
	answer, err := host.ParsePlainAnswer(stdout)
	if err != nil {
		return "", fmt.Errorf("%w (Copilot CLI hides COPILOT_PROVIDER_* from hooks; with a custom provider, set judge_command in config.toml)", err)
	}
	return answer, nil
}
