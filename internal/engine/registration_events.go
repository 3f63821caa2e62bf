package engine

import (
	"slices"
	"strings"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/layout"
)

// ListSubscriptions returns the events that `hookify install` registers for the hooks and workflows of dirs. The result is
// committed, so it omits what only local hooks consume, except for opt-in events.
func ListSubscriptions(dirs []*layout.HooksDir) []host.Subscription {
	return collectSubscriptions(dirs, func(event.Name) bool { return true }, false)
}

// collectSubscriptions returns what the workflows of dirs consume, and the hooks whose event matches includesEvent.
func collectSubscriptions(dirs []*layout.HooksDir, includesEvent func(event.Name) bool, includesLocal bool) []host.Subscription {
	var list subscriptionList
	for _, dir := range dirs {
		for _, name := range dir.ListEvents() {
			if includesEvent(name) {
				list = append(list, ListHookSubscriptions(dir.LoadHooks(name), includesLocal)...)
			}
		}
		if slices.ContainsFunc(dir.LoadWorkflows(event.PostToolUse), func(flow layout.WorkflowHook) bool { return flow.Hook.SkipReason == "" }) {
			list.addEvent(event.PostToolUse, nil)
			list.addEvent(event.PostToolFailure, nil)
		}
	}
	return list
}

// ListHookSubscriptions returns the events that hooks consume. Without includesLocal, a local hook counts only if its event
// is opt-in.
func ListHookSubscriptions(hooks []*hook.Hook, includesLocal bool) []host.Subscription {
	var list subscriptionList
	for _, h := range hooks {
		if includesLocal || h.Event.GetSpec().HasFlag(event.OptIn) || !strings.Contains(h.Name, ".local.") {
			list.addHook(h)
		}
	}
	return list
}

type subscriptionList []host.Subscription

func (l *subscriptionList) addEvent(name event.Name, tools []string) {
	*l = append(*l, host.Subscription{Spec: name.GetSpec(), Tools: tools})
}

func (l *subscriptionList) addHook(h *hook.Hook) {
	if h.SkipReason != "" {
		return
	}
	l.addEvent(h.Event, listMatchedTools(h))
	// An async hook's output is delivered before the next model request.
	if h.Event == event.PreRequest || h.Async != nil && *h.Async && h.Event != event.SessionEnd {
		l.addEvent(event.PostToolBatch, nil)
	}
	if h.Redact != nil { // it ends the turn if a failed call's output cannot be replaced, and then blocks compaction
		l.addEvent(event.PreCompact, nil)
		l.addEvent(event.PostToolFailure, nil)
		l.addEvent(event.PostToolBatch, nil)
	}
	if h.Event == event.PostToolUse && !h.Native {
		if tools := slices.DeleteFunc(slices.Clone(event.ShellTools), func(tool string) bool { return !matchesTool(h, tool) }); len(tools) > 0 {
			l.addEvent(event.PostToolFailure, tools)
		}
	}
	readsTurnLog := h.Event == event.PostRequest && len(h.Commands)+len(h.Unless.Commands)+len(h.Unless.Paths)+len(h.When)+len(h.Unless.When) > 0
	if readsTurnLog || usesChanges(h) && (h.Event == event.PostToolUse || h.Event == event.PostRequest) {
		l.addEvent(event.PostToolUse, listWritingTools())
		l.addEvent(event.PostToolFailure, listWritingTools())
	}
}

// listWritingTools returns the tools whose calls change detection and the turn log record.
func listWritingTools() []string {
	return slices.Concat(event.ShellTools, event.EditTools, []string{"mcp__.*"})
}

// listMatchedTools returns a superset of the tools that the filter of h can match, or nil for all tools.
func listMatchedTools(h *hook.Hook) []string {
	switch {
	case h.Err != nil:
		return nil
	case slices.Contains(h.Match.Names, "Task"): // an alias that the host does not resolve within a regex
		return append(slices.Clone(h.Match.Names), "Agent")
	case h.Match.Names != nil:
		return h.Match.Names
	case h.Match.Text != "":
		return []string{h.Match.Text}
	case h.Event == event.PostToolUse && len(h.Paths) > 0 && len(h.Access) == 0:
		return listWritingTools()
	case len(h.Commands) > 0:
		return append(slices.Clip(event.ShellTools), "mcp__.*") // an MCP tool may have a command argument
	}
	return nil
}

func matchesTool(h *hook.Hook, tool string) bool {
	matched, err := h.Match.MatchesValue(tool)
	return matched || err != nil
}
