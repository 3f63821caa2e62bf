package engine

import (
	"context"
	"slices"

	"hookify/dispatch"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/workspace"
)

// A scopeChecker applies guards to a tool call that has already been dispatched.
type scopeChecker struct {
	workspace *workspace.Workspace
	loadTasks func(*event.Event) []dispatch.Task
	options   dispatch.Options
}

// checkOtherScopes adds to report, the result of the pre_tool_use event original, the denies and asks of the guards that the
// first dispatch could not apply: those of a package that only the rewritten input concerns, and those of another checkout.
func (c scopeChecker) checkOtherScopes(ctx context.Context, original *event.Event, report *dispatch.Report) {
	if report.Verdict.Decision == event.Deny {
		return
	}
	final := report.Event
	if final != original {
		dispatch.RecheckGuards(ctx, report, final, c.loadTasks(final), c.options, func(h *hook.Hook) bool {
			return h.BaseDir != "" && !slices.ContainsFunc(report.Results, func(result *dispatch.HookResult) bool { return result.Hook == h })
		})
	}
	if !c.workspace.HasLinkedWorktrees() {
		return
	}
	for _, root := range c.workspace.ListCheckoutRoots(slices.DeleteFunc(listCallPaths(final), isRelativePath)) {
		if root == final.Root {
			continue
		}
		origin := final.Origin
		origin.Root = root
		ev := final.CopyWithOrigin(origin)
		isInCheckout := func(path string) bool { return fsutil.ContainsPath(root, fsutil.ResolvePath(path)) }
		dispatch.RecheckGuards(ctx, report, ev, c.loadTasks(ev), c.options, func(h *hook.Hook) bool {
			if h.BaseDir != "" {
				return true
			}
			// Of the other guards only the globs depend on the root. A location stays relative to the agent's checkout.
			if !h.IsStaticGuard() || len(h.Paths) == 0 || len(h.Location) > 0 {
				return false
			}
			match, _ := h.MatchEvent(ev)
			return slices.ContainsFunc(match.Files, isInCheckout)
		})
	}
}
