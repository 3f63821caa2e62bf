package middleware

import (
	"strings"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/strutil"
)

// addFailureSummary adds a one-line message for the user that a check has failed, where its reason goes only to the model: after
// a tool, at a stop, or in the background.
func addFailureSummary(call *hook.Invocation, result *hook.Result) {
	h, effect := call.Hook, call.Event.Spec.BlockEffect
	isForModel := effect == event.AddsFeedback || effect == event.ResumesAgent || call.InBackground && effect != event.CannotBlock
	if !isForModel || result.Decision != event.Deny || result.Process == nil || result.Failure != nil || h.Native || h.Type == hook.Workflow {
		return
	}
	summary, rest, _ := strings.Cut(result.Reasons.JoinTexts(), "\n")
	if strings.HasSuffix(summary, ":") { // the line only introduces the findings
		firstFinding, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
		summary += " " + firstFinding
	}
	result.Messages = result.Messages.AppendUnique(event.NewMessages(h.Name, "hookify: "+h.Name+" failed: "+strutil.TruncateText(summary, 200)))
}
