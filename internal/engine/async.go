package engine

import (
	"context"
	"slices"
	"time"

	"hookify/dispatch"
	"hookify/internal/event"
	"hookify/internal/store/session"
)

// runAsyncHooks runs the hooks of ev whose names are in hookNames, and queues their output for the agent's next event.
func (p *pipeline) runAsyncHooks(ctx context.Context, ev *event.Event, hookNames []string) *dispatch.Report {
	p.RequiredHooks = hookNames
	if p.tracker == nil && !p.nested && (ev.Spec.Name == event.PostRequest || ev.Tool != "") {
		p.openTracker(ev)
	}
	p.registerSecretValues(ev)
	tasks := slices.DeleteFunc(p.loadTasks(ev), func(task dispatch.Task) bool { return !slices.Contains(hookNames, task.Hook.Name) })
	report := dispatch.RunHooks(ctx, ev, tasks, dispatch.Options{Background: true, ProcessResult: p.middleware.ProcessResult})
	if ev.Spec.Name != event.PreToolUse {
		p.finishTracking(ctx, report, time.Time{}) // the agent may be writing too, so only the hooks' own files are excluded
	}
	verdict := report.Verdict
	output := session.PendingOutput{
		Context:  verdict.Context,
		Messages: verdict.Messages.AppendUnique(verdict.HaltReasons.AddSourcePrefixes()).AppendUnique(p.formatNewWarnings(report.Warnings)),
	}
	switch {
	case verdict.Decision <= event.Allow:
	case ev.Spec.BlockEffect == event.CannotBlock:
		output.Messages = output.Messages.AppendUnique(verdict.Reasons.AddSourcePrefixes())
	default:
		output.Context = output.Context.AppendUnique(verdict.Reasons.AddSourcePrefixes())
	}
	agent := ev.Agent
	if ev.Spec.Name == event.SubagentStop {
		agent = "" // the subagent has no further events
	}
	p.session.EnqueueOutput(agent, output)
	report.Verdict = event.Verdict{Context: output.Context, Messages: output.Messages}
	return report
}

// listQueuedHooks returns the names of the hooks that report has left to the async job.
func listQueuedHooks(report *dispatch.Report) (names []string) {
	for _, result := range report.Results {
		if result.Queued {
			names = append(names, result.Hook.Name)
		}
	}
	return names
}
