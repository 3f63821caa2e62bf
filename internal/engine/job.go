package engine

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"hookify/dispatch"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/host/registry"
	"hookify/internal/store/journal"
	"hookify/internal/store/queue"
	"hookify/internal/store/session"
	"hookify/internal/workspace"
)

// A jobHeader is the first line of a job's stdin, which the event follows. It holds what the foreground process knew.
type jobHeader struct {
	Job              queue.Job
	ProjectDir       string
	UsesUserHooks    bool
	UsesProjectHooks bool

	// The fields after Origin shadow those of Origin that JSON cannot represent.
	event.Origin
	Original []byte
	Changes  []event.FileChange `json:",omitzero"` // nil unless they were observed
	Turn     string             // a copy of the turn log, because the user's next prompt clears it
}

func (p *pipeline) newJobHeader(ev *event.Event) *jobHeader {
	header := &jobHeader{
		ProjectDir: p.Root.Dir, UsesUserHooks: p.User != nil, UsesProjectHooks: p.Project != nil, Origin: ev.Origin, Original: []byte(ev.Original),
	}
	if ev.Changes != nil {
		header.Changes = append([]event.FileChange{}, ev.Changes()...)
	}
	if ev.Turn != nil {
		header.Turn = p.session.ReadTurnLog()
	}
	return header
}

func (h *jobHeader) formatLine() string {
	line, _ := json.Marshal(h, jsontext.AllowInvalidUTF8(true)) // no field can fail to encode
	return string(line) + "\n"
}

// readJobInput parses the stdin of a job.
func readJobInput(stdin io.Reader) (*jobHeader, *event.Event, error) {
	var input strings.Builder
	if _, err := io.Copy(&input, stdin); err != nil {
		return nil, nil, err
	}
	line, payload, _ := strings.Cut(input.String(), "\n")
	var header jobHeader
	if err := json.Unmarshal([]byte(line), &header); err != nil {
		return nil, nil, err
	}
	ev, err := event.ParseEvent(payload)
	if err != nil {
		return nil, nil, err
	}
	origin := header.Origin
	origin.Original = string(header.Original)
	if header.Changes != nil {
		origin.Changes = func() []event.FileChange { return header.Changes }
	}
	if ev.Spec.Name == event.PostRequest {
		origin.Turn = session.ParseSteps(func() string { return header.Turn })
	}
	return &header, ev.CopyWithOrigin(origin), nil
}

// runJob runs the async hooks that stdin describes, and appends their record to the journal.
func runJob(ctx context.Context, stdin io.Reader, isSuperseded bool) error {
	started := time.Now()
	header, ev, err := readJobInput(stdin)
	if err != nil {
		return fmt.Errorf("%s is an internal command, and its input is invalid: %w", jobCommand, err)
	}
	caller, err := registry.LookupHost(ev.Host)
	if err != nil {
		caller = registry.GetDefaultHost()
	}
	w := workspace.OpenWorkspace(header.ProjectDir)
	if !header.UsesUserHooks {
		w.User = nil
	}
	if !header.UsesProjectHooks {
		w.Project = nil
	}
	p := newPipeline(w, caller, session.OpenSession(w.Store, ev.Session))
	defer p.runtime.Close()
	p.middleware.InJob = true
	p.middleware.IsSuperseded = isSuperseded

	defer p.reportAbandonedJobs()
	defer journal.BeginJob(w.Store, newPlaceholderRecord(header.Job, "may not have finished: its async job was killed"))()
	report := p.runAsyncHooks(ctx, ev, header.Job.Hooks)
	for _, name := range header.Job.Hooks {
		if !slices.ContainsFunc(report.Results, func(result *dispatch.HookResult) bool { return result.Hook.Name == name }) {
			report.Results = append(report.Results, &dispatch.HookResult{Hook: &hook.Hook{Name: name}, SkipReason: "its file was removed"})
		}
	}
	record := newRecord(ev, report, started)
	record.ID = header.Job.EventID
	record.Background = true
	record.Payload = nil
	return journal.AppendRecord(w.Store, w.GetJournalLimits(), &record)
}

// newPlaceholderRecord returns the record of a job that writes none itself. Each of its hooks has the given failure.
func newPlaceholderRecord(job queue.Job, failure string) *journal.Record {
	record := &journal.Record{
		ID: job.EventID, Time: time.Now(), Host: job.Host, Event: job.Event, Session: job.Session, Agent: job.Agent, Background: true,
	}
	for _, name := range job.Hooks {
		record.Hooks = append(record.Hooks, journal.HookRecord{Hook: name, Failure: failure})
	}
	return record
}

// resumeAsyncJobs resumes a queue whose scheduler was killed, and reports the abandoned jobs.
func (p *pipeline) resumeAsyncJobs() {
	_ = p.startScheduler() // the next async hook retries, and reports the error
	p.reportAbandonedJobs()
}

// reportAbandonedJobs appends the project's killed and lost jobs to the journal, and warns this session's user.
func (p *pipeline) reportAbandonedJobs() {
	var warnings event.Messages
	for _, record := range journal.TakeAbandonedJobs(p.Store) {
		_ = journal.AppendRecord(p.Store, p.GetJournalLimits(), record)
		for _, hookRecord := range record.Hooks {
			warnings = warnings.AppendUnique(event.NewMessages(hookRecord.Hook, hookRecord.Failure))
		}
	}
	p.session.EnqueueOutput("", session.PendingOutput{Messages: p.formatNewWarnings(warnings)})
}
