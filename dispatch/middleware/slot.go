package middleware

import (
	"context"

	"hookify/internal/hook"
	"hookify/runner/filelock"
)

// MaxAsyncHooks is the maximum number of a project's async hooks that run concurrently.
const MaxAsyncHooks = 16

// applySlotLimit enforces MaxAsyncHooks across jobs, each of which may have several hooks.
func (c *Chain) applySlotLimit(ctx context.Context, call *hook.Invocation, next hook.Action) hook.Result {
	if call.Hook.StartsProcess() {
		if release, err := filelock.AcquireSlot(ctx, c.Project.GetSlotsDir(), MaxAsyncHooks); err == nil {
			defer release()
		}
	}
	return next.Run(ctx, call)
}
