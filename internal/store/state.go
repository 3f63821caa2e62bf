// Package store manages the state directory, which is outside every repository and accessible to its owner only.
package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hookify/internal/fsutil"
	"hookify/internal/strutil"
	"hookify/runner/filelock"
)

// Version is the format version in each stored record. Readers skip records of other versions.
const Version = 1

// GetStateDir returns the state directory. Without a home directory it returns a path at which every write fails.
func GetStateDir() string {
	if dir := fsutil.GetUserDir("XDG_STATE_HOME", ".local/state"); dir != "" {
		return filepath.Join(dir, "hookify")
	}
	return filepath.Join(os.DevNull, "hookify")
}

// A Project is the state of one project, shared with its linked worktrees.
type Project struct{ Dir string }

// OpenProject returns the state of the project whose main checkout is at root, a path without symlinks.
func OpenProject(root string) Project {
	return Project{filepath.Join(GetStateDir(), "projects", sanitizeName(filepath.Base(root))+"-"+strutil.ComputeDigest(root))}
}

// ListProjects returns every project that has state.
func ListProjects() (projects []Project) {
	for _, dir := range fsutil.ListPaths(filepath.Join(GetStateDir(), "projects"), "") {
		projects = append(projects, Project{dir})
	}
	return projects
}

// DeleteState deletes the project's journal, sessions, values and locks.
func (p Project) DeleteState() error {
	if err := os.RemoveAll(p.Dir); !fsutil.IsNotExist(err) {
		return err
	}
	return nil
}

// OpenStore returns the store for values that persist across sessions.
func (p Project) OpenStore() Store { return OpenStore(p.Dir) }

// GetJournalDir returns the directory of the journal files.
func (p Project) GetJournalDir() string { return filepath.Join(p.Dir, "journal") }

// GetSessionsDir returns the directory that has one subdirectory for each session.
func (p Project) GetSessionsDir() string { return filepath.Join(p.Dir, "sessions") }

// GetLockPath returns the path of the lock file for name.
func (p Project) GetLockPath(name string) string {
	return filepath.Join(p.Dir, "locks", EncodeFileName(name))
}

// GetSlotsDir returns the directory of the locks that limit concurrent async hooks.
func (p Project) GetSlotsDir() string { return filepath.Join(p.Dir, "slots") }

// GetJobsDir returns the directory that describes unfinished async jobs.
func (p Project) GetJobsDir() string { return filepath.Join(p.Dir, "jobs") }

// EncodeFileName maps name to a file name that is unique also on a case-insensitive file system.
func EncodeFileName(name string) string {
	if safe := sanitizeName(name); safe != name || name == "" {
		return safe + "." + strutil.ComputeDigest(name)
	}
	return name
}

func sanitizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, strings.ToLower(name[:min(len(name), 64)]))
}

// SessionRetention is how long a session is retained after its last change. Hosts can resume a session for about as long.
const SessionRetention = 30 * 24 * time.Hour

// ExpireSessions deletes the sessions that have not changed for SessionRetention and in which no lock is held.
func (p Project) ExpireSessions() {
	for _, dir := range fsutil.ListPaths(p.GetSessionsDir(), "") {
		if time.Since(GetLastChange(dir)) > SessionRetention && !hasHeldLock(dir) {
			_ = os.RemoveAll(dir)
		}
	}
}

// hasHeldLock reports whether a process holds a lock file in dir. Acquiring a lock changes no modification time.
func hasHeldLock(dir string) bool {
	return slices.ContainsFunc(fsutil.ListPaths(dir, ".lock"), func(path string) bool {
		release, free, err := filelock.TryLock(path)
		if free {
			release()
		}
		return !free && err == nil
	})
}

// GetLastChange returns the latest modification time of dir and its entries.
func GetLastChange(dir string) (last time.Time) {
	entries, _ := os.ReadDir(dir)
	if info, err := os.Lstat(dir); err == nil {
		last = info.ModTime()
	}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}
