package middleware

import (
	"cmp"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/store"
	"hookify/internal/store/session"
	"hookify/internal/strutil"
)

// applyDedupe removes the context or message from result if it equals the last one that this hook gave this agent.
func (c *Chain) applyDedupe(call *hook.Invocation, result *hook.Result) {
	if call.Hook.Dedupe == nil || !*call.Hook.Dedupe || call.Rechecked {
		return
	}
	contextKey := formatKey(session.PerContext+"context", call)
	isSameContext := c.recordDigest(contextKey, result.Context)
	isSameMessage := c.recordDigest(formatKey(session.PerContext+"message", call), result.Messages)
	if isSameContext {
		result.Context = nil
		result.LogDetail = "context unchanged, so not sent again"
	} else if result.Context != nil {
		result.DeliveryKeys = append(result.DeliveryKeys, contextKey)
	}
	if isSameMessage {
		result.Messages = nil
		result.LogDetail = cmp.Or(result.LogDetail, "message unchanged, so not shown again")
	}
}

// recordDigest stores the digest of messages under key, and reports whether it was already stored there.
func (c *Chain) recordDigest(key string, messages event.Messages) (unchanged bool) {
	if messages == nil {
		return false
	}
	digest := strutil.ComputeDigest(messages.JoinTexts())
	_ = c.Session.UpdateValues(func(values store.Values) {
		unchanged = values[key] == digest
		values[key] = digest
	})
	return unchanged
}
