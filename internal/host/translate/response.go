package translate

import (
	"cmp"
	"time"
	"unicode/utf16"

	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/rawjson"
)

// EmptyResponse is the response without a decision, for every host except Claude Code.
const EmptyResponse = "{}\n"

// NewCapabilities returns the capabilities that most hosts have at every event: user messages where ev displays them,
// and a context limit of 10,000 bytes.
func NewCapabilities(ev *event.Event, defaultTimeout time.Duration) host.Capabilities {
	return host.Capabilities{
		ContextLimit: 10_000, MeasureContext: countBytes, DefaultTimeout: defaultTimeout,
		Message: !ev.Spec.HasFlag(event.HidesMessages) && ev.Agent == "",
	}
}

// NewCommonCapabilities is NewCapabilities with what every host other than Claude Code supports: context at a start and
// after a tool, a block of a prompt, a tool call or a stop, and the rewrite of a tool call.
func NewCommonCapabilities(ev *event.Event, defaultTimeout time.Duration) host.Capabilities {
	c := NewCapabilities(ev, defaultTimeout)
	switch ev.Spec.ClaudeName {
	case "SessionStart", "SubagentStart", "PostToolUse":
		c.Context = true
	case "UserPromptSubmit", "Stop", "SubagentStop":
		c.Block = true
	case "PreToolUse":
		c.Block = true
		c.Rewrite = ev.Payload.GetRaw("patch") == "" && !IsEquivalentCall(ev) // otherwise tool_input does not translate back
	}
	return c
}

func countBytes(text string) int { return len(text) }

// CountUTF16Units returns the length of text in JavaScript.
func CountUTF16Units(text string) int {
	count := 0
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

// FormatBlockReason returns the reasons of verdict if it denies, and otherwise "". A deny always has a reason, because
// Codex ignores a block without one.
func FormatBlockReason(verdict event.Verdict) string {
	if verdict.Decision != event.Deny {
		return ""
	}
	return cmp.Or(verdict.Reasons.JoinWithSources(), "A hook blocked this.")
}

// A ResponseBuilder builds a response in Claude Code's format, which most hosts have adopted.
type ResponseBuilder struct {
	TopLevel rawjson.Builder
	Specific rawjson.Builder // the members of hookSpecificOutput
}

// NewResponseBuilder returns a builder with the context, messages and halt of verdict, as far as capabilities permit.
func NewResponseBuilder(capabilities host.Capabilities, verdict event.Verdict) *ResponseBuilder {
	b := &ResponseBuilder{}
	if capabilities.Context {
		b.Specific.AddString("additionalContext", verdict.Context.JoinTexts())
	}
	if capabilities.Message {
		b.TopLevel.AddString("systemMessage", verdict.Messages.JoinTexts())
	}
	if capabilities.Halt && verdict.Halt {
		b.TopLevel.AddRaw("continue", "false").AddString("stopReason", verdict.HaltReasons.JoinWithSources())
	}
	return b
}

// AddBlock adds a top-level block with reason. It does nothing if reason is "".
func (b *ResponseBuilder) AddBlock(reason string) {
	if reason != "" {
		b.TopLevel.AddString("decision", "block").AddString("reason", reason)
	}
}

// AddDecision adds the decision and the rewrite of verdict in the fields that Claude Code reads at ev. tools translates
// the rewritten input.
func (b *ResponseBuilder) AddDecision(ev *event.Event, verdict event.Verdict, tools Aliases) {
	switch behavior := BuildPermissionBehavior(verdict); {
	case ev.Spec.Name == event.PermissionRequest && !behavior.IsEmpty():
		b.Specific.AddRaw("decision", behavior.FormatJSON())
	case ev.Spec.Name == event.PreToolUse:
		b.AddPermissionDecision(verdict)
		b.Specific.AddRaw("updatedInput", tools.FormatNativeInput(ev.Tool, verdict.Input))
	default:
		b.AddBlock(FormatBlockReason(verdict))
	}
}

// AddPermissionDecision adds the decision of verdict, if it has one, as permissionDecision.
func (b *ResponseBuilder) AddPermissionDecision(verdict event.Verdict) {
	reason := cmp.Or(FormatBlockReason(verdict), verdict.Reasons.JoinWithSources())
	if verdict.Decision != event.NoDecision {
		b.Specific.AddString("permissionDecision", verdict.Decision.String()).AddString("permissionDecisionReason", reason)
	}
}

// FormatLine returns the response to the event that the host calls eventName.
func (b *ResponseBuilder) FormatLine(eventName string) string {
	if !b.Specific.IsEmpty() {
		b.TopLevel.AddRaw("hookSpecificOutput", b.Specific.AddString("hookEventName", eventName).FormatJSON())
	}
	return b.TopLevel.FormatJSON() + "\n"
}

// BuildPermissionBehavior returns the decision object for a permission request. It is empty if the host is to prompt.
func BuildPermissionBehavior(verdict event.Verdict) *rawjson.Builder {
	switch verdict.Decision {
	case event.Allow:
		return rawjson.NewObject().AddString("behavior", "allow")
	case event.Deny:
		return rawjson.NewObject().AddString("behavior", "deny").AddString("message", FormatBlockReason(verdict))
	default:
		return rawjson.NewObject()
	}
}
