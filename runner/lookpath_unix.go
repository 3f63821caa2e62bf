//go:build unix

package runner

import "path/filepath"

const (
	defaultPath = "/usr/local/bin:/usr/bin:/bin"
	systemShell = "/bin/sh"
)

func listSearchDirs(_, searchPath string) []string { return filepath.SplitList(searchPath) }

// hasProgramExtension reports whether the extension of a file name makes the file executable.
func hasProgramExtension(string) bool { return false }
