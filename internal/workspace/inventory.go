package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/layout"
)

// An Inventory is the content of a list of hooks directories. Loading it runs no hook.
type Inventory struct {
	Hooks       []*hook.Hook // by event, then in execution order
	Workflows   []layout.WorkflowHook
	Ignored     []*diagnostic.Diagnostic // the files that do not run
	Diagnostics []*diagnostic.Diagnostic // the errors and warnings

	reported map[string]bool // the elements of Diagnostics, by their Error text
}

// LoadInventory loads every hook of w.ListAllHooksDirs().
func (w *Workspace) LoadInventory() *Inventory {
	return w.LoadInventoryWith(w.FindPackages(w.Root.Dir, w.ListPackagePaths()))
}

// LoadInventoryWith loads every hook of w.ListHooksDirs() and of packages.
func (w *Workspace) LoadInventoryWith(packages []*Package) *Inventory {
	inventory := &Inventory{reported: map[string]bool{}}
	inventory.addOwner(w.User)
	inventory.addOwner(w.Project)
	for _, found := range packages {
		inventory.addOwner(found.HooksDir)
	}
	inventory.Diagnostics = append(inventory.Diagnostics, w.ListUnavailableDirs(packages)...)
	inventory.addIgnored(w.Root.ListLegacyEventDirs())
	eventNames := event.ListNames()
	slices.SortStableFunc(inventory.Hooks, func(a, b *hook.Hook) int {
		return cmp.Or(slices.Index(eventNames, a.Event)-slices.Index(eventNames, b.Event), a.Stage.CompareStage(b.Stage))
	})
	return inventory
}

// addOwner adds owner, which may be nil, and the directories that it inherits.
func (i *Inventory) addOwner(owner *layout.HooksDir) {
	if owner == nil {
		return
	}
	var hooks []*hook.Hook
	for _, dir := range owner.ListWithInherited() {
		hooks = append(hooks, i.addDir(dir)...)
	}
	for _, err := range owner.CheckUnusedTables(hooks) {
		i.addErrors(owner, owner.Path, err, diagnostic.Warning)
	}
}

// addDir adds the content of dir, and returns its hooks, including those of its workflows.
func (i *Inventory) addDir(dir *layout.HooksDir) (hooks []*hook.Hook) {
	i.addErrors(dir, dir.Path, dir.Err, diagnostic.Error)
	ignored := dir.ListUnrecognizedEntries()
	for _, eventName := range dir.ListEvents() {
		hooks = append(hooks, dir.LoadHooks(eventName)...)
		ignored = append(ignored, dir.ListIgnoredFiles(eventName)...)
	}
	for _, h := range hooks {
		if h.Name != dir.FormatName(layout.ConfigHookName) {
			i.Hooks = append(i.Hooks, h)
		}
	}
	for _, flow := range dir.LoadWorkflows(event.PreToolUse) {
		hooks = append(hooks, flow.Hook)
		i.Workflows = append(i.Workflows, flow)
		if flow.Workflow != nil && flow.Hook.SkipReason == "" {
			i.addWarnings(dir, flow.Hook, flow.ListDiagnostics())
		}
	}
	for _, h := range hooks {
		if h.SkipReason != "" {
			continue
		}
		i.addErrors(dir, h.Path, h.Err, diagnostic.Error)
		if h.Err == nil && !h.Native {
			i.addWarnings(dir, h, h.ListDiagnostics(h.Event))
		}
	}
	i.addIgnored(ignored)
	return hooks
}

func (i *Inventory) addWarnings(dir *layout.HooksDir, h *hook.Hook, warnings []*diagnostic.Diagnostic) {
	for _, warning := range warnings {
		i.addErrors(dir, h.Path, warning, diagnostic.Warning)
	}
}

// addErrors adds a diagnostic for each error in err that has not been added yet. One without a path gets defaultPath.
func (i *Inventory) addErrors(dir *layout.HooksDir, defaultPath string, err error, severity diagnostic.Severity) {
	for _, converted := range diagnostic.ConvertErrors(err) {
		converted.Path = cmp.Or(converted.Path, defaultPath)
		converted.Name = dir.GetNameOfPath(converted.Path)
		if converted.Path == dir.Path {
			converted.Name = dir.FormatName(layout.ConfigHookName)
		}
		converted.Severity = severity
		if !i.reported[converted.Error()] {
			i.reported[converted.Error()] = true
			i.Diagnostics = append(i.Diagnostics, converted)
		}
	}
}

// addIgnored adds files to i.Ignored, and those that are warnings also to i.Diagnostics.
func (i *Inventory) addIgnored(files []*diagnostic.Diagnostic) {
	i.Ignored = append(i.Ignored, files...)
	for _, file := range files {
		if file.Severity == diagnostic.Warning {
			warning := *file
			warning.Message = "does not run: " + file.Message
			i.Diagnostics = append(i.Diagnostics, &warning)
		}
	}
}

// ListOptInEvents returns the events that have an enabled hook from one of sources and are registered only in that case.
func (i *Inventory) ListOptInEvents(sources ...hook.Source) (specs []*event.Spec) {
	for _, h := range i.Hooks {
		spec := h.Event.GetSpec()
		if h.Redact != nil { // it blocks the compaction of a conversation that contains a secret
			spec = event.PreCompact.GetSpec()
		}
		if spec.HasFlag(event.OptIn) && h.SkipReason == "" && slices.Contains(sources, h.Source) && !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	return specs
}

// ListNames returns the names of the hooks and workflows.
func (i *Inventory) ListNames() []string { return listNames(i.ListAllHooks()) }

func listNames(hooks []*hook.Hook) (names []string) {
	for _, h := range hooks {
		names = append(names, h.Name)
	}
	return names
}

// ListAllHooks returns i.Hooks followed by the hooks of i.Workflows.
func (i *Inventory) ListAllHooks() []*hook.Hook {
	hooks := slices.Clone(i.Hooks)
	for _, flow := range i.Workflows {
		hooks = append(hooks, flow.Hook)
	}
	return hooks
}

// FindHook returns the hook or workflow whose name or path is query, or else the only one whose file name is query,
// with or without its extension, or else the only one whose name contains query.
func (i *Inventory) FindHook(query string) (*hook.Hook, error) {
	query = strings.TrimPrefix(strings.TrimPrefix(query, "./"), layout.HooksDirName+"/")
	var matches, fileNameMatches []*hook.Hook
	for _, h := range i.ListAllHooks() {
		if h.Name == query || h.Path == query {
			return h, nil
		}
		if strings.Contains(strings.ToLower(h.Name), strings.ToLower(query)) {
			matches = append(matches, h)
		}
		if fileName := filepath.Base(h.Name); fileName == query || strings.TrimSuffix(fileName, filepath.Ext(fileName)) == query {
			fileNameMatches = append(fileNameMatches, h)
		}
	}
	if fileNameMatches != nil {
		matches = fileNameMatches
	}
	switch len(matches) {
	case 0:
		hint := "`hookify status` lists them"
		if suggestion := diagnostic.FindNearest(query, i.ListNames()); suggestion != "" {
			hint = "did you mean " + suggestion + "?"
		}
		return nil, fmt.Errorf("no hook is called %q; %s", query, hint)
	case 1:
		return matches[0], nil
	}
	return nil, fmt.Errorf("%q could be %s; give more of the name", query, strings.Join(listNames(matches), " or "))
}
