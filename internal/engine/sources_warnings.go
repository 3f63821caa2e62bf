package engine

import (
	"fmt"
	"slices"
	"strings"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/store"
	"hookify/internal/store/session"
	"hookify/internal/workspace"
	"hookify/internal/worktree"
	"hookify/layout"
)

// addSourceWarnings adds to p.warnings what keeps hooks from running, which no hook can report itself.
func (p *pipeline) addSourceWarnings(ev *event.Event) {
	name := ev.Spec.Name
	if p.nested || p.selection == (sourceSelection{}) || name != event.Startup && name != event.UserPromptSubmit && name != event.PreToolUse {
		return
	}
	packages := p.selectPackages(ev)
	p.addDiagnostics(p.ListUnavailableDirs(packages))
	p.addRemovedGuardWarning(p.openGuardStore(ev.Session), packages)
	if name != event.Startup {
		return
	}
	inventory := p.LoadInventoryWith(packages)
	p.addDiagnostics(inventory.Diagnostics)
	p.addLocallyDisabledWarning(inventory)
	for _, spec := range inventory.ListOptInEvents(hook.User, hook.Project) {
		if p.host.SupportsEvent(spec) && !p.isRegistered(spec) {
			p.addWarning(string(spec.Name)+"/", "this event is not registered with the host yet; run `hookify install`")
		}
	}
}

func (p *pipeline) addWarning(source, text string) {
	p.warnings = p.warnings.AppendUnique(event.NewMessages(source, text))
}

// addDiagnostics adds the warnings in diagnostics. An error is reported by the hook that it affects.
func (p *pipeline) addDiagnostics(diagnostics []*diagnostic.Diagnostic) {
	for _, found := range diagnostics {
		if found.Severity != diagnostic.Error {
			p.addWarning(found.FormatLocation(), found.FormatMessage())
		}
	}
}

func (p *pipeline) isRegistered(spec *event.Spec) bool {
	return slices.ContainsFunc([]host.Scope{host.Project, host.User}, func(scope host.Scope) bool {
		return slices.Contains(p.host.InspectRegistration(host.SettingsLocation{Scope: scope, Root: p.Root.Dir}).Events, spec.ClaudeName)
	})
}

func (p *pipeline) addLocallyDisabledWarning(inventory *workspace.Inventory) {
	var names []string
	for _, h := range inventory.ListAllHooks() {
		if p.GetHooksDir(h).IsDisabledLocally(h) {
			names = append(names, h.Name)
		}
	}
	if names != nil {
		p.addWarning("", fmt.Sprintf("disabled locally in %s: %s", layout.LocalConfig, formatNameList(names)))
	}
}

// formatNameList joins names, and abbreviates a long list.
func formatNameList(names []string) string {
	const maxCount = 20
	if len(names) > maxCount {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxCount], ", "), len(names)-maxCount)
	}
	return strings.Join(names, ", ")
}

// guardsKeyPrefix is followed by the Origin of a hooks directory. The value is the directory's guard digest and the names
// of its active guards, one on each line.
const guardsKeyPrefix = session.PerSession + "guards/"

// addRemovedGuardWarning records the active guards in guardStore, and warns of those that were recorded earlier and have
// since been removed, or disabled other than locally. It loads hooks only after their names or the config have changed.
func (p *pipeline) addRemovedGuardWarning(guardStore store.Store, packages []*workspace.Package) {
	recorded := guardStore.ReadValues()
	owners := map[string]*layout.HooksDir{} // by Origin; nil if it does not exist
	if p.selection.runsUser {
		owners[layout.UserOrigin] = p.User
	}
	if p.selection.runsProject || p.Root.HooksPath == "" {
		owners[""] = p.Project
		for _, key := range recorded.ListKeys(guardsKeyPrefix) {
			origin := strings.TrimPrefix(key, guardsKeyPrefix)
			if relativePath, ok := layout.ParsePackagePath(origin); ok && !p.HasPackageAt(relativePath) {
				owners[origin] = nil
			}
		}
	}
	for _, found := range packages {
		if found.HooksDir != nil {
			owners[found.HooksDir.Origin] = found.HooksDir
		}
	}
	var removed []string
	for origin, owner := range owners {
		key, digest := guardsKeyPrefix+origin, owner.ComputeGuardDigest()
		previous := strings.Split(recorded[key], "\n")
		if previous[0] == digest {
			continue
		}
		active, locallyDisabled := listGuardNames(owner)
		removed = append(removed, slices.DeleteFunc(previous[1:], func(name string) bool {
			return slices.Contains(active, name) || slices.Contains(locallyDisabled, name)
		})...)
		_ = guardStore.UpdateValues(func(values store.Values) { // without state, removed guards cannot be detected
			values[key] = strings.Join(append([]string{digest}, active...), "\n")
			if digest == "" {
				delete(values, key)
			}
		})
	}
	if len(removed) > 0 {
		slices.Sort(removed)
		p.addWarning("", "these guards were active in this session and are now removed or disabled: "+formatNameList(removed))
	}
}

// openGuardStore returns the session's store in the project at the top of the checkout, which is the same whether or not
// a hooks directory below it exists.
func (p *pipeline) openGuardStore(sessionID string) store.Store {
	topLevel := worktree.FindTopLevel(p.Root.Main)
	if topLevel == "" || topLevel == p.Root.Main {
		return p.session.Store
	}
	return session.OpenSession(store.OpenProject(topLevel), sessionID).Store
}

// listGuardNames returns the names of the workflows and of the hooks that can block a tool call, in owner, which may be
// nil, and the directories that it inherits.
func listGuardNames(owner *layout.HooksDir) (active, locallyDisabled []string) {
	for _, dir := range owner.ListWithInherited() {
		var hooks []*hook.Hook
		for _, name := range dir.ListEvents() {
			if name.IsPermissionEvent() {
				hooks = append(hooks, dir.LoadHooks(name)...)
			}
		}
		for _, flow := range dir.LoadWorkflows(event.PreToolUse) {
			hooks = append(hooks, flow.Hook)
		}
		for _, h := range hooks {
			switch {
			case h.Type == "" || h.Type == hook.Text || h.IsAsync():
			case dir.IsDisabledLocally(h):
				locallyDisabled = append(locallyDisabled, h.Name)
			case h.SkipReason == "" && (h.IsStaticGuard() || h.StartsProcess() || h.Err != nil):
				active = append(active, h.Name)
			}
		}
	}
	return active, locallyDisabled
}
