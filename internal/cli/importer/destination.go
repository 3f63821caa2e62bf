package importer

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/cli/hookdraft"
	"hookify/internal/cli/install"
	"hookify/internal/cli/project"
	"hookify/internal/diagnostic"
	"hookify/internal/engine"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/workspace"
	"hookify/layout"
)

// A destination is the hooks directory that an import writes to, with the files that the plan adds.
type destination struct {
	*layout.HooksDir // it need not exist
	inventory        *workspace.Inventory
	ownHooks         []*hook.Hook // those of inventory that are not inherited

	newFiles     changeset.Plan
	newHooks     []*hook.Hook       // those that newFiles define
	hookCounts   map[event.Name]int // existing and planned
	claimedPaths map[string]bool    // the files that this import writes, or that an earlier run of it wrote
	lastNumbers  map[string]int     // for each path without a suffix, the last numeric suffix that was tried
}

// openDestination loads the hooks directory of scope. The result is usable even if there is an error.
func openDestination(w *workspace.Workspace, scope host.Scope) (*destination, error) {
	hooksDir, err := project.SelectHooksDir(w, scope)
	d := &destination{
		HooksDir: hooksDir, inventory: (&workspace.Workspace{Project: hooksDir}).LoadInventoryWith(nil),
		hookCounts: map[event.Name]int{}, claimedPaths: map[string]bool{}, lastNumbers: map[string]int{},
	}
	d.ownHooks = slices.DeleteFunc(slices.Clone(d.inventory.Hooks), func(h *hook.Hook) bool { return h.Origin != d.Origin })
	for _, h := range d.ownHooks {
		d.hookCounts[h.Event]++
	}
	if d.Err != nil {
		return d, fmt.Errorf("%w; fix the config file and rerun the command", diagnostic.SplitErrors(d.Err)[0])
	}
	return d, err
}

// checkEvent returns why a new hook at eventName would not run unchanged in this directory, or nil.
func (d *destination) checkEvent(eventName event.Name) error {
	switch {
	case d.hookCounts[eventName] >= layout.MaxHooks:
		return fmt.Errorf("%s would exceed the limit of %d hooks", eventName, layout.MaxHooks)
	case d.IsEventDisabled(eventName):
		return fmt.Errorf("the config file has %s in disabled_events", eventName)
	}
	for _, table := range d.Config.Event {
		if name, _ := d.ParseEventName(table.Key); name == eventName && len(table.Items) > 0 {
			return fmt.Errorf("[event.%s] in the config file would change how the hook runs", table.Key)
		}
	}
	return nil
}

// addHook plans a file for draft and returns its path. If the name is in use, it appends qualifier and then numbers. A
// file with the same content, which an interrupted import wrote, is reused.
func (d *destination) addHook(draft hookdraft.Draft, qualifier string, isLocal bool) string {
	stem := filepath.Join(d.Path, string(draft.Event), draft.Name)
	extension := ".toml"
	if isLocal {
		extension = ".local.toml"
	}
	path := stem + extension
	if qualifier != "" && !d.isAvailable(path, draft) {
		path = stem + "-" + hookdraft.FormatSlug(qualifier) + extension
	}
	for key := stem + extension; !d.isAvailable(path, draft); {
		d.lastNumbers[key] = max(2, d.lastNumbers[key]+1)
		path = stem + "-" + strconv.Itoa(d.lastNumbers[key]) + extension
	}
	d.claimedPaths[path] = true
	if fsutil.PathExists(path) {
		return path
	}
	d.hookCounts[draft.Event]++
	change := changeset.Change{Path: path, New: draft.Text, Local: isLocal}
	if isLocal || d.Source == hook.User {
		change.Mode = 0o600
	}
	d.newFiles = append(d.newFiles, change)
	draft.Name = strings.TrimSuffix(filepath.Base(path), ".toml")
	loaded, _, _ := draft.LoadHook() // the caller has validated draft
	d.newHooks = append(d.newHooks, loaded)
	return path
}

// isAvailable reports whether path is unclaimed, and either does not exist or already has the content of draft.
func (d *destination) isAvailable(path string, draft hookdraft.Draft) bool {
	content, _ := fsutil.ReadFile(path, fsutil.MaxConfigSize)
	return !d.claimedPaths[path] && (content == draft.Text || !fsutil.PathExists(path))
}

// listChanges returns the new files, preceded by the .gitignore that excludes the local ones if it is missing.
func (d *destination) listChanges() (changes changeset.Plan) {
	if len(d.newFiles) == 0 || d.Source == hook.User {
		return d.newFiles
	}
	path := filepath.Join(d.Path, ".gitignore")
	content, err := fsutil.ReadText(path)
	if fsutil.IsNotExist(err) {
		content = layout.GitIgnore
		changes = append(changes, changeset.Change{Path: path, New: content})
	}
	localPattern, _, _ := strings.Cut(layout.GitIgnore, "\n")
	ignoresLocalFiles := slices.Contains(strings.Split(content, "\n"), localPattern)
	for _, change := range d.newFiles {
		change.Local = change.Local && !ignoresLocalFiles
		changes = append(changes, change)
	}
	return changes
}

// listSubscriptions returns the events to register in the settings file of scope, for the existing and the new hooks.
func (d *destination) listSubscriptions(w *workspace.Workspace, scope host.Scope) []host.Subscription {
	return append(install.ListSubscriptions(w, scope), engine.ListHookSubscriptions(slices.Concat(d.ownHooks, d.newHooks), scope != host.Project)...)
}

// listUnimportedHooks returns the names of the enabled hooks and the workflows that this import did not create.
func (d *destination) listUnimportedHooks() (names []string) {
	for _, h := range d.inventory.Hooks {
		if !d.claimedPaths[h.Path] && h.SkipReason == "" {
			names = append(names, h.Name)
		}
	}
	for _, workflow := range d.inventory.Workflows {
		names = append(names, workflow.Hook.Name)
	}
	return names
}

// listImportedHooks returns the hooks that were imported from the host's settings.
func (d *destination) listImportedHooks() []*hook.Hook {
	return slices.DeleteFunc(slices.Clone(d.ownHooks), func(h *hook.Hook) bool {
		return h.Type != hook.Declarative || h.Imported == nil || h.Imported.From == ""
	})
}

// isIgnoredByGit runs git check-ignore on path. Outside a repository, nothing is ignored.
func isIgnoredByGit(root, path string) bool {
	return exec.Command("git", "-C", root, "-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", path).Run() == nil
}
