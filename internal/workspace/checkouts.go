package workspace

import (
	"path/filepath"
	"slices"

	"hookify/internal/fsutil"
	"hookify/internal/worktree"
)

// HasLinkedWorktrees reports whether the project's repository has a linked worktree.
func (w *Workspace) HasLinkedWorktrees() bool {
	if w.Root.Main == "" {
		return false
	}
	mainCheckout := worktree.FindTopLevel(w.Root.Main)
	return mainCheckout != "" && fsutil.PathExists(filepath.Join(mainCheckout, ".git", "worktrees"))
}

// ListCheckoutRoots returns the counterpart of the project root in each checkout of the repository, main or linked, that
// contains one of paths, which are absolute.
func (w *Workspace) ListCheckoutRoots(paths []string) (roots []string) {
	mainCheckout := worktree.FindTopLevel(w.Root.Main)
	relativeRoot, _ := fsutil.GetRelativePath(mainCheckout, w.Root.Main)
	visited := map[string]bool{}
	for _, path := range paths {
		for ; !visited[path]; path = filepath.Dir(path) {
			visited[path] = true
			if !fsutil.PathExists(filepath.Join(path, ".git")) {
				continue
			}
			topLevel := fsutil.ResolvePath(path)
			if topLevel == mainCheckout || worktree.FindMainCheckout(topLevel) == mainCheckout {
				roots = append(roots, filepath.Join(topLevel, relativeRoot))
				break
			}
		}
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}
