// Package codex implements the host Codex CLI.
package codex

import (
	"strings"
	"time"

	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/host/translate"
	"hookify/internal/rawjson"
)

// Host is Codex CLI. It discards a response with any unsupported field, and then runs the tool.
type Host struct{ *registration.Settings }

// NewHost returns the host.
func NewHost() Host { return Host{&settings} }

var tools = translate.Aliases{
	{Native: "spawn_agent", Claude: "Agent", Fields: translate.Aliases{
		{Native: "message", Claude: "prompt"},
		{Native: "agent_type", Claude: "subagent_type"},
	}},
	{Native: "view_image", Claude: "Read", Fields: translate.Aliases{{Native: "path", Claude: "file_path"}}},
}

func (h Host) DecodeEvents(payload, eventName string) ([]*event.Event, error) {
	t := h.StartTranslation(payload, eventName)
	t.TranslateCall(tools)
	if t.Tool == "apply_patch" {
		t.SplitPatch(t.Input.GetString("command"))
	}
	if t.GetEventName() == "PostToolUse" {
		t.Result = parseResult(t.Tool, t.RemoveField("tool_response"))
	}
	return t.BuildEvents()
}

func parseResult(tool, response string) *translate.Result {
	result := &translate.Result{Outcome: event.Succeeded}
	switch object := rawjson.ParseMembers(response); {
	case strings.HasPrefix(response, `"`):
		result.Content = response
	case strings.HasPrefix(object.GetRaw("content"), "["):
		result.Content = object.GetRaw("content")
		if object.GetRaw("isError") == "true" {
			result.Outcome = event.Failed
		}
	default:
		result.Content = rawjson.QuoteString(response)
	}
	if tool == "Bash" { // Codex does not report the exit code
		result.Outcome = event.UnknownOutcome
	}
	return result
}

func (Host) GetCapabilities(ev *event.Event) host.Capabilities {
	c := translate.NewCommonCapabilities(ev, 10*time.Minute)
	switch ev.Spec.ClaudeName {
	case "PostToolUse", "PostToolUseFailure":
		c.Context, c.ReplaceOutput = true, true
	case "UserPromptSubmit":
		c.Context, c.Halt = true, true
	case "PreToolUse":
		c.Context = true
		c.UncheckedStdin = ev.IsShell() // write_stdin raises no event
	case "PermissionRequest":
		c.Block, c.Ask = true, true
		c.Allow = translate.IsWholeCall(ev)
	case "SessionEnd", "Interrupt":
		c.DefaultTimeout = time.Second
	}
	return c
}

func (h Host) EncodeResponse(ev *event.Event, verdict event.Verdict) host.Response {
	b := translate.NewResponseBuilder(h.GetCapabilities(ev), verdict)
	if verdict.Input != "" { // Codex requires "allow" with a rewrite, and still asks for approval
		b.Specific.AddString("permissionDecision", "allow").AddRaw("updatedInput", tools.FormatNativeInput(ev.Tool, verdict.Input))
	} else {
		b.AddDecision(ev, verdict, tools)
	}
	b.AddBlock(translate.FormatUpdatedOutput(verdict)) // the reason of a block after a tool replaces its result
	return host.Response{Stdout: b.FormatLine(h.GetNativeName(ev.Spec))}
}
