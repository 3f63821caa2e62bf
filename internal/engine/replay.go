package engine

import (
	"context"
	"time"

	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/store/journal"
	"hookify/internal/store/session"
	"hookify/internal/workspace"
)

// ReplayOptions configure ReplayEvents.
type ReplayOptions struct {
	Host     host.Host
	Session  *session.Session
	DryRun   bool   // no process starts
	HookName string // if set, only this hook runs
}

// ReplayEvents dispatches the events of one host call without writing to the journal. It returns the events as the hooks
// received them, and their records: the last has the merged result. Those of async hooks, which run in the foreground,
// and of packages' startup hooks come first.
func ReplayEvents(ctx context.Context, w *workspace.Workspace, events []*event.Event, options ReplayOptions) (dispatched []*event.Event, records []journal.Record) {
	p := newPipeline(w, options.Host, options.Session)
	defer p.runtime.Close()
	p.runtime.DryRun = options.DryRun
	p.isReplay = true
	p.onlyHook = options.HookName
	result := p.dispatchEvents(ctx, p.addWorkspaceContext(events), time.Now())
	packageCount := len(result.reports) - len(events)
	for i, report := range result.reports {
		if i >= packageCount {
			dispatched = append(dispatched, events[i-packageCount].CopyWithOrigin(report.Event.Origin))
		}
		if names := listQueuedHooks(report); names != nil {
			started := time.Now()
			record := newRecord(report.Event, p.runAsyncHooks(ctx, report.Event, names), started)
			record.ID, record.Background, record.Payload = result.records[i].ID, true, nil
			records = append(records, record)
		}
	}
	return dispatched, append(records, result.records...)
}
