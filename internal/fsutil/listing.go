package fsutil

import (
	"os"
	"path/filepath"
	"strings"
)

// ListPaths returns the sorted paths of the entries in dir whose names end with suffix, or nil if dir cannot be read.
func ListPaths(dir, suffix string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
