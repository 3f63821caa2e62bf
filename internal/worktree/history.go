package worktree

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hookify/internal/fsutil"
)

// A Head identifies the HEAD of a checkout at one time.
type Head struct {
	Commit     string `json:"commit"`
	ReflogSize int64  `json:"reflog_size,omitzero"` // in bytes; 0 if the reflog is not a file, as with reftable
}

// maxReflogEntries bounds the search for commits between two snapshots.
const maxReflogEntries = 200

func getReflogPath(topLevel string) string { return filepath.Join(GetGitDir(topLevel), "logs", "HEAD") }

// countReflogEntries returns the number of reflog entries of dir's checkout since previous, or 0 if it is unknown.
func countReflogEntries(dir string, previous Head) int {
	if previous.ReflogSize == 0 {
		return 0
	}
	return bytes.Count(fsutil.ReadAppendedLines(getReflogPath(FindTopLevel(dir)), previous.ReflogSize), []byte("\n"))
}

// listCommittedFiles returns the files below dir in the commits that were created in its checkout since previous.
// Commits that a checkout, pull, merge, rebase or reset moved to are not included.
func listCommittedFiles(ctx context.Context, dir string, previous Head) map[string]bool {
	// HEAD may have returned to previous.Commit in between, so that commit ends the search only if the count is unknown.
	entryCount, limit := countReflogEntries(dir, previous), maxReflogEntries
	if entryCount > 0 {
		limit = min(limit, entryCount)
	}
	reflog, _ := RunGit(ctx, dir, "log", "--walk-reflogs", "--no-show-signature", "--max-count="+strconv.Itoa(limit), "--format=%H %gs", "HEAD", "--")
	var commits []string
	for line := range strings.Lines(reflog) {
		commit, subject, _ := strings.Cut(line, " ")
		if entryCount == 0 && commit == previous.Commit {
			break
		}
		operation, _, _ := strings.Cut(strings.Replace(subject, ":", " ", 1), " ")
		if slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, operation) {
			commits = append(commits, commit)
		}
	}
	if commits == nil {
		return nil
	}
	args := []string{"show", "--no-show-signature", "--no-renames", "--no-relative", "--ignore-submodules", "--name-only", "--format=", "-z"}
	return listFiles(ctx, dir, slices.Concat(args, commits, []string{"--", "."})...)
}

// listMergedFiles returns the files that an unfinished merge or rebase has replaced with the other side's version.
func listMergedFiles(ctx context.Context, dir string) map[string]bool {
	for _, ref := range []string{"MERGE_HEAD", "REBASE_HEAD"} {
		if !fsutil.PathExists(filepath.Join(GetGitDir(FindTopLevel(dir)), ref)) {
			continue
		}
		merged := listFiles(ctx, dir, "diff-tree", "-r", "--name-only", "-z", "HEAD", ref, "--")
		different := listFiles(ctx, dir, "diff-index", "--name-only", "-z", ref, "--")
		maps.DeleteFunc(merged, func(path string, _ bool) bool { return different[path] })
		return merged
	}
	return nil
}
