package update

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/cli/output"
	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/worktree"
	"hookify/layout"
)

// A plan is the new content of one hooks directory's vendor directory and lock file.
type plan struct {
	owner       *layout.HooksDir
	copies      []vendorCopy
	lock        layout.Lock
	changesLock bool
}

// A vendorCopy is one directory in the vendor directory. newFiles is nil if it is removed.
type vendorCopy struct {
	name, source         string
	oldCommit, newCommit string
	oldFiles, newFiles   snapshot
	isUnchanged          bool
}

// buildPlan fetches the git sources of owner and compares them with their copies.
func buildPlan(ctx context.Context, fetcher *fetcher, owner *layout.HooksDir) (*plan, error) {
	if owner.Err != nil { // extends may be incomplete
		return nil, owner.Err
	}
	var locations []layout.Location // of every reference; several may resolve to one source
	sources := owner.ResolveSources(func(parent *layout.HooksDir, reference layout.Reference) (layout.Location, error) {
		location, err := fetcher.locateSource(ctx, parent, reference)
		locations = append(locations, location)
		return location, err
	})
	err := checkLocalSources(sources)
	for _, source := range sources {
		err = errors.Join(err, renameCheckoutPaths(source, source.Err))
	}
	if err != nil {
		return nil, err
	}
	result := &plan{owner: owner}
	for _, source := range sources {
		if source.LockKey != "" {
			err = errors.Join(err, result.addSource(source, locations))
		}
	}
	result.compareWithCopies()
	return result, err
}

// renameCheckoutPaths returns err with the temporary paths in its diagnostics replaced by hook names.
func renameCheckoutPaths(source *layout.HooksDir, err error) (renamed error) {
	for _, found := range diagnostic.ConvertErrors(err) {
		if source.LockKey != "" && source.Path != "" || source.Parent.LockKey != "" {
			found.Path = source.GetNameOfPath(found.Path)
		}
		renamed = errors.Join(renamed, found)
	}
	return renamed
}

// addSource adds the copy of source, and a lock entry for each of locations that resolves to it.
func (p *plan) addSource(source *layout.HooksDir, locations []layout.Location) error {
	files, err := readSource(source)
	if err != nil {
		return fmt.Errorf("cannot extend %q: %s", source.Reference.Text, diagnostic.ConvertErrors(err)[0].FormatMessage())
	}
	p.copies = append(p.copies, vendorCopy{name: source.Name, source: source.LockKey, newCommit: source.Commit, newFiles: files})
	for _, location := range locations {
		locked := layout.LockedSource{Name: source.Name, Source: location.LockKey, Commit: source.Commit, Checksum: files.computeChecksum()}
		isSource := location.Dir == source.Path || filepath.Join(location.Dir, layout.HooksDirName) == source.Path || location.Dir == source.Dir
		if isSource && !slices.Contains(p.lock.Sources, locked) {
			p.lock.Sources = append(p.lock.Sources, locked)
		}
	}
	return nil
}

// compareWithCopies reads the existing copies, and adds those that the old lock file has and the new one does not.
func (p *plan) compareWithCopies() {
	oldLock, err := p.owner.ReadLock()
	p.changesLock = err != nil || !slices.Equal(oldLock.Sources, p.lock.Sources)
	for _, locked := range oldLock.Sources {
		index := slices.IndexFunc(p.copies, func(other vendorCopy) bool { return other.name == locked.Name })
		if index < 0 {
			index = len(p.copies)
			p.copies = append(p.copies, vendorCopy{name: locked.Name, source: locked.Source})
		}
		p.copies[index].oldCommit = locked.Commit
	}
	for index := range p.copies {
		vendored := &p.copies[index]
		vendored.oldFiles, err = readCopy(p.owner, vendored.name) // a missing or unreadable copy is replaced
		vendored.isUnchanged = err == nil && vendored.newFiles != nil && maps.EqualFunc(vendored.oldFiles, vendored.newFiles, isSameFile)
	}
}

func isSameFile(a, b snapshotFile) bool {
	return a.mode == b.mode && a.getComparedContent() == b.getComparedContent()
}

// stageChanges adds the changed copies and the lock file to changes.
func (p *plan) stageChanges(changes *transaction) (err error) {
	vendorDir := getVendorPath(p.owner, "")
	if info, err := os.Lstat(vendorDir); err == nil && !info.IsDir() && len(p.copies) > 0 {
		return fmt.Errorf("%s must be a directory, not a file or a symlink", vendorDir)
	}
	for _, vendored := range p.copies {
		target := getVendorPath(p.owner, vendored.name)
		switch {
		case vendored.isUnchanged:
		case vendored.newFiles == nil:
			err = errors.Join(err, changes.stageReplacement(p.owner.Path, target, nil))
		case vendored.oldCommit == "" && len(vendored.oldFiles) > 0 && layout.FindHooksDir(target) == "":
			return fmt.Errorf("%s exists and is not a copy of a source; move it to %s/", target, layout.LibDir)
		default:
			err = errors.Join(err, changes.stageReplacement(p.owner.Path, target, vendored.newFiles.writeFiles))
		}
	}
	if !p.changesLock {
		return err
	}
	writeLock := func(path string) error { return os.WriteFile(path, []byte(p.lock.FormatTOML()), 0o644) }
	if len(p.lock.Sources) == 0 {
		writeLock = nil
	}
	return errors.Join(err, changes.stageReplacement(p.owner.Path, filepath.Join(p.owner.Path, layout.LockFile), writeLock))
}

// printChanges prints each source with its commits, and its added, changed and removed files under their hook names.
func (p *plan) printChanges(printer *output.Printer) {
	abbreviate := func(commit string) string { return commit[:min(len(commit), 12)] }
	for _, vendored := range p.copies {
		origin, state := p.owner.Origin+vendored.name, abbreviate(vendored.newCommit)
		switch {
		case vendored.newFiles == nil:
			state = "no longer in extends"
		case vendored.oldCommit == vendored.newCommit && vendored.isUnchanged:
			state += " (up to date)"
		case vendored.oldCommit != "" && vendored.oldCommit != vendored.newCommit:
			state = abbreviate(vendored.oldCommit) + " -> " + state
		}
		printer.PrintLine(output.Bold.NewCell(origin), output.Plain.FormatCell("  %s  %s", vendored.source, state))
		allFiles := snapshot{}
		maps.Copy(allFiles, vendored.oldFiles)
		maps.Copy(allFiles, vendored.newFiles)
		for _, relativePath := range allFiles.listPaths() {
			oldFile, existed := vendored.oldFiles[relativePath]
			newFile, exists := vendored.newFiles[relativePath]
			verb := output.Yellow.NewCell("  changed  ")
			switch {
			case !existed:
				verb = output.Green.NewCell("  added    ")
			case !exists:
				verb = output.Red.NewCell("  removed  ")
			case isSameFile(oldFile, newFile):
				continue
			}
			printer.PrintLine(verb, output.Plain.NewCell(origin+":"+relativePath))
		}
	}
}

// unignoreFiles adds negated patterns to the owner's .gitignore if git ignores the lock file or a copy, as with the common
// patterns vendor/, lib/ and *.lock, but not the config.
func (p *plan) unignoreFiles(ctx context.Context, printer *output.Printer) error {
	const patterns = "!/" + layout.LockFile + "\n!/" + layout.VendorDir + "/\n!/" + layout.VendorDir + "/**\n__pycache__/\n"
	if len(p.lock.Sources) == 0 {
		return nil
	}
	ignored, _ := worktree.RunGit(ctx, p.owner.Path, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--",
		layout.ConfigFile, layout.LockFile, layout.VendorDir) // outside a repository, nothing is ignored
	change, err := changeset.PlanEdit(filepath.Join(p.owner.Path, ".gitignore"))
	if ignored == "" || strings.HasPrefix(ignored, layout.ConfigFile+"\x00") || strings.Contains(fsutil.NormalizeText(change.Old), patterns) {
		return nil
	}
	if err != nil {
		return err
	}
	if !change.Exists {
		change.New = layout.GitIgnore
	}
	change.AppendLines(patterns)
	change.Verb = "updated"
	return printer.ApplyPlan(changeset.Plan{change})
}
