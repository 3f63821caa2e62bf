package queue

import (
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"hookify/runner"
	"hookify/runner/filelock"
)

const (
	// MaxRunningJobs is the maximum number of a project's jobs that run concurrently.
	MaxRunningJobs = 16
	// pollInterval is how often the scheduler looks for new entries and elapsed debounce delays.
	pollInterval = 50 * time.Millisecond
)

// An Executor runs the jobs that the scheduler selects. Its methods are called concurrently.
type Executor interface {
	// RunJob runs a job with the Dir and Env of command, and returns when it has finished. If isSuperseded is true, a
	// later job has the same DebounceKey. An error means that the job could not start.
	RunJob(command runner.Command, stdin *os.File, isSuperseded bool) error
	// ReportLostJob is called for a job that could not start.
	ReportLostJob(job Job, cause error)
}

// RunScheduler runs the queued jobs until none is left. It returns immediately if another process is doing that. A
// waiting job occupies no process, so neither a lock nor a debounce delay holds up an unrelated job.
func (q Queue) RunScheduler(executor Executor) {
	s := scheduler{Queue: q, executor: executor, loaded: map[string]bool{}, finished: make(chan *entry)}
	// A job that is enqueued just before the lock is released starts no scheduler, so the queue is checked once more.
	for slices.ContainsFunc(q.listEntryPaths(), func(path string) bool { return !s.loaded[path] }) {
		release, isFree, _ := filelock.TryLock(q.getLockPath())
		if !isFree {
			return
		}
		s.loadEntries()
		s.drainQueue()
		release()
	}
}

type scheduler struct {
	Queue
	executor     Executor
	entries      []*entry        // the waiting and running jobs, in queue order
	loaded       map[string]bool // the paths of the entry files that have been read
	runningCount int
	finished     chan *entry
}

func (s *scheduler) drainQueue() {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for len(s.entries) > 0 {
		for s.runningCount < MaxRunningJobs {
			next, isSuperseded := s.selectJob()
			if next == nil {
				break
			}
			next.isRunning = true
			s.runningCount++
			go func() {
				s.runJob(next, isSuperseded)
				s.finished <- next
			}()
		}
		select {
		case done := <-s.finished:
			s.runningCount--
			s.entries = slices.DeleteFunc(s.entries, func(e *entry) bool { return e == done })
		case <-ticker.C:
			s.loadEntries()
		}
	}
}

// loadEntries adds the new entry files to s.entries, and drops the waiting jobs whose file has been deleted.
func (s *scheduler) loadEntries() {
	paths := s.listEntryPaths()
	isDeleted := func(path string, _ bool) bool {
		_, exists := slices.BinarySearch(paths, path)
		return !exists
	}
	maps.DeleteFunc(s.loaded, isDeleted)
	s.entries = slices.DeleteFunc(s.entries, func(e *entry) bool {
		if e.isRunning || s.loaded[e.path] {
			return false
		}
		e.discardInput()
		return true
	})
	for _, path := range paths {
		if s.loaded[path] {
			continue
		}
		s.loaded[path] = true
		if stored := readEntry(path); stored != nil {
			s.entries = append(s.entries, stored)
		}
	}
	slices.SortFunc(s.entries, func(a, b *entry) int { return strings.Compare(a.path, b.path) })
}

// selectJob returns the waiting job to start next, or nil if none can start. Of the jobs that can, it returns the oldest
// one whose first hook has the fewest running jobs, so that one hook's backlog does not delay other hooks.
func (s *scheduler) selectJob() (selected *entry, isSuperseded bool) {
	heldLocks, runningByHook := map[string]bool{}, map[string]int{}
	firstStage := make(map[string]int, len(s.entries)) // by EventID
	debounced := map[string][]*entry{}                 // by DebounceKey
	for _, e := range s.entries {
		if stage, ok := firstStage[e.EventID]; !ok || e.Stage < stage {
			firstStage[e.EventID] = e.Stage
		}
		if e.DebounceKey != "" {
			debounced[e.DebounceKey] = append(debounced[e.DebounceKey], e)
		}
		if e.isRunning {
			runningByHook[e.Hooks[0]]++
			for _, lock := range e.Locks {
				heldLocks[lock] = true
			}
		}
	}
	now := time.Now()
	for _, e := range s.entries {
		sameKey := debounced[e.DebounceKey]
		hasSuccessor := len(sameKey) > 0 && sameKey[len(sameKey)-1] != e
		isBlocked := len(sameKey) > 1 || now.Before(e.NotBefore) ||
			slices.ContainsFunc(e.Locks, func(lock string) bool { return heldLocks[lock] })
		if e.isRunning || e.Stage > firstStage[e.EventID] || isBlocked && !hasSuccessor {
			continue
		}
		if selected == nil || runningByHook[e.Hooks[0]] < runningByHook[selected.Hooks[0]] {
			selected, isSuperseded = e, hasSuccessor
		}
	}
	return selected, isSuperseded
}

// runJob claims e by deleting its input and then its file, so that a job starts at most once, and runs it.
func (s *scheduler) runJob(e *entry, isSuperseded bool) {
	defer e.discardInput()
	stdin, command, err := e.openInput()
	if err == nil {
		defer stdin.Close()
	}
	if err := os.Remove(e.path); err != nil {
		return
	}
	if err == nil {
		err = s.executor.RunJob(command, stdin, isSuperseded)
	}
	if err != nil {
		s.executor.ReportLostJob(e.Job, err)
	}
}
