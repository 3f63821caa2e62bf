// Package installcmd implements the commands that set a project up: init, install, uninstall, trust and untrust.
package installcmd

import (
	"errors"
	"slices"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/cli/importer"
	"hookify/internal/cli/install"
	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registry"
	"hookify/internal/store/queue"
	"hookify/internal/store/trust"
	"hookify/internal/workspace"
)

// Options are the flags of install and uninstall.
type Options struct {
	Scope  host.Scope
	Hosts  []string // each a host's name, or several separated by commas
	DryRun bool
	Purge  bool // uninstall only
}

// lookupHosts returns the hosts that o.Hosts names, or defaults if it is empty.
func (o Options) lookupHosts(defaults ...host.Host) (hosts []host.Host, err error) {
	for name := range strings.FieldsFuncSeq(strings.Join(o.Hosts, ","), func(r rune) bool { return r == ',' || r == ' ' }) {
		h, err := registry.LookupHost(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(hosts, h) {
			hosts = append(hosts, h)
		}
	}
	if hosts == nil {
		return defaults, nil
	}
	return hosts, nil
}

// RunInstall registers hookify with the selected hosts, or else with the default host.
func RunInstall(options Options) error {
	hosts, err := options.lookupHosts(registry.GetDefaultHost())
	if err != nil {
		return err
	}
	p, w := output.NewStdoutPrinter(), project.OpenWritableWorkspace()
	plan, err := install.PlanInstall(w, hosts, options.Scope)
	if err != nil {
		return err
	}
	if len(plan) == 0 {
		p.Printf("Already installed.")
	}
	if options.DryRun {
		p.PrintDiffs(plan)
		return nil
	}
	return applyInstallation(p, w, plan)
}

// applyInstallation applies plan, and prints what the user must still do for the hosts whose files it changed.
func applyInstallation(p *output.Printer, w *workspace.Workspace, plan changeset.Plan) error {
	if err := p.ApplyPlan(plan); err != nil {
		return err
	}
	if err := install.LinkBinary(); err != nil {
		p.PrintLine(output.Yellow.FormatCell("Keep hookify on the agent's PATH, because its symlink could not be created: %v", err))
	}
	for _, status := range install.InspectHosts(w, w.LoadInventory()) {
		if !slices.ContainsFunc(plan, func(change changeset.Change) bool { return slices.Contains(status.Files, change.Path) }) {
			continue
		}
		for _, problem := range status.Diagnostics {
			if text := status.Title + ": " + problem.FormatMessage(); problem.Severity == diagnostic.Info {
				p.PrintLabeled(output.Plain, "note", text)
			} else {
				p.PrintRequiredActions(text)
			}
		}
	}
	return nil
}

// RunUninstall restores imported hooks and removes the registration from the selected hosts, or else from all.
func RunUninstall(options Options) error {
	hosts, err := options.lookupHosts(registry.ListHosts()...)
	if err != nil {
		return err
	}
	p := output.NewStdoutPrinter()
	if slices.Contains(hosts, registry.GetDefaultHost()) {
		if err := importer.RestoreHooks(p, project.OpenWritableWorkspace(), options.Scope, options.DryRun); err != nil {
			return err
		}
	}
	w := project.OpenWritableWorkspace()
	plan, err := install.PlanUninstall(w, hosts, options.Scope)
	if len(plan) == 0 && err == nil {
		p.Printf("Hookify is not in the %s settings.", options.Scope)
	}
	err = errors.Join(p.ApplyOrPreviewPlan(plan, options.DryRun), err)
	if err != nil || !options.Purge {
		return err
	}
	return purgeState(p, w, options.DryRun)
}

// purgeState deletes the journal, the sessions, the stored values and the trust of the project of w.
func purgeState(p *output.Printer, w *workspace.Workspace, dryRun bool) error {
	hasState := fsutil.PathExists(w.Store.Dir)
	if dryRun {
		if hasState {
			p.Printf("Would delete %s.", output.FormatPath(w.Store.Dir))
		}
		return nil
	}
	queue.OpenQueue(w.Store).DeleteInputs(0) // they are outside the state directory, and not masked
	if err := errors.Join(trust.RevokeTrust(w.Root.Main), w.Store.DeleteState()); err != nil {
		return err
	}
	if hasState {
		p.PrintChange("deleted", w.Store.Dir)
	}
	return nil
}
