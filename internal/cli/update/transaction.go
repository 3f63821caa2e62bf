package update

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"hookify/internal/fsutil"
)

// A transaction replaces and removes files and directories by renaming, so that it can be rolled back.
type transaction struct {
	stagingDirs []string
	renames     []rename
}

type rename struct{ from, to string }

// stageReplacement schedules the replacement of target, a path in the hooks directory hooksPath, with what write creates
// at the path that it is given. If write is nil, target is only removed.
func (t *transaction) stageReplacement(hooksPath, target string, write func(path string) error) error {
	// The staging directory is on the file system of target, and its leading dot hides it from the loader.
	stagingDir, err := os.MkdirTemp(hooksPath, ".update-")
	if err != nil {
		return err
	}
	t.stagingDirs = append(t.stagingDirs, stagingDir)
	if fsutil.PathExists(target) {
		t.renames = append(t.renames, rename{target, filepath.Join(stagingDir, "old")})
	}
	if write == nil {
		return nil
	}
	staged := filepath.Join(stagingDir, "new")
	t.renames = append(t.renames, rename{staged, target})
	return write(staged)
}

// commitRenames performs the staged renames. If one fails, it reverts the earlier ones.
func (t *transaction) commitRenames() (err error) {
	defer func() {
		for _, step := range t.renames {
			_ = os.Remove(filepath.Dir(step.from)) // succeeds only for a directory that is now empty
			_ = os.Remove(filepath.Dir(step.to))
		}
	}()
	for index, step := range t.renames {
		err = os.MkdirAll(filepath.Dir(step.to), 0o755)
		if err == nil {
			err = os.Rename(step.from, step.to)
		}
		if err != nil {
			for _, completed := range slices.Backward(t.renames[:index]) {
				err = errors.Join(err, os.Rename(completed.to, completed.from))
			}
			return err
		}
	}
	return nil
}

func (t *transaction) removeStagingDirs() {
	for _, dir := range t.stagingDirs {
		_ = os.RemoveAll(dir)
	}
}
