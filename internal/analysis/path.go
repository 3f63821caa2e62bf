package analysis

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"hookify/internal/fsutil"
)

// A location is a working directory.
type location struct {
	path string // absolute and clean; if unknown is set, the last directory that was known, or ""
	// unknown is set after a change to a directory whose name is only known at run time.
	unknown bool
}

func (l location) getKnownPath() string {
	if l.unknown {
		return ""
	}
	return l.path
}

// changeTo returns the location after a change to the directory that word names.
func (l location) changeTo(word Word, dialect Dialect) location {
	if word.Unknown || word.glob != "" || len(l.path)+len(word.Text) > maxPathLength {
		return location{path: l.path, unknown: true}
	}
	return location{
		path:    filepath.Clean(l.resolvePath(word.Text, dialect)),
		unknown: l.unknown && !isRooted(convertSeparators(word.Text, dialect)),
	}
}

// resolvePath returns path made absolute against l, without cleaning it.
func (l location) resolvePath(path string, dialect Dialect) string {
	path = convertSeparators(path, dialect)
	if strings.HasPrefix(path, "~") {
		path = "./" + path // the shell has already expanded an unquoted tilde
	}
	if l.path == "" && !isRooted(path) {
		return path
	}
	return fsutil.MakeAbsolute(l.path, path)
}

// convertSeparators converts a PowerShell path for a system other than Windows, where a drive stands for the root.
func convertSeparators(path string, dialect Dialect) string {
	if dialect != PowerShell || runtime.GOOS == "windows" {
		return path
	}
	path = strings.ReplaceAll(path, `\`, "/")
	if len(path) >= 2 && path[1] == ':' {
		return "/" + strings.TrimPrefix(path[2:], "/")
	}
	return path
}

// isRooted reports whether path is independent of the working directory, except for its volume.
func isRooted(path string) bool {
	return filepath.IsAbs(path) || path != "" && os.IsPathSeparator(path[0])
}

// isStandardDevice reports whether path is a device that stores nothing.
func isStandardDevice(path string) bool {
	name, ok := strings.CutPrefix(path, "/dev/")
	return ok && (containsField("null zero random urandom stdin stdout stderr tty", name) || strings.HasPrefix(name, "fd/"))
}

// buildTargets returns template with the path that word names in l. It returns nothing if no part of word is known,
// and one target for each root if word stands for the results of a search.
func (l location) buildTargets(word Word, dialect Dialect, template Target) []Target {
	if word.origin != nil && word.origin.search != nil && !word.isProcessSubstitution() {
		return word.origin.search.buildTargets(word, l, template)
	}
	text := word.getKnownText()
	if text == "" || text == nonEmptyText || text == "-" || len(text) > maxPathLength || isStandardDevice(text) {
		return nil
	}
	target := template
	target.Uncertain = template.Uncertain || word.Unknown
	target.lexicalPath = l.resolvePath(text, dialect)
	target.Path = filepath.Clean(target.lexicalPath)
	normalized := convertSeparators(text, dialect)
	isRelative := !isRooted(normalized)
	if l.unknown && isRelative {
		target.Path = filepath.Clean(normalized)
		target.Uncertain = true
	}
	if word.glob == "" {
		return []Target{target}
	}
	target.glob = word.glob
	if isRelative {
		target.glob = escapeGlob(filepath.ToSlash(l.path)) + "/" + word.glob
	} else if target.lexicalPath != text {
		target.glob = filepath.ToSlash(target.lexicalPath)
	}
	for strings.Trim(filepath.Base(target.Path), "*") == "" {
		target.Path = filepath.Dir(target.Path)
		target.Contents = true
	}
	return []Target{target}
}
