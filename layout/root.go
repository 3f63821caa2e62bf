// Package layout finds hooks directories (user, project, nested and inherited) and loads their config, hooks and
// workflows. It is the only package that knows their file names.
package layout

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/worktree"
)

// The file and directory names of the layout.
const (
	HooksDirName = ".hookify"
	ConfigFile   = "config.toml"
	LocalConfig  = "config.local.toml"
	JSONConfig   = "config.json"
	LockFile     = "extends.lock"
	WorkflowsDir = "workflows"
	TestsDir     = "tests"
	LibDir       = "lib"
	VendorDir    = "vendor"
	ContextDir   = "context"
	LogsDir      = "logs"

	// GitIgnore is the content of the .gitignore in a project's hooks directory.
	GitIgnore = "*.local.*\n" + ContextDir + "/\n" + LogsDir + "/\n"
)

// The diagnostic codes of this package.
const (
	CodeUnrecognizedEntry diagnostic.Code = "unrecognized_entry" // Suggestion is the correct path, relative to the entry's directory
	CodeWrongExtension    diagnostic.Code = "wrong_extension"    // Suggestion is the correct file name
	CodeUnknownEvent      diagnostic.Code = "unknown_event"
	CodeUnusedTable       diagnostic.Code = "unused_table"
	CodeInvalidAction     diagnostic.Code = "invalid_action"
	CodeInvalidText       diagnostic.Code = "invalid_text"
	CodeInvalidSetting    diagnostic.Code = "invalid_setting"
	CodeTimeoutTooLong    diagnostic.Code = "timeout_too_long"
	CodeUnavailableDir    diagnostic.Code = "unavailable_hooks_directory"
	CodeVersionTooOld     diagnostic.Code = "version_too_old"
	CodeInvalidSource     diagnostic.Code = "invalid_source"
	CodeSourceNotFetched  diagnostic.Code = "source_not_fetched"
)

// GetUserDir returns the path of the user's hooks directory, or "" if there is no home directory.
func GetUserDir() string {
	if dir := fsutil.GetUserDir("XDG_CONFIG_HOME", ".config"); dir != "" {
		return filepath.Join(dir, "hookify")
	}
	return ""
}

// A Root is the root of a project. Dir and Main contain no symlinks.
type Root struct {
	Dir       string // the default working directory of hooks
	Main      string // the key of trust and state: Dir, or in a linked worktree its counterpart in the main checkout
	HooksPath string // the project's hooks directory, or "" if there is none
	// Unavailable describes a .hookify that exists but has no content, such as a dangling symlink. It is usually nil.
	Unavailable *diagnostic.Diagnostic

	entries []fs.DirEntry // of HooksPath
}

// FindRoot returns the root of the project that contains dir: the outermost directory with a hooks directory in the nearest
// repository that has one, or outside a repository the nearest. The home directory is never preferred to one below it. If
// there is no hooks directory, the root is the top of the checkout, or dir itself.
func FindRoot(dir string) Root {
	dir = fsutil.ResolvePath(dir)
	topLevel, mainCheckout := findCheckout(dir)
	root := Root{Dir: cmp.Or(topLevel, dir), Main: cmp.Or(mainCheckout, topLevel, dir)}
	var unavailable *diagnostic.Diagnostic
	for current := dir; ; current = filepath.Dir(current) {
		mainDir := current
		if relativePath, _ := fsutil.GetRelativePath(topLevel, current); mainCheckout != "" {
			mainDir = filepath.Join(mainCheckout, relativePath)
		}
		candidate := InspectDir(current, mainDir)
		if candidate.HooksPath != "" && (root.HooksPath == "" || current != fsutil.ResolvePath(fsutil.GetHomeDir())) {
			root = candidate
		}
		unavailable = cmp.Or(unavailable, candidate.Unavailable)
		if root.HooksPath != "" && (topLevel == "" || current == topLevel) || current == filepath.Dir(current) {
			root.Unavailable = unavailable
			return root
		}
		if current == topLevel {
			topLevel, mainCheckout = findCheckout(filepath.Dir(current))
		}
	}
}

// findCheckout returns the top of the checkout that contains dir, and the main checkout if that is a linked worktree.
func findCheckout(dir string) (topLevel, mainCheckout string) {
	topLevel = worktree.FindTopLevel(dir)
	if topLevel == "" {
		return "", ""
	}
	return topLevel, worktree.FindMainCheckout(topLevel)
}

// InspectDir returns dir as a Root, with the hooks directory in dir or else the one in mainDir, which is dir's counterpart
// in the main checkout or dir itself.
func InspectDir(dir, mainDir string) Root {
	root := Root{Dir: dir, Main: mainDir}
	for _, parent := range slices.Compact([]string{dir, mainDir}) {
		path := filepath.Join(parent, HooksDirName)
		if !fsutil.PathExists(path) {
			continue
		}
		entries, err := os.ReadDir(path)
		// An unreadable directory counts, so that its guards are an execution error and not silently absent.
		if hasContent(entries) || err != nil && !fsutil.IsNotExist(err) {
			return Root{Dir: dir, Main: mainDir, HooksPath: path, entries: entries}
		}
		root.Unavailable = cmp.Or(root.Unavailable, CheckAvailability(path))
	}
	return root
}

// hasContent reports whether entries has anything other than dotfiles and output directories.
func hasContent(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !IsOutputDir(entry.Name()) && entry.Name()[0] != '.' })
}

// CheckAvailability returns a warning if path, a hooks directory without content, is a dangling symlink or a submodule.
func CheckAvailability(path string) *diagnostic.Diagnostic {
	warning := &diagnostic.Diagnostic{Code: CodeUnavailableDir, Severity: diagnostic.Warning, Path: path, Name: filepath.Base(path)}
	if target, err := os.Readlink(path); err == nil && !fsutil.PathExists(fsutil.ResolvePath(path)) {
		warning.Message = fmt.Sprintf("its hooks do not run: %s is a dangling symlink to %s", path, target)
		warning.Hint = "restore the target or remove the symlink"
		return warning
	}
	resolved := fsutil.ResolvePath(path)
	topLevel := worktree.FindTopLevel(filepath.Dir(resolved))
	relative, inRepository := fsutil.GetRelativePath(topLevel, resolved)
	if !inRepository {
		return nil
	}
	submodules, _ := fsutil.ReadText(filepath.Join(topLevel, ".gitmodules"))
	for line := range strings.Lines(submodules) {
		key, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(key) == "path" && strings.Trim(value, " \t\n\"") == relative {
			warning.Message = fmt.Sprintf("its hooks do not run: %s is an empty submodule", path)
			warning.Hint = "run `git submodule update --init`"
			return warning
		}
	}
	return nil
}

// NewRoot returns dir as a root without a hooks directory.
func NewRoot(dir string) Root {
	return Root{Dir: dir, Main: cmp.Or(worktree.FindMainCheckout(dir), dir)}
}

// GetWorkingDir returns the root's counterpart in the linked worktree of this project that contains cwd, or else r.Dir.
func (r Root) GetWorkingDir(cwd string) string {
	if cwd == r.Dir || !filepath.IsAbs(cwd) {
		return r.Dir
	}
	if topLevel := worktree.FindTopLevel(cwd); topLevel != "" && topLevel != r.Dir {
		if relative, ok := fsutil.GetRelativePath(worktree.FindMainCheckout(topLevel), r.Main); ok {
			return fsutil.ResolvePath(filepath.Join(topLevel, relative))
		}
	}
	return r.Dir
}

// ListLegacyEventDirs returns a warning for each event directory in .hooks/, from which no hook is loaded.
func (r Root) ListLegacyEventDirs() (warnings []*diagnostic.Diagnostic) {
	const legacyDirName = ".hooks"
	if r.Dir == "" {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(r.Dir, legacyDirName))
	for _, entry := range entries {
		if _, isEvent := event.ParseName(entry.Name()); isEvent && !entry.Type().IsRegular() {
			warnings = append(warnings, &diagnostic.Diagnostic{
				Code: CodeUnrecognizedEntry, Severity: diagnostic.Warning,
				Name: legacyDirName + "/" + entry.Name(), Path: filepath.Join(r.Dir, legacyDirName, entry.Name()),
				Message: "hooks are loaded from " + HooksDirName + "/, not from " + legacyDirName + "/",
				Hint:    "rename it to " + HooksDirName + "/" + entry.Name(),
				Actual:  entry.Name(), Suggestion: "../" + HooksDirName + "/" + entry.Name(),
			})
		}
	}
	return warnings
}

// IsOutputDir reports whether name, at the top of a hooks directory, is a directory that hooks write to.
func IsOutputDir(name string) bool {
	return strings.EqualFold(name, ContextDir) || strings.EqualFold(name, LogsDir)
}

// IsLocalFile reports whether the file name matches *.local.*, the pattern of files that are not committed.
func IsLocalFile(name string) bool { return strings.Contains(strings.ToLower(name), ".local.") }
