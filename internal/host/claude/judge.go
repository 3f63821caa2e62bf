package claude

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/host"
	"hookify/internal/strutil"
)

// judgeVariable is set for a judge process, and therefore for the hookify processes that it calls.
const judgeVariable = "HOOKIFY_JUDGE"

const answerSchema = `{"type":"object","properties":{"ok":{"type":"boolean"},"reason":{"type":"string"}},"required":["ok"]}`

func (Host) BuildJudgeCommand(request host.JudgeRequest) host.JudgeCommand {
	var toolNames []string
	for _, tool := range request.Tools {
		if name, _, _ := strings.Cut(tool, "("); !slices.Contains(toolNames, name) {
			toolNames = append(toolNames, name)
		}
	}
	argv := []string{
		"claude", "-p", "--model", cmp.Or(request.Model, "haiku"), "--no-session-persistence", "--strict-mcp-config",
		"--output-format", "json", "--json-schema", answerSchema, "--tools", strings.Join(toolNames, ","),
	}
	if len(request.Tools) > 0 {
		argv = append(append(argv, "--allowedTools"), request.Tools...)
	}
	return host.JudgeCommand{Argv: argv, Env: []string{judgeVariable + "=1"}, Stdin: request.Prompt, ParseAnswer: parseAnswer}
}

func parseAnswer(stdout string) (string, error) {
	result := gjson.Parse(stdout)
	if result.IsArray() { // the user has set "verbose"
		result = result.Get(`#(type=="result")`)
	}
	if result.Get("is_error").Bool() {
		return "", fmt.Errorf("claude failed: %s", strutil.TruncateText(cmp.Or(result.Get("result").Str, result.Get("subtype").Str), 300))
	}
	if answer := result.Get("structured_output"); answer.IsObject() {
		return answer.Raw, nil
	}
	return host.ParsePlainAnswer(result.Get("result").Str)
}
