package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"hookify/dispatch"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/store/journal"
	"hookify/internal/store/session"
	"hookify/internal/strutil"
)

// appendRecord appends record to the journal, unless no hooks directory applies. The first record of a day also expires
// old state.
func (p *pipeline) appendRecord(record *journal.Record) error {
	if len(p.ListHooksDirs()) == 0 {
		return nil
	}
	limits := p.GetJournalLimits()
	if !journal.HasCurrentFile(p.Store) {
		defer expireState(p.Store, limits)
	}
	return journal.AppendRecord(p.Store, limits, record)
}

// trackRunning returns an action that runs next and shows it in `hookify log -f` in the meantime.
func (p *pipeline) trackRunning(next hook.Action) hook.Action {
	return hook.ActionFunc(func(ctx context.Context, call *hook.Invocation) hook.Result {
		started := time.Now()
		defer journal.TrackRunningHook(p.Store, p.GetJournalLimits(), func() journal.Record {
			record := newRecordHeader(call.Event, started)
			record.Hooks = []journal.HookRecord{{Hook: call.Hook.Name, Start: 1}}
			return record
		})()
		return next.Run(ctx, call)
	})
}

// getStepFilter returns the session's StepFilter, which is nil unless `payloads = false`.
func (p *pipeline) getStepFilter(ev *event.Event) session.StepFilter {
	if p.GetJournalLimits().Payloads {
		return nil
	}
	loadHooks := sync.OnceValue(func() (all []*hook.Hook) {
		for _, dir := range p.listStopHooksDirs(ev) {
			all = append(all, dir.LoadHooks(event.PostRequest)...)
		}
		return all
	})
	return func(step event.Step) (signature string) {
		for _, h := range loadHooks() {
			if step.Command == nil {
				if len(h.Paths)+len(h.Unless.Paths) > 0 {
					return step.File
				}
				continue
			}
			if match, exclusion := h.Commands.MatchCommand(step.Command), h.Unless.Commands.MatchCommand(step.Command); match != 0 || exclusion != 0 {
				signature += fmt.Sprintf("%s %d %d\n", h.Name, match, exclusion)
			}
		}
		return signature
	}
}

func newRecordHeader(ev *event.Event, started time.Time) journal.Record {
	return journal.Record{
		Time: started, Host: ev.Host, Event: ev.Spec.ClaudeName, Session: ev.Session, Agent: ev.Agent,
		Summary: ev.FormatSummary(), Cwd: ev.Cwd, Outcome: ev.Outcome, Synthetic: ev.Synthetic,
	}
}

// newRecord returns the unmasked record of ev, whose dispatch began at started and produced report.
func newRecord(ev *event.Event, report *dispatch.Report, started time.Time) journal.Record {
	record := newRecordHeader(ev, started)
	record.ID = journal.NewID()
	record.Payload = unsafe.Slice(unsafe.StringData(ev.JSON), len(ev.JSON)) // it may be large, and is only read
	record.Hooks = make([]journal.HookRecord, 0, len(report.Results))
	record.ListEventValues = func() []string { return listEventValues(ev, report) }
	if file := ev.GetFile(); file != "" {
		record.Files = []string{file}
	}
	for _, result := range report.Results {
		if result.Hook.Source != hook.Builtin || !result.IsEmpty() {
			record.Hooks = append(record.Hooks, newHookRecord(result, started))
			record.Files = append(record.Files, result.Match.Files...)
		}
	}
	slices.Sort(record.Files)
	record.Files = slices.Compact(record.Files)
	if report.Verdict.Decision > event.Allow {
		record.InputDigest = journal.ComputeInputDigest(ev)
	}
	setVerdict(&record, report.Verdict, started)
	return record
}

// listEventValues returns the parts of ev that the hooks in report receive in variables or expand in templates.
func listEventValues(ev *event.Event, report *dispatch.Report) []string {
	values := []string{ev.GetCommand(), ev.GetFile(), ev.GetPrompt(), ev.GetMessage()}
	addField := func(name string) string {
		value, _ := ev.GetField(name)
		values = append(values, strings.TrimSpace(value))
		return ""
	}
	for _, result := range report.Results {
		for _, file := range result.Match.Files {
			values = append(values, file, strings.TrimPrefix(file, ev.Root+"/"))
		}
		for _, command := range result.Match.Commands {
			values = append(values, command.Text)
		}
		for _, template := range []hook.Template{result.Hook.Deny, result.Hook.Ask, result.Hook.Allow} {
			template.ExpandFields(addField)
		}
	}
	if len(report.Results) > 0 && ev.IsShell() {
		for _, command := range ev.GetAnalysis().Commands {
			values = append(values, command.Text)
		}
	}
	return values
}

// setVerdict copies v into record, and sets record.Duration to the time since started.
func setVerdict(record *journal.Record, v event.Verdict, started time.Time) {
	record.Verdict = formatDecision(v.Decision)
	record.Halt = v.Halt
	record.Reason = v.Reasons.AppendUnique(v.HaltReasons).JoinWithSources()
	record.Context = v.Context.AppendUnique(v.PlainOutput).JoinTexts()
	record.Messages = v.Messages.JoinTexts()
	record.Rewrite = v.Input
	record.Duration = time.Since(started)
}

func formatDecision(decision event.Decision) string {
	if decision == event.NoDecision {
		return ""
	}
	return decision.String()
}

func newHookRecord(result *dispatch.HookResult, started time.Time) journal.HookRecord {
	record := journal.HookRecord{Hook: result.Hook.Name, SkipReason: result.SkipReason, Queued: result.Queued}
	if !record.HasRun() {
		return record
	}
	record.Start = max(1, result.Started.Sub(started)) // nonzero also on a coarse clock
	record.Duration = result.Duration
	record.Matched = describeMatch(result)
	record.LogDetail = result.LogDetail
	verdict := &result.Verdict
	if mode := result.Hook.Mode; mode == hook.AskMode || mode == hook.AuditMode {
		record.Mode = string(mode)
		verdict = cmp.Or(result.OriginalVerdict, verdict)
	}
	record.Verdict = formatDecision(verdict.Decision)
	if verdict.Halt { // it also blocks the event
		record.Verdict = event.Deny.String()
	}
	record.Reason = verdict.Reasons.AppendUnique(verdict.HaltReasons).JoinTexts()
	record.Context = len(result.Context.JoinTexts())
	record.Rewrote = verdict.Input != ""
	if result.Rechecked {
		record.LogDetail = strings.TrimSuffix("checked again; "+record.LogDetail, "; ")
	}
	if result.Failure != nil {
		record.Failure = result.Failure.Cause
	}
	if process := result.Process; process != nil {
		record.Exit, record.TimedOut = &process.ExitCode, process.TimedOut
		record.Stdout, record.Stderr = process.Stdout, process.Stderr
	}
	return record
}

// describeMatch lists the filter conditions that the hook of result met, with the first matching command and file.
func describeMatch(result *dispatch.HookResult) string {
	h, match := result.Hook, result.Match
	if !match.Matched {
		return ""
	}
	var parts []string
	if h.Match.Text != "" {
		parts = append(parts, "match: "+h.Match.Text)
	}
	if len(h.Commands) > 0 && len(match.Commands) > 0 {
		parts = append(parts, "commands: "+strutil.TruncateText(match.Commands[0].Text, 100))
	}
	if len(h.Paths) > 0 && len(match.Files) > 0 {
		parts = append(parts, "paths: "+strings.TrimPrefix(match.Files[0], result.Event.Root+"/"))
	}
	for _, field := range h.When {
		parts = append(parts, "when."+field.Name)
	}
	return strings.Join(parts, ", ")
}
