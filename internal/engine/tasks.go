package engine

import (
	"context"
	"slices"

	"hookify/dispatch"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/workflow"
	"hookify/layout"
)

// loadTasks loads the hooks and workflows that apply to ev, and builds the task for each.
func (p *pipeline) loadTasks(ev *event.Event) (tasks []dispatch.Task) {
	name := ev.Spec.Name
	for _, dir := range p.selectHooksDirs(ev) {
		tasks = append(tasks, p.loadDirTasks(ev, dir)...)
	}
	for index := range tasks {
		task := &tasks[index]
		if task.Hook.StartsProcess() && !p.isReplay {
			task.Action = p.trackRunning(task.Action)
		}
		task.Action = p.middleware.WrapAction(task.Action)
		if p.nested && (!name.IsPermissionEvent() || p.runtime.Chain.ContainsHook(task.Hook)) {
			task.SkipReason = "a hook started this agent"
		}
	}
	tasks = append(tasks, p.listInteractiveShellTasks(ev, tasks)...)
	if name == event.PreToolUse || name == event.PreSkillShell {
		tasks = append(tasks, dispatch.Task{Hook: p.guard.NewHook(name), Action: p.guard})
	}
	tasks = append(tasks, listSelfApprovalTasks(ev)...)
	tasks = append(tasks, p.listLeakTasks(ev)...)
	if p.onlyHook != "" {
		tasks = slices.DeleteFunc(tasks, func(task dispatch.Task) bool { return task.Hook.Name != p.onlyHook })
	}
	return tasks
}

// loadDirTasks returns the tasks of one hooks directory for ev. An error in the directory's config, or in the event,
// is represented by a hook whose Err is set.
func (p *pipeline) loadDirTasks(ev *event.Event, dir *layout.HooksDir) (tasks []dispatch.Task) {
	for _, name := range ev.ListNames() {
		for _, h := range dir.LoadHooks(name) {
			if isActiveRedaction(h) { // see redactEvent
				continue
			}
			task := dispatch.Task{Hook: h, Action: p.runtime.NewAction(h, dir.Config.JudgeCommand)}
			task.ScopeEvent = p.newEventScope(h)
			tasks = append(tasks, task)
		}
	}
	if workflow.HandlesEvent(ev.Spec) {
		for _, flow := range dir.LoadWorkflows(ev.Spec.Name) {
			tasks = append(tasks, dispatch.Task{Hook: flow.Hook, Action: p.newWorkflowAction(flow), ScopeEvent: p.newEventScope(flow.Hook)})
		}
	}
	switch {
	case p.decodeErr != nil && len(tasks) > 0:
		failed := dir.NewErrorHook("hookify", ev.Spec.Name, p.decodeErr)
		failed.OnError = dir.Config.OnError
		return []dispatch.Task{{Hook: failed}}
	case dir.Err != nil:
		failed := dir.NewErrorHook("config", ev.Spec.Name, dir.Err)
		failed.Stage.Number = hook.Unnumbered
		return append(tasks, dispatch.Task{Hook: failed})
	}
	return tasks
}

func (p *pipeline) newWorkflowAction(flow layout.WorkflowHook) *workflow.Action {
	return &workflow.Action{Workflow: flow.Workflow, Session: p.session, RunCheck: p.runtime.RunCheck, IsReadOnlyAccess: p.guard.IsReadOnlyAccess}
}

// newDenyTask returns the task of a built-in hook that denies ev with reason.
func newDenyTask(ev *event.Event, hookName, reason string) dispatch.Task {
	deny := func(context.Context, *hook.Invocation) hook.Result {
		return hook.Result{Verdict: event.NewVerdict(event.Deny, hookName, reason)}
	}
	return dispatch.Task{Hook: &hook.Hook{Name: hookName, Source: hook.Builtin, Event: ev.Spec.Name}, Action: hook.ActionFunc(deny)}
}
