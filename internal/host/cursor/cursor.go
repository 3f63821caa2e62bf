// Package cursor implements the host Cursor, which calls the registrations in Claude Code's settings. It follows
// Cursor's documentation, and has not been run against Cursor.
package cursor

import (
	"errors"
	"time"

	"hookify/internal/changeset"
	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/host/claude"
	"hookify/internal/host/registration"
	"hookify/internal/host/translate"
	"hookify/internal/rawjson"
)

// Host is Cursor.
type Host struct{ *registration.Settings }

// NewHost returns the host.
func NewHost() Host { return Host{&settings} }

var settings = registration.Settings{
	Name: "cursor", Title: "Cursor", ProjectDirVariable: "CURSOR_PROJECT_DIR", ProjectFile: ".cursor/hooks.json", Ungrouped: true,
	EventNames: translate.Aliases{
		{Native: "sessionStart", Claude: "SessionStart"},
		{Native: "beforeSubmitPrompt", Claude: "UserPromptSubmit"},
		{Native: "preToolUse", Claude: "PreToolUse"},
		{Native: "postToolUse", Claude: "PostToolUse"}, {Native: "postToolUseFailure", Claude: "PostToolUseFailure"}, {Native: "stop", Claude: "Stop"},
		{Native: "subagentStart", Claude: "SubagentStart"}, {Native: "subagentStop", Claude: "SubagentStop"}, {Native: "preCompact", Claude: "PreCompact"},
		{Native: "sessionEnd", Claude: "SessionEnd"},
	},
}

var tools = translate.Aliases{{Native: "Shell", Claude: "Bash"}, {Native: "Task", Claude: "Agent"}, {Native: "Delete", Claude: "Write"}}

func (Host) IsCaller(registeredName string, payload rawjson.Members) bool {
	return registeredName == claude.Name && payload.GetRaw("cursor_version") != ""
}

func (h Host) HasPreferredRegistration(_ string, ev *event.Event) bool {
	return h.HasEntry(host.Project, h.GetProjectDir(), ev)
}

func (h Host) DecodeEvents(payload, eventName string) ([]*event.Event, error) {
	t := h.StartTranslation(payload, eventName)
	t.Payload = t.Payload.RenameKey("conversation_id", "session_id")
	if t.Payload.GetString("cwd") == "" {
		t.SetField("cwd", h.GetProjectDir())
	}
	t.TranslateCall(tools)
	switch t.GetEventName() {
	case "PostToolUse":
		t.Result = translate.NewTextResult(event.Succeeded, rawjson.UnquoteString(t.RemoveField("tool_output")))
		if t.Tool == "Bash" {
			t.Result.Outcome = event.UnknownOutcome
		}
	case "PostToolUseFailure":
		t.Result = translate.NewTextResult(event.Failed, t.Payload.GetString("error_message", "error"))
	}
	return t.BuildEvents()
}

func (Host) GetCapabilities(ev *event.Event) host.Capabilities {
	c := translate.NewCommonCapabilities(ev, 30*time.Second)
	c.Message = false
	c.Context = c.Context && ev.Spec.ClaudeName != "SubagentStart"
	c.EchoesReason = c.Block && ev.Spec.BlockEffect == event.ResumesAgent
	return c
}

func (h Host) EncodeResponse(ev *event.Event, verdict event.Verdict) host.Response {
	response := rawjson.NewObject().AddRaw("updated_input", verdict.Input)
	if h.GetCapabilities(ev).Context {
		response.AddString("additional_context", verdict.Context.JoinTexts())
	}
	switch reason := translate.FormatBlockReason(verdict); {
	case verdict.Decision != event.Deny:
	case ev.Spec.BlockEffect == event.DeniesCall:
		response.AddString("permission", "deny").AddString("agent_message", reason).AddString("user_message", reason)
	case ev.Spec.BlockEffect == event.DropsPrompt:
		response.AddRaw("continue", "false").AddString("user_message", reason)
	default:
		response.AddString("followup_message", reason)
	}
	return host.Response{Stdout: response.FormatJSON() + "\n"}
}

// BuildJudgeCommand uses Claude Code, whose registration Cursor has called.
func (Host) BuildJudgeCommand(request host.JudgeRequest) host.JudgeCommand {
	return claude.NewHost().BuildJudgeCommand(request)
}

func (Host) PlanInstall(host.SettingsLocation, []host.Subscription) (changeset.Plan, error) {
	return nil, errors.New("hookify cannot be installed in Cursor; run `hookify install`, because Cursor loads Claude Code's settings")
}

func (h Host) LoadsRegistration(scope host.Scope, dir string, ev *event.Event) bool {
	return h.HasEntry(scope, dir, ev) || claude.NewHost().HasEntry(scope, dir, ev)
}
