package importer

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/cli/claudesettings"
	"hookify/internal/cli/importer/native"
	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/host"
	"hookify/internal/workspace"
	"hookify/layout"
)

// PlanRestore plans to write the imported hooks of scope back to the host's settings, and then to delete their files. It
// fails if any of the settings files cannot be edited.
func PlanRestore(w *workspace.Workspace, scope host.Scope) (*Plan, error) {
	plan := &Plan{}
	d, _ := openDestination(w, scope) // the hooks are loaded even if the config file is invalid
	if scope != host.User && filepath.Dir(d.Path) != w.Root.Dir {
		return plan, nil // the hooks belong to the main checkout
	}
	for _, h := range d.ownHooks {
		if h.Err == nil || h.Imported != nil {
			continue
		}
		if content, _ := fsutil.ReadText(h.Path); strings.Contains(content, "imported.from") {
			return nil, fmt.Errorf("%w; fix or delete this imported hook and rerun the command", diagnostic.SplitErrors(h.Err)[0])
		}
	}
	var removals changeset.Plan
	for _, file := range claudesettings.ReadFiles(w.Root.Dir) {
		if !includesScope(scope, file.Scope) {
			continue
		}
		var handlers []claudesettings.Handler
		for _, h := range d.listImportedHooks() {
			if host.Scope(h.Imported.From) != file.Scope {
				continue
			}
			restored, err := d.convertForRestore(h)
			if err != nil {
				plan.Outcomes = append(plan.Outcomes, newSkippedOutcome(h.Path, err))
				continue
			}
			removal, err := changeset.PlanRemoval(h.Path)
			if err != nil {
				return nil, err
			}
			handlers = append(handlers, restored...)
			removals = append(removals, removal)
			plan.Outcomes = append(plan.Outcomes, Outcome{Status: Restored, Source: h.Path, Files: []string{file.Path}})
		}
		if err := plan.addMissingHandlers(file, handlers); err != nil {
			return nil, err
		}
	}
	plan.Changes = append(plan.Changes, removals...)
	return plan, nil
}

// addMissingHandlers plans to add those of handlers that file does not contain.
func (p *Plan) addMissingHandlers(file claudesettings.File, handlers []claudesettings.Handler) error {
	if len(handlers) == 0 {
		return nil
	}
	if file.Err != nil {
		return file.Err
	}
	isPresent := map[string]bool{}
	for _, handler := range file.ListHandlers() {
		isPresent[native.FormatCanonical(handler)] = true
	}
	handlers = slices.DeleteFunc(handlers, func(handler claudesettings.Handler) bool { return isPresent[native.FormatCanonical(handler)] })
	if len(handlers) == 0 {
		return nil
	}
	text, err := file.AddHandlers(handlers...)
	if err != nil {
		return newSettingsError(file, err)
	}
	p.Changes = append(p.Changes, newSettingsChange(file, text, ""))
	return nil
}

// convertForRestore returns the handlers that are equivalent to h. It fails if there are none.
func (d *destination) convertForRestore(h *hook.Hook) ([]claudesettings.Handler, error) {
	switch {
	case h.SkipReason != "":
		return nil, errors.New("the hook is disabled")
	case h.Err != nil:
		return nil, diagnostic.SplitErrors(h.Err)[0]
	}
	for _, table := range d.Config.Hook {
		if strings.HasSuffix(table.Key, "/"+filepath.Base(h.Path)) &&
			slices.ContainsFunc(table.Items, func(item *decode.Node) bool { return item.Key != "enabled" }) {
			return nil, errors.New("the config file has settings for the hook; move them into the hook's file")
		}
	}
	return readHandlers(h)
}

// readHandlers converts the keys in the file of h, without those from config, to handlers.
func readHandlers(h *hook.Hook) ([]claudesettings.Handler, error) {
	table, err := layout.ReadTable(h.Path)
	if err != nil {
		return nil, err
	}
	return native.ConvertToHandlers(h.Event.GetSpec(), table)
}
