// Package dispatch runs the hooks of one event: it matches them, runs them stage by stage, and merges their results.
// It performs no I/O itself.
package dispatch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"hookify/internal/event"
	"hookify/internal/hook"
)

// MaxParallel is the maximum number of an event's hooks that run concurrently.
const MaxParallel = 32

// A Task is a hook together with what is needed to run it.
type Task struct {
	Hook       *hook.Hook
	Action     hook.Action
	SkipReason string // non-empty if the hook must not run for this event
	// ScopeEvent returns the view of an event that the hook receives. If it is nil, the hook receives the event itself.
	ScopeEvent func(*event.Event) *event.Event
}

// Options configure RunHooks.
type Options struct {
	Deadline time.Time // zero for no deadline
	// Background runs every task as an async hook. Without it, async hooks are only matched, and reported as Queued.
	Background bool
	// ProcessResult, if not nil, transforms each hook's result, including an execution error that dispatch detects.
	ProcessResult func(*hook.Invocation, hook.Result) hook.Result
}

// A HookResult is one invocation of a hook and its result.
type HookResult struct {
	hook.Invocation
	hook.Result
	Queued   bool // the hook matches, and is left to the async job
	Started  time.Time
	Duration time.Duration

	task Task
	err  error // prevents the action from running
}

// A Report is the outcome of dispatching one event.
type Report struct {
	Event    *event.Event  // with the tool input after all rewrites
	Results  []*HookResult // in merge order
	Verdict  event.Verdict
	Warnings event.Messages
}

// RunHooks runs tasks for ev and merges their results. Each task's hook must belong to one of ev.ListNames(). It
// sorts tasks in place.
func RunHooks(ctx context.Context, ev *event.Event, tasks []Task, options Options) *Report {
	d := dispatcher{Options: options, Event: ev, Results: make([]*HookResult, 0, len(tasks))}
	for _, stage := range splitStages(ev, tasks) {
		first := len(d.Results)
		if d.Event != ev {
			d.checkOriginalInput(ctx, ev, stage)
		}
		results := d.runStage(ctx, d.Event, stage, false)
		d.Results = append(d.Results, results...)
		if !options.Background {
			d.recordBlockingHooks(d.Results[first:])
			d.applyRewrites(results)
		}
	}
	if d.Event != ev {
		d.checkFinalInput(ctx)
		d.Verdict.Input = getToolInput(d.Event)
	}
	d.mergeResults()
	return &d.Report
}

type dispatcher struct {
	Options
	Report
	blockers []*hook.Hook // the hooks whose block skips the later stages of their hooks directory
}

// splitStages sorts tasks by event name, stage and source, and returns the tasks of each stage.
func splitStages(ev *event.Event, tasks []Task) (stages [][]Task) {
	names := ev.ListNames()
	compareStages := func(a, b Task) int {
		return cmp.Or(slices.Index(names, a.Hook.Event)-slices.Index(names, b.Hook.Event), a.Hook.Stage.CompareStage(b.Hook.Stage))
	}
	slices.SortStableFunc(tasks, func(a, b Task) int { return cmp.Or(compareStages(a, b), cmp.Compare(a.Hook.Source, b.Hook.Source)) })
	for len(tasks) > 0 {
		size := 1
		for size < len(tasks) && tasks[0].Hook.Stage.SerialIndex == 0 && compareStages(tasks[0], tasks[size]) == 0 {
			size++
		}
		stages = append(stages, tasks[:size])
		tasks = tasks[size:]
	}
	return stages
}

// runStage runs tasks for ev and returns one result for each. Hooks that start a process run in parallel.
func (d *dispatcher) runStage(ctx context.Context, ev *event.Event, tasks []Task, recheck bool) []*HookResult {
	results := make([]*HookResult, len(tasks))
	var parallel []*HookResult
	for index, task := range tasks {
		result := &HookResult{task: task, Hook: task.Hook, Event: ev, Deadline: d.Deadline, InBackground: d.Background, Rechecked: recheck}
		results[index] = result
		result.SkipReason = cmp.Or(task.Hook.SkipReason, task.SkipReason, d.getSkipReason(task.Hook))
		if result.SkipReason == "" {
			d.matchHook(result)
		}
		switch {
		case result.SkipReason != "":
		case task.Hook.IsAsync() && !d.Background && result.err == nil:
			result.Queued = true
		case task.Hook.StartsProcess():
			parallel = append(parallel, result)
		default:
			d.runHook(ctx, result)
		}
	}
	if len(parallel) == 1 { // a goroutine would start a thread for no gain
		d.runHook(ctx, parallel[0])
		return results
	}
	var group errgroup.Group
	group.SetLimit(MaxParallel)
	for _, result := range parallel {
		group.Go(func() error { d.runHook(ctx, result); return nil })
	}
	_ = group.Wait() // a hook's failure is in its Result
	return results
}

// getSkipReason returns why h does not run regardless of its filter, or "".
func (d *dispatcher) getSkipReason(h *hook.Hook) string {
	if !d.Event.FiresHook(h.Event, h.Native) {
		return "the host's event does not apply to this event directory"
	}
	for _, blocker := range d.blockers {
		if blocker.Source == h.Source && blocker.Origin == h.Origin && !h.IsAsync() {
			return "blocked by " + blocker.Name
		}
	}
	return ""
}

// matchHook evaluates the hook's filter, and sets the Match, SkipReason or err of result.
func (d *dispatcher) matchHook(result *HookResult) {
	switch {
	case result.Hook.Err != nil:
		result.err = result.Hook.Err
		return
	case !d.Deadline.IsZero() && time.Until(d.Deadline) < 0:
		result.err = errors.New("did not start before the host's deadline")
		return
	case result.task.ScopeEvent != nil:
		result.Event = result.task.ScopeEvent(result.Event)
	}
	result.Match, result.err = result.Hook.MatchEvent(result.Event)
	if !result.Match.Matched && result.err == nil {
		result.SkipReason = "no match (" + result.Match.MismatchReason + ")"
	}
}

func (d *dispatcher) runHook(ctx context.Context, result *HookResult) {
	result.Started = time.Now()
	result.Result = runAction(ctx, result)
	if d.ProcessResult != nil {
		result.Result = d.ProcessResult(&result.Invocation, result.Result)
	}
	result.Duration = time.Since(result.Started)
}

// runAction runs the task's action, and converts pending.err or a panic into an execution error.
func runAction(ctx context.Context, pending *HookResult) (result hook.Result) {
	if pending.err != nil {
		return hook.NewErrorResult("%v", pending.err)
	}
	defer func() {
		if cause := recover(); cause != nil {
			result = hook.NewErrorResult("crashed hookify: %v", cause)
		}
	}()
	return pending.task.Action.Run(ctx, &pending.Invocation)
}

// recordBlockingHooks adds the hooks that blocked to d.blockers, if a block cancels the event's tool call or prompt.
func (d *dispatcher) recordBlockingHooks(results []*HookResult) {
	if effect := d.Event.Spec.BlockEffect; effect != event.DeniesCall && effect != event.DropsPrompt {
		return
	}
	for _, result := range results {
		if result.Decision == event.Deny || result.Halt {
			d.blockers = append(d.blockers, result.Hook)
		}
	}
}
