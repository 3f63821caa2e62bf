// Package queue is a project's on-disk queue of async jobs, and the scheduler that runs them in a bounded number of
// processes.
//
// A queued job is two files. Its entry, in the state directory, holds only names. Its input, a private temporary file,
// holds the event and the caller's environment, which may contain secrets, and is deleted when the job starts. The entry
// exists for as long as the input has content, so DeleteInputs finds every input that a killed process has left.
package queue

import (
	"bufio"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"hookify/internal/fsutil"
	"hookify/internal/store"
	"hookify/runner"
	"hookify/runner/filelock"
)

// A Job is a group of one event's async hooks that one process runs.
type Job struct {
	EventID string   `json:"id"` // the ID of the event's journal record
	Host    string   `json:"host,omitzero"`
	Event   string   `json:"event,omitzero"`
	Session string   `json:"session,omitzero"`
	Agent   string   `json:"agent,omitzero"`
	Hooks   []string `json:"hooks"`

	// Stage orders the jobs of one event: a job starts after those with a lower Stage have finished.
	Stage int `json:"stage,omitzero"`
	// Locks identifies the locks that the hooks acquire. Jobs that share one run one at a time.
	Locks []string `json:"locks,omitempty"`
	// DebounceKey, if not empty, makes the job supersede the waiting jobs with the same key, and delays it until NotBefore.
	DebounceKey string    `json:"debounce_key,omitzero"`
	NotBefore   time.Time `json:"not_before,omitzero"`
}

// An entry is the stored form of a Job.
type entry struct {
	Version int `json:"v"`
	Job
	InputPath string `json:"input"`

	path      string // of the entry's file; paths sort in queue order
	isRunning bool
}

const entryExtension = ".json"

// A Queue is the queue of one project.
type Queue struct{ dir string }

// OpenQueue returns the queue of project.
func OpenQueue(project store.Project) Queue { return Queue{filepath.Join(project.Dir, "queue")} }

// EnqueueJob stores job. Its process will have this process's environment and working directory, and input as stdin.
func (q Queue) EnqueueJob(job Job, input ...string) error {
	if err := os.MkdirAll(q.dir, 0o700); err != nil {
		return err
	}
	inputFile, err := runner.CreateHandoffFile()
	if err != nil {
		return err
	}
	stagingPath := filepath.Join(q.dir, fmt.Sprintf("%020d-%04d-%s", time.Now().UnixNano(), job.Stage, filepath.Base(inputFile.Name())))
	content, err := json.Marshal(entry{Version: store.Version, Job: job, InputPath: inputFile.Name()})
	if err == nil {
		err = os.WriteFile(stagingPath, append(content, '\n'), 0o600) // fsutil.WriteFile would add an fsync to the event's latency
	}
	if err == nil {
		dir, _ := os.Getwd()
		contextLine := strconv.Quote(strings.Join(append([]string{dir}, os.Environ()...), "\x00")) + "\n"
		err = runner.WriteChunks(inputFile, append([]string{contextLine}, input...))
	}
	err = errors.Join(err, inputFile.Close())
	if err == nil {
		err = os.Rename(stagingPath, stagingPath+entryExtension)
	}
	if err != nil {
		_ = os.Remove(inputFile.Name())
		_ = os.Remove(stagingPath)
	}
	return err
}

// DeleteInputs deletes the inputs of the jobs that have been queued for minAge or longer, in whichever temporary
// directory they are. The next scheduler reports those jobs as lost.
func (q Queue) DeleteInputs(minAge time.Duration) {
	for _, path := range fsutil.ListPaths(q.dir, "") {
		if info, err := os.Lstat(path); err != nil || path == q.getLockPath() || time.Since(info.ModTime()) < minAge {
			continue
		}
		if stored := readEntry(path); stored != nil {
			stored.discardInput()
		}
		if !strings.HasSuffix(path, entryExtension) { // EnqueueJob was killed
			_ = os.Remove(path)
		}
	}
}

// openInput deletes the input file of e, and returns it positioned at the job's stdin, with the job's directory and
// environment. If the directory no longer exists, command.Dir is empty.
func (e *entry) openInput() (stdin *os.File, command runner.Command, err error) {
	stdin, err = runner.OpenHandoffFile(e.InputPath)
	if err != nil {
		return nil, command, err
	}
	_ = os.Remove(e.InputPath) // Windows refuses while the file is open; discardInput retries
	line, readErr := bufio.NewReader(stdin).ReadString('\n')
	context, quoteErr := strconv.Unquote(strings.TrimSuffix(line, "\n"))
	_, seekErr := stdin.Seek(int64(len(line)), io.SeekStart)
	if err := errors.Join(readErr, quoteErr, seekErr); err != nil {
		_ = stdin.Close()
		return nil, command, fmt.Errorf("read %s: %w", e.InputPath, err)
	}
	fields := strings.Split(context, "\x00")
	command.Env = fields[1:]
	if fsutil.PathExists(fields[0]) {
		command.Dir = fields[0]
	}
	return stdin, command, nil
}

func (e *entry) discardInput() { _ = os.Remove(e.InputPath) }

// listEntryPaths returns the files of the waiting jobs, in queue order.
func (q Queue) listEntryPaths() []string { return fsutil.ListPaths(q.dir, entryExtension) }

// readEntry returns the entry in the file at path, or nil if it is corrupt or has another version. A corrupt one is deleted.
func readEntry(path string) *entry {
	stored := &entry{path: path}
	content, _ := fsutil.ReadFile(path, fsutil.MaxConfigSize)
	if json.Unmarshal([]byte(content), stored) == nil && stored.Version == store.Version && len(stored.Hooks) > 0 {
		return stored
	}
	if stored.Version <= store.Version {
		_ = os.Remove(path)
	}
	return nil
}

// NeedsScheduler reports whether jobs are waiting and no process is in RunScheduler.
func (q Queue) NeedsScheduler() bool {
	if !fsutil.PathExists(q.dir) {
		return false
	}
	release, isFree, _ := filelock.TryLock(q.getLockPath())
	if !isFree {
		return false
	}
	release()
	return q.listEntryPaths() != nil
}

func (q Queue) getLockPath() string { return filepath.Join(q.dir, "scheduler.lock") }
