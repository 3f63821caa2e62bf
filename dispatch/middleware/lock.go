package middleware

import (
	"context"
	"os"
	"slices"
	"strings"

	"hookify/internal/action/scriptio"
	"hookify/internal/hook"
	"hookify/internal/strutil"
	"hookify/runner/filelock"
)

// applyLock runs next while it holds the hook's lock. Descendants inherit the lock through scriptio.LocksVar; otherwise
// an agent that the hook starts would deadlock.
func (c *Chain) applyLock(ctx context.Context, call *hook.Invocation, next hook.Action) hook.Result {
	name := getLockName(call.Hook)
	if name == "" {
		return next.Run(ctx, call)
	}
	heldIDs := strings.Fields(os.Getenv(scriptio.LocksVar))
	// If the state directory is not writable, the executable is the lock file for every name.
	executable, _ := os.Executable()
	for _, path := range []string{c.Project.GetLockPath(name), executable} {
		id := strutil.ComputeDigest(path)
		if slices.Contains(heldIDs, id) {
			break
		}
		release, err := filelock.AcquireLockBefore(ctx, call.Deadline, path)
		if err == nil {
			defer release()
			call.Env = append(call.Env, scriptio.LocksVar+"="+strings.Join(append(heldIDs, id), " "))
			break
		}
		if ctx.Err() != nil || isPastDeadline(call) {
			return hook.NewErrorResult("timed out waiting for the lock %q", name)
		}
	}
	return next.Run(ctx, call)
}

// getLockName returns the name of the lock of h, or "" if it has none.
func getLockName(h *hook.Hook) string {
	if h.Lock.Own {
		return h.Name
	}
	return h.Lock.Name
}

// ListLockIDs returns an identifier for each lock that call may have to wait for, or nil.
func (c *Chain) ListLockIDs(call *hook.Invocation) (ids []string) {
	h := call.Hook
	if name := getLockName(h); name != "" {
		ids = append(ids, strutil.ComputeDigest(c.Project.GetLockPath(name)))
	}
	if h.Debounce > 0 || h.Every != (hook.Every{}) || h.Watch != nil { // these serialize the hook's runs for one agent
		ids = append(ids, strutil.ComputeDigest(c.Session.Dir, formatKey("", call)))
	}
	return ids
}
