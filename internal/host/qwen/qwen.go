// Package qwen implements the host Qwen Code, which has Claude Code's events and Gemini CLI's tools.
package qwen

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/host/translate"
	"hookify/internal/rawjson"
)

// Host is Qwen Code.
type Host struct{ *registration.Settings }

// NewHost returns the host.
func NewHost() Host { return Host{&settings} }

var tools = translate.Aliases{
	{Native: "run_shell_command", Claude: "Bash", Fields: translate.Aliases{{Native: "is_background", Claude: "run_in_background"}}},
	{Native: "monitor", Claude: "Monitor"},
	{Native: "edit", Claude: "Edit"},
	{Native: "write_file", Claude: "Write"},
	{Native: "read_file", Claude: "Read"},
	{Native: "notebook_edit", Claude: "NotebookEdit"},
	{Native: "grep_search", Claude: "Grep"},
	{Native: "glob", Claude: "Glob"},
	{Native: "list_directory", Claude: "LS"},
	{Native: "web_fetch", Claude: "WebFetch"},
	{Native: "web_search", Claude: "WebSearch"},
	{Native: "todo_write", Claude: "TodoWrite"},
	{Native: "agent", Claude: "Agent"},
	{Native: "skill", Claude: "Skill"},
}

func (h Host) DecodeEvents(payload, eventName string) ([]*event.Event, error) {
	t := h.StartTranslation(payload, eventName)
	t.TranslateCall(tools)
	t.SetShellDir("directory")
	t.TranslateValue("permission_mode", translate.Aliases{{Native: "yolo", Claude: "bypassPermissions"}, {Native: "auto_edit", Claude: "acceptEdits"}})
	switch t.GetEventName() {
	case "PostToolUse":
		content := gjson.Get(t.RemoveField("tool_response"), "llmContent")
		t.Result = parseResult(t.Tool, event.Succeeded, translate.ExtractText(content.Raw))
	case "PostToolUseFailure":
		t.Result = parseResult(t.Tool, event.Failed, t.Payload.GetString("error"))
	}
	return t.BuildEvents()
}

// parseResult extracts a command's output and exit code from the labeled lines in which Qwen Code reports them.
func parseResult(tool string, outcome event.Outcome, text string) *translate.Result {
	if tool != "Bash" {
		return translate.NewTextResult(outcome, text)
	}
	report, status, hasExitCode := strings.CutLast(text, "\nExit Code: ")
	exitCode, _, _ := strings.Cut(status, "\n")
	_, output, hasOutput := strings.Cut(report, "\nOutput (stdout and stderr combined): ")
	output, _, _ = strings.CutLast(output, "\nExecution Error: ")
	switch {
	case hasExitCode && hasOutput && exitCode != "(none)":
		if output == "(empty)" {
			output = ""
		}
		return translate.NewExitResult(exitCode, output)
	case outcome == event.Failed:
		return translate.NewTextResult(outcome, text)
	}
	return translate.NewTextResult(event.UnknownOutcome, text) // it was canceled, or continues in the background
}

func (Host) GetCapabilities(ev *event.Event) host.Capabilities {
	c := translate.NewCommonCapabilities(ev, time.Minute)
	c.MeasureContext = translate.CountUTF16Units
	c.Message = c.Message && ev.Spec.MatcherField != "tool_name" // a headless session shows none at tool events
	switch ev.Spec.ClaudeName {
	case "UserPromptSubmit":
		c.Context = true
	case "PreToolUse":
		c.Context, c.Ask = true, true
	case "PermissionRequest":
		c.Block, c.Ask, c.Allow = true, true, true
	case "PostToolUse":
		c.Halt, c.ReplaceOutput = true, true
	case "PostToolUseFailure":
		c.Context, c.Halt = true, true
		c.ReplaceOutput = gjson.Get(ev.Original, "tool_response").Exists()
	case "PreCompact":
		c.Block = true
	}
	return c
}

func (h Host) EncodeResponse(ev *event.Event, verdict event.Verdict) host.Response {
	b := translate.NewResponseBuilder(h.GetCapabilities(ev), verdict)
	b.AddDecision(ev, verdict, tools)
	if output := translate.FormatUpdatedOutput(verdict); output != "" {
		b.Specific.AddRaw("updatedToolOutput", rawjson.NewObject().AddString("llmContent", output).FormatJSON())
	}
	// A failed command may have been reported at PostToolUse.
	return host.Response{Stdout: b.FormatLine(cmp.Or(gjson.Get(ev.Original, "hook_event_name").Str, ev.Spec.ClaudeName))}
}

// GetReadableDir returns the directory of Qwen Code's own temporary files.
func (Host) GetReadableDir(*event.Event) string { return getHomePath("tmp") }

// BuildJudgeCommand uses the configured model by default, because the available models depend on the provider.
func (Host) BuildJudgeCommand(request host.JudgeRequest) host.JudgeCommand {
	toolNames := cmp.Or(strings.Join(request.ListNativeTools(tools.ToNative), ","), "none") // an empty list enables all tools
	argv := []string{
		"qwen", "--chat-recording=false", "--output-format", "text", "--approval-mode", "default",
		"--allowed-mcp-server-names=none", "--core-tools=" + toolNames, "--allowed-tools=" + toolNames,
	}
	if request.Model != "" {
		argv = append(argv, "--model", request.Model)
	}
	// An unescaped @ attaches a file.
	return host.JudgeCommand{Argv: argv, Stdin: strings.ReplaceAll(request.Prompt, "@", `\@`), ParseAnswer: host.ParsePlainAnswer}
}
