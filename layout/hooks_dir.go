package layout

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/strutil"
)

// UserOrigin is the Origin of the user's hooks directory.
const UserOrigin = "user:"

// A HooksDir is a hooks directory whose config has been read.
type HooksDir struct {
	Path   string
	Source hook.Source
	// Origin is the prefix of its hooks' names: "" for the project's, UserOrigin, "packages/api/.hookify/" for a nested
	// one, and for an inherited one the Origin of its owner followed by "NAME:".
	Origin  string
	BaseDir string // the package directory of a nested hooks directory and of those that it inherits
	Config  Config // every setting that could be read, even if Err is set
	Err     error  // the errors in listing the directory, reading its config or locating it as a source

	Inherited []*HooksDir // the direct and indirect sources of extends, each after its own; nil in an inherited directory
	Inheritance

	entries      []fs.DirEntry
	mainCheckout *HooksDir      // in a linked worktree, the counterpart that supplies local files; it has no Config
	configTables []*decode.Node // the parsed config files, in ascending precedence
	versionErr   error          // replaces load errors if this build is older than min_version

	loadMutex    sync.Mutex
	loadedEvents map[event.Name]loadedEvent
	listMutex    sync.Mutex
	subdirs      [][]dirFile // for each of entries, the result of listSubdir, or nil
}

// OpenHooksDir opens the project's hooks directory. It returns nil if there is none.
func (r Root) OpenHooksDir() *HooksDir {
	return r.openHooksDir(&HooksDir{Source: hook.Project})
}

// OpenNestedDir opens the hooks directory of r, a package whose path relative to the project root is relativePath.
func (r Root) OpenNestedDir(relativePath string) *HooksDir {
	return r.openHooksDir(&HooksDir{Source: hook.Project, Origin: FormatNestedOrigin(relativePath), BaseDir: r.Dir})
}

// FormatNestedOrigin returns the Origin of the hooks directory in the package at relativePath, which has slashes.
func FormatNestedOrigin(relativePath string) string { return relativePath + "/" + HooksDirName + "/" }

// ParsePackagePath returns the relative path of the package that name, of a hook or a file, belongs to, if there is one.
func ParsePackagePath(name string) (relativePath string, ok bool) {
	relativePath, _, ok = strings.Cut(name+"/", "/"+HooksDirName+"/")
	return relativePath, ok
}

func (r Root) openHooksDir(d *HooksDir) *HooksDir {
	d.Path, d.entries = r.HooksPath, r.entries
	if mainPath := filepath.Join(r.Main, HooksDirName); mainPath != d.Path {
		mainEntries, _ := os.ReadDir(mainPath)
		d.mainCheckout = &HooksDir{Path: mainPath, entries: mainEntries}
	}
	return d.loadWithSources()
}

// OpenUserDir opens the user's hooks directory with its overrides for the project r. It returns nil if there is none.
func (r Root) OpenUserDir() *HooksDir {
	d := &HooksDir{Path: GetUserDir(), Source: hook.User, Origin: UserOrigin}
	if !d.readDir() {
		return nil
	}
	d.Err = errors.Join(d.Err, d.applyProjectOverrides(r.Main))
	d.Inherited = d.ResolveSources(d.newLockLocator())
	return d
}

// OpenHooksDir opens the hooks directory at path. It returns nil if there is none.
func OpenHooksDir(path string, source hook.Source) *HooksDir {
	d := &HooksDir{Path: path, Source: source}
	if source == hook.User {
		d.Origin = UserOrigin
	}
	return d.loadWithSources()
}

// loadWithSources reads d and the directories that it inherits. It returns d, or nil if d.Path does not exist.
func (d *HooksDir) loadWithSources() *HooksDir {
	if !d.readDir() {
		return nil
	}
	d.Inherited = d.ResolveSources(d.newLockLocator())
	return d
}

// readDir lists d.Path and reads its config. It returns false if the directory does not exist.
func (d *HooksDir) readDir() bool {
	if d.Path == "" {
		return false
	}
	var err error
	if d.entries == nil {
		d.entries, err = os.ReadDir(d.Path)
	}
	if fsutil.IsNotExist(err) {
		return false
	}
	d.Err = errors.Join(err, d.readConfig())
	return true
}

// ListWithInherited returns d.Inherited followed by d. If d is nil, it returns nil.
func (d *HooksDir) ListWithInherited() []*HooksDir {
	if d == nil {
		return nil
	}
	return append(slices.Clip(d.Inherited), d)
}

// FormatName returns the name of the hook or other file whose path in d consists of parts.
func (d *HooksDir) FormatName(parts ...string) string { return d.Origin + strings.Join(parts, "/") }

// GetNameOfPath returns the name of a file in d, in a directory that extends d, or in the main checkout's counterpart of
// either. For any other file it returns path.
func (d *HooksDir) GetNameOfPath(path string) string {
	for ; d != nil; d = d.Parent {
		relative, ok := fsutil.GetRelativePath(d.Path, path)
		if !ok && d.mainCheckout != nil {
			relative, ok = fsutil.GetRelativePath(d.mainCheckout.Path, path)
		}
		if ok {
			return d.FormatName(relative)
		}
	}
	return path
}

// findEntry returns the name of the top-level entry that equals name in any letter case, or "".
func (d *HooksDir) findEntry(name string) string {
	for _, entry := range d.entries {
		if strings.EqualFold(entry.Name(), name) {
			return entry.Name()
		}
	}
	return ""
}

// usesOriginalLayout reports whether d has a config.json, which selects the semantics of the original Hookify layout.
func (d *HooksDir) usesOriginalLayout() bool { return d != nil && d.findEntry(JSONConfig) != "" }

// ParseEventName returns the event that name, a directory name, config key or argument, denotes in d. d may be nil.
func (d *HooksDir) ParseEventName(name string) (event.Name, bool) {
	if strings.EqualFold(name, "stop") && d.usesOriginalLayout() {
		return event.SessionEnd, true
	}
	return event.ParseName(name)
}

// matchesEvent reports whether name denotes eventName in d.
func (d *HooksDir) matchesEvent(name string, eventName event.Name) bool {
	if strings.EqualFold(name, "stop") && d.usesOriginalLayout() {
		return eventName == event.SessionEnd
	}
	return eventName.MatchesName(name)
}

// ListEvents returns the events that have a directory in d, in the order of the event table.
func (d *HooksDir) ListEvents() []event.Name {
	return slices.DeleteFunc(event.ListNames(), func(eventName event.Name) bool { return !d.HasEventDir(eventName) })
}

// HasEventDir reports whether d has a directory for eventName.
func (d *HooksDir) HasEventDir(eventName event.Name) bool {
	isEventDir := d.newEventDirMatcher(eventName)
	return slices.ContainsFunc(d.entries, isEventDir) || d.mainCheckout != nil && slices.ContainsFunc(d.mainCheckout.entries, isEventDir)
}

func (d *HooksDir) newEventDirMatcher(eventName event.Name) func(fs.DirEntry) bool {
	return func(entry fs.DirEntry) bool {
		return !entry.Type().IsRegular() && entry.Name()[0] != '_' && d.matchesEvent(entry.Name(), eventName)
	}
}

// A dirFile is an entry of a subdirectory of a hooks directory, or the error in listing that subdirectory.
type dirFile struct {
	dirName   string
	name      string // "" if err is set
	path      string
	isSymlink bool // the file or its directory is a symlink
	err       error
}

// listFiles returns the entries of the subdirectories that isSelected accepts. In a linked worktree it includes the main
// checkout's local files, in name order. An inherited directory has no local files.
func (d *HooksDir) listFiles(isSelected func(fs.DirEntry) bool) (files []dirFile) {
	for index, entry := range d.entries {
		if isSelected(entry) {
			files = append(files, d.listSubdir(index)...)
		}
	}
	if d.mainCheckout == nil {
		return files
	}
	for _, local := range d.mainCheckout.listFiles(isSelected) {
		if IsLocalFile(local.name) && !slices.ContainsFunc(files, func(file dirFile) bool { return file.name == local.name }) {
			files = append(files, local)
		}
	}
	slices.SortStableFunc(files, func(a, b dirFile) int { return strings.Compare(a.dirName+"/"+a.name, b.dirName+"/"+b.name) })
	return files
}

// listSubdir returns the entries of the subdirectory d.entries[index], which is read once.
func (d *HooksDir) listSubdir(index int) []dirFile {
	d.listMutex.Lock()
	defer d.listMutex.Unlock()
	if d.subdirs == nil {
		d.subdirs = make([][]dirFile, len(d.entries))
	}
	if d.subdirs[index] != nil {
		return d.subdirs[index]
	}
	dir := d.entries[index]
	dirPath := filepath.Join(d.Path, dir.Name())
	entries, err := os.ReadDir(dirPath)
	files := make([]dirFile, 0, len(entries))
	for _, entry := range entries {
		if d.Parent == nil || !IsLocalFile(entry.Name()) {
			files = append(files, dirFile{
				dirName: dir.Name(), name: entry.Name(), path: dirPath + string(filepath.Separator) + entry.Name(),
				isSymlink: (dir.Type()|entry.Type())&fs.ModeSymlink != 0,
			})
		}
	}
	if err != nil {
		files = append(files, dirFile{dirName: dir.Name(), path: dirPath, err: err})
	}
	d.subdirs[index] = files
	return files
}

// ListHookPaths returns the paths of the workflows, and of the hooks of the events for which includesEvent is true.
func (d *HooksDir) ListHookPaths(includesEvent func(event.Name) bool) (paths []string) {
	for _, file := range d.listFiles(func(entry fs.DirEntry) bool {
		if entry.Type().IsRegular() {
			return false
		}
		eventName, isEvent := d.ParseEventName(entry.Name())
		return isEvent && includesEvent(eventName) || strings.EqualFold(entry.Name(), WorkflowsDir)
	}) {
		paths = append(paths, file.path)
	}
	return paths
}

// listSubdirFiles returns the entries of the subdirectory dirName, except those that are ignored by name.
func (d *HooksDir) listSubdirFiles(dirName string) []dirFile {
	files := d.listFiles(func(entry fs.DirEntry) bool { return strings.EqualFold(entry.Name(), dirName) })
	return slices.DeleteFunc(files, func(file dirFile) bool { return file.err != nil || getIgnoreReason(file.name) != "" })
}

// ListTOMLFiles returns the paths of the TOML files in dirName, which is WorkflowsDir or TestsDir.
func (d *HooksDir) ListTOMLFiles(dirName string) (paths []string) {
	for _, file := range d.listSubdirFiles(dirName) {
		if hasExtension(file.name, ".toml") {
			paths = append(paths, file.path)
		}
	}
	return paths
}

// ComputeGuardDigest returns a digest of the config and of the file names in the directories of the permission events and
// in WorkflowsDir, for d.ListWithInherited(). It reads no hook. If there are no such files, it returns "".
func (d *HooksDir) ComputeGuardDigest() string {
	isGuardDir := func(entry fs.DirEntry) bool {
		return event.PreToolUse.MatchesName(entry.Name()) || event.PermissionRequest.MatchesName(entry.Name()) ||
			event.PreSkillShell.MatchesName(entry.Name()) || strings.EqualFold(entry.Name(), WorkflowsDir)
	}
	var names, configs []string
	for _, dir := range d.ListWithInherited() {
		for _, file := range dir.listFiles(isGuardDir) {
			names = append(names, dir.Origin, file.dirName, file.name)
		}
		for _, table := range dir.configTables {
			configs = append(configs, table.FormatJSON())
		}
	}
	if names == nil {
		return ""
	}
	return strutil.ComputeDigest(append(names, configs...)...)
}

// hasExtension reports whether name ends in one of extensions, which are in lower case, in any letter case.
func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}
