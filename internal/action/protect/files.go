package protect

import (
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/layout"
)

// A checker examines one event.
type checker struct {
	Guard
	event *event.Event

	settingsResults map[settingsAccess]bool // caches isChangingSettings
	gitQueryCount   int
}

// isChangingAccess reports whether file is a write that changes the hooks or their registration.
func (c *checker) isChangingAccess(file analysis.FileAccess) bool {
	if !file.Operation.IsWrite() {
		return false
	}
	path := filepath.Clean(file.Path)
	if file.Implied {
		// A permission change of a whole tree leaves the hooks working, and a copy elsewhere guards nothing.
		if file.Operation == analysis.ChangeMode {
			return false
		}
		relativePath, isInProject := fsutil.GetRelativePath(c.event.Root, path)
		isNested := isInProject && isInHooksDir(relativePath) && !strings.Contains(relativePath, "node_modules/")
		return isNested || c.isInDirectories(path) || c.isChangingSettings(path, file.Operation)
	}
	resolved := fsutil.ResolvePath(file.Path)
	if c.containsTarget(path, file.Certain) || c.containsTarget(resolved, file.Certain) {
		return true
	}
	removesTree := file.Recursive && (file.Operation == analysis.Delete || file.Operation == analysis.Move)
	return removesTree && (c.isAncestor(path) || c.isAncestor(resolved)) ||
		c.isChangingSettings(path, file.Operation) || c.isChangingSettings(resolved, file.Operation)
}

// containsPath reports whether path is in a protected directory, lexically or with symbolic links resolved.
func (g Guard) containsPath(path string) bool {
	return g.containsVariant(filepath.Clean(path)) || g.containsVariant(fsutil.ResolvePath(path))
}

func (g Guard) containsVariant(path string) bool {
	return isInHooksDir(path) || g.isInDirectories(path)
}

// containsTarget is containsVariant for a path that is written. If the path is certain, a glob at its end, such as dist/.*,
// matches only a hooks directory that exists or is protected.
func (g Guard) containsTarget(path string, isCertain bool) bool {
	parent, name := filepath.Split(path)
	if !isCertain || !filepath.IsAbs(path) || !isInHooksDir(name) || strings.EqualFold(name, layout.HooksDirName) {
		return g.containsVariant(path)
	}
	candidate := parent + layout.HooksDirName
	matches, err := filepath.Glob(candidate) // parent may be a glob too
	return err != nil || matches != nil || fsutil.PathExists(candidate) || g.isInDirectories(candidate) || g.containsPath(parent)
}

// isInHooksDir reports whether a component of path, which may be a glob, matches .hookify. The output directories of a
// hooks directory are not protected.
func isInHooksDir(path string) bool {
	components := strings.Split(filepath.ToSlash(path), "/")
	for i, component := range components {
		if !strings.HasPrefix(component, ".") {
			continue
		}
		matches, _ := filepath.Match(strings.ToLower(component), layout.HooksDirName)
		if matches && (i+1 == len(components) || !layout.IsOutputDir(components[i+1])) {
			return true
		}
	}
	return false
}

func (g Guard) isInDirectories(path string) bool {
	return slices.ContainsFunc(g.listDirectories(), func(directory string) bool {
		relativePath, isInside := fsutil.GetRelativePath(directory, path)
		first, _, _ := strings.Cut(relativePath, "/")
		return isInside && !layout.IsOutputDir(first)
	})
}

// isAncestor reports whether path contains a protected directory that exists.
func (g Guard) isAncestor(path string) bool {
	return slices.ContainsFunc(g.listDirectories(), func(directory string) bool {
		return fsutil.ContainsPath(path, directory) && fsutil.PathExists(directory)
	})
}
