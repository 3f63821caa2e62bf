package journal

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"hookify/internal/fsutil"
	"hookify/internal/store"
	"hookify/runner/filelock"
)

// A running async job or slow hook stores a placeholder record and holds its lock. A placeholder whose lock is free
// belongs to a process that was killed, or to a job that never started.

const lockExtension = ".lock"

// storePlaceholder keeps placeholder locked in dir until remove is called. It does nothing if dir is unavailable.
func storePlaceholder(dir string, placeholder *Record) (remove func()) {
	basePath := filepath.Join(dir, NewID())
	release, acquired, _ := filelock.TryLock(basePath + lockExtension)
	if !acquired {
		return func() {}
	}
	_, _ = fsutil.AppendLine(basePath+extension, placeholder.encodeLine())
	return func() { deletePlaceholder(basePath, release) }
}

// deletePlaceholder removes the lock file last, so a process that locks a new file of that name finds no placeholder.
func deletePlaceholder(basePath string, release func()) {
	_ = os.Remove(basePath + extension)
	release()
	_ = os.Remove(basePath + lockExtension)
}

// takeStalePlaceholders deletes and returns the placeholders in dir whose lock is free, except those of a newer format
// version. Each is returned to one caller only. livePaths are the files of the locked placeholders.
func takeStalePlaceholders(dir string) (records []*Record, livePaths []string) {
	for _, path := range fsutil.ListPaths(dir, extension) {
		basePath := strings.TrimSuffix(path, extension)
		release, isFree, _ := filelock.TryLock(basePath + lockExtension)
		if !isFree {
			livePaths = append(livePaths, path)
			continue
		}
		line, _ := fsutil.ReadFile(path, fsutil.MaxConfigSize)
		var record Record
		err := json.Unmarshal([]byte(line), &record)
		if err == nil && record.Version == store.Version {
			records = append(records, &record)
		}
		if record.Version > store.Version {
			release()
		} else {
			deletePlaceholder(basePath, release)
		}
	}
	return records, livePaths
}

// BeginJob stores placeholder until endJob is called.
func BeginJob(project store.Project, placeholder *Record) (endJob func()) {
	return storePlaceholder(project.GetJobsDir(), placeholder)
}

// AbandonJob stores placeholder for TakeAbandonedJobs to return.
func AbandonJob(project store.Project, placeholder *Record) {
	_ = fsutil.WriteFile(filepath.Join(project.GetJobsDir(), NewID()+extension), string(placeholder.encodeLine()), 0o600)
}

// TakeAbandonedJobs deletes and returns the placeholders of the jobs that are not running.
func TakeAbandonedJobs(project store.Project) []*Record {
	records, _ := takeStalePlaceholders(project.GetJobsDir())
	return records
}
