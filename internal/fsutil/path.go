package fsutil

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	maxSymlinks = 40
	separator   = string(filepath.Separator)
)

// ResolvePath resolves symlinks and ".." in path as the kernel does, also if its last components do not exist.
func ResolvePath(path string) string { return resolveSymlinks(path, new(maxSymlinks)) }

// resolveSymlinks shares remainingLinks among all components, because a symlink that refers to itself twice would
// otherwise take exponential time.
func resolveSymlinks(path string, remainingLinks *int) string {
	if PathExists(path) { // one system call for each missing component, where EvalSymlinks would visit all its ancestors
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
	}
	dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), separator))
	if dir == "" || name == "" || len(path) > 4096 {
		return filepath.Clean(path)
	}
	dir = resolveSymlinks(dir, remainingLinks)
	path = filepath.Join(dir, name)
	if target, err := os.Readlink(path); err == nil && *remainingLinks > 0 {
		*remainingLinks--
		return resolveSymlinks(MakeAbsolute(dir, target), remainingLinks)
	}
	return path
}

// MakeAbsolute resolves path against dir, and "~" against the home directory. It does not clean the result, because
// "link/.." is not the directory that contains the symlink.
func MakeAbsolute(dir, path string) string {
	if runtime.GOOS == "windows" {
		path = ConvertWindowsPath(filepath.VolumeName(dir), path)
	}
	if filepath.IsAbs(path) {
		return path
	}
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return GetHomeDir() + path[1:]
	}
	return dir + separator + path
}

// ConvertWindowsPath converts the Windows path forms that filepath misinterprets: those of Git Bash, Cygwin and WSL
// (/c/project), extended-length paths, and paths relative to the root or the working directory of volume.
func ConvertWindowsPath(volume, path string) string {
	converted := strings.ReplaceAll(path, "/", `\`)
	startsWithDrive := func(text string, next byte) bool {
		return len(text) >= 2 && 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z' && text[1] == next
	}
	afterRoot := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(converted, `\`), `cygdrive\`), `mnt\`)
	switch {
	case strings.HasPrefix(converted, `\\?\UNC\`):
		return `\` + converted[len(`\\?\UNC`):]
	case (strings.HasPrefix(converted, `\\?\`) || strings.HasPrefix(converted, `\\.\`)) && startsWithDrive(converted[4:], ':'):
		return converted[4:]
	case strings.HasPrefix(converted, `\\`):
		return converted
	case strings.HasPrefix(path, "/") && startsWithDrive(afterRoot+`\`, '\\'):
		return strings.ToUpper(afterRoot[:1]) + `:\` + afterRoot[min(2, len(afterRoot)):]
	case strings.HasPrefix(converted, `\`):
		return volume + converted
	case startsWithDrive(converted, ':') && !strings.HasPrefix(converted[2:], `\`) && strings.EqualFold(converted[:2], volume):
		return converted[2:]
	}
	return converted
}

// GetRelativePath returns path relative to dir, with slashes, if it is dir or is below it. Both must be clean. Letter
// case is ignored where the file system ignores it.
func GetRelativePath(dir, path string) (string, bool) {
	prefix := strings.TrimSuffix(dir, separator)
	if dir == "" || len(path) < len(prefix) || len(path) > len(prefix) && path[len(prefix)] != filepath.Separator ||
		!IsSamePath(prefix, path[:len(prefix)]) {
		return "", false
	}
	return strings.TrimPrefix(filepath.ToSlash(path[len(prefix):]), "/"), true
}

// ContainsPath reports whether path is dir or is below it, as GetRelativePath does.
func ContainsPath(dir, path string) bool {
	_, ok := GetRelativePath(dir, path)
	return ok
}

// IsSamePath reports whether the clean paths a and b are equal, or differ only in a letter case that the file system
// ignores. If neither exists, it assumes the default of the operating system.
func IsSamePath(a, b string) bool {
	if a == b || !strings.EqualFold(a, b) {
		return a == b
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA != nil && errB != nil {
		return runtime.GOOS == "windows" || runtime.GOOS == "darwin"
	}
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// GetHomeDir returns the user's home directory, or "" if it is not set.
func GetHomeDir() string {
	home, _ := os.UserHomeDir()
	return home
}

// GetUserDir returns the absolute path in the environment variable, else belowHome within the home directory, else "".
func GetUserDir(variable, belowHome string) string {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	if home := GetHomeDir(); home != "" {
		return filepath.Join(home, belowHome)
	}
	return ""
}
