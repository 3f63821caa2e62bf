package event

import (
	"path/filepath"

	"hookify/internal/fsutil"
)

// PathVariants are two locations of one path: cleaned lexically, and with symbolic links resolved.
type PathVariants struct{ Lexical, Resolved Location }

// A Location is a clean absolute path and, if InRoot is set, the same path relative to Event.Root.
type Location struct {
	Path         string
	RelativePath string // with slashes
	InRoot       bool
}

// GetPathVariants returns the locations of the absolute path. A symbolic link to the root counts as the root.
func (e *Event) GetPathVariants(path string) PathVariants {
	return e.derived.getOrCompute(&e.derived.pathVariants, e.Root+"\x00"+path, func() PathVariants {
		return PathVariants{Lexical: e.locatePath(filepath.Clean(path)), Resolved: e.locatePath(fsutil.ResolvePath(path))}
	})
}

func (e *Event) locatePath(path string) Location {
	rest, ok := fsutil.GetRelativePath(e.Root, path)
	for dir := filepath.Dir(path); !ok && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if fsutil.ResolvePath(dir) == e.Root {
			rest, ok = fsutil.GetRelativePath(dir, path)
		}
	}
	return Location{path, rest, ok}
}
