package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"hookify/internal/changeset"
	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
)

// ApplyFixes alternates RunChecks and the available fixes until no fix succeeds, because one fix can expose another
// diagnostic. A second edit of the same file fails as a concurrent change and is retried in the next round. The error
// joins the failures of the last round.
func ApplyFixes(ctx context.Context, directory string) (*Report, error) {
	const maxRounds = 500
	var fixed []*diagnostic.Diagnostic
	for round := 0; ; round++ {
		report := RunChecks(ctx, directory)
		previousCount := len(fixed)
		var failures error
		for _, d := range report.Diagnostics {
			if d.Fix == nil || round == maxRounds {
				continue
			}
			if err := d.Fix(); err != nil {
				failures = errors.Join(failures, fmt.Errorf("could not fix %s: %w", d.Path, err))
			} else {
				fixed = append(fixed, d)
			}
		}
		if len(fixed) == previousCount {
			report.Fixed = fixed
			return report, failures
		}
	}
}

// newEditFix returns a fix that applies change, or nil if change is nil or has no effect.
func newEditFix(change *changeset.Change) func() error {
	if change == nil || change.New == change.Old {
		return nil
	}
	return change.ApplyChange
}

// newRenameFix returns a fix that renames oldPath to newPath, or nil if newPath exists.
func newRenameFix(oldPath, newPath string) func() error {
	hasConflict := func() bool {
		oldInfo, _ := os.Lstat(oldPath)
		newInfo, err := os.Lstat(newPath)
		return !fsutil.IsNotExist(err) && !os.SameFile(oldInfo, newInfo) // the same file on a case-insensitive file system
	}
	if hasConflict() {
		return nil
	}
	return func() error {
		if hasConflict() {
			return fmt.Errorf("%s already exists", newPath)
		}
		if err := os.MkdirAll(filepath.Dir(newPath), 0o755); err != nil {
			return err
		}
		return os.Rename(oldPath, newPath)
	}
}

// newMergeFix returns a fix that renames oldPath to newPath or, if both are directories, moves the entries of oldPath.
// It returns nil if an entry's name exists in both.
func newMergeFix(oldPath, newPath string) func() error {
	if rename := newRenameFix(oldPath, newPath); rename != nil {
		return rename
	}
	entries, err := os.ReadDir(oldPath)
	info, _ := os.Lstat(oldPath)
	if err != nil || info == nil || !info.IsDir() {
		return nil
	}
	renames := make([]func() error, len(entries))
	for i, entry := range entries {
		renames[i] = newRenameFix(filepath.Join(oldPath, entry.Name()), filepath.Join(newPath, entry.Name()))
		if renames[i] == nil {
			return nil
		}
	}
	return func() error {
		for _, rename := range renames {
			if err := rename(); err != nil {
				return err
			}
		}
		return os.Remove(oldPath)
	}
}
