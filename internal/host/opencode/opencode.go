// Package opencode implements the host OpenCode. It has no command hooks, so the registration is a generated plugin that
// converts OpenCode's callbacks to Claude Code's events and runs the launchers.
package opencode

import (
	"os"
	"path/filepath"
	"time"

	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/host/translate"
	"hookify/internal/rawjson"
)

// Host is OpenCode.
type Host struct{ *registration.Settings }

// NewHost returns the host.
func NewHost() Host { return Host{&settings} }

var tools = translate.Aliases{
	{Native: "bash", Claude: "Bash"},
	{Native: "edit", Claude: "Edit", Fields: translate.Aliases{
		{Native: "filePath", Claude: "file_path"}, {Native: "oldString", Claude: "old_string"},
		{Native: "newString", Claude: "new_string"}, {Native: "replaceAll", Claude: "replace_all"},
	}},
	{Native: "write", Claude: "Write", Fields: translate.Aliases{{Native: "filePath", Claude: "file_path"}}},
	{Native: "read", Claude: "Read", Fields: translate.Aliases{{Native: "filePath", Claude: "file_path"}}},
	{Native: "grep", Claude: "Grep", Fields: translate.Aliases{{Native: "include", Claude: "glob"}}},
	{Native: "glob", Claude: "Glob"},
	{Native: "webfetch", Claude: "WebFetch"},
	{Native: "websearch", Claude: "WebSearch"},
	{Native: "todowrite", Claude: "TodoWrite"},
	{Native: "task", Claude: "Agent"},
	{Native: "skill", Claude: "Skill", Fields: translate.Aliases{{Native: "name", Claude: "skill"}}},
}

func (h Host) DecodeEvents(payload, eventName string) ([]*event.Event, error) {
	t := h.StartTranslation(payload, eventName)
	t.TranslateCall(tools)
	if t.Tool == "apply_patch" {
		t.SplitPatch(t.Input.GetString("patchText"))
	}
	t.SetShellDir("workdir")
	switch t.GetEventName() {
	case "PostToolUse":
		t.Result = parseResult(t.Tool, rawjson.UnquoteString(t.RemoveField("tool_output")), rawjson.UnquoteString(t.RemoveField("exit_code")))
	case "PostToolUseFailure":
		t.Result = translate.NewTextResult(event.Failed, t.Payload.GetString("error"))
	}
	return t.BuildEvents()
}

func parseResult(tool, output, exitCode string) *translate.Result {
	switch {
	case tool != "Bash":
		return translate.NewTextResult(event.Succeeded, output)
	case exitCode == "": // it timed out or was canceled
		return translate.NewTextResult(event.UnknownOutcome, output)
	case output == "(no output)":
		output = ""
	}
	return translate.NewExitResult(exitCode, output)
}

func (Host) GetCapabilities(ev *event.Event) host.Capabilities {
	c := translate.NewCommonCapabilities(ev, 10*time.Minute)
	switch ev.Spec.ClaudeName {
	case "UserPromptSubmit", "PreToolUse":
		c.Context = true
	case "PostToolUse", "PostToolUseFailure":
		c.Context, c.ReplaceOutput = true, true
	}
	return c
}

// EncodeResponse writes the format that plugin.js reads.
func (h Host) EncodeResponse(ev *event.Event, verdict event.Verdict) host.Response {
	capabilities := h.GetCapabilities(ev)
	response := rawjson.NewObject().AddRaw("input", tools.FormatNativeInput(ev.Tool, verdict.Input)).AddString("output", translate.FormatUpdatedOutput(verdict))
	response.AddString("block", translate.FormatBlockReason(verdict))
	if capabilities.Context {
		response.AddString("context", verdict.Context.JoinTexts())
	}
	if capabilities.Message {
		response.AddString("message", verdict.Messages.JoinTexts())
	}
	return host.Response{Stdout: response.FormatJSON() + "\n"}
}

// GetReadableDir returns OpenCode's own temporary directory.
func (Host) GetReadableDir(*event.Event) string { return filepath.Join(os.TempDir(), "opencode") }

// BuildJudgeCommand uses the configured model by default, because the available models depend on the provider.
func (Host) BuildJudgeCommand(request host.JudgeRequest) host.JudgeCommand {
	permissions := rawjson.NewObject().AddString("*", "deny")
	for _, tool := range request.ListNativeTools(tools.ToNative) {
		if tool == "write" { // one permission covers both tools
			tool = "edit"
		}
		permissions.AddString(tool, "allow")
	}
	argv := []string{"opencode", "run", "--title", "hookify judge"}
	if request.Model != "" {
		argv = append(argv, "--model", request.Model)
	}
	return host.JudgeCommand{
		Argv: argv, Env: []string{"OPENCODE_PERMISSION=" + permissions.FormatJSON(), "OPENCODE_DB=:memory:"},
		Stdin: request.Prompt, ParseAnswer: host.ParsePlainAnswer,
	}
}
