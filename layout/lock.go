package layout

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
)

// A Lock is the content of LockFile.
type Lock struct {
	Sources []LockedSource `key:"source"`
}

// A LockedSource pins one copy in VendorDir.
type LockedSource struct {
	Name     string `key:"name" json:"name"`     // the directory in VendorDir
	Source   string `key:"source" json:"source"` // see FormatLockKey
	Commit   string `key:"commit" json:"commit"`
	Checksum string `key:"checksum" json:"checksum"`
}

// FormatLockKey returns the Source under which reference, an element of the extends of parent, is locked. It is the
// reference as written, and for a directory inside a git source that source, "//" and the reference.
func FormatLockKey(parent *HooksDir, reference Reference) string {
	if reference.URL != "" {
		return reference.Text
	}
	return parent.LockKey + "//" + reference.Text
}

// ReadLock reads the lock file of d. A missing file is an empty Lock.
func (d *HooksDir) ReadLock() (lock Lock, err error) {
	path := filepath.Join(d.Path, LockFile)
	table, err := ReadTable(path)
	if fsutil.IsNotExist(err) {
		return lock, nil
	}
	if err == nil {
		err = table.DecodeInto(&lock)
	}
	if err == nil && slices.ContainsFunc(lock.Sources, func(source LockedSource) bool { return source.Name != FormatSourceName(source.Name) }) {
		err = fmt.Errorf("%s has a source with an invalid name", path)
	}
	if err != nil {
		return Lock{}, &diagnostic.Diagnostic{
			Code: CodeSourceNotFetched, Message: diagnostic.SplitErrors(err)[0].Error(), Hint: "run `hookify update` to write the lock file again",
		}
	}
	return lock, nil
}

// FormatTOML returns the text of the lock file.
func (l Lock) FormatTOML() string {
	var text strings.Builder
	text.WriteString("# Written by `hookify update`. Commit it together with " + VendorDir + "/.\n")
	for _, source := range l.Sources {
		fmt.Fprintf(&text, "\n[[source]]\nname = %s\nsource = %s\ncommit = %s\nchecksum = %s\n", decode.QuoteTOML(source.Name),
			decode.QuoteTOML(source.Source), decode.QuoteTOML(source.Commit), decode.QuoteTOML(source.Checksum))
	}
	return text.String()
}

// newLockLocator returns the Locator that finds git sources in the VendorDir of d. It never fetches.
func (d *HooksDir) newLockLocator() Locator {
	readLock := sync.OnceValues(d.ReadLock)
	return func(parent *HooksDir, reference Reference) (Location, error) {
		if reference.URL == "" && parent.LockKey == "" {
			return LocateDirectory(parent, reference)
		}
		lock, err := readLock()
		if err != nil {
			return Location{}, err
		}
		notFetched := &diagnostic.Diagnostic{Code: CodeSourceNotFetched, Message: "it has not been fetched", Hint: "run `hookify update`"}
		if d.Source == hook.User {
			notFetched.Hint = "run `hookify update --user`"
		}
		key := FormatLockKey(parent, reference)
		index := slices.IndexFunc(lock.Sources, func(source LockedSource) bool { return source.Source == key })
		if index < 0 {
			return Location{}, notFetched
		}
		locked := lock.Sources[index]
		dir := filepath.Join(fsutil.ResolvePath(d.Path), VendorDir, locked.Name)
		if FindHooksDir(dir) == "" {
			notFetched.Message = "its copy in " + dir + " is missing"
			return Location{}, notFetched
		}
		return Location{Name: locked.Name, Dir: dir, Limit: dir, LockKey: key, Commit: locked.Commit}, nil
	}
}
