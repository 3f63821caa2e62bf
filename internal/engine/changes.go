package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"hookify/dispatch"
	"hookify/internal/action"
	"hookify/internal/analysis"
	"hookify/internal/changes"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/layout"
)

// changeState is the part of a pipeline that tracks changed files.
type changeState struct {
	tracker *changes.Tracker // nil unless changes are tracked for the current event

	callChanges []event.FileChange  // all changes of the current tool call, including restored files
	turn        func() []event.Step // the turn log, without observed changes
	passOffsets map[string]int64    // by hook name, the offset in the change log that its run covers
}

// anyHook is the hook name under which the tracker records that a stop passed every hook.
const anyHook = "*"

// openTracker sets p.tracker for ev if changes are tracked in this session, or a hook needs them.
func (p *pipeline) openTracker(ev *event.Event) {
	tracker := p.newTracker(ev)
	p.changeState = changeState{turn: ev.Turn, passOffsets: map[string]int64{}}
	if tracker.IsStarted() {
		p.tracker = tracker
		return
	}
	dirs := p.selectHooksDirs(ev)
	if ev.Spec.Name == event.Startup && p.Project != nil {
		dirs = p.ListAllHooksDirs()
	}
	// Without a baseline, the files of a stop are those of the turn log.
	if ev.Changes != nil || ev.Spec.Name != event.PostRequest && slices.ContainsFunc(dirs, p.needsChanges) {
		p.tracker = tracker
	}
}

func (p *pipeline) newTracker(ev *event.Event) *changes.Tracker {
	return &changes.Tracker{Session: p.session, Root: ev.Root, Scope: p.formatScope(), Simulated: p.isReplay}
}

// listStopHooksDirs returns the hooks directories whose post_request hooks may depend on the tool call in ev: those that
// apply to ev, and those of the packages with pending changes or with the start directory.
func (p *pipeline) listStopHooksDirs(ev *event.Event) []*layout.HooksDir {
	paths := append(listCallPaths(ev), p.getStartDir(ev.Root))
	if tracker := p.newTracker(ev); tracker.IsStarted() {
		pending, _ := tracker.ListPending(anyHook)
		for _, entry := range pending {
			paths = append(paths, entry.Path)
		}
	}
	return p.listHooksDirsWith(p.FindPackages(ev.Root, slices.DeleteFunc(paths, isRelativePath)))
}

// needsChanges reports whether a hook or workflow in dir depends on change detection.
func (p *pipeline) needsChanges(dir *layout.HooksDir) bool {
	for _, name := range []event.Name{event.PostToolUse, event.PostRequest} {
		if slices.ContainsFunc(dir.LoadHooks(name), usesChanges) {
			return true
		}
	}
	return slices.ContainsFunc(dir.LoadWorkflows(event.PostToolUse), func(flow layout.WorkflowHook) bool {
		return flow.Workflow != nil && flow.Hook.SkipReason == "" && flow.NeedsChanges()
	})
}

// usesChanges reports whether h matches on changed files or reads them. A package's post_request hook runs only if a
// file in the package has changed.
func usesChanges(h *hook.Hook) bool {
	return h.SkipReason == "" && h.Err == nil &&
		(h.NeedsChanges(h.Event) || action.ReadsFileList(h) || h.BaseDir != "" && h.Event == event.PostRequest)
}

// trackChanges updates the change log for ev, which arrived at the time started, and returns ev with its changes.
func (p *pipeline) trackChanges(ctx context.Context, ev *event.Event, started time.Time) *event.Event {
	origin := ev.Origin
	switch ev.Spec.Name {
	case event.Startup, event.UserPromptSubmit, event.PostRequest:
	case event.PreToolUse, event.PostToolUse, event.PostToolFailure:
		if ev.GetAnalysis().IsReadOnly() && ev.Changes == nil {
			return ev
		}
	default:
		return ev
	}
	if p.nested || ev.Synthetic {
		return ev
	}
	p.openTracker(ev)
	if p.tracker == nil {
		return ev
	}
	switch ev.Spec.Name {
	case event.Startup, event.PreToolUse:
		isResumed := ev.Payload.GetString("source") == "resume"
		if isResumed || !p.tracker.IsStarted() {
			p.tracker.StartTurn(ctx)
		}
	case event.UserPromptSubmit:
		p.tracker.StartTurn(ctx)
	case event.PostRequest:
		p.tracker.EndTurn(ctx, ev)
		origin.Turn, origin.Changes = p.newPendingTurn(anyHook), nil
	default:
		origin.Changes = p.endCall(ctx, ev, started)
	}
	return ev.CopyWithOrigin(origin)
}

// endCall sets p.callChanges for the call of ev, which ended at endedAt, and returns the Changes of ev. Files that git
// restored to committed or stashed content are left out of those, so that a formatter does not modify them.
func (p *pipeline) endCall(ctx context.Context, ev *event.Event, endedAt time.Time) func() []event.FileChange {
	runsGit := slices.ContainsFunc(ev.GetAnalysis().Commands, func(command *analysis.Command) bool { return command.GetName() == "git" })
	for _, entry := range p.tracker.EndCall(ctx, ev, endedAt) {
		isRestored := entry.Restored || entry.Reapplied && runsGit
		p.callChanges = append(p.callChanges, event.FileChange{Path: entry.Path, Deleted: entry.Deleted, Restored: isRestored})
	}
	if ev.IsEdit() {
		return nil
	}
	found := slices.DeleteFunc(slices.Clone(p.callChanges), func(change event.FileChange) bool { return change.Restored && runsGit })
	return func() []event.FileChange { return found }
}

// newPendingTurn returns the Turn of the hook named hookName: the files that have changed since it last passed,
// interleaved with this turn's commands.
func (p *pipeline) newPendingTurn(hookName string) func() []event.Step {
	pending, offset := p.tracker.ListPending(hookName)
	p.passOffsets[hookName] = offset
	return sync.OnceValue(func() (steps []event.Step) {
		isPending := make(map[string]bool, len(pending))
		for _, entry := range pending {
			isPending[entry.Path] = true
			steps = append(steps, event.Step{Time: entry.Time, File: entry.Path})
		}
		for _, step := range p.turn() {
			if step.Command != nil || isPending[step.File] { // the turn log orders the writes within one command line
				steps = append(steps, step)
			}
		}
		slices.SortStableFunc(steps, func(a, b event.Step) int { return cmp.Compare(a.Time, b.Time) })
		return steps
	})
}

// finishTracking records the outcome of report, whose hooks started at hooksStarted: that its tool call is about to
// run, which hooks have passed, and which writes were those of hooks.
func (p *pipeline) finishTracking(ctx context.Context, report *dispatch.Report, hooksStarted time.Time) {
	if p.tracker == nil {
		return
	}
	switch ev := report.Event; ev.Spec.Name {
	case event.PreToolUse:
		if report.Verdict.Decision != event.Deny && (ev.IsShell() || ev.IsEdit() || strings.HasPrefix(ev.Tool, "mcp__")) {
			p.tracker.BeginCall(ctx, ev)
		}
		return
	case event.PostRequest:
		p.markPassedHooks(report)
	}
	var files []string
	var ranProcess bool
	for _, result := range report.Results {
		if result.Process != nil {
			ranProcess = true
			files = append(files, result.Match.Files...)
		}
	}
	if ranProcess {
		p.tracker.IgnoreHookWrites(ctx, files, hooksStarted)
	}
}

// markPassedHooks removes the pending changes of each hook in report, a stop, that has passed.
func (p *pipeline) markPassedHooks(report *dispatch.Report) {
	markPassed := func(hookName string) {
		if offset, isKnown := p.passOffsets[hookName]; isKnown {
			p.tracker.MarkPassed(hookName, offset)
		}
	}
	allPassed := !p.middleware.InJob
	for _, result := range report.Results {
		if hasPassed(result) {
			markPassed(result.Hook.Name)
		} else if result.SkipReason == "" && !result.Queued {
			allPassed = false
		}
	}
	if allPassed {
		markPassed(anyHook)
	}
}

// hasPassed reports whether the post_request hook of result has accepted the changes that it was given.
func hasPassed(result *dispatch.HookResult) bool {
	h := result.Hook
	if !result.Match.Matched && len(h.Unless.Commands) > 0 && h.SkipReason == "" && h.Err == nil {
		withoutCommands := h.Filter // it passes if only a successful command kept it from matching
		withoutCommands.Unless.Commands = nil
		match, _ := withoutCommands.MatchEvent(result.Event)
		return match.Matched
	}
	// A block that max_blocks or mode lifted is no pass, unless the hook has no other way to pass.
	isLiftedBlock := result.OriginalVerdict != nil && result.OriginalVerdict.Decision == event.Deny
	return !result.Queued && result.IsSuccess() && (!isLiftedBlock || h.Deny != nil && len(h.Unless.Commands) == 0)
}

// newEventScope returns the function that gives h its view of an event, or nil if h receives the event unchanged.
func (p *pipeline) newEventScope(h *hook.Hook) func(*event.Event) *event.Event {
	hasOwnTurn := h.Event == event.PostRequest && usesChanges(h)
	if h.BaseDir == "" && !hasOwnTurn && h.Type != hook.Workflow {
		return nil
	}
	return func(ev *event.Event) *event.Event {
		origin := ev.Origin
		if hasOwnTurn && p.tracker != nil {
			origin.Turn = p.newPendingTurn(h.Name)
		}
		if h.Type == hook.Workflow && origin.Changes != nil {
			origin.Changes = func() []event.FileChange { return p.callChanges }
		}
		if h.BaseDir != "" {
			origin = restrictOrigin(origin, h.BaseDir)
		}
		return ev.CopyWithOrigin(origin)
	}
}

// restrictOrigin returns whole with root as its Root, without the files outside root, and without the commands that ran
// neither in root nor above it.
func restrictOrigin(whole event.Origin, root string) event.Origin {
	isOutside := func(path string) bool {
		return path != "" && !fsutil.ContainsPath(root, path)
	}
	// A command that ran above root, such as `go test ./...` at the top of the repository, may cover it.
	ranElsewhere := func(command *analysis.Command) bool {
		if command == nil || !filepath.IsAbs(command.Directory) {
			return false
		}
		directory := fsutil.ResolvePath(command.Directory)
		return !fsutil.ContainsPath(directory, root) && isOutside(directory)
	}
	restricted := whole
	restricted.Root = root
	if whole.Changes != nil {
		restricted.Changes = sync.OnceValue(func() []event.FileChange {
			return slices.DeleteFunc(slices.Clone(whole.Changes()), func(change event.FileChange) bool { return isOutside(change.Path) })
		})
	}
	if whole.Turn != nil {
		restricted.Turn = sync.OnceValue(func() []event.Step {
			return slices.DeleteFunc(slices.Clone(whole.Turn()), func(step event.Step) bool { return isOutside(step.File) || ranElsewhere(step.Command) })
		})
	}
	return restricted
}
