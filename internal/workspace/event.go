package workspace

import "hookify/internal/event"

// AddEventContext returns a copy of ev with root and the configured wrappers, on which the analysis and the selection of
// packages depend. root is w.Root.Dir or its counterpart in a linked worktree.
func (w *Workspace) AddEventContext(ev *event.Event, root string) *event.Event {
	origin := ev.Origin
	origin.Root, origin.Wrappers = root, nil
	for _, dir := range w.ListHooksDirs() {
		origin.Wrappers = append(origin.Wrappers, dir.Config.Wrappers...)
	}
	return ev.CopyWithOrigin(origin)
}
