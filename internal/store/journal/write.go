package journal

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hookify/internal/decode"
	"hookify/internal/fsutil"
	"hookify/internal/store"
	"hookify/runner/filelock"
)

const (
	extension = ".jsonl"
	fileCount = 8 // a file is rotated at Limits.MaxSize / fileCount
)

// Limits is the [log] table of the config.
type Limits struct {
	Keep     decode.Duration `key:"keep" doc:"How long records are retained. The default is 14 days."`
	MaxSize  decode.Size     `key:"max_size" doc:"The maximum size of a project's journal. The default is 100 MiB."`
	Payloads bool            `key:"payloads" doc:"Store each event, masked, so that it can be replayed. The default is true."`
}

// GetDefaultLimits returns the Limits of an empty config.
func GetDefaultLimits() Limits { return Limits{decode.Duration(14 * 24 * time.Hour), 100 << 20, true} }

// AppendRecord appends a masked and truncated copy of record to the journal. It starts a new file each day and when the
// current one is full, and then deletes the files that exceed limits.
func AppendRecord(project store.Project, limits Limits, record *Record) error {
	path, line := getCurrentPath(project), sanitizeRecord(*record, limits).encodeLine()
	previousSize, err := fsutil.AppendLine(path, line)
	if err != nil {
		return err
	}
	fileLimit := int64(limits.MaxSize) / fileCount
	isFull := previousSize+int64(len(line)) >= fileLimit
	if isFull {
		rotateFile(path, fileLimit)
	}
	if isFull || previousSize == 0 {
		PruneFiles(project, limits)
	}
	return nil
}

// HasCurrentFile reports whether the next record of project is appended to an existing file.
func HasCurrentFile(project store.Project) bool { return fsutil.PathExists(getCurrentPath(project)) }

func getCurrentPath(project store.Project) string {
	return filepath.Join(project.GetJournalDir(), time.Now().UTC().Format(time.DateOnly)+extension)
}

// rotateFile renames path if it has reached fileLimit bytes. Writers that have it open continue in the renamed file, so
// no record is lost. The lock ensures that only one of several concurrent writers renames it.
func rotateFile(path string, fileLimit int64) {
	release, acquired, _ := filelock.TryLock(filepath.Join(filepath.Dir(path), "rotate.lock"))
	if !acquired {
		return
	}
	defer release()
	if info, err := os.Stat(path); err != nil || info.Size() < fileLimit {
		return
	}
	// File names must sort by time, so the file of a day that has just ended keeps its name.
	now, base := time.Now().UTC(), strings.TrimSuffix(path, extension)
	rotatedPath := base + now.Format(".150405.000000000") + extension
	if now.Format(time.DateOnly) == filepath.Base(base) && !fsutil.PathExists(rotatedPath) {
		_ = os.Rename(path, rotatedPath)
	}
}

// listFiles returns the paths of the journal files, newest first.
func listFiles(project store.Project) []string {
	paths := fsutil.ListPaths(project.GetJournalDir(), extension)
	slices.Reverse(paths)
	return paths
}

// PruneFiles deletes the journal files that are older than limits.Keep, and those that leave the current file no room to
// fill within limits.MaxSize.
func PruneFiles(project store.Project, limits Limits) {
	remaining := int64(limits.MaxSize) - int64(limits.MaxSize)/fileCount
	for index, path := range listFiles(project) {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		remaining -= info.Size()
		if remaining < 0 && index > 0 || time.Since(info.ModTime()) > time.Duration(limits.Keep) {
			_ = os.Remove(path)
		}
	}
}
