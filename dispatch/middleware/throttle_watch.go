package middleware

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"hookify/internal/filter"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/strutil"
)

// applyWatch skips next after a successful run, until the hook or a file in call.Hook.Watch changes. The fingerprint is
// computed before the run, so a change during the run is detected.
func (c *Chain) applyWatch(ctx context.Context, call *hook.Invocation, next hook.Action) hook.Result {
	if call.Hook.Watch == nil {
		return next.Run(ctx, call)
	}
	fingerprint := computeFingerprint(call)
	return c.skipIfUpToDate(ctx, call, next, throttle{
		setting:    "watch",
		getStamp:   func() string { return fingerprint },
		isUpToDate: func(stamp string) bool { return stamp == fingerprint },
	})
}

// computeFingerprint returns a digest of the path, size and modification time of the hook and of each file that it
// watches. It stops at call.Deadline.
func computeFingerprint(call *hook.Invocation) string {
	globs := call.Hook.Watch
	var stamps strings.Builder
	addStamp := func(path string) {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			fmt.Fprintln(&stamps, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	addStamp(call.Hook.Path)
	walkedFully := map[string]bool{}
	for _, glob := range globs {
		base, _ := doublestar.SplitPattern(glob.Pattern + "/*")
		top := locateGlobBase(call.Event.Root, glob, base)
		if glob.Negated || walkedFully[top] {
			continue
		}
		walkedFully[top] = strings.Contains(glob.Pattern, "**")
		addStamp(top) // the glob may name one file
		_ = fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
			relativePath := path.Join(base, name)
			switch {
			case isPastDeadline(call):
				return fs.SkipAll
			case err != nil || name == ".":
			case !entry.IsDir() && globs.MatchesPath(relativePath):
				addStamp(filepath.Join(top, name))
			case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules" || !mayMatchBelow(glob.Pattern, relativePath)):
				return fs.SkipDir
			}
			return nil
		})
	}
	return strutil.ComputeDigest(stamps.String())
}

// locateGlobBase returns the path of base, the literal prefix of glob.Pattern. A leading slash anchors a glob at root if
// base exists there, and otherwise makes it absolute, as does "~/".
func locateGlobBase(root string, glob filter.Glob, base string) string {
	text := strings.TrimSpace(glob.Text)
	inRoot := filepath.Join(root, base)
	switch {
	case filepath.IsAbs(base): // with a Windows drive letter
		return base
	case strings.HasPrefix(text, "~/"), strings.HasPrefix(text, "/") && !fsutil.PathExists(inRoot):
		return filepath.Join(string(filepath.Separator), base)
	}
	return inRoot
}

// mayMatchBelow reports whether pattern may match dir or a path below it. It keeps "~/*.md" from walking all of "~".
func mayMatchBelow(pattern, dir string) bool {
	if strings.Contains(pattern, "**") || strings.Contains(pattern, "{") {
		return true
	}
	patternParts, dirParts := strings.Split(strings.ToLower(pattern), "/"), strings.Split(strings.ToLower(dir), "/")
	depth := min(len(patternParts), len(dirParts))
	return doublestar.MatchUnvalidated(path.Join(patternParts[:depth]...), path.Join(dirParts[:depth]...))
}
