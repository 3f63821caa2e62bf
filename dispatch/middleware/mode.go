package middleware

import (
	"slices"

	"hookify/internal/event"
	"hookify/internal/hook"
)

// applyMode weakens result according to the hook's mode: ask converts a block into an ask, and audit removes every
// effect on the agent.
func applyMode(call *hook.Invocation, result *hook.Result) {
	switch {
	case call.Hook.Mode == hook.AuditMode:
		result.SaveOriginalVerdict()
		result.Verdict = event.Verdict{}
	case call.Hook.Mode == hook.AskMode && (result.Decision == event.Deny || result.Halt):
		result.SaveOriginalVerdict()
		result.Decision = event.Ask
		result.Reasons = slices.Concat(result.Reasons, result.HaltReasons)
		result.Halt, result.HaltReasons = false, nil
	}
}
