package action

import (
	"context"
	"fmt"
	"strings"

	"hookify/internal/event"
	"hookify/internal/hook"
)

// rewriteCommand applies the replacements of the hook to the commands that matched its filter. It denies the call if a
// matching command cannot be edited in the command line.
func rewriteCommand(_ context.Context, call *hook.Invocation) (result hook.Result) {
	const skipReason = "no match (rewrite)"
	ev, h := call.Event, call.Hook
	if !ev.IsShell() {
		return hook.Result{SkipReason: skipReason}
	}
	commands := call.Match.Commands
	if commands == nil {
		commands = ev.GetAnalysis().Commands
	}
	line, skipped := ev.GetAnalysis().RewriteCommands(commands, h.Rewrite)
	switch {
	case len(skipped) > 0:
		var hints []string
		for _, replacement := range h.Rewrite {
			hints = append(hints, fmt.Sprintf("`%s` for `%s`", replacement.To, replacement.From))
		}
		reason := fmt.Sprintf("`%s` cannot be rewritten in this command line. Use %s.", skipped[0].Text, strings.Join(hints, ", "))
		result.Verdict = event.NewVerdict(event.Deny, h.Name, reason)
	case line == ev.GetCommand():
		result.SkipReason = skipReason
	default:
		result.Input = ev.Input.SetString("command", line).FormatJSON()
	}
	return result
}
