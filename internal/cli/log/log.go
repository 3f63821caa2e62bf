// Package log implements `hookify log`.
package log

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/event"
	"hookify/internal/store/journal"
	"hookify/internal/strutil"
	"hookify/internal/workspace"
)

// Options are the flags and the argument of `hookify log`.
type Options struct {
	ID                                                string
	Hook, Since, Until, Session, Path, Decision, Grep string
	Follow, Failed, All, Stats, Archive, JSON         bool
	Limit                                             *int // nil if the flag is not given
}

const (
	defaultLimit  = 30
	slowThreshold = 500 * time.Millisecond
)

// RunCommand prints the records that options selects.
func RunCommand(ctx context.Context, options Options) error {
	p, w := output.NewStdoutPrinter(), project.OpenWorkspace()
	query, err := buildQuery(w, options)
	switch {
	case err != nil:
		return err
	case options.Stats && (options.ID != "" || options.Follow || options.Limit != nil):
		return errors.New("--stats summarizes the whole journal; use it without an ID, --follow or --limit")
	case options.Stats && options.Path+options.Decision+options.Grep != "":
		return errors.New("--stats does not support --path, --decision or --grep")
	case options.Archive && (options.ID != "" || options.Follow || options.Stats || options.Hook != ""):
		return errors.New("the archive has no hook results; use --archive without an ID, --follow, --stats or --hook")
	case options.Stats && options.JSON:
		return p.PrintJSON(computeStats(w.Store, query))
	case options.Stats:
		printStats(p, computeStats(w.Store, query))
		return nil
	case options.Archive:
		return printArchive(p, w, query, options)
	case options.ID != "":
		return printRecord(p, w, options)
	}
	return printJournal(ctx, p, w, query, options)
}

// getLimit returns the maximum number of events to print. A time range is printed in full by default.
func (o Options) getLimit() int {
	switch {
	case o.Limit != nil:
		return max(0, *o.Limit)
	case o.Since != "":
		return math.MaxInt
	}
	return defaultLimit
}

func printRecord(p *output.Printer, w *workspace.Workspace, options Options) error {
	records := journal.FindRecords(w.Store, options.ID)
	switch {
	case records == nil:
		return fmt.Errorf("the journal has no record %q; `hookify log` lists them", options.ID)
	case options.JSON:
		return p.PrintJSONLines(records)
	}
	first := records[0]
	p.PrintLine(output.Dim.FormatCell("%s  %s  from %s, session %s", first.ID, first.Time.Local().Format(output.SecondLayout), first.Host, first.Session))
	p.PrintRecords(records, 0)
	return nil
}

// hasActivity reports whether a hook ran at the event, or the agent or the user received anything.
func hasActivity(record *journal.Record) bool {
	return record.HasActiveHook() || record.Halt || record.Verdict+record.Error+record.Context+record.Messages+record.Approval != ""
}

func printJournal(ctx context.Context, p *output.Printer, w *workspace.Workspace, query journal.Query, options Options) error {
	isShown := func(record *journal.Record) bool { return options.All || hasActivity(record) }
	appended := journal.FollowRecords(ctx, w.Store, query)
	var entries []string // formatted, because a whole record takes far more memory
	hiddenCount := 0
	for record := range journal.ReadNewestRecords(w.Store, query) {
		if len(entries) >= options.getLimit() {
			break
		}
		if !isShown(record) {
			hiddenCount++
			continue
		}
		var entry strings.Builder
		if err := printEntry(p.RedirectTo(&entry), record, options.JSON); err != nil {
			return err
		}
		entries = append(entries, entry.String())
	}
	for _, entry := range slices.Backward(entries) {
		fmt.Print(entry)
	}
	switch {
	case options.Follow:
		for record := range appended {
			if !isShown(record) {
				continue
			}
			if err := printEntry(p, record, options.JSON); err != nil {
				return err
			}
		}
	case options.JSON:
	case hiddenCount > 0:
		p.PrintLine(output.Dim.FormatCell("Not shown: %s at which no hook ran. Use --all to include them.", strutil.FormatCount(hiddenCount, "event")))
	case entries == nil:
		p.Printf("The journal has no such event. `hookify status` shows whether a host is registered.")
	}
	return nil
}

// printEntry prints record on one line and, unless asJSON is set, each hook that decided, failed, was slow or is still running.
func printEntry(p *output.Printer, record *journal.Record, asJSON bool) error {
	if asJSON {
		return p.PrintJSON(record)
	}
	runs := slices.DeleteFunc(record.Hooks, func(hook journal.HookRecord) bool { return !hook.HasRun() })
	decision, duration := output.FormatDecision(record), output.FormatDuration(record.Duration)
	switch {
	case record.Running:
		decision, duration = output.Yellow.NewCell("running"), ""
	case record.Background:
		decision = output.Dim.NewCell("async")
	}
	decision.Text = fmt.Sprintf("%-7s", decision.Text)
	summary := output.FormatOneLine(record.Summary, cmp.Or(max(0, p.GetWidth()-78), 100))
	p.PrintLine(output.Dim.FormatCell("%s  ", record.Time.Local().Format(output.SecondLayout)), output.Cyan.FormatCell("%-8s  ", record.ID),
		output.Plain.FormatCell("%-22s", output.GetEventName(record)), decision,
		output.Dim.FormatCell("%8s %8s  ", strutil.FormatCount(len(runs), "hook"), duration), output.Plain.NewCell(summary))
	p.PrintBlock(output.Yellow.NewCell("    ! "), output.Yellow, record.Error, 1)
	if record.Approval != "" {
		p.PrintLine(output.Green.NewCell("    ✓ "), output.Plain.FormatCell("the user approved %s", record.Approval))
	}
	for _, hook := range runs {
		symbol, _ := output.DescribeOutcome(&hook, event.LookupSpec(record.Event))
		label := ""
		switch {
		case record.Running:
			symbol, label = output.Yellow.NewCell("…"), "is running  "
		case hook.IsAuditedBlock():
			label = "audit: would " + hook.Verdict + "  "
		}
		if hook.Duration >= slowThreshold {
			label += "slow: " + output.FormatDuration(hook.Duration) + "  "
		}
		if label+hook.Failure+hook.Verdict != "" {
			p.PrintLine(output.Plain.NewCell("    "), symbol, output.Plain.FormatCell(" %s  ", hook.Hook), output.Yellow.NewCell(label),
				output.Dim.NewCell(output.FormatOneLine(cmp.Or(hook.Failure, hook.Reason), 160)))
		}
	}
	return nil
}
