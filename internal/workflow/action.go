package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/hook"
	"hookify/internal/store"
	"hookify/internal/store/session"
)

// An Action runs a workflow in one session.
type Action struct {
	*Workflow
	Session *session.Session
	// RunCheck runs a command, and denies if it fails.
	RunCheck func(context.Context, *hook.Invocation, hook.Command) hook.Result
	// IsReadOnlyAccess reports whether a call only reads a hooks directory, which every state permits.
	IsReadOnlyAccess func(*event.Event) bool
}

// HandlesEvent reports whether workflows run at the event spec.
func HandlesEvent(spec *event.Spec) bool {
	switch spec.Name {
	case event.Startup, event.UserPromptSubmit, event.PreToolUse, event.PreSkillShell, event.PostToolUse,
		event.PostToolFailure, event.PostRequest:
		return true
	}
	return false
}

// An evaluation is the run of a workflow for one event.
type evaluation struct {
	*Action
	ctx     context.Context
	call    *hook.Invocation
	current *State // nil if the workflow has not started
	result  hook.Result

	skippable map[*State]bool // the results of skip_if
}

// Run implements hook.Action.
func (a *Action) Run(ctx context.Context, call *hook.Invocation) hook.Result {
	e, ev := a.newEvaluation(ctx, call), call.Event
	wasStarted := e.current != nil
	if !wasStarted {
		e.startIfRequested()
	}
	if e.current == nil {
		if ev.Spec.Name.IsPermissionEvent() && e.mayRestrictCall() {
			e.verifyState()
		}
		if e.result.Failure == nil {
			e.result.SkipReason = "the workflow has not started"
		}
		return e.result
	}
	e.result.LogDetail = "in " + e.current.Name
	switch ev.Spec.Name {
	case event.Startup:
		e.addContext(e.FormatStatus(e.current))
	case event.UserPromptSubmit:
		if wasStarted {
			e.applyPrompt()
		}
	case event.PreToolUse, event.PreSkillShell:
		e.checkCall()
	case event.PostToolUse, event.PostToolFailure:
		e.applyCall()
	case event.PostRequest:
		if e.Start != nil && !e.current.allowsStop() && !hasRunningSubagents(ev) {
			e.denyEvent("The work is not finished.")
		}
	}
	return e.result
}

func (a *Action) newEvaluation(ctx context.Context, call *hook.Invocation) *evaluation {
	values := a.Session.ReadValues()
	e := &evaluation{Action: a, ctx: ctx, call: call, current: a.GetCurrentState(values), skippable: map[*State]bool{}}
	if name, ok := values[a.formatKey(currentKey)]; ok && a.FindState(name) == nil {
		e.updateValues(func(values store.Values) {
			a.ResetWorkflow(values)
			values[a.formatKey(currentKey)] = e.current.Name
		})
		warning := fmt.Sprintf("Workflow %s was edited and no longer has the state %q, so it restarts.", a.Name, name)
		e.addContext(warning + " " + a.FormatStatus(e.current))
		e.result.Warnings = event.NewMessages(call.Hook.Name, warning)
	}
	return e
}

// startIfRequested starts the workflow if the event matches its start filter or runs `hookify flow start`.
func (e *evaluation) startIfRequested() {
	ev := e.call.Event
	isPrompt := ev.Spec.Name == event.UserPromptSubmit
	if !isPrompt && ev.Spec.Name != event.PreToolUse {
		return
	}
	// A prompt has no tool name, so it would satisfy any match key.
	matches := e.matchFilter(e.Start, ev).Matched && (!isPrompt || e.Start.Match.Text == "")
	isStartCommand := func(command FlowCommand) bool { return command.Verb == "start" && e.HasName(command.Workflow) }
	if !matches && !slices.ContainsFunc(ListFlowCommands(ev), isStartCommand) {
		return
	}
	e.updateValues(e.StartWorkflow)
	e.current = e.States[0]
	e.addContext("Workflow " + e.Name + " has started. " + e.FormatStatus(e.current))
}

// isReachable reports whether a call may enter target now. It runs a skip_if only if the result depends on it.
func (e *evaluation) isReachable(target *State) bool {
	if target == e.current || slices.Contains(e.current.next, target) {
		return true
	}
	hasSkipIf := func(state *State) bool { return state != target && state.SkipIf.IsSet() }
	isSkippable := func(state *State) bool {
		if _, known := e.skippable[state]; !known && hasSkipIf(state) {
			e.skippable[state] = e.runCheck(state.SkipIf) == nil
		}
		return e.skippable[state]
	}
	return slices.Contains(listReachable(e.current, hasSkipIf), target) && slices.Contains(listReachable(e.current, isSkippable), target)
}

// runCheck runs command, if it is set, and returns an error unless it succeeds.
func (e *evaluation) runCheck(command hook.Command) error {
	if !command.IsSet() {
		return nil
	}
	result := e.RunCheck(e.ctx, e.call, command)
	e.result.Process = result.Process
	switch {
	case result.Failure != nil:
		e.result.Failure = result.Failure
		return fmt.Errorf("`%s` %s", command, result.Failure.Cause)
	case !result.IsSuccess():
		return errors.New(cmp.Or(result.Reasons.JoinTexts(), "`"+command.String()+"` has not passed"))
	}
	return nil
}

// matchFilter evaluates condition for ev, and records a regex timeout as an execution error.
func (e *evaluation) matchFilter(condition *filter.Filter, ev *event.Event) filter.Match {
	match, err := condition.MatchEvent(ev)
	if err != nil {
		e.setError(err)
	}
	return match
}

// verifyState records an execution error if the session state cannot be read or written, since e.current may then be
// out of date.
func (e *evaluation) verifyState() {
	if _, err := e.Session.LoadValues(); err != nil {
		e.setError(fmt.Errorf("cannot load the workflow's state: %w", err))
	}
}

func (e *evaluation) updateValues(update func(store.Values)) {
	if err := e.Session.UpdateValues(update); err != nil {
		e.setError(fmt.Errorf("cannot store the workflow's state: %w", err))
	}
}

func (e *evaluation) setError(err error) {
	e.result.Failure = &hook.Failure{Cause: err.Error(), IsExecutionError: true}
}

func (e *evaluation) addContext(text string) {
	e.result.Context = e.result.Context.AppendUnique(event.NewMessages(e.call.Hook.Name, text))
}

func (e *evaluation) denyEvent(reason string) {
	e.result.MergeVerdict(event.NewVerdict(event.Deny, e.call.Hook.Name, reason+" "+e.FormatStatus(e.current)))
}

func hasRunningSubagents(ev *event.Event) bool {
	return gjson.Get(ev.Payload.GetRaw("background_tasks"), `#(type=="subagent")`).Exists()
}
