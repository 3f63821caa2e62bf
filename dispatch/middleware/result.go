package middleware

import "hookify/internal/hook"

// ProcessResult applies the settings that transform a hook's result: on_error, mode, dedupe and max_blocks, in that order.
func (c *Chain) ProcessResult(call *hook.Invocation, result hook.Result) hook.Result {
	c.applyOnError(call, &result)
	applyMode(call, &result)
	c.applyDedupe(call, &result)
	c.applyMaxBlocks(call, &result)
	addFailureSummary(call, &result)
	return result
}
