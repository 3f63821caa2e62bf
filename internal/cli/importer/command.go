package importer

import (
	"errors"
	"strings"

	"hookify/internal/cli/install"
	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/host"
	"hookify/internal/workspace"
)

// Options are the inputs of `hookify import`.
type Options struct {
	Scope        host.Scope
	DryRun, JSON bool
}

// RunCommand imports the hooks of options.Scope and prints the outcomes.
func RunCommand(options Options) error {
	plan, err := PlanImport(project.OpenImportWorkspace(), options.Scope)
	if err != nil {
		return err
	}
	if !options.DryRun && len(plan.Changes) > 0 {
		if err := install.LinkBinary(); err != nil {
			plan.Warnings = append(plan.Warnings, "Keep hookify on the agent's PATH, because its symlink could not be created: "+err.Error())
		}
		if _, err := plan.Changes.ApplyChanges(); err != nil {
			return errors.Join(err, errors.New("no hook is lost; rerun `hookify import` to finish"))
		}
	}
	printer := output.NewStdoutPrinter()
	if options.JSON {
		return errors.Join(printer.PrintJSON(plan), plan.Err)
	}
	if len(plan.Changes)+len(plan.Outcomes) == 0 && plan.Err == nil {
		printer.Printf("Nothing to import.")
	}
	printPlan(printer, plan, options.DryRun)
	return plan.Err
}

// RestoreHooks applies PlanRestore, unless dryRun is set, and prints the outcomes.
func RestoreHooks(printer *output.Printer, w *workspace.Workspace, scope host.Scope, dryRun bool) error {
	plan, err := PlanRestore(w, scope)
	if err == nil && !dryRun {
		_, err = plan.Changes.ApplyChanges()
	}
	if err == nil {
		printPlan(printer, plan, dryRun)
	}
	return err
}

func printPlan(printer *output.Printer, plan *Plan, dryRun bool) {
	if dryRun {
		printer.PrintDiffs(plan.Changes)
	}
	for _, outcome := range plan.Outcomes {
		printOutcome(printer, outcome)
	}
	for _, change := range plan.Changes {
		if change.Verb != "" && !dryRun { // the outcomes describe the other changes
			printer.PrintChange(change.Verb, change.Path)
		}
	}
	printer.PrintHints(plan.Warnings...)
	if dryRun && len(plan.Changes) > 0 {
		printer.PrintHints("This was a dry run: nothing has changed.")
	}
}

func printOutcome(printer *output.Printer, outcome Outcome) {
	style := output.Green
	if outcome.Reason != "" {
		style = output.Yellow
	}
	title := output.FormatPath(outcome.Source)
	switch {
	case outcome.Files == nil && outcome.Handler != "":
		title += ", " + outcome.Handler
	case outcome.Handler != "":
		title = output.FormatPaths(outcome.Files)
	case outcome.Files != nil:
		title += " -> " + output.FormatPaths(outcome.Files)
	}
	printer.PrintLine(style.FormatCell("%-10s ", outcome.Status), output.Plain.NewCell(title))
	printer.PrintBlock(output.Plain.FormatCell("%11s", ""), output.Dim, strings.TrimSpace(outcome.Reason+"\n"+strings.Join(outcome.Notes, "\n")), 0)
}
