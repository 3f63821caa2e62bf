package analysis

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Limits on the file system accesses of one call.
const (
	maxGlobEntries        = 100_000   // directory entries that globs examine
	maxWalkEntries        = 20_000    // directory entries in one recursive walk
	maxTotalWalkEntries   = 100_000   // in all of them
	maxFindNodes          = 2_000_000 // evaluations of a test in find, or of a filter after it
	maxContentBytes       = 16 << 20
	maxGitProcessCount    = 8
	dependencyDirectories = ".git node_modules .venv venv site-packages __pycache__" // a walk does not descend into these
)

// An expander turns the targets of one call into files.
type expander struct {
	mutex       sync.Mutex
	directories lazyMap[string, []fs.DirEntry]
	gitOutputs  lazyMap[string, []string]
	topLevels   lazyMap[string, string]
	branches    lazyMap[string, string]

	globEntryCount, walkEntryCount, findNodeCount, contentByteCount int
	truncated                                                       bool // a limit was reached
}

type fileType uint8

const (
	missingFile fileType = iota
	nonDirectory
	directoryFile
)

func (e *expander) isTruncated() bool {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.truncated
}

// spendEntries adds count to *counter and reports whether that stays within limit.
func (e *expander) spendEntries(counter *int, limit, count int) bool {
	*counter += count
	e.truncated = e.truncated || *counter > limit
	return *counter <= limit
}

// getFileType does not follow a symbolic link at path, unless path ends in a separator.
func getFileType(path string) fileType {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return missingFile
	case info.IsDir():
		return directoryFile
	}
	return nonDirectory
}

func isDirectory(path string) bool {
	return getFileType(path+string(filepath.Separator)) == directoryFile
}

// readDirectory returns up to maxGlobEntries entries of the directory at path, in name order.
func readDirectory(path string) (entries []fs.DirEntry) {
	if !isDirectory(path) { // opening a named pipe would block
		return nil
	}
	if directory, err := os.Open(path); err == nil {
		entries, _ = directory.ReadDir(maxGlobEntries)
		directory.Close()
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries
}

// A walkEntry is a file below the root of a walk.
type walkEntry struct {
	path         string
	relativePath string // from the root, with slashes
	name         string
	depth        int
	isDirectory  bool
	isLink       bool
}

// walkDirectory calls visit for the entries below root, breadth first, so that a limit omits only the deepest ones.
// visit returns whether to descend into a directory.
func (e *expander) walkDirectory(root string, visit func(walkEntry) bool) {
	entryCount := 0
	queue := []walkEntry{{path: strings.TrimRight(filepath.FromSlash(root), string(filepath.Separator))}}
	for ; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		prefix := parent.path + string(filepath.Separator)
		if e.walkEntryCount > maxTotalWalkEntries {
			return
		}
		for _, child := range e.directories.getOrCompute(prefix, readDirectory) {
			if !e.spendEntries(&entryCount, maxWalkEntries, 1) || !e.spendEntries(&e.walkEntryCount, maxTotalWalkEntries, 1) {
				return
			}
			entry := walkEntry{path: prefix + child.Name(), name: child.Name(), depth: parent.depth + 1, isDirectory: child.IsDir()}
			entry.isLink = child.Type()&fs.ModeSymlink != 0
			entry.relativePath = strings.TrimPrefix(parent.relativePath+"/"+entry.name, "/")
			if visit(entry) && entry.isDirectory && !containsField(dependencyDirectories, entry.name) {
				queue = append(queue, entry)
			}
		}
	}
}

// expandTargets returns the files of targets, attributed to command.
func (e *expander) expandTargets(targets []Target, command *Command) (files []FileAccess) {
	if len(targets) == 0 {
		return nil
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for _, target := range targets {
		for _, file := range e.expandTarget(target) {
			file.Command = command
			file.Certain = file.Certain && !target.Uncertain && (command == nil || !command.Guessed)
			files = append(files, file)
		}
	}
	return files
}

func (e *expander) expandTarget(target Target) (files []FileAccess) {
	if target.resolve != nil {
		return target.resolve(e)
	}
	for _, path := range e.listPaths(target) {
		files = e.appendPath(files, path, target)
	}
	return files
}

// listPaths returns the paths that target names: the matches of its glob, or else its own path.
func (e *expander) listPaths(target Target) []string {
	if !filepath.IsAbs(target.lexicalPath) {
		return nil
	}
	if target.glob == "" {
		return []string{target.lexicalPath}
	}
	matches := e.expandGlob(target.glob)
	// The shell passes a glob without matches as it is, which matters for a name such as app/[id]/page.tsx.
	isLiteralName := getFileType(target.lexicalPath) != missingFile ||
		target.Operation == Write && !strings.ContainsAny(target.lexicalPath, "*?")
	if len(matches) == 0 && isLiteralName || e.globEntryCount > maxGlobEntries {
		matches = append(matches, target.lexicalPath)
	}
	return matches
}

// appendPath appends the access of target to path and, if it is a directory, to its contents.
func (e *expander) appendPath(files []FileAccess, path string, target Target) []FileAccess {
	file := FileAccess{Path: path, Operation: target.Operation, Certain: true}
	if !target.mustExist && !target.Recursive {
		return append(files, file)
	}
	kind := getFileType(path)
	if target.mustExist && (kind == missingFile || isDirectory(path)) {
		return files
	}
	isFiltered := len(target.filter.includes) > 0
	if kind == nonDirectory || kind == missingFile && isFiltered {
		return append(files, file)
	}
	if !isFiltered {
		file.Recursive = len(target.filter.excludes) == 0 || !target.Operation.IsWrite()
		files = append(files, file)
	}
	if kind == directoryFile && (isFiltered || target.Operation.IsWrite()) {
		files = e.appendContents(files, path, path, target)
	}
	return files
}

// appendContents appends an access to destination/NAME for each NAME below source that target.filter selects.
func (e *expander) appendContents(files []FileAccess, source, destination string, target Target) []FileAccess {
	e.walkDirectory(source, func(entry walkEntry) bool {
		if target.filter.excludesEntry(entry) {
			return false
		}
		if len(target.filter.includes) == 0 || !entry.isDirectory && target.filter.includesEntry(entry) {
			files = append(files, FileAccess{
				Path: filepath.Join(destination, entry.relativePath), Operation: target.Operation, Implied: true, Certain: true,
				Recursive: entry.isDirectory && containsField(dependencyDirectories, entry.name),
			})
		}
		return true
	})
	return files
}
