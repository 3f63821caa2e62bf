package layout

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
)

// maxSourceCount is the maximum number of direct and indirect sources of one hooks directory.
const maxSourceCount = 100

// Inheritance describes where an inherited hooks directory comes from. It is zero in any other.
type Inheritance struct {
	Parent    *HooksDir // the directory whose extends names it
	Reference Reference
	Location
}

// A Location is the result of locating a source.
type Location struct {
	Name    string // unique among the sources of one owner
	Dir     string // a hooks directory, or a repository with one in .hookify
	Limit   string // the directory that symlinks must stay in, itself without symlinks
	LockKey string // the source in the lock file; "" for a directory that is read in place
	Commit  string
}

// A Locator returns the location of reference, an element of the extends of parent.
type Locator func(parent *HooksDir, reference Reference) (Location, error)

// GetOwner returns the user's, project's or nested hooks directory that d is, or that inherits d.
func (d *HooksDir) GetOwner() *HooksDir {
	for d.Parent != nil {
		d = d.Parent
	}
	return d
}

// ResolveSources opens the direct and indirect sources of d, each once and after its own. A source that cannot be opened
// is a HooksDir with Err set and an empty Path.
func (d *HooksDir) ResolveSources(locate Locator) []*HooksDir {
	resolver := sourceResolver{locate: locate}
	resolver.addSources(d)
	return resolver.sources
}

type sourceResolver struct {
	locate  Locator
	sources []*HooksDir
	names   []string // in lower case
}

func (r *sourceResolver) addSources(parent *HooksDir) {
	owner := parent.GetOwner()
	for _, node := range parent.Config.Extends {
		if len(r.names) > maxSourceCount {
			return
		}
		source := &HooksDir{Source: owner.Source, BaseDir: owner.BaseDir, Parent: parent, versionErr: parent.versionErr}
		source.Config.Log.Payloads = true
		path, err := r.locateSource(source, node.Text)
		if err == nil && slices.ContainsFunc(r.sources, func(other *HooksDir) bool { return other.Path == path }) {
			continue
		}
		source.Name = r.reserveName(cmp.Or(source.Name, FormatSourceName(cmp.Or(source.Reference.URL, node.Text))))
		source.Origin = owner.Origin + source.Name + ":"
		if err != nil {
			source.Err = cmp.Or(parent.versionErr, newSourceError(node, err))
		} else {
			source.Path = path
			source.readDir()
			source.applyParentConfig()
			r.addSources(source)
		}
		r.sources = append(r.sources, source)
	}
}

func newSourceError(node *decode.Node, cause error) error {
	converted := diagnostic.ConvertErrors(cause)[0]
	invalid := node.NewDiagnostic(cmp.Or(converted.Code, CodeInvalidSource), "cannot extend %q: %s", node.Text, converted.Message)
	invalid.Hint = converted.Hint
	return invalid
}

// locateSource sets the Reference and Location of source from text, and returns the path of its hooks directory.
func (r *sourceResolver) locateSource(source *HooksDir, text string) (path string, err error) {
	if len(r.names) == maxSourceCount {
		return "", fmt.Errorf("there are more than the limit of %d sources", maxSourceCount)
	}
	source.Reference, err = ParseReference(text)
	if err != nil {
		return "", err
	}
	source.Location, err = r.locate(source.Parent, source.Reference)
	if err != nil {
		return "", err
	}
	path = FindHooksDir(source.Dir)
	if path == "" {
		return "", fmt.Errorf("it has no event directory, workflow or config, at its root or in %s/", HooksDirName)
	}
	if err := source.CheckSymlink(path); err != nil {
		return "", err
	}
	path = fsutil.ResolvePath(path)
	chain := text
	for ancestor := source.Parent; ancestor != nil; ancestor = ancestor.Parent {
		chain = cmp.Or(ancestor.Reference.Text, ancestor.Path) + " -> " + chain
		if fsutil.ResolvePath(ancestor.Path) == path {
			return "", errors.New("the sources form a cycle: " + chain)
		}
	}
	return path, nil
}

// reserveName returns name, with a numeric suffix if another source has it or it is the prefix of user-level hooks.
func (r *sourceResolver) reserveName(name string) string {
	unique := name
	for suffix := 2; slices.Contains(r.names, strings.ToLower(unique)) || strings.EqualFold(unique+":", UserOrigin); suffix++ {
		unique = fmt.Sprintf("%s-%d", name, suffix)
	}
	r.names = append(r.names, strings.ToLower(unique))
	return unique
}

// FindHooksDir returns the first of dir/.hookify and dir that has an event directory, workflows or config, or is
// unreadable. If neither does, it returns "".
func FindHooksDir(dir string) string {
	for _, path := range []string{filepath.Join(dir, HooksDirName), dir} {
		entries, err := os.ReadDir(path)
		candidate := &HooksDir{Path: path, entries: entries}
		if candidate.ListConfigPaths() != nil || candidate.findEntry(WorkflowsDir) != "" || len(candidate.ListEvents()) > 0 ||
			err != nil && !fsutil.IsNotExist(err) {
			return path
		}
	}
	return ""
}

// CheckSymlink returns an error if d is inherited and path resolves to a file outside its source.
func (d *HooksDir) CheckSymlink(path string) error {
	if d.Limit == "" {
		return nil
	}
	if fsutil.ContainsPath(d.Limit, fsutil.ResolvePath(path)) {
		return nil
	}
	name, _ := fsutil.GetRelativePath(d.Limit, path)
	return &diagnostic.Diagnostic{
		Code: CodeInvalidSource, Path: path, Message: fmt.Sprintf("the symlink %s leaves its source", cmp.Or(name, path)),
		Hint: "replace it with a copy of its target",
	}
}

// ResolveSourcePath returns the absolute path of text, a path in the extends of d. A relative path may be relative to the
// directory that contains .hookify or to the config file. In a linked worktree, the main checkout is searched last.
func (d *HooksDir) ResolveSourcePath(text string) (string, error) {
	var candidates []string
	for _, dir := range []*HooksDir{d, d.mainCheckout} {
		if dir == nil {
			break
		}
		var found []string
		for _, base := range []string{strings.TrimSuffix(dir.Path, string(filepath.Separator)+HooksDirName), dir.Path} {
			path := fsutil.ResolvePath(fsutil.MakeAbsolute(base, filepath.FromSlash(text)))
			if slices.Contains(candidates, path) {
				continue
			}
			candidates = append(candidates, path)
			if fsutil.PathExists(path) {
				found = append(found, path)
			}
		}
		if len(found) == 2 {
			found = slices.DeleteFunc(found, func(path string) bool { return FindHooksDir(path) == "" })
			found = slices.CompactFunc(found, func(a, b string) bool { return FindHooksDir(a) == FindHooksDir(b) })
		}
		switch len(found) {
		case 1:
			return found[0], nil
		case 2:
			return "", fmt.Errorf("the path is ambiguous: both %s and %s exist", found[0], found[1])
		}
	}
	return "", fmt.Errorf("there is no hooks directory at %s", strings.Join(candidates, " or "))
}

// LocateDirectory is the Locator of a reference without a URL. Inside a git source, the directory must be in the same
// repository.
func LocateDirectory(parent *HooksDir, reference Reference) (Location, error) {
	path, err := parent.ResolveSourcePath(reference.Text)
	if err != nil {
		return Location{}, err
	}
	location := Location{Name: FormatSourceName(path), Dir: path, Limit: path}
	if parent.LockKey == "" {
		return location, nil
	}
	if !fsutil.ContainsPath(parent.Limit, path) {
		return Location{}, errors.New("a git source can extend only directories of its own repository")
	}
	location.Limit, location.Commit = parent.Limit, parent.Commit
	location.LockKey = FormatLockKey(parent, reference)
	return location, nil
}

// IsolateSource returns a copy of the owner of d, an inherited directory, that has no hooks or settings of its own and
// inherits only the source through which it has d. A source's tests run against it, so that the project's hooks and
// overrides do not affect them.
func (d *HooksDir) IsolateSource() *HooksDir {
	for d.Parent.Parent != nil {
		d = d.Parent
	}
	owner := d.Parent
	isolated := &HooksDir{Path: owner.Path, Source: owner.Source, Origin: owner.Origin, BaseDir: owner.BaseDir}
	if owner.mainCheckout != nil {
		isolated.mainCheckout = &HooksDir{Path: owner.mainCheckout.Path}
	}
	isolated.Config.Log.Payloads = true
	isolated.Config.Extends = slices.DeleteFunc(slices.Clone(owner.Config.Extends), func(node *decode.Node) bool { return node.Text != d.Reference.Text })
	isolated.Inherited = isolated.ResolveSources(isolated.newLockLocator())
	return isolated
}
