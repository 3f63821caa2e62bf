// Package copilot implements the host GitHub Copilot CLI.
package copilot

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/host/claude"
	"hookify/internal/host/registration"
	"hookify/internal/host/translate"
	"hookify/internal/rawjson"
)

// Host is Copilot CLI, in the protocol dialect that it uses for registrations with Claude Code's event names.
type Host struct{ *registration.Settings }

// NewHost returns the host.
func NewHost() Host { return Host{&settings} }

var tools = translate.Aliases{
	{Native: "Edit", Claude: "Edit", Fields: translate.Aliases{
		{Native: "path", Claude: "file_path"},
		{Native: "old_str", Claude: "old_string"},
		{Native: "new_str", Claude: "new_string"},
	}},
	{Native: "Write", Claude: "Write", Fields: translate.Aliases{{Native: "path", Claude: "file_path"}, {Native: "file_text", Claude: "content"}}},
	{Native: "Read", Claude: "Read", Fields: translate.Aliases{{Native: "path", Claude: "file_path"}}},
	{Native: "Agent", Claude: "Agent", Fields: translate.Aliases{{Native: "agent_type", Claude: "subagent_type"}}},
	{Native: "skill", Claude: "Skill"},
	// Permission requests use the native tool names.
	{Native: "bash", Claude: "Bash"},
	{Native: "powershell", Claude: "PowerShell"},
	{Native: "edit", Claude: "Edit"},
	{Native: "web_fetch", Claude: "WebFetch"},
}

var camelCaseFields = translate.Aliases{
	{Native: "sessionId", Claude: "session_id"}, {Native: "transcriptPath", Claude: "transcript_path"}, {Native: "toolName", Claude: "tool_name"},
	{Native: "toolInput", Claude: "tool_input"}, {Native: "permissionSuggestions", Claude: "permission_suggestions"},
}

// IsCaller also checks the payload, because an agent started by one of Copilot CLI's hooks inherits the variable.
func (h Host) IsCaller(registeredName string, payload rawjson.Members) bool {
	return registeredName == claude.Name && h.GetProjectDir() != "" && payload.GetRaw("timestamp") != ""
}

func (h Host) HasPreferredRegistration(_ string, ev *event.Event) bool {
	return h.HasEntry(host.Project, h.GetProjectDir(), ev)
}

func (h Host) DecodeEvents(payload, eventName string) ([]*event.Event, error) {
	t := h.StartTranslation(payload, eventName)
	t.Payload = camelCaseFields.RenameKeys(t.Payload)
	// These two payloads lack hook_event_name, and Claude Code's registration passes no --event.
	hookName, agentName := t.RemoveField("hookName"), t.RemoveField("agentName")
	if hookName == `"permissionRequest"` {
		t.SetField("hook_event_name", "PermissionRequest")
	} else if agentName != "" && t.GetEventName() == "" {
		t.SetField("hook_event_name", "SubagentStart")
	}
	agentID := t.Payload.GetString("agent_id")
	if parentID := t.Payload.GetString("parent_agent_id"); parentID != "" && agentID == t.Payload.GetString("session_id") {
		t.SetField("session_id", parentID)
	}
	h.translateCall(t)
	switch t.GetEventName() {
	case "SessionStart":
		t.TranslateValue("source", translate.Aliases{{Native: "new", Claude: "startup"}})
	case "SessionEnd":
		t.TranslateValue("reason", translate.Aliases{{Native: "complete", Claude: "other"}, {Native: "user_exit", Claude: "prompt_input_exit"}})
	case "PostToolUse":
		t.Result = parseResult(t.Tool, rawjson.ParseMembers(t.RemoveField("tool_result")))
	case "PostToolUseFailure":
		t.Result = translate.NewTextResult(event.Failed, t.Payload.GetString("error"))
	case "Stop":
		if agentID != "" { // SubagentStop follows
			return nil, nil
		}
		stopTime, _ := time.Parse(time.RFC3339, gjson.Get(payload, "timestamp").Str)
		t.SetField("last_assistant_message", cmp.Or(t.Payload.GetString("last_assistant_message"),
			readLastMessage(t.Payload.GetString("transcript_path"), stopTime)))
	}
	return t.BuildEvents()
}

func (h Host) translateCall(t *translate.Translation) {
	if server, tool, isMCP := h.splitMCPName(t.Payload.GetString("tool_name")); isMCP {
		t.SetField("tool_name", translate.FormatMCPName(server, tool))
	}
	t.TranslateCall(tools)
	switch input := t.Payload.GetRaw("tool_input"); {
	case (t.Tool == "Edit" || t.Tool == "apply_patch") && strings.HasPrefix(input, `"`):
		t.SplitPatch(rawjson.UnquoteString(input))
	case t.Tool == "Edit" && t.Input.GetRaw("diff") != "":
		t.Call = translate.ParseUnifiedDiff(t.Input.GetString("file_path"), t.Input.GetString("diff"))
	case t.Tool == "Grep" || t.Tool == "Glob":
		paths := translate.ListStrings(t.Input.GetRaw("paths"))
		if len(paths) == 1 || t.GetEventName() == "PreToolUse" { // a result covers all paths, so it is not split
			t.SplitByPath("path", paths)
		}
	}
}

// splitMCPName splits "server/tool" and "server-tool". No built-in tool name has a hyphen, but both parts may; then the
// configured servers determine the split.
func (h Host) splitMCPName(name string) (server, tool string, isMCP bool) {
	if strings.Contains(name, "/") {
		return strings.Cut(name, "/")
	}
	if strings.Count(name, "-") < 2 {
		return strings.Cut(name, "-")
	}
	serverLength := 0
	for _, path := range []string{
		filepath.Join(getHomeDir(), "mcp-config.json"),
		filepath.Join(h.GetProjectDir(), ".mcp.json"), filepath.Join(h.GetProjectDir(), ".github", "mcp.json"),
	} {
		for _, configured := range rawjson.ParseMembers(registration.ReadSetting(path, "mcpServers").Raw) {
			if strings.HasPrefix(name, configured.Key+"-") {
				serverLength = max(serverLength, len(configured.Key))
			}
		}
	}
	serverLength = cmp.Or(serverLength, strings.LastIndexByte(name, '-'))
	return name[:serverLength], name[serverLength+1:], true
}

func parseResult(tool string, result rawjson.Members) *translate.Result {
	output := result.GetString("text_result_for_llm")
	switch {
	case cmp.Or(result.GetString("result_type"), "success") != "success":
		return translate.NewTextResult(event.Failed, output)
	case tool != "Bash" && tool != "PowerShell":
		return translate.NewTextResult(event.Succeeded, output)
	}
	statusStart := max(strings.LastIndex(output, "<shellId: "), 0)
	_, exitCode, _ := strings.Cut(output[statusStart:], " completed with exit code ")
	exitCode, isComplete := strings.CutSuffix(exitCode, ">")
	if _, err := strconv.Atoi(exitCode); err != nil || !isComplete { // the command continues in the background
		return translate.NewTextResult(event.UnknownOutcome, output)
	}
	return translate.NewExitResult(exitCode, output[:statusStart])
}

func (Host) GetCapabilities(ev *event.Event) host.Capabilities {
	c := translate.NewCommonCapabilities(ev, 30*time.Second)
	switch ev.Spec.ClaudeName {
	case "PostToolUse":
		c.ReplaceOutput = true
	case "PostToolUseFailure":
		c.Context = true
		c.ReplaceOutput = ev.IsShell() && !gjson.Get(ev.Original, "error").Exists() // a non-zero exit raises PostToolUse
	case "UserPromptSubmit":
		c.Context = true
	case "PreToolUse":
		c.Context, c.Ask = true, true
		c.Allow = translate.IsWholeCall(ev)
		c.Rewrite = c.Rewrite && ev.Tool != "Grep" && ev.Tool != "Glob" // these read "paths", not "path"
	case "PermissionRequest":
		c.Block, c.Ask, c.Allow = true, true, true
	case "Stop", "SubagentStop":
		c.EchoesReason = true
	}
	return c
}

// EncodeResponse writes every field at the top level, where Copilot CLI reads it for all events.
func (h Host) EncodeResponse(ev *event.Event, verdict event.Verdict) host.Response {
	var b translate.ResponseBuilder
	response := &b.TopLevel
	switch output := translate.FormatUpdatedOutput(verdict); {
	case ev.Spec.Name == event.PermissionRequest:
		response = translate.BuildPermissionBehavior(verdict)
	case ev.Spec.Name == event.PreToolUse:
		b.AddPermissionDecision(verdict)
		response = b.Specific.AddRaw("modifiedArgs", tools.FormatNativeInput(ev.Tool, verdict.Input))
	case verdict.Decision == event.Deny:
		b.AddBlock(translate.FormatBlockReason(verdict))
	case output != "":
		response.AddRaw("modifiedResult", rawjson.NewObject().AddString("resultType", "success").AddString("textResultForLlm", output).FormatJSON())
	}
	capabilities := h.GetCapabilities(ev)
	if capabilities.Context {
		response.AddString("additionalContext", verdict.Context.JoinTexts())
	}
	progressLine := ""
	if capabilities.Message && len(verdict.Messages) > 0 {
		progressLine = rawjson.NewObject().AddString("type", "progress").AddString("message", verdict.Messages.JoinTexts()).FormatJSON() + "\n"
	}
	return host.Response{Stdout: progressLine + response.FormatJSON() + "\n"}
}
