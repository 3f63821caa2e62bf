package backtest

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"hookify/internal/cli/output"
	"hookify/internal/store/journal"
	"hookify/internal/strutil"
)

const (
	maxGroupCount = 20_000 // bounds memory; further calls are counted under otherCalls
	otherCalls    = "(other calls)"
	maxRowCount   = 20 // printed for each transition and hook without --full
)

// A report is the result of a backtest.
type report struct {
	Since               time.Time      `json:"since"`
	EventCount          int            `json:"event_count"`
	ChangeCount         int            `json:"change_count"`
	Changes             []*changeGroup `json:"changes"`
	EvaluatedCount      int            `json:"evaluated_count"` // the events at which a hook was evaluated
	MissingPayloadCount int            `json:"missing_payload_count,omitempty"`
	MissingContentCount int            `json:"missing_content_count,omitempty"`
	FailureCount        int            `json:"failure_count,omitempty"`
	NotEvaluated        []excludedHook `json:"not_evaluated,omitempty"`

	mutex         sync.Mutex
	groups        map[groupKey]*changeGroup
	sampleFailure string
}

// An excludedHook is an enabled hook that keeps its recorded decisions.
type excludedHook struct {
	Hook   string `json:"hook"`
	Reason string `json:"reason"`
}

// A transition is a change of decision, and the hook that causes it.
type transition struct {
	Before string `json:"before"`
	After  string `json:"after"`
	Hook   string `json:"hook"`
}

type groupKey struct {
	transition
	Call string `json:"call"` // the command line, file or prompt
}

// A changeGroup counts the events with the same transition and call.
type changeGroup struct {
	groupKey
	Count    int       `json:"count"`
	LastID   string    `json:"last_id"`
	LastTime time.Time `json:"last_time"`
}

// addResult counts the result of record. It is safe for concurrent use.
func (r *report) addResult(record *journal.Record, compared result) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	before, after := compared.before, compared.after
	r.EventCount++
	if after.hasHooks {
		r.EvaluatedCount++
	}
	switch {
	case !compared.hasPayload:
		r.MissingPayloadCount++
	case after.hasHooks && record.ContentOmitted:
		r.MissingContentCount++
	}
	if after.failure != "" {
		r.FailureCount++
		r.sampleFailure = after.failure
	}
	if before.value == after.value {
		return
	}
	cause := after.decision
	if before.value > after.value {
		cause = before
	}
	// The journal is already masked.
	call := strutil.TruncateText(strings.Join(strings.Fields(cmp.Or(record.Summary, output.GetEventName(record))), " "), 200)
	key := groupKey{transition{before.value.String(), after.value.String(), cause.hook}, strings.Clone(call)}
	if r.groups[key] == nil && len(r.groups) >= maxGroupCount {
		key.Call = otherCalls
	}
	group := r.groups[key]
	if group == nil {
		group = &changeGroup{groupKey: key}
		r.groups[key] = group
		r.Changes = append(r.Changes, group)
	}
	r.ChangeCount++
	group.Count++
	if record.Time.After(group.LastTime) {
		group.LastID, group.LastTime = record.ID, record.Time
	}
}

// sortChanges orders r.Changes by hook and transition, and within these by descending count.
func (r *report) sortChanges() {
	slices.SortFunc(r.Changes, func(a, b *changeGroup) int {
		return cmp.Or(cmp.Compare(a.Hook, b.Hook), cmp.Compare(a.After, b.After), cmp.Compare(a.Before, b.Before),
			b.Count-a.Count, cmp.Compare(a.Call, b.Call))
	})
}

func (r *report) printReport(p *output.Printer, full bool) {
	since := r.Since.Local().Format(output.MinuteLayout)
	if r.EventCount == 0 {
		p.Printf("The journal has no event since %s.", since)
		return
	}
	p.PrintLine(output.Bold.FormatCell("%s would change", strutil.FormatCount(r.ChangeCount, "decision")),
		output.Dim.FormatCell("  in %s since %s", strutil.FormatCount(r.EventCount, "event"), since))
	for remaining := r.Changes; len(remaining) > 0; {
		size := slices.IndexFunc(remaining, func(group *changeGroup) bool { return group.transition != remaining[0].transition })
		if size < 0 {
			size = len(remaining)
		}
		printTransition(p, remaining[:size], full)
		remaining = remaining[size:]
	}
	r.printLimitations(p)
}

// printTransition prints groups, which have the same transition.
func printTransition(p *output.Printer, groups []*changeGroup, full bool) {
	total := 0
	var rows [][]output.Cell
	for index, group := range groups {
		total += group.Count
		if full || index < maxRowCount {
			rows = append(rows, []output.Cell{output.Plain.FormatCell("%6d", group.Count), output.Cyan.NewCell(group.LastID), {Text: group.Call}})
		}
	}
	p.PrintHeading(groups[0].Before+" → "+groups[0].After+"  "+groups[0].Hook, strutil.FormatCount(total, "event"))
	p.PrintTable(rows)
	if len(rows) < len(groups) {
		p.PrintLine(output.Dim.FormatCell("  … %d more; --full lists them", len(groups)-len(rows)))
	}
}

func (r *report) printLimitations(p *output.Printer) {
	if r.EvaluatedCount == 0 {
		p.PrintHints("No hook was evaluated: the journal has no usable event of its type. Most events are recorded only while they have a hook.")
	}
	if r.FailureCount > 0 {
		p.PrintHints("A hook failed at " + strutil.FormatCount(r.FailureCount, "event") + ", such as " + output.FormatOneLine(r.sampleFailure, 200))
	}
	if r.MissingPayloadCount > 0 {
		p.PrintHints("Skipped " + strutil.FormatCount(r.MissingPayloadCount, "event") + " without a stored payload (too large, or log.payloads is false).")
	}
	if r.MissingContentCount > 0 {
		p.PrintHints("File content and tool output were not stored for " + strutil.FormatCount(r.MissingContentCount, "event") +
			", so a rule on them cannot match there.")
	}
	if len(r.NotEvaluated) > 0 {
		p.PrintHeading("Not evaluated", "these keep their recorded decisions; --run starts hook processes")
		var rows [][]output.Cell
		for _, excluded := range r.NotEvaluated {
			rows = append(rows, []output.Cell{{Text: excluded.Hook}, output.Dim.NewCell(excluded.Reason)})
		}
		p.PrintTable(rows)
	}
}
