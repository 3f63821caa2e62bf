package engine

import (
	"context"
	"fmt"
	"slices"

	"hookify/dispatch"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/host/registry"
	"hookify/internal/store/session"
	"hookify/internal/workspace"
)

// BacktestOptions configure a Backtester.
type BacktestOptions struct {
	HookName       string // if set, only this hook is evaluated, even if it is disabled or in audit mode
	StartProcesses bool
}

// A Backtester evaluates the current hooks against recorded events. It loads each hook once, and is not safe for
// concurrent use. The caller must call Close.
type Backtester struct {
	options     BacktestOptions
	pipeline    *pipeline
	hasPackages bool                       // selecting packages takes a fifth of the time, so it is skipped where there are none
	tasks       map[string][]dispatch.Task // by event and hooks directories
	roots       map[string]string          // Origin.Root by the event's working directory
}

// NewBacktester returns a Backtester for the hooks of w. Hooks that store state use the session s.
func NewBacktester(w *workspace.Workspace, s *session.Session, options BacktestOptions) *Backtester {
	p := newPipeline(w, registry.GetDefaultHost(), s)
	p.onlyHook = options.HookName
	return &Backtester{
		options: options, pipeline: p, hasPackages: len(w.ListPackagePaths()) > 0,
		tasks: map[string][]dispatch.Task{}, roots: map[string]string{},
	}
}

// Close releases the temporary files of hook processes.
func (b *Backtester) Close() { b.pipeline.runtime.Close() }

// GetExclusionReason returns why a backtest with options cannot evaluate h, or "".
func (options BacktestOptions) GetExclusionReason(h *hook.Hook) string {
	switch effect := h.Event.GetSpec().BlockEffect; {
	case h.Source == hook.Builtin:
		return "is built in"
	case h.Type == hook.Workflow || effect == event.ResumesAgent:
		return "depends on the state of a session"
	case effect == event.CannotBlock || h.IsAsync():
		return "makes no decision"
	case h.StartsProcess() && !options.StartProcesses:
		return "starts a process"
	}
	return ""
}

// EvaluateEvent dispatches decoded to the hooks that have no exclusion reason. It returns nil if there are none.
func (b *Backtester) EvaluateEvent(ctx context.Context, decoded *event.Event) *dispatch.Report {
	p := b.pipeline
	if _, ok := b.roots[decoded.Cwd]; !ok {
		b.roots[decoded.Cwd] = p.Root.GetWorkingDir(decoded.Cwd)
	}
	ev := p.AddEventContext(decoded, b.roots[decoded.Cwd])

	key := fmt.Sprint(ev.ListNames())
	if b.hasPackages {
		for _, dir := range p.selectHooksDirs(ev) {
			key += "\x00" + dir.Path
		}
	}
	tasks, ok := b.tasks[key]
	if !ok {
		tasks = b.loadTasks(ev)
		b.tasks[key] = tasks
	}
	if len(tasks) == 0 {
		return nil
	}
	options := dispatch.Options{ProcessResult: p.middleware.ProcessResult}
	report := dispatch.RunHooks(ctx, ev, tasks, options)
	if ev.Spec.Name == event.PreToolUse {
		scopeChecker{p.Workspace, b.loadTasks, options}.checkOtherScopes(ctx, ev, report)
	}
	return report
}

func (b *Backtester) loadTasks(ev *event.Event) []dispatch.Task {
	tasks := slices.DeleteFunc(b.pipeline.loadTasks(ev), func(task dispatch.Task) bool {
		return b.options.GetExclusionReason(task.Hook) != "" || task.Hook.SkipReason != "" && b.options.HookName == ""
	})
	if b.options.HookName != "" {
		for index, task := range tasks {
			enforced := *task.Hook
			enforced.SkipReason = ""
			if enforced.Mode == hook.AuditMode {
				enforced.Mode = ""
			}
			tasks[index].Hook = &enforced
		}
	}
	return tasks
}
