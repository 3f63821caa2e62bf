package gemini

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"uuid"

	"github.com/tidwall/gjson"

	"hookify/internal/decode"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/strutil"
)

// BuildJudgeCommand restricts the tools with a policy file and deletes the saved conversation afterwards, because Gemini
// CLI has no flag for either.
func (Host) BuildJudgeCommand(request host.JudgeRequest) host.JudgeCommand {
	policy := "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 998\n"
	if toolNames := request.ListNativeTools(tools.ToNative); toolNames != nil {
		policy += "[[rule]]\ntoolName = " + decode.QuoteTOMLList(toolNames) + "\ndecision = \"allow\"\npriority = 999\n"
	}
	sessionID := uuid.New().String()
	policyPath := filepath.Join(os.TempDir(), "hookify-judge-"+sessionID+".toml")
	writeErr := fsutil.WriteFile(policyPath, policy, 0o600)
	return host.JudgeCommand{
		Argv: []string{
			"gemini", "--model", cmp.Or(request.Model, "flash"), "--output-format", "json", "--approval-mode", "default",
			"--policy", policyPath, "--session-id", sessionID,
		},
		Stdin: strings.ReplaceAll(request.Prompt, "@", `\@`), // an unescaped @ attaches a file
		ParseAnswer: func(stdout string) (string, error) {
			answer, err := parseAnswer(stdout)
			return answer, errors.Join(writeErr, err)
		},
		Cleanup: func() {
			conversations, _ := filepath.Glob(filepath.Join(getHomeDir(), "tmp", "*", "chats", "session-*-"+sessionID[:8]+".json*"))
			for _, path := range append(conversations, policyPath) {
				_ = os.Remove(path)
			}
		},
	}
}

func parseAnswer(stdout string) (string, error) {
	if message := gjson.Get(stdout, "error.message").Str; message != "" {
		return "", fmt.Errorf("gemini failed: %s", strutil.TruncateText(message, 300))
	}
	return host.ParsePlainAnswer(gjson.Get(stdout, "response").Str)
}
