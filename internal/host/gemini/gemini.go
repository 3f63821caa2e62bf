// Package gemini implements the host Gemini CLI.
package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/host/translate"
	"hookify/internal/rawjson"
)

// Host is Gemini CLI.
type Host struct{ *registration.Settings }

// NewHost returns the host.
func NewHost() Host { return Host{&settings} }

var tools = translate.Aliases{
	{Native: "run_shell_command", Claude: "Bash", Fields: translate.Aliases{{Native: "is_background", Claude: "run_in_background"}}},
	{Native: "replace", Claude: "Edit", Fields: translate.Aliases{{Native: "allow_multiple", Claude: "replace_all"}}},
	{Native: "write_file", Claude: "Write"},
	{Native: "read_file", Claude: "Read"},
	{Native: "grep_search", Claude: "Grep", Fields: translate.Aliases{
		{Native: "dir_path", Claude: "path"},
		{Native: "include_pattern", Claude: "glob"},
	}},
	{Native: "glob", Claude: "Glob", Fields: translate.Aliases{{Native: "dir_path", Claude: "path"}}},
	{Native: "list_directory", Claude: "LS", Fields: translate.Aliases{{Native: "dir_path", Claude: "path"}}},
	{Native: "web_fetch", Claude: "WebFetch"},
	{Native: "google_web_search", Claude: "WebSearch"},
	{Native: "write_todos", Claude: "TodoWrite"},
	{Native: "invoke_agent", Claude: "Agent", Fields: translate.Aliases{{Native: "agent_name", Claude: "subagent_type"}}},
	{Native: "activate_skill", Claude: "Skill", Fields: translate.Aliases{{Native: "name", Claude: "skill"}}},
}

func (h Host) DecodeEvents(payload, eventName string) ([]*event.Event, error) {
	t := h.StartTranslation(payload, eventName)
	translateCall(t)
	if t.Tool == "complete_task" { // it only returns a subagent's result
		return nil, nil
	}
	switch t.GetEventName() {
	case "PreCompress": // it is raised before every model request, with or without compression
		return nil, nil
	case "UserPromptSubmit":
		t.SetField("prompt", trimHookContext(t.Payload.GetString("prompt")))
	case "PostToolUse":
		t.Result = parseResult(t.Tool, rawjson.ParseMembers(t.RemoveField("tool_response")))
	case "Stop":
		t.Payload = t.Payload.SetRaw("prompt", "").RenameKey("prompt_response", "last_assistant_message")
	case "Notification":
		t.TranslateValue("notification_type", translate.Aliases{{Native: "ToolPermission", Claude: "permission_prompt"}})
	case "SessionEnd":
		t.TranslateValue("reason", translate.Aliases{{Native: "exit", Claude: "other"}})
	}
	return t.BuildEvents()
}

func translateCall(t *translate.Translation) {
	input := rawjson.ParseMembers(t.Payload.GetRaw("tool_input"))
	if mcp := rawjson.ParseMembers(t.RemoveField("mcp_context")); mcp != nil {
		t.Call = translate.Call{Tool: translate.FormatMCPName(mcp.GetString("server_name"), mcp.GetString("tool_name")), Input: input}
		return
	}
	t.TranslateCall(tools)
	t.SetShellDir("dir_path")
	cwd, path := t.Payload.GetString("cwd"), input.GetString("file_path")
	switch {
	case t.Tool == "WebFetch" && t.Input.GetRaw("url") == "":
		splitByURL(t)
	case t.Tool == "Edit" && path != "" && t.Input.GetString("old_string") != "":
		t.SplitByPath("file_path", listEditTargets(cwd, path))
	case (t.Tool == "Edit" || t.Tool == "Write" || t.Tool == "Read") && path != "":
		t.Input = t.Input.SetString("file_path", resolveToolPath(cwd, path))
	}
}

// splitByURL gives a web_fetch call, which has only a prompt, one part for each URL in that prompt.
func splitByURL(t *translate.Translation) {
	for word := range strings.FieldsSeq(t.Input.GetString("prompt")) {
		if strings.Contains(word, "://") {
			t.Parts = append(t.Parts, translate.Call{Tool: t.Tool, Input: t.Input.SetString("url", word)})
		}
	}
}

// trimHookContext removes the SessionStart context that headless Gemini CLI prepends to prompt.
func trimHookContext(prompt string) string {
	if _, userText, ok := strings.Cut(prompt, "</hook_context>\n\n"); ok && strings.HasPrefix(prompt, "<hook_context>") {
		return userText
	}
	return prompt
}

func parseResult(tool string, response rawjson.Members) *translate.Result {
	output := translate.ExtractText(response.GetRaw("llmContent"))
	if strings.HasSuffix(output, ") were modified by a hook before execution.") { // the line that reports a rewrite
		output = strings.TrimSuffix(output[:max(0, strings.LastIndexByte(output, '\n'))], "\n")
	}
	if content, ok := strings.CutSuffix(output, "\n</untrusted_context>"); ok && strings.HasPrefix(content, "<untrusted_context") {
		_, output, _ = strings.Cut(content, "\n")
	}
	toolError := response.GetString("error")
	switch {
	case tool == "Bash" && strings.HasPrefix(output, "Output: "):
		return parseShellResult(strings.TrimPrefix(output, "Output: "), toolError != "")
	case toolError != "":
		return translate.NewTextResult(event.Failed, cmp.Or(gjson.Get(toolError, "message").Str, output))
	case tool == "Bash": // it was canceled, or continues in the background
		return translate.NewTextResult(event.UnknownOutcome, output)
	}
	return translate.NewTextResult(event.Succeeded, output)
}

// parseShellResult parses the status lines after a command's output. Gemini CLI omits the exit code 0.
func parseShellResult(output string, hasError bool) *translate.Result {
	cutLastLine := func(label string) string {
		rest, lastLine, _ := strings.CutLast(output, "\n")
		value, hasLabel := strings.CutPrefix(lastLine, label)
		if !hasLabel {
			return ""
		}
		output = rest
		return value
	}
	cutLastLine("Process Group PGID: ")
	cutLastLine("Background PIDs: ")
	signal := cutLastLine("Signal: ")
	exitCode := cutLastLine("Exit Code: ")
	if output == "(empty)" {
		output = ""
	}
	if hasError || signal != "" {
		exitCode = cmp.Or(exitCode, "1")
	}
	return translate.NewExitResult(cmp.Or(exitCode, "0"), output)
}

func (Host) GetCapabilities(ev *event.Event) host.Capabilities {
	c := translate.NewCommonCapabilities(ev, time.Minute)
	c.MeasureContext = translate.CountUTF16Units
	switch ev.Spec.ClaudeName {
	case "UserPromptSubmit":
		c.Context, c.Halt = true, true
	case "PreToolUse":
		c.Halt = true
	case "PostToolUse":
		c.Halt, c.ReplaceOutput = true, true
	case "PostToolUseFailure":
		c.Halt, c.ReplaceOutput = true, true
		// If a tool reports an error, the model receives only that. A non-zero exit code is not such an error.
		c.Context = ev.IsShell() && !gjson.Get(ev.Original, "tool_response.error").IsObject()
	case "Stop":
		c.EchoesReason = true
	}
	return c
}

func (h Host) EncodeResponse(ev *event.Event, verdict event.Verdict) host.Response {
	capabilities := h.GetCapabilities(ev)
	reason := cmp.Or(translate.FormatBlockReason(verdict), translate.FormatUpdatedOutput(verdict))
	if verdict.Decision != event.Deny && reason != "" && capabilities.Context && len(verdict.Context) > 0 { // a block after a tool discards the context
		reason += "\n\n" + verdict.Context.JoinTexts()
		verdict.Context = nil
	}
	b := translate.NewResponseBuilder(capabilities, verdict)
	b.AddBlock(reason) // after a tool, the reason replaces its result
	b.Specific.AddRaw("tool_input", tools.FormatNativeInput(ev.Tool, verdict.Input))
	return host.Response{Stdout: b.FormatLine(h.GetNativeName(ev.Spec))}
}

func (Host) GetReadableDir(ev *event.Event) string {
	if chatsDir := filepath.Dir(ev.Payload.GetString("transcript_path")); filepath.Base(chatsDir) == "chats" {
		return filepath.Dir(chatsDir)
	}
	return os.TempDir()
}
