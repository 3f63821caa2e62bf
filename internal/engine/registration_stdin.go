package engine

import (
	"context"
	"slices"

	"hookify/dispatch"
	"hookify/internal/event"
	"hookify/internal/hook"
)

const interactiveShellHookName = "interactive-shell"

// listInteractiveShellTasks returns the built-in hook that asks before an interactive shell or interpreter starts, if the
// host would send it commands without raising an event, and one of tasks guards commands.
func (p *pipeline) listInteractiveShellTasks(ev *event.Event, tasks []dispatch.Task) []dispatch.Task {
	if !p.host.GetCapabilities(ev).UncheckedStdin || !slices.ContainsFunc(tasks, isCommandGuard) {
		return nil
	}
	check := func(_ context.Context, call *hook.Invocation) (result hook.Result) {
		for _, command := range call.Event.GetAnalysis().Commands {
			if command.Interactive {
				result.Verdict = event.NewVerdict(event.Ask, interactiveShellHookName, "`"+command.Text+"` waits for commands on standard input, and "+
					p.host.GetTitle()+" does not show those to the guards. Pass the commands as arguments instead.")
			}
		}
		return result
	}
	builtin := &hook.Hook{Name: interactiveShellHookName, Source: hook.Builtin, Event: ev.Spec.Name, Stage: hook.Stage{Number: hook.Last}}
	return []dispatch.Task{{Hook: builtin, Action: hook.ActionFunc(check)}}
}

// isCommandGuard reports whether the hook of task is one of the user's and can block a shell command.
func isCommandGuard(task dispatch.Task) bool {
	h := task.Hook
	return h.Source != hook.Builtin && h.SkipReason == "" && h.Mode != hook.AuditMode && (h.IsStaticGuard() || h.StartsProcess()) && matchesTool(h, "Bash")
}
