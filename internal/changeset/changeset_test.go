package changeset

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPlanStopsAtConcurrentEdit(t *testing.T) {
	dir := t.TempDir()
	var plan Plan
	for _, name := range []string{"a", "b", "c"} {
		change, err := PlanWrite(filepath.Join(dir, name), "planned")
		requireNoError(t, err)
		plan = append(plan, change)
	}
	requireNoError(t, os.WriteFile(plan[1].Path, []byte("concurrent"), 0o600))
	applied, err := plan.ApplyChanges()
	if d, ok := errors.AsType[*diagnostic.Diagnostic](err); !ok || d.Code != CodeConcurrentEdit || len(applied) != 1 {
		t.Fatalf("applied %d changes with error %v, expected 1 and %s", len(applied), err, CodeConcurrentEdit)
	}
	if content, _ := os.ReadFile(plan[1].Path); string(content) != "concurrent" || fsutil.PathExists(plan[2].Path) {
		t.Errorf("b contains %q, or c was written", content)
	}
}

func TestRemovalDeletesLinkAndEmptyDirectory(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	requireNoError(t, os.WriteFile(target, []byte("shared"), 0o600))
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	change, err := PlanRemoval(link)
	requireNoError(t, err)
	requireNoError(t, change.ApplyChange())
	if fsutil.PathExists(filepath.Dir(link)) || !fsutil.PathExists(target) {
		t.Error("expected the link's directory to be removed and its target to remain")
	}
}
