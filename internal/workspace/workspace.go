// Package workspace combines a project, its state and the hooks directories that apply to it.
package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/hook"
	"hookify/internal/store"
	"hookify/internal/store/journal"
	"hookify/layout"
)

// A Workspace is a project with its state and hooks directories. Its methods are not safe for concurrent use.
type Workspace struct {
	Root    layout.Root
	Store   store.Project
	User    *layout.HooksDir // nil if there is none
	Project *layout.HooksDir // nil if there is none

	// StartDir is the directory in which the agent or the command was started.
	StartDir string
	// RequiredHooks are the names of nested hooks whose packages apply to every event, as in an async job.
	RequiredHooks []string
	// AcceptsPackage, if not nil, reports whether the hooks of a package may be loaded.
	AcceptsPackage func(*Package) bool
	// IgnoreCache, if not nil, stores which packages git does not ignore, so that git is run once for each.
	IgnoreCache *store.Store

	packages     map[packageKey]*Package // by directory; nil for a directory without a hooks directory
	packagePaths []string                // the result of ListPackagePaths, once it is known
}

// OpenWorkspace returns the workspace that contains dir.
func OpenWorkspace(dir string) *Workspace {
	w := LocateWorkspace(dir)
	w.User = w.Root.OpenUserDir()
	w.Project = w.Root.OpenHooksDir()
	return w
}

// OpenEmptyWorkspace returns a workspace whose root is dir and which has no project hooks directory.
func OpenEmptyWorkspace(dir string) *Workspace {
	root := layout.NewRoot(dir)
	return &Workspace{Root: root, Store: store.OpenProject(root.Main), User: root.OpenUserDir()}
}

// LocateWorkspace is like OpenWorkspace, but leaves User and Project nil.
func LocateWorkspace(dir string) *Workspace {
	root := layout.FindRoot(dir)
	return &Workspace{Root: root, Store: store.OpenProject(root.Main), StartDir: dir}
}

// ListHooksDirs returns the user's and the project's hooks directory, each preceded by those that it inherits. These apply
// to every event.
func (w *Workspace) ListHooksDirs() []*layout.HooksDir {
	return slices.Concat(w.User.ListWithInherited(), w.Project.ListWithInherited())
}

// ListAllHooksDirs returns ListHooksDirs followed by every nested hooks directory and those that it inherits. It searches
// the whole repository.
func (w *Workspace) ListAllHooksDirs() []*layout.HooksDir {
	dirs := w.ListHooksDirs()
	for _, found := range w.FindPackages(w.Root.Dir, w.ListPackagePaths()) {
		dirs = append(dirs, found.HooksDir.ListWithInherited()...)
	}
	return dirs
}

// GetHooksDir returns the hooks directory that h was loaded from, or nil for a built-in hook.
func (w *Workspace) GetHooksDir(h *hook.Hook) *layout.HooksDir {
	dirs := w.ListHooksDirs()
	for key, found := range w.packages {
		if key.dir == h.BaseDir && found != nil {
			dirs = found.HooksDir.ListWithInherited()
		}
	}
	for _, dir := range dirs {
		if dir.Source == h.Source && dir.Origin == h.Origin {
			return dir
		}
	}
	return nil
}

// GetOverrideTable returns the path of the local config file that overrides the settings of h, and the key of the table
// for h in it. For a user-level hook the table applies to this project only, unless inAllProjects is true.
func (w *Workspace) GetOverrideTable(h *hook.Hook, inAllProjects bool) (path string, key []string) {
	owner := w.GetHooksDir(h).GetOwner()
	key = []string{"hook", strings.TrimPrefix(h.Name, owner.Origin)}
	if h.Source == hook.User && !inAllProjects {
		key = slices.Insert(key, 0, "project", w.Root.Main)
	}
	return filepath.Join(owner.Path, layout.LocalConfig), key
}

// GetJournalLimits returns the [log] settings. The project's override the user's, except that either can disable payloads.
func (w *Workspace) GetJournalLimits() journal.Limits {
	limits := journal.GetDefaultLimits()
	for _, dir := range w.ListHooksDirs() {
		limits.Keep = cmp.Or(dir.Config.Log.Keep, limits.Keep)
		limits.MaxSize = cmp.Or(dir.Config.Log.MaxSize, limits.MaxSize)
		limits.Payloads = limits.Payloads && dir.Config.Log.Payloads
	}
	return limits
}
