package update

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestFailedRenameRestoresEarlierTargets(t *testing.T) {
	dir := t.TempDir()
	target := filepath.Join(dir, "vendor", "policy")
	var changes transaction
	err := errors.Join(
		snapshot{"hook.toml": {"old", 0o644}}.writeFiles(target),
		changes.stageReplacement(dir, target, snapshot{"hook.toml": {"new", 0o644}}.writeFiles),
		changes.stageReplacement(dir, filepath.Join(dir, "lock"), func(string) error { return nil }), // creates nothing to rename
	)
	if err != nil {
		t.Fatal(err)
	}
	if changes.commitRenames() == nil {
		t.Fatal("the second replacement succeeded")
	}
	changes.removeStagingDirs()
	content, err := os.ReadFile(filepath.Join(target, "hook.toml"))
	if entries, _ := os.ReadDir(dir); string(content) != "old" || len(entries) != 1 {
		t.Errorf("the target has %q (%v), and its hooks directory %v", content, err, entries)
	}
}
