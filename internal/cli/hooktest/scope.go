package hooktest

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/workspace"
	"hookify/layout"
)

// getBaseDir returns the package directory of the hooks directory with origin, or root if it is not nested.
func getBaseDir(root, origin string) string {
	if relativePath, ok := layout.ParsePackagePath(origin); ok {
		return filepath.Join(root, relativePath)
	}
	return root
}

// isolateSource returns w restricted to the inherited directory with origin and its own sources, so that the project's
// hooks and overrides do not affect the source's cases. For any other origin it returns w.
func isolateSource(w *workspace.Workspace, origin string) *workspace.Workspace {
	dirs := w.ListHooksDirs()
	index := slices.IndexFunc(dirs, func(dir *layout.HooksDir) bool { return dir.Origin == origin && dir.Parent != nil })
	if index < 0 {
		return w
	}
	source := dirs[index].IsolateSource()
	isolated := *w
	if source.Source == hook.User {
		isolated.User = source
	} else {
		isolated.Project = source
	}
	return &isolated
}

// findHook resolves the `hook` key of a case in dir. It prefers a hook of dir itself, and returns nil if none is unambiguous.
func findHook(inventory *workspace.Inventory, dir *layout.HooksDir, query string) *hook.Hook {
	own := workspace.Inventory{Hooks: slices.DeleteFunc(inventory.ListAllHooks(), func(h *hook.Hook) bool { return h.Origin != dir.Origin })}
	if h, err := own.FindHook(query); err == nil {
		return h
	}
	h, _ := inventory.FindHook(query)
	return h
}

// bindToHooksDir makes c, a case of dir, run in the scope of dir, and replaces its `hook` keys with full names.
func (c *Case) bindToHooksDir(inventory *workspace.Inventory, dir *layout.HooksDir) {
	c.origin = dir.Origin
	for i, step := range c.steps {
		if step.Hook == "" {
			continue
		}
		if h := findHook(inventory, dir, step.Hook); h != nil {
			c.steps[i].Hook = h.Name
		}
	}
}

// ListTestedHooks returns the hooks that c, a case of dir, tests: those that its `hook` keys name, and for a step without
// that key the hooks of dir that are named like the test file.
func (c *Case) ListTestedHooks(inventory *workspace.Inventory, dir *layout.HooksDir) (tested []*hook.Hook) {
	sameNamed := slices.DeleteFunc(inventory.ListAllHooks(), func(h *hook.Hook) bool {
		return h.Origin != dir.Origin || getStem(h.Path) != getStem(c.path)
	})
	for _, step := range c.steps {
		if step.Hook != "" {
			if h := findHook(inventory, dir, step.Hook); h != nil {
				tested = append(tested, h)
			}
			continue
		}
		eventName, _ := event.ParseName(step.Event)
		for _, h := range sameNamed {
			if len(sameNamed) == 1 || h.Event == eventName {
				tested = append(tested, h)
			}
		}
	}
	return tested
}

// getStem returns the file name in path in lower case, without its stage prefix and its last extension.
func getStem(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return strings.ToLower(cmp.Or(strings.TrimLeft(name, "0123456789-_"), name))
}
