package output

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/rawjson"
	"hookify/internal/redact"
	"hookify/internal/store/journal"
)

// PrintRecords prints the result of each hook in the records of one host call, and then the merged result. A positive
// maxLines truncates each output.
func (p *Printer) PrintRecords(records []journal.Record, maxLines int) {
	var last *journal.Record
	for i := range records {
		if record := &records[i]; !record.Background {
			last = record
			p.PrintLine(Cell{Bold, GetEventName(record)}, Cell{Plain, "  " + FormatOneLine(record.Summary, 120)})
			p.printHookResults(record, maxLines)
		}
	}
	for i := range records {
		if record := &records[i]; record.Background {
			p.PrintHeading("In the background", "after the decision")
			p.printHookResults(record, maxLines)
			p.PrintBlock(Cell{Dim, "  later, to the model  "}, Plain, record.Context, maxLines)
			p.PrintBlock(Cell{Dim, "  later, to the user   "}, Plain, record.Messages, maxLines)
		}
	}
	if last != nil && last.Event == journal.ApprovalEvent {
		p.PrintBlock(Cell{Dim, "  approved "}, Plain, "record "+last.Approval+"\n"+last.Reason, maxLines)
	} else if last != nil {
		p.printMergedResult(last, maxLines)
	}
}

// GetEventName returns the name of the event directory for record.
func GetEventName(record *journal.Record) string {
	switch spec := event.LookupSpec(record.Event); {
	case spec == nil:
		return record.Event
	case spec.Name == event.PostToolBatch:
		return string(event.PreRequest)
	default:
		return string(spec.Name)
	}
}

func (p *Printer) printHookResults(record *journal.Record, maxLines int) {
	if len(record.Hooks) == 0 && record.Event != journal.ApprovalEvent {
		p.PrintLine(Cell{Dim, "  no hooks"})
	}
	const barWidth = 16
	start, end := record.Duration, time.Duration(0)
	for _, run := range record.Hooks {
		if run.HasRun() {
			start, end = min(start, run.Start), max(end, run.Start+run.Duration)
		}
	}
	rows := make([][]Cell, len(record.Hooks))
	for i, run := range record.Hooks {
		symbol, outcome := DescribeOutcome(&run, event.LookupSpec(record.Event))
		rows[i] = []Cell{symbol, {Dim, run.Hook}, outcome}
		if run.HasRun() {
			bar := DrawBar(float64(run.Start-start), float64(run.Start+run.Duration-start), float64(max(end-start, time.Millisecond)), barWidth)
			rows[i] = []Cell{symbol, {Plain, run.Hook}, outcome, {Dim, formatExitCode(&run)}, {Dim, bar + " " + FormatDuration(run.Duration)}}
		}
	}
	table := NewTable(rows)
	for i, run := range record.Hooks {
		p.PrintRow(table, rows[i])
		p.PrintBlock(Cell{Dim, "      matched  "}, Dim, run.Matched, maxLines)
		if run.IsAuditedBlock() {
			p.PrintBlock(Cell{Dim, "      reason   "}, Dim, run.Reason, maxLines)
		}
		p.PrintBlock(Cell{Dim, "      note     "}, Dim, run.LogDetail, maxLines)
		p.PrintBlock(Cell{Dim, "      failure  "}, Yellow, run.Failure, maxLines)
		p.PrintBlock(Cell{Dim, "      stdout   "}, Plain, run.Stdout, maxLines)
		if !strings.Contains(run.Failure, strings.TrimSpace(run.Stderr)) {
			p.PrintBlock(Cell{Dim, "      stderr   "}, Plain, run.Stderr, maxLines)
		}
	}
}

func formatExitCode(run *journal.HookRecord) string {
	if run.Exit == nil || *run.Exit < 0 {
		return ""
	}
	return fmt.Sprintf("exit %d", *run.Exit)
}

// DescribeOutcome returns a symbol and a short description of the result of run at the event spec, which may be nil.
func DescribeOutcome(run *journal.HookRecord, spec *event.Spec) (symbol, description Cell) {
	newCells := func(style Style, symbol, description string) (Cell, Cell) {
		return Cell{style, symbol}, Cell{style, description}
	}
	switch {
	case run.Queued:
		return newCells(Dim, "→", "queued for the background")
	case run.SkipReason != "":
		return newCells(Dim, "-", redact.MaskSecrets(run.SkipReason))
	case run.TimedOut:
		return newCells(Yellow, "!", "timed out")
	case run.Failure != "":
		return newCells(Yellow, "!", "failed")
	case run.IsAuditedBlock():
		return newCells(Yellow, "?", "would "+run.Verdict+" (audit)")
	case run.Mode == string(hook.AskMode) && run.Verdict == event.Deny.String():
		return newCells(Cyan, "?", "ask (mode)")
	case run.Verdict == event.Deny.String() && spec != nil && spec.BlockEffect == event.AddsFeedback:
		return newCells(Yellow, "✗", "finding") // the tool has already run, so nothing is denied
	case run.Verdict == event.Deny.String():
		return newCells(Red, "✗", run.Verdict)
	case run.Verdict == event.Allow.String():
		return newCells(Green, "✓", run.Verdict)
	case run.Verdict != "":
		return newCells(Cyan, "?", run.Verdict)
	case run.Rewrote:
		return newCells(Green, "✓", "rewrote")
	case run.Context > 0:
		return newCells(Green, "✓", "context")
	}
	return newCells(Green, "✓", "ok")
}

// FormatDecision returns the merged decision of record as one word.
func FormatDecision(record *journal.Record) Cell {
	switch {
	case record.Halt:
		return Cell{Red, "halt"}
	case record.Verdict == "":
		return Cell{Dim, "none"}
	}
	_, description := DescribeOutcome(&journal.HookRecord{Verdict: record.Verdict}, event.LookupSpec(record.Event))
	return description
}

// FormatRewrite returns the rewritten command of record, or the whole rewritten input of another tool.
func FormatRewrite(record *journal.Record) string {
	return cmp.Or(rawjson.ParseMembers(record.Rewrite).GetString("command"), record.Rewrite)
}

func (p *Printer) printMergedResult(record *journal.Record, maxLines int) {
	effect := map[string]string{
		"allow": "the host skips its permission prompt", "ask": "the host asks the user", "defer": "the host defers the call",
		"": "the host proceeds normally",
	}[record.Verdict]
	if spec := event.LookupSpec(record.Event); record.Halt {
		effect = "ends the turn"
	} else if effect == "" && spec != nil {
		effect = spec.BlockEffect.String()
	}
	p.PrintLine()
	p.PrintLine(Cell{Bold, "Decision "}, FormatDecision(record), Dim.FormatCell("  %s (%s)", effect, FormatDuration(record.Duration)))
	p.PrintBlock(Cell{Dim, "  error    "}, Yellow, record.Error, maxLines)
	p.PrintBlock(Cell{Dim, "  reason   "}, Plain, record.Reason, maxLines)
	p.PrintBlock(Cell{Dim, "  rewrite  "}, Plain, FormatRewrite(record), maxLines)
	p.PrintBlock(Cell{Dim, "  context  "}, Plain, record.Context, maxLines)
	p.PrintBlock(Cell{Dim, "  message  "}, Plain, record.Messages, maxLines)
}
