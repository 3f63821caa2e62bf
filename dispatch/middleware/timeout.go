package middleware

import (
	"context"
	"fmt"
	"time"

	"hookify/internal/decode"
	"hookify/internal/hook"
)

// applyTimeout moves call.Deadline forward to the hook's timeout, and cancels a hook's process at that deadline. A rule
// gets no timer, which would cost more than the rule does.
func (c *Chain) applyTimeout(ctx context.Context, call *hook.Invocation, next hook.Action) hook.Result {
	h, started := call.Hook, time.Now()
	deadline := started.Add(time.Duration(h.Timeout))
	isHostDeadline := !call.Deadline.IsZero() && call.Deadline.Before(deadline)
	if !isHostDeadline {
		call.Deadline = deadline
	}
	if h.StartsProcess() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, call.Deadline)
		defer cancel()
	}
	result := next.Run(ctx, call)
	switch {
	case result.Failure == nil || !isPastDeadline(call) || result.Process != nil && !result.Process.TimedOut:
	case isHostDeadline:
		available := max(0, call.Deadline.Sub(started)).Round(100 * time.Millisecond)
		result.Failure.Cause += fmt.Sprintf(" after %v, at the host's deadline", decode.Duration(available))
	default:
		result.Failure.Cause += fmt.Sprintf(" after %v", h.Timeout)
	}
	return result
}

func isPastDeadline(call *hook.Invocation) bool {
	return !call.Deadline.IsZero() && time.Until(call.Deadline) <= 0
}
