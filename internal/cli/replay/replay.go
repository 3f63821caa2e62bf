// Package replay runs sample or recorded events through the hooks, in a temporary session.
package replay

import (
	"cmp"
	"context"
	"slices"

	"hookify/internal/engine"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/hook"
	"hookify/internal/store/journal"
	"hookify/internal/store/session"
	"hookify/internal/workspace"
)

// A Session runs events through the engine with temporary state. The caller must call Close.
type Session struct {
	Close func()

	workspace *workspace.Workspace
	state     *session.Session
	dryRun    bool
}

// NewSession returns a Session for the hooks of w.
func NewSession(w *workspace.Workspace) (*Session, error) {
	state, remove, err := session.OpenTemporary()
	return &Session{workspace: w, state: state, Close: remove}, err
}

// A Result is the outcome of one replay.
type Result struct {
	Events []*event.Event
	// Records has one element for each event, and the last has the merged result. Those of async hooks come first.
	Records []journal.Record
}

// DispatchInput replays in within a new session. If dryRun is set, no process starts.
func DispatchInput(ctx context.Context, w *workspace.Workspace, in Input, dryRun bool) (*Result, error) {
	s, err := NewSession(w)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	s.dryRun = dryRun
	return s.ReplayInput(ctx, in)
}

// ReplayInput dispatches the events of in. Async hooks run in the foreground.
func (s *Session) ReplayInput(ctx context.Context, in Input) (*Result, error) {
	events, err := s.prepareEvents(in)
	if err != nil {
		return nil, err
	}
	options := engine.ReplayOptions{Session: s.state, DryRun: s.dryRun}
	options.Host, _ = in.LookupHost() // validated by prepareEvents
	if in.Hook != "" {
		selected, err := s.workspace.LoadInventory().FindHook(in.Hook)
		if err != nil {
			return nil, err
		}
		options.HookName = selected.Name
	}
	dispatched, records := engine.ReplayEvents(ctx, s.workspace, events, options)
	return &Result{Events: dispatched, Records: records}, nil
}

// MatchHook evaluates the filter of h against in within a new session. It runs no hook.
func MatchHook(w *workspace.Workspace, h *hook.Hook, in Input) (filter.Match, error) {
	s, err := NewSession(w)
	if err != nil {
		return filter.Match{}, err
	}
	defer s.Close()
	events, err := s.prepareEvents(in)
	if err != nil {
		return filter.Match{}, err
	}
	ev := w.AddEventContext(events[0], w.Root.Dir)
	return h.MatchEvent(ev.CopyWithOrigin(s.state.RecordEvent(ev)))
}

// prepareEvents decodes in. For a post_request sample it first records edits of in.File and in.Changed, and then a run of in.Command in the turn.
func (s *Session) prepareEvents(in Input) ([]*event.Event, error) {
	s.workspace.StartDir = in.getWorkingDir(s.workspace)
	events, err := in.DecodeEvents(s.workspace)
	if err != nil || in.Payload != "" || events[0].Spec.Name != event.PostRequest {
		return events, err
	}
	steps := []event.Sample{{File: in.File}}
	for _, file := range in.Changed {
		steps = append(steps, event.Sample{File: file})
	}
	for _, step := range append(steps, event.Sample{Command: in.Command, Failed: in.Failed}) {
		if step.File+step.Command == "" {
			continue
		}
		step.Event = string(event.PostToolUse)
		earlier, err := Input{Sample: step, Cwd: in.Cwd}.DecodeEvents(s.workspace)
		if err != nil {
			return nil, err
		}
		s.state.RecordEvent(s.workspace.AddEventContext(earlier[0], s.workspace.Root.Dir))
	}
	return events, nil
}

// OutcomeFail is the result of GetOutcome if a hook failed.
const OutcomeFail = "fail"

// GetMergedRecord returns the record that has the merged result.
func (r *Result) GetMergedRecord() *journal.Record { return &r.Records[len(r.Records)-1] }

// IsBlocked reports whether the merged result is a deny or a halt.
func (r *Result) IsBlocked() bool {
	return r.GetMergedRecord().Halt || r.GetMergedRecord().Verdict == event.Deny.String()
}

// GetOutcome returns the value of a test case's `expect` that r satisfies. OutcomeFail takes precedence, because a guard
// with an execution error also asks.
func (r *Result) GetOutcome() string {
	switch {
	case slices.ContainsFunc(r.Records, func(record journal.Record) bool { return record.HasFailure() }):
		return OutcomeFail
	case r.IsBlocked():
		return event.Deny.String()
	}
	return cmp.Or(r.GetMergedRecord().Verdict, "none")
}
