package worktree

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"hookify/internal/fsutil"
)

// gitTimeout bounds each git process.
const gitTimeout = 20 * time.Second

// RunGit runs git with args in dir and returns its stdout. git takes no optional lock, so a read-only command leaves
// the repository unchanged.
func RunGit(ctx context.Context, dir string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks"}, args...)...)
	command.Dir = dir
	command.WaitDelay = time.Second // an fsmonitor daemon may inherit the pipes
	stdout, err := command.Output()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", fmt.Errorf("git %s in %s: %w", args[0], dir, err)
	}
	return string(stdout), nil
}

// listFiles runs git with args, which must print NUL-terminated paths relative to the top level, and returns the set of
// their absolute paths. The set is empty if git fails.
func listFiles(ctx context.Context, dir string, args ...string) map[string]bool {
	names, _ := RunGit(ctx, dir, args...)
	topLevel, files := FindTopLevel(dir), map[string]bool{}
	for name := range strings.FieldsFuncSeq(names, func(char rune) bool { return char == 0 }) {
		files[filepath.Join(topLevel, name)] = true
	}
	return files
}

// readStatus adds the HEAD of dir to c.current, and the files that differ from it or are untracked and not ignored. It
// descends into modified submodules and into nested repositories.
func (c *comparison) readStatus(ctx context.Context, dir string) error {
	topLevel := FindTopLevel(dir)
	args := []string{"status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all"}
	if dir != topLevel { // a pathspec disables the untracked cache
		args = append(args, "--", ".")
	}
	reflogSize := fsutil.GetFileSize(getReflogPath(topLevel))
	output, err := RunGit(ctx, dir, args...)
	for entry := range strings.SplitSeq(output, "\x00") {
		kind, _, _ := strings.Cut(entry, " ")
		var fields []string
		switch kind {
		case "1":
			fields = strings.SplitN(entry, " ", 9)
		case "u":
			fields = strings.SplitN(entry, " ", 11)
		case "?":
			fields = strings.SplitN(entry, " ", 2)
		default:
			if commit, ok := strings.CutPrefix(entry, "# branch.oid "); ok {
				c.current.Heads[dir] = Head{commit, reflogSize}
			}
			continue
		}
		path := filepath.Join(topLevel, fields[len(fields)-1])
		isRepository := strings.HasSuffix(entry, "/") || kind != "?" && fields[2][0] == 'S'
		if !isRepository {
			_, isListed := c.current.Files[path] // after git rm --cached, a file is both deleted and untracked
			c.listsOldFiles = c.listsOldFiles || isListed
			c.current.Files[path] = c.readState(path)
		} else if FindTopLevel(path) == path && FindMainCheckout(path) == "" {
			if kind == "1" {
				c.baseCommits[path] = fields[6]
			}
			_ = c.readStatus(ctx, path) // a nested repository that git cannot read has no changes
		}
	}
	return err
}
