package middleware

import (
	"context"
	"strconv"
	"time"

	"hookify/internal/hook"
)

// applyEvery skips next for the interval call.Hook.Every after a successful run.
func (c *Chain) applyEvery(ctx context.Context, call *hook.Invocation, next hook.Action) hook.Result {
	every := call.Hook.Every
	if every == (hook.Every{}) {
		return next.Run(ctx, call)
	}
	return c.skipIfUpToDate(ctx, call, next, throttle{
		setting:  "every",
		getStamp: func() string { return strconv.FormatInt(time.Now().UnixNano(), 10) },
		isUpToDate: func(stamp string) bool {
			nanoseconds, _ := strconv.ParseInt(stamp, 10, 64)
			return every.Session || time.Since(time.Unix(0, nanoseconds)).Abs() < time.Duration(every.Interval)
		},
	})
}
