// Package project opens the workspace of the working directory for a command.
package project

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"hookify/internal/cli/claudesettings"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/workspace"
	"hookify/internal/worktree"
	"hookify/layout"
)

// NewNoHooksDirError returns the error of a command that requires the project's hooks directory or, if isUser is set, the
// user's, when that does not exist.
func NewNoHooksDirError(isUser bool) error {
	if isUser {
		return fmt.Errorf("there is no user-level hooks directory at %s; `hookify new --user` creates one", layout.GetUserDir())
	}
	return errors.New("this project has no .hookify directory; `hookify init` creates one")
}

// SelectHooksDir returns the hooks directory of w for scope. It need not exist, and its Path is "" if there is an error.
func SelectHooksDir(w *workspace.Workspace, scope host.Scope) (*layout.HooksDir, error) {
	if scope != host.User {
		return cmp.Or(w.Project, &layout.HooksDir{Path: filepath.Join(w.Root.Dir, layout.HooksDirName), Source: hook.Project}), nil
	}
	dir := cmp.Or(w.User, &layout.HooksDir{Path: layout.GetUserDir(), Source: hook.User, Origin: layout.UserOrigin})
	if dir.Path == "" {
		return dir, errors.New("the user's hooks directory is unknown, as there is no home directory; set HOME")
	}
	return dir, nil
}

// OpenWorkspace returns the workspace that contains the working directory.
func OpenWorkspace() *workspace.Workspace {
	dir, _ := os.Getwd()
	return workspace.OpenWorkspace(dir)
}

// OpenWritableWorkspace returns the workspace in which a command creates or modifies a hooks directory. It ignores a
// hooks directory above the current checkout or in the home directory, which belongs to another project.
func OpenWritableWorkspace() *workspace.Workspace {
	dir, _ := os.Getwd()
	dir = fsutil.ResolvePath(dir)
	w := workspace.OpenWorkspace(dir)
	home := fsutil.ResolvePath(fsutil.GetHomeDir())
	topLevel := worktree.FindTopLevel(dir)
	if topLevel == home && dir != home {
		topLevel = ""
	}
	if fsutil.ContainsPath(topLevel, w.Root.Dir) || topLevel == "" && w.Project != nil && w.Root.Dir != home || w.Root.Dir == dir {
		return w
	}
	return workspace.OpenEmptyWorkspace(cmp.Or(topLevel, dir))
}

// OpenImportWorkspace is OpenWritableWorkspace, but prefers a subdirectory that has host settings of its own, unless a
// hooks directory exists above it.
func OpenImportWorkspace() *workspace.Workspace {
	dir, _ := os.Getwd()
	w := OpenWritableWorkspace()
	if w.Project == nil && fsutil.PathExists(claudesettings.GetRulesDir(dir)) {
		return workspace.OpenEmptyWorkspace(fsutil.ResolvePath(dir))
	}
	return w
}
