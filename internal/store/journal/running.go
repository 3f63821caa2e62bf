package journal

import (
	"path/filepath"
	"strings"
	"time"

	"hookify/internal/fsutil"
	"hookify/internal/store"
)

// runningDelay is how long a hook runs before it is published, so that fast hooks cost no file operation.
const runningDelay = 250 * time.Millisecond

func getRunningDir(project store.Project) string { return filepath.Join(project.Dir, "running") }

// TrackRunningHook publishes the result of newRecord to FollowRecords from runningDelay after the call until stop is
// called. The record's file is locked while it is valid, so a killed process leaves no hook that appears to run.
func TrackRunningHook(project store.Project, limits Limits, newRecord func() Record) (stop func()) {
	stopped, cleanedUp := make(chan struct{}), make(chan struct{})
	timer := time.AfterFunc(runningDelay, func() {
		defer close(cleanedUp)
		record := newRecord()
		record.Running = true
		remove := storePlaceholder(getRunningDir(project), sanitizeRecord(record, limits))
		<-stopped
		remove()
	})
	return func() {
		if !timer.Stop() {
			close(stopped)
			<-cleanedUp
		}
	}
}

// DeleteStaleRunningFiles deletes the records that killed processes published, and returns the paths of the others.
func DeleteStaleRunningFiles(project store.Project) (livePaths []string) {
	_, livePaths = takeStalePlaceholders(getRunningDir(project))
	return livePaths
}

// A runningWatcher reads each published record once.
type runningWatcher struct {
	project store.Project
	seen    map[string]bool
}

func (w *runningWatcher) readNewLines() (lines [][]byte) {
	seen := map[string]bool{}
	for _, path := range DeleteStaleRunningFiles(w.project) {
		line, _ := fsutil.ReadFile(path, fsutil.MaxConfigSize)
		seen[path] = strings.HasSuffix(line, "\n")
		if seen[path] && !w.seen[path] {
			lines = append(lines, []byte(line))
		}
	}
	w.seen = seen
	return lines
}
