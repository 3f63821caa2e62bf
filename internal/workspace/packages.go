package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/store/session"
	"hookify/internal/strutil"
	"hookify/internal/worktree"
	"hookify/layout"
)

// dependencyDirName is never searched for hooks directories, whether or not git ignores it.
const dependencyDirName = "node_modules"

// A Package is a directory below the project root that has its own .hookify.
type Package struct {
	layout.Root
	HooksDir *layout.HooksDir // nil if Root.Unavailable says why it is not loaded
}

// A packageKey includes root because a directory in a linked worktree below the main checkout is a package only of that worktree.
type packageKey struct{ root, dir string }

// FindPackages returns the packages that contain one of paths, in path order. root is w.Root.Dir or its counterpart in a
// linked worktree. It inspects only the ancestors of paths, and omits ignored directories and other repositories.
func (w *Workspace) FindPackages(root string, paths []string) (packages []*Package) {
	visited := map[string]bool{root: true}
	addAncestors := func(dir string) {
		if visited[dir] {
			return
		}
		resolved := fsutil.ResolvePath(dir)
		for ; fsutil.ContainsPath(root, resolved) && !visited[resolved]; resolved = filepath.Dir(resolved) {
			visited[resolved] = true
			if found := w.getPackage(root, resolved); found != nil {
				packages = append(packages, found)
			}
		}
		visited[dir] = true
	}
	for _, path := range paths {
		if visited[path] {
			continue
		}
		// A symlink belongs to the package that contains it and to the one that contains its target.
		addAncestors(filepath.Dir(path))
		if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
			addAncestors(path)
		}
	}
	slices.SortFunc(packages, func(a, b *Package) int { return strings.Compare(a.Dir, b.Dir) })
	return packages
}

// HasPackageAt reports whether the directory at relativePath below the root has a hooks directory.
func (w *Workspace) HasPackageAt(relativePath string) bool {
	return layout.InspectDir(filepath.Join(w.Root.Dir, relativePath), filepath.Join(w.Root.Main, relativePath)).HooksPath != ""
}

func (w *Workspace) getPackage(root, dir string) *Package {
	key := packageKey{root, dir}
	found, isKnown := w.packages[key]
	if !isKnown {
		if w.packages == nil {
			w.packages = map[packageKey]*Package{}
		}
		found = w.openPackage(root, dir)
		w.packages[key] = found
	}
	return found
}

// openPackage returns the package at dir, a directory below root, or nil if dir is not one.
func (w *Workspace) openPackage(root, dir string) *Package {
	relativePath, _ := fsutil.GetRelativePath(root, dir)
	found := &Package{Root: layout.InspectDir(dir, filepath.Join(w.Root.Main, relativePath))}
	if found.HooksPath == "" && found.Unavailable == nil {
		return nil
	}
	loadedDir := dir // the directory whose .hookify is loaded
	if found.HooksPath != "" && filepath.Dir(found.HooksPath) != dir {
		root, loadedDir = w.Root.Main, found.Main
	}
	topLevel := worktree.FindTopLevel(root)
	if worktree.FindTopLevel(loadedDir) != topLevel {
		return nil
	}
	isIgnored := slices.Contains(strings.Split(relativePath, "/"), dependencyDirName)
	var err error
	if !isIgnored {
		isIgnored, err = w.isIgnored(topLevel, loadedDir)
	}
	containsStartDir := fsutil.ContainsPath(dir, fsutil.ResolvePath(w.StartDir))
	switch {
	case isIgnored && containsStartDir:
		found.Unavailable = &diagnostic.Diagnostic{
			Code: layout.CodeUnavailableDir, Severity: diagnostic.Warning, Path: filepath.Join(dir, layout.HooksDirName),
			Name: layout.FormatNestedOrigin(relativePath), Message: "its hooks do not run: it is in an ignored directory of the project " + root,
			Hint: "stop ignoring the directory, or make it a repository of its own",
		}
	case isIgnored, w.AcceptsPackage != nil && !w.AcceptsPackage(found):
		return nil
	case err != nil: // its hooks are not known to be trusted, and must not be skipped silently
		found.HooksDir = &layout.HooksDir{
			Path: found.HooksPath, Source: hook.Project, Origin: layout.FormatNestedOrigin(relativePath), BaseDir: dir,
			Err: fmt.Errorf("cannot determine whether git ignores %s: %w", dir, err),
		}
	default:
		found.HooksDir = found.OpenNestedDir(relativePath)
	}
	return found
}

// isIgnored reports whether git ignores dir in the checkout topLevel. If topLevel is "", nothing is ignored.
func (w *Workspace) isIgnored(topLevel, dir string) (bool, error) {
	if _, wasListed := slices.BinarySearch(w.packagePaths, dir); wasListed || topLevel == "" {
		return false, nil
	}
	key, digest := session.PerSession+"package/"+strutil.ComputeDigest(dir), computeIgnoreDigest(topLevel, dir)
	if w.IgnoreCache != nil && w.IgnoreCache.ReadValues()[key] == digest {
		return false, nil
	}
	_, err := worktree.RunGit(context.Background(), topLevel, "check-ignore", "--quiet", "--", dir)
	if exitErr, ok := errors.AsType[*exec.ExitError](err); !ok || exitErr.ExitCode() != 1 {
		return err == nil, err
	}
	if w.IgnoreCache != nil {
		_ = w.IgnoreCache.SetValue(key, digest) // without the cache, git is run again
	}
	return false, nil
}

// computeIgnoreDigest returns a digest of the checkout's ignore files that apply to dir.
func computeIgnoreDigest(topLevel, dir string) string {
	content, _ := fsutil.ReadText(filepath.Join(topLevel, ".git", "info", "exclude"))
	contents := []string{content}
	for len(dir) > len(topLevel) {
		dir = filepath.Dir(dir)
		content, _ = fsutil.ReadText(filepath.Join(dir, ".gitignore"))
		contents = append(contents, content)
	}
	return strutil.ComputeDigest(contents...)
}

// ListPackagePaths returns the directories below the root that contain a .hookify. It searches the whole project, so it
// is not for use at a tool call. Pass the result to FindPackages.
func (w *Workspace) ListPackagePaths() []string {
	if w.packagePaths != nil || w.Root.Dir == "" {
		return w.packagePaths
	}
	w.packagePaths = []string{}
	for _, file := range w.listHooksDirFiles() {
		if relativePath, ok := layout.ParsePackagePath(file); ok {
			w.packagePaths = append(w.packagePaths, filepath.Join(w.Root.Dir, relativePath))
		}
	}
	slices.Sort(w.packagePaths)
	w.packagePaths = slices.Compact(w.packagePaths)
	return w.packagePaths
}

// listHooksDirFiles returns slash-separated paths, relative to the root, that are a .hookify or are inside one.
func (w *Workspace) listHooksDirFiles() (paths []string) {
	if worktree.FindTopLevel(w.Root.Dir) != "" {
		// The negated patterns include a .hookify that is ignored itself; ignored packages remain excluded.
		const pattern = "**/" + layout.HooksDirName
		output, _ := worktree.RunGit(context.Background(), w.Root.Dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard",
			"--exclude=!"+pattern, "--exclude=!"+pattern+"/**", "--", ":(glob)"+pattern, ":(glob)"+pattern+"/**")
		return strings.Split(output, "\x00")
	}
	if w.Root.HooksPath == "" {
		return nil
	}
	remainingCount := 20_000 // outside a repository, the root may be a home directory
	_ = fs.WalkDir(os.DirFS(w.Root.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		remainingCount--
		switch {
		case err != nil || path == ".":
			return nil
		case remainingCount < 0:
			return fs.SkipAll
		case entry.Name() == layout.HooksDirName:
			paths = append(paths, path)
		}
		if entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == dependencyDirName) {
			return fs.SkipDir
		}
		return nil
	})
	return paths
}

// ListUnavailableDirs returns a warning for each .hookify of the project and of packages, and for the user's hooks
// directory, that exists and is not loaded, such as a dangling symlink or an empty submodule.
func (w *Workspace) ListUnavailableDirs(packages []*Package) []*diagnostic.Diagnostic {
	warnings := []*diagnostic.Diagnostic{w.Root.Unavailable}
	for _, found := range packages {
		warnings = append(warnings, found.Unavailable)
	}
	if path := layout.GetUserDir(); w.User == nil && fsutil.PathExists(path) {
		warnings = append(warnings, layout.CheckAvailability(path))
	}
	return slices.DeleteFunc(warnings, func(warning *diagnostic.Diagnostic) bool { return warning == nil })
}
