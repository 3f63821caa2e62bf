// Package vscode implements the local agent of Visual Studio Code, which calls the registrations of Copilot CLI and of
// Claude Code. It follows VS Code's documentation, and has not been run against VS Code.
package vscode

import (
	"cmp"
	"errors"
	"os"
	"time"

	"hookify/internal/changeset"
	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/host/claude"
	"hookify/internal/host/copilot"
	"hookify/internal/host/registration"
	"hookify/internal/host/translate"
	"hookify/internal/rawjson"
	"hookify/internal/worktree"
)

// Host is the agent of VS Code.
type Host struct{ *registration.Settings }

// NewHost returns the host.
func NewHost() Host { return Host{&settings} }

var settings = registration.Settings{
	Name: "vscode", Title: "VS Code",
	Events: []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact", "SubagentStart", "SubagentStop", "Stop"},
}

var editFields = translate.Aliases{
	{Native: "filePath", Claude: "file_path"},
	{Native: "oldString", Claude: "old_string"},
	{Native: "newString", Claude: "new_string"},
}

// tools lists the preferred native tool first for each of Claude Code's. An unlisted tool with a command or path argument
// is checked through its equivalent calls.
var tools = translate.Aliases{
	{Native: "run_in_terminal", Claude: "Bash", Fields: translate.Aliases{{Native: "isBackground", Claude: "run_in_background"}}},
	{Native: "create_file", Claude: "Write", Fields: translate.Aliases{{Native: "filePath", Claude: "file_path"}}},
	{Native: "replace_string_in_file", Claude: "Edit", Fields: editFields},
	{Native: "insert_edit_into_file", Claude: "Edit", Fields: translate.Aliases{
		{Native: "filePath", Claude: "file_path"},
		{Native: "code", Claude: "new_string"},
	}},
	{Native: "edit_notebook_file", Claude: "NotebookEdit", Fields: translate.Aliases{
		{Native: "filePath", Claude: "notebook_path"},
		{Native: "newCode", Claude: "new_source"},
	}},
	{Native: "read_file", Claude: "Read", Fields: translate.Aliases{{Native: "filePath", Claude: "file_path"}}},
	{Native: "grep_search", Claude: "Grep", Fields: translate.Aliases{
		{Native: "query", Claude: "pattern"},
		{Native: "includePattern", Claude: "glob"},
	}},
	{Native: "file_search", Claude: "Glob", Fields: translate.Aliases{{Native: "query", Claude: "pattern"}}},
	{Native: "list_dir", Claude: "LS"},
	{Native: "runSubagent", Claude: "Agent"},
}

// IsCaller recognizes VS Code by the payload, as it sets no variable. Unlike Claude Code it sends a timestamp, and unlike
// Copilot CLI a hookEventName, a tool_use_id, its own tool names or a transcript_path before the turn ends.
func (Host) IsCaller(registeredName string, payload rawjson.Members) bool {
	if registeredName != claude.Name && registeredName != copilot.Name || os.Getenv("COPILOT_PROJECT_DIR") != "" {
		return false
	}
	if os.Getenv("CLAUDE_PROJECT_DIR") != "" && payload.GetRaw("timestamp") == "" { // Claude Code
		return false
	}
	tool := payload.GetString("tool_name")
	return payload.GetRaw("hookEventName") != "" || tools.ToClaude(tool) != tool || payload.GetRaw("timestamp") != "" &&
		(payload.GetRaw("tool_use_id") != "" || payload.GetRaw("transcript_path") != "" && payload.GetRaw("stop_reason") == "")
}

// HasPreferredRegistration prefers Copilot CLI's file, which lists every event.
func (Host) HasPreferredRegistration(registeredName string, ev *event.Event) bool {
	return registeredName == claude.Name && ev != nil && copilot.NewHost().HasEntry(host.Project, cmp.Or(worktree.FindTopLevel(ev.Cwd), ev.Cwd), ev)
}

func (h Host) DecodeEvents(payload, eventName string) ([]*event.Event, error) {
	t := h.StartTranslation(payload, cmp.Or(rawjson.ParseMembers(payload).GetString("hookEventName"), eventName))
	t.Payload = t.Payload.SetRaw("hookEventName", "").RenameKey("sessionId", "session_id")
	t.TranslateCall(tools)
	switch t.Tool {
	case "apply_patch":
		t.SplitPatch(t.Input.GetString("input"))
	case "multi_replace_string_in_file":
		for _, replacement := range registration.ParseArray(t.Input.GetRaw("replacements")) {
			input := editFields.RenameKeys(rawjson.ParseMembers(replacement.Raw))
			t.Parts = append(t.Parts, translate.Call{Tool: "Edit", Input: input.SetString("file_path", t.MakeAbsolute(input.GetString("file_path")))})
		}
	case "editFiles":
		t.Tool = "Edit"
		t.SplitByPath("file_path", translate.ListStrings(t.Input.GetRaw("files")))
	}
	switch t.GetEventName() {
	case "SessionStart":
		t.TranslateValue("source", translate.Aliases{{Native: "new", Claude: "startup"}})
	case "PostToolUse":
		t.Result = translate.NewTextResult(event.Succeeded, rawjson.UnquoteString(t.RemoveField("tool_response")))
		if t.Tool == "Bash" {
			t.Result.Outcome = event.UnknownOutcome
		}
	}
	return t.BuildEvents()
}

func (Host) GetCapabilities(ev *event.Event) host.Capabilities {
	c := translate.NewCommonCapabilities(ev, 30*time.Second)
	switch ev.Spec.ClaudeName {
	case "UserPromptSubmit", "PostToolUse":
		c.Halt = true
	case "PreToolUse":
		c.Context, c.Ask, c.Halt = true, true, true
		c.Allow = translate.IsWholeCall(ev)
		c.Rewrite = c.Rewrite && ev.Tool == "Bash" // several native tools map to each other one
	}
	return c
}

func (h Host) EncodeResponse(ev *event.Event, verdict event.Verdict) host.Response {
	if verdict.Decision == event.Deny && ev.Spec.Name == event.UserPromptSubmit && !verdict.Halt { // only a halt rejects a prompt
		verdict.Halt = true
		verdict.HaltReasons = verdict.Reasons
	}
	b := translate.NewResponseBuilder(h.GetCapabilities(ev), verdict)
	if verdict.Decision == event.Deny && ev.Spec.Name == event.PostRequest {
		b.Specific.AddString("decision", "block").AddString("reason", translate.FormatBlockReason(verdict))
	} else {
		b.AddDecision(ev, verdict, tools)
	}
	return host.Response{Stdout: b.FormatLine(ev.Spec.ClaudeName)}
}

// BuildJudgeCommand uses Copilot CLI, because VS Code's agent has no headless command.
func (Host) BuildJudgeCommand(request host.JudgeRequest) host.JudgeCommand {
	return copilot.NewHost().BuildJudgeCommand(request)
}

func (Host) PlanInstall(host.SettingsLocation, []host.Subscription) (changeset.Plan, error) {
	return nil, errors.New("VS Code loads Copilot CLI's hooks; run `hookify install --host copilot`")
}

func (Host) PlanUninstall(host.SettingsLocation) (changeset.Plan, error) { return nil, nil }

func (Host) InspectRegistration(location host.SettingsLocation) host.RegistrationStatus {
	return copilot.NewHost().InspectRegistration(location)
}

// LoadsRegistration counts only Copilot CLI's files, because a setting determines whether VS Code loads Claude Code's.
func (Host) LoadsRegistration(scope host.Scope, dir string, ev *event.Event) bool {
	return copilot.NewHost().HasEntry(scope, dir, ev)
}
