package worktree

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Snapshot records the files below one directory that differ from HEAD. Its size is independent of the number of
// committed files.
type Snapshot struct {
	Dir   string               `json:"dir"`
	Heads map[string]Head      `json:"heads"` // for Dir, and for each nested repository that git status lists
	Time  int64                `json:"time"`  // Unix nanoseconds, from before git status ran
	Files map[string]FileState `json:"files"` // by absolute path
	// Stashed has the last modified content of each file that has since been restored, as by git stash.
	Stashed map[string]string `json:"stashed,omitempty"`
}

// A Change is the difference in one file between two snapshots. Before and After identify content: they are equal if
// the content is known to be equal.
type Change struct {
	Path      string `json:"path"`
	Before    string `json:"before"`
	After     string `json:"after"`
	Deleted   bool   `json:"deleted,omitzero"`
	Restored  bool   `json:"restored,omitzero"`  // the file has its committed content again
	Reapplied bool   `json:"reapplied,omitzero"` // the file has its stashed content, or that of a commit that is being merged
	ChangedAt int64  `json:"-"`                  // the file's change time in Unix nanoseconds, or 0 if it is deleted
}

// A comparison determines the changes between two snapshots of one directory.
type comparison struct {
	previous, current *Snapshot
	readCount         int // of the files whose content was read

	// baseCommits has, for each modified submodule, the commit that its superproject's HEAD records.
	baseCommits map[string]string
	committed   map[string]bool // the files in the commits that were created between the snapshots
	// listsOldFiles is set if git may list files that were not written, as after a soft reset, an amended commit,
	// git rm --cached or an edit of .gitignore.
	listsOldFiles bool
}

// TakeSnapshot returns the state of dir, which must be in a repository, and its changes since previous, sorted by path.
// If previous is nil there are no changes. Files that a branch switch or a pull replaced are not changes; if such a
// file was modified before, it is returned as Restored, with Before equal to After.
func TakeSnapshot(ctx context.Context, dir string, previous *Snapshot) (*Snapshot, []Change, error) {
	current := &Snapshot{Dir: dir, Heads: map[string]Head{}, Time: time.Now().UnixNano(), Files: map[string]FileState{}, Stashed: map[string]string{}}
	c := comparison{previous: cmp.Or(previous, &Snapshot{}), current: current, baseCommits: map[string]string{}, committed: map[string]bool{}}
	if err := c.readStatus(ctx, dir); err != nil {
		return nil, nil, err
	}
	if previous == nil {
		return current, nil, nil
	}
	maps.Copy(current.Stashed, previous.Stashed)
	c.readCommits(ctx)
	changes := slices.Concat(c.listModifications(ctx), c.listRestorations(ctx))
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return current, changes, nil
}

// readCommits fills c.committed from each repository whose HEAD has moved.
func (c *comparison) readCommits(ctx context.Context) {
	repositories := maps.Clone(c.current.Heads)
	for dir := range c.previous.Heads {
		if _, isListed := repositories[dir]; !isListed && FindTopLevel(dir) == dir {
			repositories[dir] = Head{} // a submodule that has become clean
		}
	}
	for dir, head := range repositories {
		if oldHead := cmp.Or(c.previous.Heads[dir], Head{Commit: c.baseCommits[dir]}); oldHead.Commit != head.Commit {
			c.listsOldFiles = true
			maps.Copy(c.committed, listCommittedFiles(ctx, dir, oldHead))
		}
	}
}

// listModifications returns the changes of the files that differ from HEAD or have been committed.
func (c *comparison) listModifications(ctx context.Context) (changes []Change) {
	states := maps.Clone(c.current.Files)
	for path := range c.committed {
		if _, isListed := states[path]; !isListed {
			states[path] = c.readState(path)
		}
	}
	for path, state := range states {
		c.listsOldFiles = c.listsOldFiles || filepath.Base(path) == ".gitignore" && state.Content != c.previous.Files[path].Content
	}
	for path, state := range states {
		_, wasListed := c.previous.Files[path]
		isUnwritten := !wasListed && c.listsOldFiles && state.isOlderThan(c.previous.Time) && !c.isInRenamedDirectory(path)
		if change := c.previous.describeChange(path, state); change.Before != change.After && !isUnwritten {
			change.Reapplied = c.current.Stashed[path] == state.Content
			changes = append(changes, change)
		}
		delete(c.current.Stashed, path)
	}
	if len(changes) > 0 {
		merged := listMergedFiles(ctx, c.current.Dir)
		for index, change := range changes {
			changes[index].Reapplied = change.Reapplied || merged[change.Path]
		}
	}
	return changes
}

// isInRenamedDirectory reports whether a directory above path has been renamed since the previous snapshot. That
// updates the directory's change time, but neither its modification time nor the times of its files.
func (c *comparison) isInRenamedDirectory(path string) bool {
	for dir := filepath.Dir(path); len(dir) > len(c.current.Dir); dir = filepath.Dir(dir) {
		info, err := os.Lstat(dir)
		if err != nil {
			return false
		}
		changedAt := getChangeTime(info)
		if changedAt.After(info.ModTime()) && !(FileState{ChangedAt: changedAt.UnixNano()}).isOlderThan(c.previous.Time) {
			return true
		}
	}
	return false
}

// listRestorations returns the changes of the files that the previous snapshot lists, and that are now clean or ignored
// without having been committed.
func (c *comparison) listRestorations(ctx context.Context) (changes []Change) {
	hasHeadMoved := c.current.getCleanContent() != c.previous.getCleanContent()
	listTrackedFiles := sync.OnceValue(func() map[string]bool { return listFiles(ctx, c.current.Dir, "ls-files", "--full-name", "-z") })
	for path := range c.previous.Files {
		if _, isListed := c.current.Files[path]; isListed || c.committed[path] {
			continue
		}
		change := c.previous.describeChange(path, c.readState(path))
		isUnwritten := change.Before == change.After
		if isUnwritten && hasHeadMoved && listTrackedFiles()[path] {
			continue // it was committed without an entry in the reflog
		}
		if !isUnwritten {
			c.current.Stashed[path] = change.Before
		}
		change.Restored = true
		change.After = c.previous.getCleanContent()
		if isUnwritten || hasHeadMoved {
			change.Before = change.After
		}
		changes = append(changes, change)
	}
	return changes
}

// RecordFile updates s for the file at the absolute path without running git, and returns its change.
func (s *Snapshot) RecordFile(path string) Change {
	state := (&comparison{previous: s}).readState(path)
	change := s.describeChange(path, state)
	s.Files[path] = state
	return change
}

func (s *Snapshot) describeChange(path string, state FileState) Change {
	return Change{
		Path: path, Before: cmp.Or(s.Files[path].Content, s.getCleanContent()), After: state.Content,
		Deleted: state.Content == absentContent, ChangedAt: state.ChangedAt,
	}
}

// getCleanContent returns the content identifier of a file that equals its version in HEAD.
func (s *Snapshot) getCleanContent() string { return "HEAD " + s.Heads[s.Dir].Commit }
