// Package update implements `hookify update`: it copies the git sources of extends into the vendor directory, pins them in
// the lock file, and verifies the copies.
package update

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/fsutil"
	"hookify/internal/strutil"
	"hookify/layout"
)

// Options are the flags of the command.
type Options struct {
	Check bool // verify the copies, and change nothing
	User  bool // use the user's hooks directory, not the project's
}

// RunCommand updates or checks the sources of the project's hooks directory and of the nested ones.
func RunCommand(ctx context.Context, options Options) error {
	w := project.OpenWorkspace()
	// An owner has its own vendor directory and lock file.
	owners := slices.DeleteFunc(w.ListAllHooksDirs(), func(dir *layout.HooksDir) bool { return dir.Parent != nil || (dir == w.User) != options.User })
	if len(owners) == 0 {
		return project.NewNoHooksDirError(options.User)
	}
	printer := output.NewStdoutPrinter()
	if options.Check {
		return checkOwners(printer, owners)
	}
	plans, err := updateOwners(ctx, owners)
	if err != nil {
		return fmt.Errorf("%w\nnothing was changed", err)
	}
	if !slices.ContainsFunc(plans, func(p *plan) bool { return len(p.copies) > 0 || p.changesLock }) {
		printer.Printf("extends has no git source, so there is nothing to fetch.")
	}
	for _, applied := range plans {
		applied.printChanges(printer)
		err = errors.Join(err, applied.unignoreFiles(ctx, printer))
	}
	printCopyDiagnostics(printer, owners)
	return err
}

// printCopyDiagnostics prints the errors and warnings in the updated copies of owners. They do not fail the update, since
// the project can disable the hooks.
func printCopyDiagnostics(printer *output.Printer, owners []*layout.HooksDir) {
	for _, found := range project.OpenWorkspace().LoadInventory().Diagnostics {
		isInCopy := func(owner *layout.HooksDir) bool {
			return fsutil.ContainsPath(fsutil.ResolvePath(getVendorPath(owner, "")), found.Path)
		}
		if slices.ContainsFunc(owners, isInCopy) {
			printer.PrintLabeled(output.Yellow, found.Severity.String(), found.FormatLocation()+": "+found.FormatMessage())
		}
	}
}

func checkOwners(printer *output.Printer, owners []*layout.HooksDir) (err error) {
	copyCount := 0
	for _, owner := range owners {
		for _, dir := range owner.ListWithInherited() {
			err = errors.Join(err, dir.Err)
		}
		for _, mismatch := range CheckVendoredSources(owner) {
			err = errors.Join(err, mismatch)
		}
		err = errors.Join(err, checkLocalSources(owner.Inherited))
		lock, _ := owner.ReadLock() // CheckVendoredSources has reported an error
		copyCount += len(lock.Sources)
	}
	if err == nil {
		printer.Printf("Checked %s against %s: no differences.", strutil.FormatCount(copyCount, "git source"), layout.LockFile)
	}
	return err
}

// updateOwners fetches the sources of all owners, and then replaces their copies and lock files, all or none.
func updateOwners(ctx context.Context, owners []*layout.HooksDir) (plans []*plan, err error) {
	temporaryDir, err := os.MkdirTemp("", "hookify-update-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temporaryDir)
	fetcher := &fetcher{dir: fsutil.ResolvePath(temporaryDir), checkouts: map[layout.Reference]layout.Location{}}
	for _, owner := range owners {
		ownerPlan, err := buildPlan(ctx, fetcher, owner)
		if err != nil {
			return nil, err
		}
		plans = append(plans, ownerPlan)
	}
	var changes transaction
	defer changes.removeStagingDirs()
	for _, ownerPlan := range plans {
		if err := ownerPlan.stageChanges(&changes); err != nil {
			return nil, err
		}
	}
	return plans, changes.commitRenames()
}

func getVendorPath(owner *layout.HooksDir, name string) string {
	return filepath.Join(owner.Path, layout.VendorDir, name)
}
