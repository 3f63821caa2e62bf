package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"hookify/e2e/agent"
	"hookify/e2e/scratch"
)

// workDir holds the hookify binary and every project. It outlives the tests, as background hooks may too.
var workDir string

func TestMain(m *testing.M) {
	build := func(dir string) error { return scratch.InstallPackages(dir, "hookify/cmd/hookify") }
	os.Exit(agent.RunOffline(build, func(dir string) int {
		workDir = dir
		return m.Run()
	}))
}

// registerSourceDependencies lists the module's directories. The go command records that as an input of the test, and so
// invalidates a cached result when the binary's sources change.
func registerSourceDependencies() error {
	return filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("listing the sources: %w", err)
		}
		if entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return nil
	})
}
