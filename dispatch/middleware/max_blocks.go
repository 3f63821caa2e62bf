package middleware

import (
	"cmp"
	"strconv"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/store"
	"hookify/internal/store/session"
	"hookify/internal/strutil"
)

// applyMaxBlocks lets the agent stop once the hook has blocked the stop max_blocks times for the current prompt.
// Context at a stop also makes the agent continue, so it counts as a block.
func (c *Chain) applyMaxBlocks(call *hook.Invocation, result *hook.Result) {
	h := call.Hook
	limit := *cmp.Or(h.MaxBlocks, new(hook.DefaultMaxBlocks))
	isBlock := result.Decision == event.Deny || result.Context != nil
	if call.Event.Spec.BlockEffect != event.ResumesAgent || call.InBackground || limit == 0 || !isBlock {
		return
	}
	counterKey, blockCount := formatKey(session.PerTurn+"blocks", call), 0
	err := c.Session.UpdateValues(func(values store.Values) {
		blockCount = values.GetInt(counterKey)
		values[counterKey] = strconv.Itoa(min(blockCount+1, limit))
	})
	if err != nil && call.Event.Payload.GetRaw("stop_hook_active") != "false" {
		blockCount, limit = 1, 1 // without a counter, only the first stop is blocked
	}
	if blockCount < limit {
		return
	}
	reason := strutil.TruncateText(append(result.Reasons, result.Context...).JoinTexts(), 300)
	result.LogDetail = "reached max_blocks after blocking the stop " + strutil.FormatCount(limit, "time")
	result.Messages = result.Messages.AppendUnique(event.NewMessages(h.Name, "hookify: "+h.Name+" "+result.LogDetail+": "+reason))
	result.SaveOriginalVerdict()
	result.ClearDecision()
	result.Context = nil
}
