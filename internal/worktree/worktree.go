// Package worktree reads a git checkout: its location, its branch and the files that have changed. Location and branch
// come from the repository's files, without starting git.
package worktree

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"hookify/internal/fsutil"
)

// FindTopLevel returns the top-level directory of the checkout that contains dir, or "".
func FindTopLevel(dir string) string {
	for !fsutil.PathExists(filepath.Join(dir, ".git")) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
	return dir
}

// FindMainCheckout returns the checkout of which top is a linked worktree, or "". The main checkout must list the
// worktree too, so that a directory cannot obtain another's trust with a forged .git file.
func FindMainCheckout(top string) string {
	worktreeGitDir := readPointerFile(filepath.Join(top, ".git"))
	if worktreeGitDir == "" || readPointerFile(filepath.Join(worktreeGitDir, "gitdir")) != fsutil.ResolvePath(filepath.Join(top, ".git")) {
		return ""
	}
	common := filepath.Dir(filepath.Dir(worktreeGitDir))
	if filepath.Base(common) != ".git" || filepath.Base(filepath.Dir(worktreeGitDir)) != "worktrees" {
		return ""
	}
	return filepath.Dir(common)
}

// GetBranch returns the branch of the checkout that contains dir, or "" if there is none or HEAD is detached.
func GetBranch(dir string) string {
	top := FindTopLevel(dir)
	if top == "" {
		return ""
	}
	head, _, _ := fsutil.ReadPrefix(filepath.Join(GetGitDir(top), "HEAD"), 4096)
	branch, isBranch := strings.CutPrefix(strings.TrimSpace(head), "ref: refs/heads/")
	switch {
	case !isBranch:
		return ""
	case branch == ".invalid": // the placeholder of a reftable repository, whose HEAD only git can read
		branch, _ = RunGit(context.Background(), top, "branch", "--show-current")
	}
	return strings.TrimSpace(branch)
}

// ExcludePath makes git ignore the file at path in this clone only.
func ExcludePath(path string) error {
	top := FindTopLevel(filepath.Dir(path))
	if top == "" {
		return nil
	}
	name, _ := fsutil.GetRelativePath(top, path)
	gitDir := GetGitDir(top)
	excludeFile := filepath.Join(cmp.Or(readPointerFile(filepath.Join(gitDir, "commondir")), gitDir), "info", "exclude")
	pattern := "/" + strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`).Replace(name)
	if content, _ := fsutil.ReadText(excludeFile); strings.Contains("\n"+content+"\n", "\n"+pattern+"\n") {
		return nil
	}
	_, err := fsutil.AppendLine(excludeFile, []byte(pattern))
	return err
}

// GetGitDir returns the git directory of the checkout whose top-level directory is top.
func GetGitDir(top string) string {
	dir := filepath.Join(top, ".git")
	return cmp.Or(readPointerFile(dir), dir)
}

// readPointerFile returns the resolved path that file, such as .git or commondir, contains, or "".
func readPointerFile(file string) string {
	content, _, err := fsutil.ReadPrefix(file, 4096)
	if err != nil {
		return ""
	}
	return fsutil.ResolvePath(fsutil.MakeAbsolute(filepath.Dir(file), strings.TrimSpace(strings.TrimPrefix(content, "gitdir:"))))
}
