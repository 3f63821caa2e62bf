// Package claude implements the host Claude Code, whose payloads and responses are hookify's internal format.
package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/host/translate"
	"hookify/internal/rawjson"
)

const (
	// asyncResponse moves a hook to the background. It is equivalent to no output, except that the tool call does not
	// wait for the exit of hookify and its launcher.
	asyncResponse = `{"async":true}` + "\n"

	silentAsyncVersion = "v2.1.359" // earlier versions may display a line for each asyncResponse
	stopContextVersion = "v2.1.358" // earlier versions may ignore context at a stop
)

// Host is Claude Code. It also serves unrecognized hosts that call Claude Code's registrations.
type Host struct{ *registration.Settings }

// NewHost returns the host.
func NewHost() Host { return Host{&settings} }

// DecodeEvents also accepts hookify's flat payload format.
func (h Host) DecodeEvents(payload, _ string) ([]*event.Event, error) {
	ev, err := event.ParseEvent(payload)
	if err != nil {
		flat := rawjson.ParseMembers(payload)
		if flat.GetRaw("event") == "" || flat.GetRaw("hook_event_name") != "" {
			return nil, err
		}
		cwd, _ := os.Getwd()
		payload, err = event.ExpandFlatPayload(flat, cwd)
		if err != nil {
			return nil, err
		}
		return h.DecodeEvents(payload, "")
	}
	if ev.Tool == "StructuredOutput" && os.Getenv(judgeVariable) != "" { // a guard on every tool would block the judge's response
		return nil, nil
	}
	ev.Host = h.Name
	if ev.Spec.Name != event.PreToolUse || translate.IsKnownTool(ev.Tool) {
		return []*event.Event{ev}, nil
	}
	t := h.StartTranslation(payload, "")
	t.Call = translate.Call{Tool: ev.Tool, Input: ev.Input}
	events, err := t.BuildEvents()
	if err != nil {
		return nil, err
	}
	events[0] = ev
	return events, nil
}

func (h Host) GetCapabilities(ev *event.Event) host.Capabilities {
	spec := ev.Spec
	c := translate.NewCapabilities(ev, hook.GetNativeTimeout(spec.Name))
	c.MeasureContext = translate.CountUTF16Units
	c.Context = spec.HasFlag(event.AcceptsContext)
	c.Block = spec.BlockEffect != event.CannotBlock
	c.Allow = spec.HasFlag(event.AcceptsDecision)
	// An unknown tool without Claude Code's environment indicates an unrecognized host, which might ignore an ask.
	c.Ask = c.Allow && (!translate.IsEquivalentCall(ev) || h.GetProjectDir() != "") && !dropsAsk(ev)
	c.Defer = spec.Name == event.PreToolUse && c.Ask
	c.Rewrite = (spec.Name == event.PreToolUse || spec.Name == event.PermissionRequest) && !translate.IsEquivalentCall(ev)
	c.Halt = c.Block && spec.BlockEffect != event.CancelsOperation && spec.Name != event.PostToolFailure && spec.Name != event.SubagentStop
	c.Fields = true
	c.ReplaceOutput = spec.Name == event.PostToolUse
	return c
}

func (Host) GetEmptyResponse() host.Response { return host.Response{} }

func (h Host) EncodeResponse(ev *event.Event, verdict event.Verdict) (response host.Response) {
	switch {
	case verdict.IsEmpty() && isRaisedPerToolCall(ev.Spec.Name) && isCallerAtLeast(silentAsyncVersion):
		return host.Response{Stdout: asyncResponse, ReleasesHost: true}
	case verdict.IsEmpty():
		return response
	}
	if context, ok := h.convertBlockToContext(ev, verdict); ok {
		verdict.Decision = event.NoDecision
		verdict.Context = context
	}
	if verdict.Decision == event.Deny && ev.Spec.Name != event.PermissionRequest { // which ignores exit code 2
		response.Stderr = translate.FormatBlockReason(verdict) + "\n"
		response.ExitCode = 2
	}
	switch {
	case ev.Spec.BlockEffect == event.ResumesAgent && response.ExitCode == 2:
		// The model would receive a reason in the JSON twice. Without any JSON, a reason that contains "No such file" is
		// interpreted as a missing script, and does not block.
		verdict.Decision = event.NoDecision
		response.Stdout = h.formatResponse(ev, verdict)
	case !ev.Spec.HasFlag(event.StdoutIsResponse):
		response.Stdout = strings.TrimPrefix(h.formatResponse(ev, verdict), translate.EmptyResponse)
	case response.ExitCode == 0 && len(verdict.PlainOutput) > 0:
		response.Stdout = verdict.PlainOutput.JoinTexts() + "\n"
	}
	return response
}

// convertBlockToContext returns the context that is equivalent to a block of the stop ev, if there is one. Both make the
// agent continue, but Claude Code prefixes the reason of a block with the whole launcher.
func (h Host) convertBlockToContext(ev *event.Event, verdict event.Verdict) (context event.Messages, ok bool) {
	capabilities := h.GetCapabilities(ev)
	if verdict.Decision != event.Deny || ev.Spec.BlockEffect != event.ResumesAgent || !capabilities.Context || !isCallerAtLeast(stopContextVersion) {
		return nil, false
	}
	context = slices.Concat(event.NewMessages("", translate.FormatBlockReason(verdict)), verdict.Context)
	return context, capabilities.MeasureContext(context.JoinTexts()) <= capabilities.ContextLimit
}

// isCallerAtLeast reports whether the caller is Claude Code in minVersion or later.
func isCallerAtLeast(minVersion string) bool {
	name, rest, _ := strings.Cut(os.Getenv("AI_AGENT"), "_") // claude-code_2-1-358_harness
	version, role, _ := strings.Cut(rest, "_")
	return name == "claude-code" && role == "harness" && semver.Compare("v"+strings.ReplaceAll(version, "-", "."), minVersion) >= 0
}

func isRaisedPerToolCall(name event.Name) bool {
	return name == event.PreToolUse || name == event.PostToolUse || name == event.PostToolFailure || name == event.PostToolBatch
}

func (h Host) formatResponse(ev *event.Event, verdict event.Verdict) string {
	b := translate.NewResponseBuilder(h.GetCapabilities(ev), verdict)
	b.TopLevel.AddString("terminalSequence", verdict.Terminal)
	switch {
	case ev.Spec.Name == event.PermissionRequest:
		b.Specific.AddRaw("decision", formatPermissionDecision(ev, verdict))
	case ev.Spec.HasFlag(event.AcceptsDecision):
		b.AddPermissionDecision(verdict)
		b.Specific.AddRaw("updatedInput", verdict.Input)
	default:
		b.AddBlock(translate.FormatBlockReason(verdict))
	}
	for _, field := range verdict.Fields {
		if slices.Contains(ev.Spec.ResponseFields, field.Key) && field.Raw != "null" {
			b.Specific.AddRaw(field.Key, field.Raw)
		}
	}
	return b.FormatLine(ev.Spec.ClaudeName)
}

// formatPermissionDecision returns the "decision" of a response to PermissionRequest, or "" to let the host prompt.
func formatPermissionDecision(ev *event.Event, verdict event.Verdict) string {
	decision := translate.BuildPermissionBehavior(verdict)
	switch verdict.Decision {
	case event.Allow:
		if ev.Tool == "ExitPlanMode" { // its dialog stays open unless the allow includes the input
			verdict.Input = cmp.Or(verdict.Input, ev.Payload.GetRaw("tool_input"))
		}
		return decision.AddRaw("updatedInput", verdict.Input).AddRaw("updatedPermissions", verdict.PermissionUpdates).FormatJSON()
	case event.Deny:
		return decision.AddBool("interrupt", verdict.Halt).FormatJSON()
	default:
		return ""
	}
}

func (Host) GetReadableDir(ev *event.Event) string {
	if sessionDir, ok := strings.CutSuffix(ev.Payload.GetString("transcript_path"), ".jsonl"); ok {
		return filepath.Join(sessionDir, "tool-results")
	}
	return os.TempDir()
}
