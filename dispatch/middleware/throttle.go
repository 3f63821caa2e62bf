package middleware

import (
	"context"

	"hookify/internal/hook"
	"hookify/internal/store/session"
	"hookify/runner/filelock"
)

// A throttle is a setting that skips a hook while the stamp of its last successful run is up to date.
type throttle struct {
	setting    string
	getStamp   func() string // called after a successful run
	isUpToDate func(stamp string) bool
}

// skipIfUpToDate applies t to next. Concurrent events are serialized, so only one of them runs the hook.
func (c *Chain) skipIfUpToDate(ctx context.Context, call *hook.Invocation, next hook.Action, t throttle) hook.Result {
	key := formatKey(session.PerContext+t.setting, call)
	if release, err := filelock.AcquireLockBefore(ctx, call.Deadline, c.getSessionLockPath(key)); err == nil {
		defer release()
	} else if ctx.Err() != nil || isPastDeadline(call) {
		return hook.NewErrorResult("timed out waiting for its previous run")
	}
	if stamp, ok := c.Session.ReadValues()[key]; ok && t.isUpToDate(stamp) {
		return hook.Result{SkipReason: "its last successful run is up to date (" + t.setting + ")"}
	}
	result := next.Run(ctx, call)
	if !result.IsSuccess() {
		return result
	}
	if err := c.Session.SetValue(key, t.getStamp()); err == nil && result.Context != nil {
		result.DeliveryKeys = append(result.DeliveryKeys, key)
	}
	return result
}
