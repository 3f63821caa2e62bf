package queue

import (
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"hookify/internal/fsutil"
	"hookify/internal/store"
	"hookify/runner"
)

// An execution is one run of a job, whose input is its name. Times are relative to the start of the test.
type execution struct {
	start, end   time.Duration
	isSuperseded bool
	command      runner.Command
}

// A fakeExecutor takes one second for each job that is not superseded.
type fakeExecutor struct {
	t     *testing.T
	queue Queue
	epoch time.Time

	mutex      sync.Mutex
	executions map[string]execution
	lostJobs   []Job
}

func newFakeExecutor(t *testing.T) *fakeExecutor {
	t.Setenv("TMPDIR", t.TempDir())
	return &fakeExecutor{t: t, queue: OpenQueue(store.Project{Dir: t.TempDir()}), epoch: time.Now(), executions: map[string]execution{}}
}

func (f *fakeExecutor) RunJob(command runner.Command, stdin *os.File, isSuperseded bool) error {
	name, err := io.ReadAll(stdin)
	start := time.Since(f.epoch)
	if !isSuperseded {
		time.Sleep(time.Second)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if _, isRepeated := f.executions[string(name)]; isRepeated {
		f.t.Errorf("%s ran twice", name)
	}
	f.executions[string(name)] = execution{start, time.Since(f.epoch), isSuperseded, command}
	return err
}

func (f *fakeExecutor) ReportLostJob(job Job, _ error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.lostJobs = append(f.lostJobs, job)
}

// enqueueJob enqueues job under name. Its EventID and hook default to name.
func (f *fakeExecutor) enqueueJob(name string, job Job) {
	if job.EventID == "" {
		job.EventID = name
	}
	if job.Hooks == nil {
		job.Hooks = []string{name}
	}
	if err := f.queue.EnqueueJob(job, name); err != nil {
		f.t.Fatal(err)
	}
	time.Sleep(time.Microsecond) // the fake clock orders the entries
}

func TestWaitingJobsDoNotDelayUnrelatedJob(t *testing.T) {
	for name, test := range map[string]struct {
		job      Job
		maxDelay time.Duration
	}{
		"lock":     {Job{Locks: []string{"shared"}}, time.Millisecond},
		"debounce": {Job{DebounceKey: "key"}, time.Millisecond},
		"backlog":  {Job{Hooks: []string{"busy"}}, time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			f := newFakeExecutor(t)
			if test.job.DebounceKey != "" {
				test.job.NotBefore = time.Now().Add(time.Minute)
			}
			for index := range 3 * MaxRunningJobs {
				f.enqueueJob(strconv.Itoa(index), test.job)
			}
			f.enqueueJob("unrelated", Job{})
			f.queue.RunScheduler(f)
			if start := f.executions["unrelated"].start; len(f.executions) != 3*MaxRunningJobs+1 || start > test.maxDelay {
				t.Errorf("%s: %d jobs ran, and the unrelated one started after %v", name, len(f.executions), start)
			}
		})
	}
}

// TestRandomJobsSatisfyConstraints enqueues jobs while schedulers come and go.
func TestRandomJobsSatisfyConstraints(t *testing.T) {
	for seed := range uint64(5) {
		synctest.Test(t, func(t *testing.T) {
			f, random, jobs := newFakeExecutor(t), rand.New(rand.NewPCG(seed, 1)), map[string]Job{}
			var schedulers sync.WaitGroup
			lastDebounced := ""
			for eventIndex := range 40 {
				for stage := range 1 + random.IntN(3) {
					name, job := strconv.Itoa(len(jobs)), Job{EventID: strconv.Itoa(eventIndex), Stage: stage}
					switch random.IntN(5) {
					case 0:
						job.Locks = []string{strconv.Itoa(random.IntN(2))}
					case 1:
						job.DebounceKey, job.NotBefore = "key", time.Now().Add(200*time.Millisecond)
						job.Locks = []string{"key"}
						lastDebounced = name
					}
					jobs[name] = job
					f.enqueueJob(name, job)
				}
				if f.queue.NeedsScheduler() {
					schedulers.Go(func() { f.queue.RunScheduler(f) })
				}
				if random.IntN(20) == 0 {
					time.Sleep(time.Duration(random.IntN(20)) * time.Second)
				}
			}
			schedulers.Wait()
			if len(f.executions) != len(jobs) || f.executions[lastDebounced].isSuperseded {
				t.Fatalf("seed %d: %d of %d jobs ran; the last debounced one: %+v", seed, len(f.executions), len(jobs), f.executions[lastDebounced])
			}
			assertConstraints(t, f, jobs)
		})
	}
}

func assertConstraints(t *testing.T, f *fakeExecutor, jobs map[string]Job) {
	for name, run := range f.executions {
		job, runningCount := jobs[name], 0
		if !run.isSuperseded && f.epoch.Add(run.start).Before(job.NotBefore) {
			t.Errorf("%s started before its debounce delay", name)
		}
		for otherName, other := range f.executions {
			isConcurrent := other.start <= run.start && run.start < other.end
			if isConcurrent {
				runningCount++
			}
			if isConcurrent && name != otherName && !run.isSuperseded && job.Locks != nil && slices.Equal(job.Locks, jobs[otherName].Locks) {
				t.Errorf("%s and %s held one lock", name, otherName)
			}
			if job.EventID == jobs[otherName].EventID && jobs[otherName].Stage < job.Stage && run.start < other.end {
				t.Errorf("%s started before the earlier stage %s finished", name, otherName)
			}
		}
		if runningCount > MaxRunningJobs {
			t.Errorf("%d jobs ran concurrently", runningCount)
		}
	}
}

func TestEnvironmentReachesJobButNotStateDirectory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFakeExecutor(t)
		const value = "s3cret\n\"\xff"
		t.Setenv("QUEUE_TOKEN", value)
		f.enqueueJob("s3cret input", Job{EventID: "id", Hooks: []string{"hook"}})
		t.Setenv("QUEUE_TOKEN", "other")
		if content, _ := os.ReadFile(f.queue.listEntryPaths()[0]); strings.Contains(string(content), "s3cret") {
			t.Errorf("the entry is %s", content)
		}
		f.queue.RunScheduler(f)
		dir, _ := os.Getwd()
		if command := f.executions["s3cret input"].command; command.GetEnv("QUEUE_TOKEN") != value || command.Dir != dir {
			t.Errorf("got %q in %q", command.GetEnv("QUEUE_TOKEN"), command.Dir)
		}
		if leftovers, _ := os.ReadDir(os.TempDir()); len(leftovers) > 0 || f.queue.NeedsScheduler() {
			t.Errorf("files remain: %v", leftovers)
		}
	})
}

func TestDamagedJobsDoNotBlockQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFakeExecutor(t)
		f.enqueueJob("lost", Job{})
		readEntry(f.queue.listEntryPaths()[0]).discardInput()
		f.enqueueJob("intact", Job{})
		for name, content := range map[string]string{"0-corrupt.json": "{", "0-future.json": `{"v":99}`} {
			if err := os.WriteFile(filepath.Join(f.queue.dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		f.queue.RunScheduler(f)
		ran, remaining := slices.Collect(maps.Keys(f.executions)), f.queue.listEntryPaths()
		if !slices.Equal(ran, []string{"intact"}) || len(f.lostJobs) != 1 || !slices.Equal(remaining, []string{filepath.Join(f.queue.dir, "0-future.json")}) {
			t.Errorf("ran %v, lost %v, remaining %v", ran, f.lostJobs, remaining)
		}
	})
}

func TestDeleteInputsFindsFilesOfKilledProcesses(t *testing.T) {
	f := newFakeExecutor(t)
	inputDir := os.TempDir()
	for _, name := range []string{"unscheduled", "staged", "recent"} {
		f.enqueueJob(name, Job{})
	}
	paths, twoDaysAgo := f.queue.listEntryPaths(), time.Now().Add(-48*time.Hour)
	unscheduled, staged := paths[0], paths[1]
	stagingPath := strings.TrimSuffix(staged, entryExtension)
	err := errors.Join(os.Chtimes(unscheduled, twoDaysAgo, twoDaysAgo), os.Chtimes(staged, twoDaysAgo, twoDaysAgo), os.Rename(staged, stagingPath))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", t.TempDir())
	f.queue.DeleteInputs(runner.TempRetention)
	if inputs, _ := os.ReadDir(inputDir); len(inputs) != 1 || fsutil.PathExists(stagingPath) {
		t.Errorf("the inputs are %v, and the staged entry exists: %v", inputs, fsutil.PathExists(stagingPath))
	}
	f.queue.RunScheduler(f)
	if _, ran := f.executions["recent"]; !ran || len(f.executions) != 1 || len(f.lostJobs) != 1 || f.lostJobs[0].EventID != "unscheduled" {
		t.Errorf("ran %v, lost %v", slices.Collect(maps.Keys(f.executions)), f.lostJobs)
	}
}
