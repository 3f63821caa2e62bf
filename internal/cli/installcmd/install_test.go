package installcmd

import (
	"io"
	"io/fs"
	"path/filepath"
	"testing"

	"hookify/internal/cli/output"
	"hookify/internal/store/queue"
	"hookify/internal/workspace"
)

func TestPurgeDeletesInputsOfQueuedJobs(t *testing.T) {
	projectDir, inputDir := t.TempDir(), t.TempDir()
	for _, variable := range []string{"HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, t.TempDir())
	}
	t.Setenv("TMPDIR", inputDir)
	t.Setenv("TMP", inputDir)
	w := workspace.OpenWorkspace(projectDir)
	if err := queue.OpenQueue(w.Store).EnqueueJob(queue.Job{Hooks: []string{"a"}}, "unmasked input"); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		dryRun        bool
		expectedCount int
	}{{true, 1}, {false, 0}} {
		if err := purgeState(output.NewPrinter(io.Discard), w, step.dryRun); err != nil {
			t.Fatal(err)
		}
		fileCount := 0
		err := filepath.WalkDir(inputDir, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				fileCount++
			}
			return err
		})
		if err != nil || fileCount != step.expectedCount {
			t.Errorf("dryRun = %v leaves %d input files (error: %v), expected %d", step.dryRun, fileCount, err, step.expectedCount)
		}
	}
}
