package filter

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/analysis"
	"hookify/internal/decode"
	"hookify/internal/fsutil"
)

// A Location classifies a resolved path relative to the project. Each path has at most one.
type Location string

// The locations.
const (
	unknownLocation Location = ""
	RootLocation    Location = "root"      // the project root, or all of its entries
	ProjectLocation Location = "project"   // any other path below the root
	GitLocation     Location = "git"       // a .git directory, or a path inside one
	Ancestor        Location = "ancestor"  // a directory that contains the root
	Temporary       Location = "temporary" // below a temporary directory, apart from the project and the home directory
	Outside         Location = "outside"   // any other path
)

// Locations is the value of the location key.
type Locations []Location

// ListLocationNames returns the values of the location key.
func ListLocationNames() []string {
	return []string{string(RootLocation), string(ProjectLocation), string(GitLocation), string(Ancestor), string(Temporary), string(Outside)}
}

// UnmarshalNode implements decode.Unmarshaler.
func (l *Locations) UnmarshalNode(node *decode.Node) (err error) {
	*l, err = compileChoices(node, ListLocationNames(), func(index int) Location { return Location(ListLocationNames()[index]) })
	return err
}

// locateFile returns the location of accessed. A symbolic link that is itself deleted or moved is not followed.
func (e *evaluation) locateFile(accessed file) Location {
	resolved := accessed.Path
	switch {
	case !filepath.IsAbs(resolved):
		return locateRelativePath(resolved)
	case accessed.remote:
		return locateRemotePath(filepath.ToSlash(resolved))
	case !accessed.Contents && (accessed.Operation == analysis.Delete || accessed.Operation == analysis.Move):
		resolved = filepath.Join(e.event.GetPathVariants(filepath.Dir(resolved)).Resolved.Path, filepath.Base(resolved))
	default:
		resolved = e.event.GetPathVariants(resolved).Resolved.Path
	}
	relative, inRoot := fsutil.GetRelativePath(e.event.Root, resolved)
	containsRoot := fsutil.ContainsPath(resolved, e.event.Root)
	switch {
	case inRoot && hasGitComponent(relative):
		return GitLocation
	case inRoot && relative == "" && !accessed.Filtered:
		return RootLocation
	case inRoot:
		return ProjectLocation
	case containsRoot && !accessed.Filtered && !accessed.Uncertain:
		return Ancestor
	case e.isTemporary(resolved, accessed.Contents || accessed.Filtered || accessed.Uncertain):
		return Temporary
	case containsRoot:
		return Ancestor
	case hasGitComponent(filepath.ToSlash(resolved)):
		return GitLocation
	case accessed.unknownBase && !hasGlobMatch(resolved): // "$DIR/build" is not /build
		return unknownLocation
	}
	return Outside
}

// locateRelativePath classifies a path whose working directory is unknown.
func locateRelativePath(relative string) Location {
	switch {
	case hasGitComponent(filepath.ToSlash(relative)):
		return GitLocation
	case strings.HasPrefix(relative, "~"):
		return Outside
	}
	return unknownLocation
}

func locateRemotePath(absolute string) Location {
	if strings.HasPrefix(absolute, "/tmp/") || strings.HasPrefix(absolute, "/var/tmp/") {
		return Temporary
	}
	return Outside
}

// hasGitComponent reports whether a component of slashPath is .git, or is a final glob that matches it.
func hasGitComponent(slashPath string) bool {
	name := path.Base(slashPath)
	matchesGit, _ := path.Match(strings.ReplaceAll(name, "[!", "[^"), ".git")
	return matchesGit && name[0] == '.' && name == slashPath ||
		slices.ContainsFunc(strings.Split(slashPath, "/"), func(component string) bool { return strings.EqualFold(component, ".git") })
}

func hasGlobMatch(globOrPath string) bool {
	matches, _ := filepath.Glob(globOrPath)
	return len(matches) > 0
}

// isTemporary reports whether resolved is below a temporary directory or, with includesSelf, is one. If the project or
// the home directory is below a temporary directory, the entry of that directory that contains it is not temporary.
func (e *evaluation) isTemporary(resolved string, includesSelf bool) bool {
	if e.temporaryDirectories == nil {
		e.home = fsutil.ResolvePath(fsutil.GetHomeDir())
		for _, directory := range []string{os.TempDir(), "/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/folders"} {
			e.temporaryDirectories = append(e.temporaryDirectories, fsutil.ResolvePath(directory))
		}
	}
	return slices.ContainsFunc(e.temporaryDirectories, func(directory string) bool {
		relative, below := fsutil.GetRelativePath(directory, resolved)
		if !below || directory == e.home || directory == filepath.Dir(directory) {
			return false
		}
		if relative == "" {
			return includesSelf
		}
		entry, _, _ := strings.Cut(relative, "/")
		return !slices.ContainsFunc([]string{e.event.Root, e.home}, func(protected string) bool {
			protectedPath, inside := fsutil.GetRelativePath(directory, protected)
			protectedEntry, _, _ := strings.Cut(protectedPath, "/")
			matched, _ := path.Match(entry, protectedEntry)
			return inside && (matched || entry == protectedEntry)
		})
	})
}
