package dispatch

import (
	"context"
	"slices"
	"strconv"

	"hookify/internal/event"
	"hookify/internal/hook"
)

// A rewrite must not hide a tool call from a guard. Guards therefore check the original input as well as the final one.

// checkOriginalInput runs the guards of stage on original, the event before any rewrite. Only their denies, asks and
// halts are kept.
func (d *dispatcher) checkOriginalInput(ctx context.Context, original *event.Event, stage []Task) {
	guards := slices.DeleteFunc(slices.Clone(stage), func(task Task) bool {
		return task.Hook.IsAsync() || !task.Hook.IsStaticGuard() && !task.Hook.StartsProcess()
	})
	for _, result := range d.runStage(ctx, original, guards, true) {
		if result.Decision > event.Allow || result.Halt {
			result.Verdict = event.Verdict{Decision: result.Decision, Reasons: result.Reasons, Halt: result.Halt, HaltReasons: result.HaltReasons}
			d.Results = append(d.Results, result)
		}
	}
}

// checkFinalInput runs the static guards that passed an earlier version of the tool input on the final version.
func (d *dispatcher) checkFinalInput(ctx context.Context) {
	var guards []Task
	for _, result := range d.Results {
		if result.Hook.IsStaticGuard() && result.Decision <= event.Allow && getToolInput(result.Event) != getToolInput(d.Event) {
			guards = append(guards, result.task)
		}
	}
	d.Results = append(d.Results, d.runStage(ctx, d.Event, guards, true)...)
}

// An AskHistory is what is known about the pre_tool_use event that preceded a permission_request.
type AskHistory uint8

// The values of AskHistory.
const (
	NotAsked   AskHistory = iota
	Asked                 // a pre_tool_use hook asked the user about the call
	AskUnknown            // the session state is unavailable
)

// RecheckPermission overrides the allow in report, a permission_request, if a pre_tool_use hook asked about the call or
// rejects its rewritten input. loadTasks returns the tasks for a pre_tool_use event.
func RecheckPermission(ctx context.Context, report *Report, history AskHistory, loadTasks func(*event.Event) []Task, options Options) {
	if history == Asked {
		report.Verdict.MergeVerdict(event.NewVerdict(event.Ask, "", "A hook requires the user's approval for this call."))
		return
	}
	if history == NotAsked && report.Verdict.Input == "" {
		return
	}
	ev := report.Event.CopyWithField("hook_event_name", strconv.Quote(event.PreToolUse.GetSpec().ClaudeName))
	tasks := slices.DeleteFunc(loadTasks(ev), func(task Task) bool { return history == NotAsked && !task.Hook.IsStaticGuard() })
	report.runRecheck(ctx, ev, tasks, options)
}

// RecheckGuards runs the synchronous hooks of tasks for which isIncluded is true on ev, another view of the tool call in
// report, and adds their denies and asks to report.
func RecheckGuards(ctx context.Context, report *Report, ev *event.Event, tasks []Task, options Options, isIncluded func(*hook.Hook) bool) {
	tasks = slices.DeleteFunc(tasks, func(task Task) bool { return task.Hook.Type == hook.Workflow || !isIncluded(task.Hook) })
	report.runRecheck(ctx, ev, tasks, options)
}

// runRecheck runs the synchronous hooks of tasks on ev, and adds their results and their deny or ask to r.
func (r *Report) runRecheck(ctx context.Context, ev *event.Event, tasks []Task, options Options) {
	recheck := RunHooks(ctx, ev, slices.DeleteFunc(tasks, func(task Task) bool { return task.Hook.IsAsync() }), options)
	for _, result := range recheck.Results {
		result.Rechecked = true
	}
	r.Results = append(r.Results, recheck.Results...)
	if recheck.Verdict.Decision > event.Allow {
		r.Verdict.MergeVerdict(event.Verdict{Decision: recheck.Verdict.Decision, Reasons: recheck.Verdict.Reasons})
	}
}
