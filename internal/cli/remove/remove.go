// Package remove implements `hookify remove`.
package remove

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/cli/hooktest"
	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/cli/tomledit"
	"hookify/internal/hook"
	"hookify/internal/workspace"
	"hookify/layout"
)

// Options are the flags of `hookify remove`.
type Options struct{ DryRun, Yes bool }

// RunCommand deletes the hooks, their test cases and their tables in the config. In a terminal it prompts first.
func RunCommand(hookNames []string, options Options) error {
	p, w := output.NewStdoutPrinter(), project.OpenWorkspace()
	r := remover{workspace: w, inventory: w.LoadInventory()}
	for _, name := range hookNames {
		if err := r.selectHook(name); err != nil {
			return err
		}
	}
	plan, err := r.planRemoval()
	if err != nil {
		return err
	}
	if !options.DryRun && !options.Yes && output.IsInteractive() {
		for _, change := range plan {
			p.PrintLabeled(output.Yellow, "to be "+change.GetVerb(), output.FormatPath(change.Path))
		}
		isConfirmed := output.PromptConfirmation("Continue?")
		if !isConfirmed {
			return output.ExitError(1)
		}
	}
	return p.ApplyOrPreviewPlan(plan, options.DryRun)
}

type remover struct {
	workspace *workspace.Workspace
	inventory *workspace.Inventory
	selected  []*hook.Hook
}

func (r *remover) selectHook(name string) error {
	h, err := r.inventory.FindHook(name)
	switch {
	case err != nil:
		return err
	case r.workspace.GetHooksDir(h).Parent != nil:
		return fmt.Errorf("%s is inherited through `extends`; disable it with `hookify disable %[1]s`", h.Name)
	case filepath.Base(h.Path) != path.Base(h.Name):
		return fmt.Errorf("%s has no file of its own; delete it from %s", h.Name, output.FormatPath(h.Path))
	case !slices.Contains(r.selected, h):
		r.selected = append(r.selected, h)
	}
	return nil
}

// planRemoval deletes the hook files last, so that a failed removal can be repeated.
func (r *remover) planRemoval() (plan changeset.Plan, err error) {
	var hooksDirs []*layout.HooksDir
	var removals changeset.Plan
	for _, h := range r.selected {
		if dir := r.workspace.GetHooksDir(h); !slices.Contains(hooksDirs, dir) {
			hooksDirs = append(hooksDirs, dir)
		}
		change, readErr := changeset.PlanRemoval(h.Path)
		removals = append(removals, change)
		err = errors.Join(err, readErr)
	}
	addEdit := func(path string, edit func(*tomledit.Document) error) {
		document, openErr := tomledit.OpenDocument(path)
		if openErr != nil {
			return // `hookify test` and `hookify status` report an invalid file
		}
		err = errors.Join(err, edit(document))
		if !document.IsNoOp() && document.Exists {
			if !document.Remove {
				document.Verb = "updated"
			}
			plan = append(plan, document.Change)
		}
	}
	for _, dir := range hooksDirs {
		for _, path := range dir.ListTOMLFiles(layout.TestsDir) {
			addEdit(path, func(document *tomledit.Document) error { return r.deleteCases(document, dir) })
		}
		for _, name := range []string{layout.ConfigFile, layout.LocalConfig} {
			addEdit(filepath.Join(dir.Path, name), func(document *tomledit.Document) error { return r.deleteOverrides(document, dir) })
		}
	}
	return append(plan, removals...), err
}

// deleteOverrides deletes the [hook."name"] tables of the selected hooks from a config file of dir.
func (r *remover) deleteOverrides(document *tomledit.Document, dir *layout.HooksDir) (err error) {
	parents := [][]string{nil}
	if projects := document.FindNode("project"); projects != nil { // the user's overrides for single projects
		for _, table := range projects.Items {
			parents = append(parents, []string{"project", table.Key})
		}
	}
	for _, h := range r.selected {
		for _, parent := range parents {
			if r.workspace.GetHooksDir(h) == dir {
				table := document.FindNode(parent...).GetChild("hook").GetChild(strings.TrimPrefix(h.Name, dir.Origin))
				err = errors.Join(err, document.DeleteNode(table))
			}
		}
	}
	return err
}

// deleteCases deletes the cases of the selected hooks from a test file of dir, and the file if no case remains.
func (r *remover) deleteCases(document *tomledit.Document, dir *layout.HooksDir) error {
	cases, err := hooktest.LoadCases(document.Path)
	if err != nil || len(cases) == 0 {
		return nil // `hookify test` reports an invalid file
	}
	var indexes []int
	for index, c := range cases {
		if slices.ContainsFunc(c.ListTestedHooks(r.inventory, dir), func(h *hook.Hook) bool { return slices.Contains(r.selected, h) }) {
			indexes = append(indexes, index)
		}
	}
	if len(indexes) == len(cases) {
		document.Change, err = changeset.PlanRemoval(document.Path)
		return err
	}
	for _, index := range slices.Backward(indexes) {
		err = errors.Join(err, document.DeleteNode(document.FindNode("case").ListItems()[index]))
	}
	return err
}
