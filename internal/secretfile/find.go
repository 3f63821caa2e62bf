// Package secretfile finds the files that a redact hook names and extracts the secret values in them.
package secretfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/fsutil"
)

// The numbers of directories that are searched breadth-first. A call that reads recursively has done as much work.
const (
	maxProjectDirectories   = 32
	maxRecursiveDirectories = 20_000
)

// skippedDirectories are searched only if the call starts in one.
const skippedDirectories = " .git .hg node_modules .venv venv __pycache__ target "

type finder struct {
	root     string
	globs    filter.Globs
	literals []string        // of globs
	visited  map[string]bool // directories
	paths    []string
}

// FindFiles returns the paths that match globs and whose content the output of ev may contain: those that an anchored
// glob names, those near the root, the working directories and the call's files, and those below a recursive read.
func FindFiles(ev *event.Event, globs filter.Globs) []string {
	f := finder{root: ev.Root, globs: globs, literals: globs.ListRequiredLiterals(), visited: map[string]bool{}}
	call := ev.GetAnalysis()
	directories := []string{ev.Cwd}
	var recursiveRoots []string
	for _, access := range call.ListFiles() {
		if access.Recursive && access.Operation == analysis.Read {
			recursiveRoots = append(recursiveRoots, filepath.Clean(access.Path))
		} else if !access.Implied {
			f.addFile(filepath.Clean(access.Path))
		}
	}
	for _, command := range call.Commands {
		directories = append(directories, command.Directory)
		for _, target := range command.ListTargets() {
			if !command.Remote && target.Operation == analysis.Read && (target.Recursive || target.Filtered) {
				recursiveRoots = append(recursiveRoots, target.Path)
			}
		}
	}
	if ev.Tool == "Grep" && ev.GetPath() == "" {
		recursiveRoots = append(recursiveRoots, ev.Cwd)
	}
	f.searchDirectories(recursiveRoots, maxRecursiveDirectories)
	if ev.GetPath() == "" { // a tool with a path accesses no other file
		f.searchDirectories([]string{ev.Root}, maxProjectDirectories)
	}
	for _, directory := range directories {
		for directory != "" && f.getLocation(directory).InRoot && directory != filepath.Dir(directory) {
			f.searchDirectories([]string{directory}, 1)
			directory = filepath.Dir(directory)
		}
	}
	f.expandAnchoredGlobs()
	slices.Sort(f.paths)
	return slices.Compact(f.paths)
}

func (f *finder) getLocation(path string) event.Location {
	relativePath, inRoot := fsutil.GetRelativePath(f.root, path)
	return event.Location{Path: path, RelativePath: relativePath, InRoot: inRoot}
}

func (f *finder) addFile(path string) {
	if f.globs.MatchesLocation(f.getLocation(path)) {
		f.paths = append(f.paths, path)
	}
}

// searchDirectories searches at most maxCount directories from queue breadth-first, without following symbolic links.
func (f *finder) searchDirectories(queue []string, maxCount int) {
	for index := 0; index < min(len(queue), maxCount); index++ {
		directory := queue[index]
		if f.visited[directory] {
			continue
		}
		f.visited[directory] = true
		entries, _ := os.ReadDir(directory)
		directoryMayMatch := f.containsLiteral(directory)
		for _, entry := range entries {
			switch {
			case entry.IsDir() && !strings.Contains(skippedDirectories, " "+entry.Name()+" "):
				queue = append(queue, filepath.Join(directory, entry.Name()))
			case !entry.IsDir() && (directoryMayMatch || f.containsLiteral(entry.Name())):
				f.addFile(filepath.Join(directory, entry.Name()))
			}
		}
	}
}

func (f *finder) containsLiteral(path string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc(f.literals, func(literal string) bool { return strings.Contains(path, literal) })
}

// expandAnchoredGlobs adds the files that globs without ** name, and the files directly in the directories they name.
func (f *finder) expandAnchoredGlobs() {
	for _, glob := range f.globs {
		source := strings.TrimSuffix(glob.Pattern, "/**")
		if glob.Negated || strings.Contains(source, "**") {
			continue
		}
		for _, base := range []string{f.root, "/"} {
			matches, _ := doublestar.Glob(os.DirFS(base), source)
			for _, match := range matches {
				path := filepath.Join(base, match)
				f.addFile(path)
				f.searchDirectories([]string{path}, 1)
			}
		}
	}
}
