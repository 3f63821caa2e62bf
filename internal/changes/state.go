package changes

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"hookify/internal/store"
	"hookify/internal/strutil"
	"hookify/internal/worktree"
	"hookify/runner/filelock"
)

// state is what a Tracker stores for its Root.
type state struct {
	Version  int                `json:"v"`
	Snapshot *worktree.Snapshot `json:"snapshot,omitzero"` // nil outside a repository
	// PlannedWrites has, outside a repository, the files that each running call writes according to its analysis. Globs
	// and directories must be expanded before the call moves or deletes their files.
	PlannedWrites map[string][]string `json:"planned_writes,omitzero"`

	// HookIntervals are the periods since the snapshot, in Unix nanoseconds, in which only hooks were writing.
	HookIntervals [][2]int64 `json:"hook_intervals,omitzero"`
	// HookStart begins a further period. It ends at the modification time of the state file, which comes from the same
	// clock as the change times of other files.
	HookStart int64 `json:"hook_start,omitzero"`
}

// isHookWrite reports whether the change time changedAt is in one of s.HookIntervals.
func (s *state) isHookWrite(changedAt int64) bool {
	return slices.ContainsFunc(s.HookIntervals, func(interval [2]int64) bool { return interval[0] <= changedAt && changedAt < interval[1] })
}

func (t *Tracker) getStatePath() string {
	return filepath.Join(t.Session.Dir, "snapshot-"+strutil.ComputeDigest(t.Root)+".json")
}

// lockTimeout bounds the wait for another process's snapshot.
const lockTimeout = 25 * time.Second

// updateState calls update with the stored state while holding the session's lock, and stores the result. It returns
// false, without calling update, if the lock cannot be taken.
func (t *Tracker) updateState(ctx context.Context, update func(*state)) bool {
	release, err := filelock.AcquireLockBefore(ctx, time.Now().Add(lockTimeout), filepath.Join(t.Session.Dir, "changes.lock"))
	if err != nil {
		return false
	}
	defer release()

	path := t.getStatePath()
	current := readState(path)
	update(&current)
	current.Version = store.Version
	// The file is not synced: after a power failure, an unreadable state only causes a new baseline.
	content, _ := marshalJSON(&current) // no field can fail to encode
	if err := os.WriteFile(path+".new", content, 0o600); err == nil {
		_ = os.Rename(path+".new", path)
	}
	return true
}

// readState returns the state in the file at path, or the zero state if it cannot be read.
func readState(path string) (stored state) {
	content, _ := os.ReadFile(path)
	if unmarshalJSON(content, &stored) != nil || stored.Version != store.Version {
		return state{}
	}
	if info, err := os.Stat(path); err == nil && stored.HookStart != 0 {
		stored.HookIntervals = append(stored.HookIntervals, [2]int64{stored.HookStart, info.ModTime().UnixNano()})
		stored.HookStart = 0
	}
	return stored
}
