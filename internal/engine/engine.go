// Package engine handles one host call or async job: it selects hooks directories, builds and dispatches their hooks,
// delivers the result and records it.
package engine

import (
	"context"
	"slices"
	"strconv"
	"time"

	"hookify/dispatch"
	"hookify/dispatch/middleware"
	"hookify/internal/action"
	"hookify/internal/action/protect"
	"hookify/internal/action/scriptio"
	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/store/journal"
	"hookify/internal/store/session"
	"hookify/internal/workspace"
	"hookify/layout"
)

// A pipeline processes the events of one session with the hooks of one workspace.
type pipeline struct {
	*workspace.Workspace
	sourceState
	changeState
	host       host.Host
	session    *session.Session
	runtime    *action.Runtime
	middleware *middleware.Chain
	guard      protect.Guard
	approval   *callApproval // nil in a replay and in an async job

	deadline  time.Time
	isReplay  bool           // the tool calls did not really run, and nothing is recorded
	nested    bool           // a hook started this agent
	decodeErr error          // non-nil if the event could be decoded only in part
	onlyHook  string         // if not empty, the name of the only hook to run
	warnings  event.Messages // the engine's own, in addition to those of hooks
}

func newPipeline(w *workspace.Workspace, h host.Host, s *session.Session) *pipeline {
	p := &pipeline{Workspace: w, host: h, session: s}
	p.guard = protect.NewGuard(w.Root.HooksPath).WithDirectories(func() (paths []string) {
		for _, dir := range w.ListHooksDirs() {
			paths = append(paths, dir.Path)
		}
		return paths
	})
	p.runtime = &action.Runtime{Host: h, Session: s, Chain: scriptio.GetInheritedChain(), ProjectDir: w.Root.Dir, MainRoot: w.Root.Main}
	p.middleware = &middleware.Chain{Session: s, Project: w.Store, IsReadOnlyAccess: p.guard.IsReadOnlyAccess}
	return p
}

// A callResult is the outcome of one host call. A patch has one report and one record for each of its files. Those of
// packages' startup hooks come first.
type callResult struct {
	verdict event.Verdict
	reports []*dispatch.Report
	records []journal.Record
}

// dispatchEvents dispatches the events of one host call, which are results of addWorkspaceContext, and adapts the merged
// verdict to the host's capabilities.
func (p *pipeline) dispatchEvents(ctx context.Context, events []*event.Event, started time.Time) (result callResult) {
	var warnings event.Messages
	var packageReports []*dispatch.Report
	var dirs []*layout.HooksDir
	var tasks []dispatch.Task // loaded once for all the files of a patch
	var ev *event.Event
	for index := range events {
		ev = p.trackChanges(ctx, p.addSessionContext(events[index]), started)
		var redactions []dispatch.Task
		ev, redactions = p.redactEvent(ev)
		packageReports = append(packageReports, p.prepareSources(ctx, ev)...)
		previousDirs := dirs
		dirs = p.selectHooksDirs(ev)
		if index == 0 || !slices.Equal(ev.ListNames(), events[index-1].ListNames()) || !slices.Equal(dirs, previousDirs) {
			tasks = p.loadTasks(ev)
		}
		hooksStarted := time.Now()
		report := p.dispatchEvent(ctx, ev, append(redactions, tasks...))
		p.finishTracking(ctx, report, hooksStarted)
		result.reports = append(result.reports, report)
		result.records = append(result.records, newRecord(ev, report, started))
		warnings = warnings.AppendUnique(report.Warnings)
	}
	verdict := dispatch.MergeReports(result.reports)
	verdict.Messages = verdict.Messages.AppendUnique(p.formatNewWarnings(p.warnings.AppendUnique(warnings)))
	verdict = p.approval.annotateCall(host.AdaptVerdict(p.host, ev, verdict), result.reports, result.records)
	result.verdict = p.deliverOutput(ev, verdict, result.reports)
	setVerdict(&result.records[len(events)-1], result.verdict, started)
	for _, report := range slices.Backward(packageReports) {
		result.reports = slices.Insert(result.reports, 0, report)
		result.records = slices.Insert(result.records, 0, newRecord(report.Event, report, started))
	}
	return result
}

// addWorkspaceContext returns copies of decoded with the project's root and the configured wrappers, on which the analysis
// and the selection of packages depend.
func (p *pipeline) addWorkspaceContext(decoded []*event.Event) (events []*event.Event) {
	for _, ev := range decoded {
		events = append(events, p.AddEventContext(ev, p.Root.GetWorkingDir(ev.Cwd)))
	}
	return events
}

// addSessionContext updates the session for ev, and returns a copy of ev with the fields that depend on the session.
func (p *pipeline) addSessionContext(ev *event.Event) *event.Event {
	if len(p.ListHooksDirs()) == 0 {
		return ev
	}
	p.registerSecretValues(ev)
	p.session.StepFilter = p.getStepFilter(ev)
	return ev.CopyWithOrigin(p.session.RecordEvent(ev))
}

// dispatchEvent runs the synchronous tasks of ev.
func (p *pipeline) dispatchEvent(ctx context.Context, ev *event.Event, tasks []dispatch.Task) *dispatch.Report {
	options := dispatch.Options{Deadline: p.deadline, ProcessResult: p.approval.wrapProcessResult(p.middleware.ProcessResult)}
	report := dispatch.RunHooks(ctx, ev, tasks, options)
	switch {
	case ev.Spec.Name == event.PreToolUse:
		scopeChecker{p.Workspace, p.loadTasks, options}.checkOtherScopes(ctx, ev, report)
		p.recordAsk(report)
		p.recordFlowCaller(report)
	case ev.Spec.Name == event.PermissionRequest && report.Verdict.Decision == event.Allow:
		dispatch.RecheckPermission(ctx, report, p.readAskHistory(ev), p.loadTasks, options)
	}
	return report
}

// formatScope returns a key that distinguishes the registrations which handle the same call, each with its own hooks
// directories.
func (p *pipeline) formatScope() string {
	return strconv.FormatBool(p.User != nil) + " " + strconv.FormatBool(p.Project != nil)
}
