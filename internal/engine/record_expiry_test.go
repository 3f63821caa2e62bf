package engine

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"hookify/internal/fsutil"
	"hookify/internal/store"
	"hookify/internal/store/journal"
)

func TestOldRecordsAndTemporaryFilesExpire(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("TMP", os.Getenv("TMPDIR"))
	project, old := store.OpenProject("/repo"), time.Now().Add(-15*24*time.Hour)
	isRetained := map[string]bool{
		filepath.Join(project.GetJournalDir(), "2001-01-01.jsonl"): false,
		filepath.Join(os.TempDir(), "hookify-event-a-1"):           false,
		filepath.Join(os.TempDir(), "hookify-notes"):               true,
	}
	for path := range isRetained {
		if fsutil.WriteFile(path, "", 0o600) != nil || os.Chtimes(path, old, old) != nil {
			t.Fatal("cannot create", path)
		}
	}
	expireState(project, journal.GetDefaultLimits())
	for path, expected := range isRetained {
		if fsutil.PathExists(path) != expected {
			t.Errorf("%s exists: %v", path, !expected)
		}
	}
}
