package middleware

import (
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/strutil"
)

// applyOnError converts result.Failure into a warning and, depending on on_error and the event, a decision.
func (c *Chain) applyOnError(call *hook.Invocation, result *hook.Result) {
	if result.Failure == nil {
		return
	}
	h, spec, cause := call.Hook, call.Event.Spec, result.Failure.Cause
	onError := h.OnError
	if onError == "" && result.Failure.IsExecutionError && !h.Native {
		onError = hook.AskOnError
	}
	if result.Failure.IsExecutionError || onError == hook.DenyOnError || onError == hook.AskOnError {
		result.DropAllow()
		result.Input = ""
	}
	if onError != hook.Ignore {
		result.Warnings = result.Warnings.AppendUnique(event.NewMessages(h.Name, cause))
	}
	switch {
	case spec.BlockEffect == event.CannotBlock:
	case spec.Name.IsPermissionEvent() && (call.InBackground || c.IsReadOnlyAccess(call.Event)):
	case onError == hook.DenyOnError:
		result.MergeVerdict(event.NewVerdict(event.Deny, h.Name, "this hook failed, and its on_error is deny: "+cause))
	case onError != hook.AskOnError:
	case spec.Name.IsPermissionEvent():
		result.MergeVerdict(event.NewVerdict(event.Ask, h.Name, "this hook could not check the call: "+cause))
	case h.Check.IsSet() && h.Err == nil && result.Decision != event.Deny: // nobody can be asked, and only exit 0 passes
		result.MergeVerdict(event.NewVerdict(event.Deny, h.Name, "`"+strutil.TruncateText(h.Check.String(), 200)+"` did not pass: "+cause))
	}
}
