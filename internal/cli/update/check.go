package update

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/layout"
)

// CodeLockMismatch reports a lock file that does not match the vendor directory or extends.
const CodeLockMismatch diagnostic.Code = "lock_mismatch"

// CheckVendoredSources compares the lock file of owner with its vendor directory and with the sources that are in use. It
// needs no network. A source that cannot be opened is reported by its own Err.
func CheckVendoredSources(owner *layout.HooksDir) (mismatches []*diagnostic.Diagnostic) {
	addMismatch := func(path, format string, args ...any) {
		mismatch := &diagnostic.Diagnostic{
			Code: CodeLockMismatch, Path: path, Name: owner.GetNameOfPath(path), Message: fmt.Sprintf(format, args...), Hint: "run `hookify update`",
		}
		if owner.Source == hook.User {
			mismatch.Hint = "run `hookify update --user`"
		}
		mismatches = append(mismatches, mismatch)
	}
	lockPath := filepath.Join(owner.Path, layout.LockFile)
	lock, err := owner.ReadLock()
	if err != nil {
		addMismatch(lockPath, "the lock file is invalid")
	}
	hasSourceError := slices.ContainsFunc(owner.ListWithInherited(), func(dir *layout.HooksDir) bool { return dir.Err != nil })
	for _, locked := range lock.Sources {
		path := getVendorPath(owner, locked.Name)
		files, err := readCopy(owner, locked.Name)
		switch {
		case hasSourceError && fsutil.IsNotExist(err):
		case err != nil:
			addMismatch(path, "cannot read the copy of %s: %s", locked.Source, diagnostic.ConvertErrors(err)[0].Message)
		case files.computeChecksum() != locked.Checksum:
			addMismatch(path, "the copy of %s differs from its checksum in %s", locked.Source, layout.LockFile)
		case !hasSourceError && !slices.ContainsFunc(owner.Inherited, func(dir *layout.HooksDir) bool { return dir.Path == fsutil.ResolvePath(path) }):
			addMismatch(lockPath, "%s is locked, but is no longer in extends", locked.Source)
		}
	}
	return mismatches
}

// checkLocalSources returns an error for each symlink that leaves one of sources that is read in place.
func checkLocalSources(sources []*layout.HooksDir) (errs error) {
	for _, source := range sources {
		if source.LockKey != "" || source.Path == "" {
			continue
		}
		_ = filepath.WalkDir(source.Path, func(path string, entry fs.DirEntry, err error) error {
			relativePath, _ := fsutil.GetRelativePath(source.Path, path)
			switch {
			case err != nil || relativePath == "": // loading reports an unreadable directory that matters
			case isExcludedFromCopy(relativePath, entry.IsDir()):
				if entry.IsDir() {
					return fs.SkipDir
				}
			case entry.Type()&fs.ModeSymlink != 0:
				errs = errors.Join(errs, source.CheckSymlink(path))
			}
			return nil
		})
	}
	return errs
}
