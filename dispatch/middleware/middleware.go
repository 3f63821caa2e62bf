// Package middleware implements the settings that control when a hook runs, for how long, and how its result is
// processed. Each setting has one file.
package middleware

import (
	"context"
	"path/filepath"
	"slices"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/store"
	"hookify/internal/store/session"
)

// A Chain holds the state that the middleware of one dispatch shares.
type Chain struct {
	Session *session.Session
	Project store.Project // holds the locks, which a replay shares with real sessions
	// InJob is true in the process of an async job.
	InJob bool
	// IsSuperseded is true in the job of a debounced hook for which a later event is queued.
	IsSuperseded bool
	// IsReadOnlyAccess reports whether a tool call may proceed although a hook at its permission event has failed.
	IsReadOnlyAccess func(*event.Event) bool
}

// A wrapper applies one setting of call.Hook around next.
type wrapper func(ctx context.Context, call *hook.Invocation, next hook.Action) hook.Result

// WrapAction returns action under the settings that control when it runs and for how long. The host waits for a
// synchronous hook, so its timeout includes waiting for locks. An async hook's timeout starts when the hook does.
func (c *Chain) WrapAction(action hook.Action) hook.Action {
	if c.InJob {
		return applyWrappers(action, c.applyDebounce, c.applyEvery, c.applyWatch, c.applyLock, c.applySlotLimit, c.applyTimeout)
	}
	return hook.ActionFunc(func(ctx context.Context, call *hook.Invocation) hook.Result { // most hooks never match
		return applyWrappers(action, c.applyTimeout, c.applyEvery, c.applyWatch, c.applyLock).Run(ctx, call)
	})
}

// applyWrappers returns action inside wrappers, of which the first is outermost.
func applyWrappers(action hook.Action, wrappers ...wrapper) hook.Action {
	for _, wrap := range slices.Backward(wrappers) {
		next := action
		action = hook.ActionFunc(func(ctx context.Context, call *hook.Invocation) hook.Result { return wrap(ctx, call, next) })
	}
	return action
}

// getSessionLockPath returns the file of the session's lock for key.
func (c *Chain) getSessionLockPath(key string) string {
	return filepath.Join(c.Session.Dir, store.EncodeFileName(key)+".lock")
}

// formatKey returns the session key with prefix for the hook and the agent of call.
func formatKey(prefix string, call *hook.Invocation) string {
	return prefix + "/" + call.Event.Agent + "/" + call.Hook.Name
}
