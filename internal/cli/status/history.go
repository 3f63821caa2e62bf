package status

import (
	"maps"
	"slices"
	"time"

	"hookify/internal/cli/output"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/store"
	"hookify/internal/store/journal"
)

// medianSampleCount is the number of recent runs from which a hook's median duration is computed.
const medianSampleCount = 100

// addHistory sets LastEvent and the recent results of each hook from the journal of project.
func (r *report) addHistory(project store.Project) {
	for record := range journal.ReadNewestRecords(project, journal.Query{}) {
		if !record.Background {
			r.LastEvent = &lastEvent{record.Time, record.Host, output.GetEventName(record)}
			break
		}
	}
	r.countAuditedBlocks(project)
	pending := map[string]*hookStatus{}
	for i, h := range r.Hooks {
		if h.hook.Type != hook.Workflow {
			pending[h.Name] = &r.Hooks[i]
		}
	}
	// Frequently run hooks may fill the first history, so a second pass reads only the remaining hooks.
	var from time.Time
	for range 2 {
		selection := journal.Selection{MaxSamples: medianSampleCount, Only: func(hook string) bool { return pending[hook] != nil }}
		for _, frequent := range []event.Name{event.PreToolUse, event.PostToolUse} {
			if !slices.ContainsFunc(r.Hooks, func(h hookStatus) bool { return h.Event == frequent && pending[h.Name] != nil }) {
				selection.WithoutEvents = append(selection.WithoutEvents, frequent.GetSpec().ClaudeName)
			}
		}
		history := journal.ReadHistory(project, selection)
		for name, runs := range history.Hooks {
			h := pending[name]
			h.LastRun = &runs.LastRun
			h.LastRunTime = runs.Samples[0].GetTime()
			h.MedianDuration = journal.ComputeMedian(runs.Samples)
		}
		maps.DeleteFunc(pending, func(_ string, h *hookStatus) bool { return h.LastRun != nil })
		if !history.Partial || len(pending) == 0 {
			return
		}
		from = history.From
	}
	r.Hints = append(r.Hints, output.FormatHistoryLimit(from))
}

// countAuditedBlocks sets WouldBlockCount of each hook in audit mode from the whole journal of project.
func (r *report) countAuditedBlocks(project store.Project) {
	audited := map[string]*hookStatus{}
	for i, h := range r.Hooks {
		if h.Mode == hook.AuditMode {
			audited[h.Name] = &r.Hooks[i]
		}
	}
	if len(audited) == 0 {
		return
	}
	for record := range journal.ReadNewestRecords(project, journal.Query{Decisions: []string{journal.AuditMode}}) {
		for name, h := range audited { // a hook that is rechecked has several runs in one record
			if slices.ContainsFunc(record.Hooks, func(run journal.HookRecord) bool { return run.Hook == name && run.IsAuditedBlock() }) {
				h.WouldBlockCount++
			}
		}
	}
}
