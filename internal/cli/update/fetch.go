package update

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"hookify/internal/strutil"
	"hookify/layout"
)

// A fetcher checks out git sources below a temporary directory, each once.
type fetcher struct {
	dir       string
	checkouts map[layout.Reference]layout.Location // by URL and Ref
}

// locateSource returns the location of reference, an element of the extends of parent, after fetching it if it has a URL.
func (f *fetcher) locateSource(ctx context.Context, parent *layout.HooksDir, reference layout.Reference) (location layout.Location, err error) {
	if reference.URL == "" {
		return layout.LocateDirectory(parent, reference)
	}
	for ancestor := parent; ancestor != nil && isLocalReference(reference); ancestor = ancestor.Parent {
		if !isLocalReference(ancestor.Reference) {
			return location, errors.New("a remote source cannot extend a repository on this machine")
		}
	}
	target := layout.Reference{URL: reference.URL, Ref: reference.Ref}
	if reference.IsPath() {
		target.URL, err = parent.ResolveSourcePath(reference.URL)
		if err != nil {
			return location, err
		}
	}
	location, isFetched := f.checkouts[target]
	if !isFetched {
		dir := filepath.Join(f.dir, strconv.Itoa(len(f.checkouts)))
		location = layout.Location{Name: layout.FormatSourceName(target.URL), Dir: dir, Limit: dir}
		location.Commit, err = checkOutSource(ctx, target, dir)
		if err != nil {
			_ = os.RemoveAll(dir) // the next source uses the same path
			return location, err
		}
		f.checkouts[target] = location
	}
	location.LockKey = layout.FormatLockKey(parent, reference)
	return location, nil
}

func isLocalReference(reference layout.Reference) bool {
	return reference.IsPath() || strings.HasPrefix(strings.ToLower(reference.URL), "file:")
}

// checkOutSource clones source.URL into dir, checks out source.Ref, and returns the ID of that commit.
func checkOutSource(ctx context.Context, source layout.Reference, dir string) (commit string, err error) {
	args := []string{"clone", "--quiet", "--no-checkout", "--no-local", "--origin=origin"}
	revision := "HEAD"
	switch {
	case len(source.Ref) >= 7 && strings.Trim(strings.ToLower(source.Ref), "0123456789abcdef") == "":
		revision = source.Ref // only a full clone is certain to have an arbitrary commit
	case source.Ref != "":
		args = append(args, "--depth=1", "--branch="+strings.TrimPrefix(strings.TrimPrefix(source.Ref, "refs/tags/"), "refs/heads/"))
	default:
		args = append(args, "--depth=1")
	}
	if _, err := runGit(ctx, filepath.Dir(dir), append(args, "--", source.URL, dir)...); err != nil {
		return "", err
	}
	commit, err = runGit(ctx, dir, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("the repository has no commit %s", revision)
	}
	_, err = runGit(ctx, dir, "checkout", "--quiet", "--force", "--detach", commit)
	return commit, err
}

// runGit runs the user's git, with their credentials and URL rewrites, but without hooks or line ending conversion. It
// returns the trimmed stdout.
func runGit(ctx context.Context, dir string, args ...string) (string, error) {
	settings := []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.autocrlf=false", "-c", "core.eol=lf"}
	command := exec.CommandContext(ctx, "git", append(settings, args...)...)
	command.Dir = dir
	command.WaitDelay = time.Second // an SSH control master may inherit the pipes
	// In a git hook, these variables would direct the command at the project's repository.
	command.Env = slices.DeleteFunc(os.Environ(), func(assignment string) bool {
		name, _, _ := strings.Cut(assignment, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	stdout, err := command.Output()
	if exitErr, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git %s failed: %s", args[0], cmp.Or(strutil.GetTail(string(exitErr.Stderr), 6, 1000), err.Error()))
	}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return "", err
	}
	return strings.TrimSpace(string(stdout)), nil
}
