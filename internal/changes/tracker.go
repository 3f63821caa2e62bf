// Package changes determines which files the agent has changed in a session. It compares snapshots of the working tree
// at the start of a turn, after each tool call that may write, and at the end of a turn, and logs the differences.
package changes

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/store"
	"hookify/internal/store/session"
	"hookify/internal/worktree"
)

// The session keys of a Tracker.
const (
	callPrefix    = session.PerSession + "changes/call/"      // for each running call, the log size at its start
	passedPrefix  = session.PerSession + "changes/passed/"    // for each hook, the log size when it last passed
	backgroundKey = session.PerSession + "changes/background" // set while a background task may be running
	subagentKey   = session.PerSession + "changes/subagent"   // set if a subagent was running at the last stop
	detachedKey   = session.PerSession + "changes/detached"   // set if a command has detached a process since the last prompt
)

// A Tracker tracks the changes below one root in one session. If state is unavailable, it uses each call's analysis.
type Tracker struct {
	Session *session.Session
	Root    string
	Scope   string // distinguishes the registrations that handle the same call
	// Simulated is set if the calls did not really run, as in a replay. Changes then come from each call's analysis.
	Simulated bool
}

// IsStarted reports whether StartTurn has been called for Root in this session.
func (t *Tracker) IsStarted() bool { return fsutil.PathExists(t.getStatePath()) }

// StartTurn takes the baseline for a turn. Changes since the last snapshot are the user's, unless a tool call was
// interrupted, a background task is running, or the last turn detached a process.
func (t *Tracker) StartTurn(ctx context.Context) {
	var agentWasActive bool
	_ = t.Session.UpdateValues(func(values store.Values) {
		agentWasActive = hasBackgroundWriter(values) || values.ListKeys(callPrefix) != nil
		delete(values, detachedKey) // the end of the process is not reported, so it counts only until the next prompt
		deleteEndedCalls(values)
	})
	t.updateState(ctx, func(current *state) {
		found, _ := t.observeTree(ctx, current)
		if agentWasActive {
			t.appendEntries(found, time.Now())
		}
	})
}

// EndTurn logs the changes that no call has reported, such as those of background commands. ev is the stop event.
func (t *Tracker) EndTurn(ctx context.Context, ev *event.Event) {
	tasks := ev.Payload.GetRaw("background_tasks")
	_ = t.Session.UpdateValues(func(values store.Values) {
		delete(values, subagentKey)
		if gjson.Get(tasks, `#(type=="subagent")`).Exists() {
			values[subagentKey] = "1"
		}
		deleteEndedCalls(values)
		if tasks == "[]" {
			delete(values, backgroundKey)
		} else if tasks != "" {
			values[backgroundKey] = "1"
		}
	})
	t.updateState(ctx, func(current *state) {
		found, _ := t.observeTree(ctx, current)
		t.appendEntries(found, time.Now())
		t.appendEntries(listDeclaredChanges(ev), time.Unix(0, 0)) // they precede the commands of the turn
	})
}

// deleteEndedCalls deletes the calls whose end was not reported, unless they may be those of a running subagent.
func deleteEndedCalls(values store.Values) {
	if values[subagentKey] == "" {
		values.DeleteByPrefix(callPrefix)
	}
}

func hasBackgroundWriter(values store.Values) bool {
	return values[backgroundKey] != "" || values[detachedKey] != ""
}

// BeginCall records that the tool call of ev, which may write, is about to run.
func (t *Tracker) BeginCall(ctx context.Context, ev *event.Event) {
	_ = t.Session.SetValue(t.formatCallKey(ev), strconv.FormatInt(fsutil.GetFileSize(t.getLogPath()), 10))
	if !ev.IsShell() || t.Simulated || worktree.FindTopLevel(t.Root) != "" {
		return
	}
	var paths []string
	for _, change := range t.listWrites(ev) {
		paths = append(paths, change.Path)
	}
	if paths == nil {
		return
	}
	t.updateState(ctx, func(current *state) {
		if current.PlannedWrites == nil {
			current.PlannedWrites = map[string][]string{}
		}
		current.PlannedWrites[t.formatCallKey(ev)] = paths
	})
}

// EndCall logs and returns the changes of the tool call of ev. They include the changes that parallel calls have logged
// since BeginCall. endedAt is when the call ended.
func (t *Tracker) EndCall(ctx context.Context, ev *event.Event, endedAt time.Time) []Entry {
	var startOffset string
	_ = t.Session.UpdateValues(func(values store.Values) {
		startOffset = values[t.formatCallKey(ev)]
		delete(values, t.formatCallKey(ev))
		if ev.IsBackgroundCommand() {
			values[backgroundKey] = "1"
		}
		if ev.GetAnalysis().Detaches {
			values[detachedKey] = "1"
		}
	})
	var entries []Entry
	updated := t.updateState(ctx, func(current *state) {
		if offset, err := strconv.ParseInt(startOffset, 10, 64); err == nil && !ev.IsEdit() {
			entries, _ = t.readEntries(offset)
		}
		entries = append(entries, t.appendEntries(t.observeCall(ctx, ev, current), endedAt)...)
	})
	if !updated {
		entries = newEntries(t.listWrites(ev), endedAt)
	}
	return mergeEntries(entries)
}

// observeCall updates current after the call of ev, and returns the changes.
func (t *Tracker) observeCall(ctx context.Context, ev *event.Event, current *state) []worktree.Change {
	if ev.IsEdit() && current.Snapshot != nil { // the tool changes only the file that it names
		found := t.listWrites(ev)
		for index, change := range found {
			found[index] = current.Snapshot.RecordFile(fsutil.ResolvePath(change.Path))
		}
		return found
	}
	found, compared := t.observeTree(ctx, current)
	if compared {
		return found
	}
	found = t.listWrites(ev)
	if planned, isPlanned := current.PlannedWrites[t.formatCallKey(ev)]; isPlanned {
		delete(current.PlannedWrites, t.formatCallKey(ev))
		found = slices.DeleteFunc(found, func(change worktree.Change) bool { return change.Deleted })
		for _, path := range planned {
			if info, err := os.Lstat(path); err != nil || !info.IsDir() {
				found = append(found, newUnobservedChange(path, err != nil))
			}
		}
	}
	return found
}

// observeTree replaces current.Snapshot and returns the changes that hooks did not make. compared is false if Root is
// not in a repository, git fails, or there was no earlier snapshot.
func (t *Tracker) observeTree(ctx context.Context, current *state) (found []worktree.Change, compared bool) {
	if t.Simulated || worktree.FindTopLevel(t.Root) == "" {
		return nil, false
	}
	snapshot, found, err := worktree.TakeSnapshot(ctx, t.Root, current.Snapshot)
	if err != nil {
		return nil, false
	}
	compared = current.Snapshot != nil
	found = slices.DeleteFunc(found, func(change worktree.Change) bool { return current.isHookWrite(change.ChangedAt) })
	*current = state{Snapshot: snapshot}
	return found, compared
}

// listWrites returns the files below Root that the call of ev writes according to its analysis.
func (t *Tracker) listWrites(ev *event.Event) (found []worktree.Change) {
	if ev.IsEdit() && ev.Outcome == event.Failed {
		return nil
	}
	found = listDeclaredChanges(ev)
	for _, access := range ev.GetAnalysis().ListFiles() {
		variants := ev.GetPathVariants(access.Path)
		if !access.Operation.IsWrite() || !access.Certain || access.Recursive || !variants.Resolved.InRoot {
			continue
		}
		info, err := os.Lstat(access.Path)
		if err == nil && info.IsDir() {
			continue
		}
		deleted := err != nil
		if t.Simulated {
			deleted = access.Operation == analysis.Delete || access.Operation == analysis.Move
		}
		found = append(found, newUnobservedChange(variants.Resolved.Path, deleted))
	}
	return found
}

// listDeclaredChanges returns the changes that a replayed event was given.
func listDeclaredChanges(ev *event.Event) (found []worktree.Change) {
	if ev.Changes == nil {
		return nil
	}
	for _, change := range ev.Changes() {
		found = append(found, newUnobservedChange(change.Path, change.Deleted))
	}
	return found
}

// newUnobservedChange returns a change whose content is unknown, so that no later change cancels it.
func newUnobservedChange(path string, deleted bool) worktree.Change {
	return worktree.Change{Path: path, Before: "unknown", After: "written", Deleted: deleted}
}

// IgnoreHookWrites excludes from the agent's changes what hooks have written since startedAt, such as the output of a
// formatter. files are the files that the hooks received. It does nothing while a tool call is running, because that
// call may have written the same files. If startedAt is zero, only files are excluded.
func (t *Tracker) IgnoreHookWrites(ctx context.Context, files []string, startedAt time.Time) {
	values := t.Session.ReadValues()
	if values.ListKeys(callPrefix+t.Scope+"/") != nil {
		return
	}
	t.updateState(ctx, func(current *state) {
		if current.Snapshot == nil {
			return
		}
		for _, file := range files {
			if _, isListed := current.Snapshot.Files[file]; isListed {
				current.Snapshot.RecordFile(file)
			}
		}
		if !hasBackgroundWriter(values) && !startedAt.IsZero() {
			current.HookStart = startedAt.UnixNano()
		}
	})
}

// ListPending returns the files that have changed since the hook named hookName last passed, and the offset to give to
// MarkPassed.
func (t *Tracker) ListPending(hookName string) (pending []Entry, offset int64) {
	passedOffset, _ := strconv.ParseInt(t.Session.ReadValues()[passedPrefix+hookName], 10, 64)
	entries, offset := t.readEntries(passedOffset)
	return mergeEntries(entries), offset
}

// MarkPassed records that the hook named hookName has passed for the changes before offset.
func (t *Tracker) MarkPassed(hookName string, offset int64) {
	_ = t.Session.SetValue(passedPrefix+hookName, strconv.FormatInt(offset, 10))
}

func (t *Tracker) formatCallKey(ev *event.Event) string {
	return callPrefix + t.Scope + "/" + cmp.Or(ev.Payload.GetString("tool_use_id"), ev.ComputeCallDigest())
}
