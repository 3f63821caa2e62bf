package middleware

import (
	"context"
	"strconv"
	"strings"
	"time"

	"hookify/internal/hook"
	"hookify/internal/store"
	"hookify/internal/store/session"
	"hookify/internal/strutil"
	"hookify/runner/filelock"
)

// GetDebounceID returns the identifier that call shares with the invocations that it supersedes.
func (c *Chain) GetDebounceID(call *hook.Invocation) string {
	return strutil.ComputeDigest(c.getSessionLockPath(formatDebounceKey(call)))
}

func formatDebounceKey(call *hook.Invocation) string {
	return formatKey(session.PerSession+"debounce", call)
}

// applyDebounce merges the files of debounced invocations; the queue applies the delay. Each job stores call.Match.Files
// in the session, and only one that is not superseded runs next, with all stored files. The keys are deleted after the
// run, so a killed job's files pass to the next job.
func (c *Chain) applyDebounce(ctx context.Context, call *hook.Invocation, next hook.Action) hook.Result {
	if call.Hook.Debounce == 0 {
		return next.Run(ctx, call)
	}
	key := formatDebounceKey(call)
	if !c.IsSuperseded {
		if release, err := filelock.AcquireLock(ctx, c.getSessionLockPath(key)); err == nil {
			defer release()
		}
	}
	filePrefix, version := key+"/file/", strconv.FormatInt(time.Now().UnixNano(), 10)
	var stored store.Values
	err := c.Session.UpdateValues(func(values store.Values) {
		for _, file := range call.Match.Files {
			values[filePrefix+file] = version
		}
		stored = values
	})
	if err != nil {
		return next.Run(ctx, call) // the files cannot be passed on
	}
	if c.IsSuperseded {
		return hook.Result{SkipReason: "superseded by a later event (debounce)"}
	}
	fileKeys := stored.ListKeys(filePrefix)
	call.Match.Files = make([]string, len(fileKeys))
	for index, fileKey := range fileKeys {
		call.Match.Files[index] = strings.TrimPrefix(fileKey, filePrefix)
	}
	result := next.Run(ctx, call)
	_ = c.Session.UpdateValues(func(values store.Values) {
		for _, fileKey := range fileKeys {
			if values[fileKey] == stored[fileKey] { // otherwise a later event has stored the file again
				delete(values, fileKey)
			}
		}
	})
	return result
}
