package stress

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"hookify/e2e/scratch"
	"hookify/internal/event"
	"hookify/internal/store/queue"
)

// blockingHook holds a lock until the file "go" exists, and then logs its command and the caller's DB_PASSWORD.
const blockingHook = "#!/bin/sh\n# hookify: async = true\n# hookify: lock = 'one'\n" +
	"touch started; until [ -e go ]; do sleep 0.1; done\necho \"$command $DB_PASSWORD\" >>log\n"

func (p *project) countQueuedJobs() int {
	entries, _ := filepath.Glob(filepath.Join(p.getStateDir(), "projects/*/queue/*.json"))
	return len(entries)
}

func (p *project) waitForFile(name string) {
	p.t.Helper()
	p.waitUntil("the file "+name, func() bool {
		matches, _ := filepath.Glob(p.ResolvePath(name))
		return matches != nil
	})
}

func TestLockWaitersUseNoProcessAndStarveNoOtherHook(t *testing.T) {
	jobCount := scaleCount(300)
	p := newProject(t, scratch.Files{
		".hookify/post_tool_use/locked.sh": blockingHook,
		".hookify/post_tool_use/free.toml": "commands = 'last'\nasync = true\nrun = 'touch free'\n",
		".hookify/session_end/end.sh":      "touch ended",
	})
	var expected []string
	for index := range jobCount {
		expected = append(expected, "DB_PASSWORD=eventSecret"+strconv.Itoa(index)+" ls envSecret"+strconv.Itoa(index)+"\n")
	}
	runConcurrently(jobCount, func(index int) {
		cmd := p.newHookifyCommand(p.buildPostToolUse("DB_PASSWORD=eventSecret" + strconv.Itoa(index) + " ls"))
		cmd.Env = append(cmd.Env, "DB_PASSWORD=envSecret"+strconv.Itoa(index))
		p.assertResponse(collectResponse(cmd), "none", "")
	})
	// Simultaneous callers may each start a scheduler, of which all but one exit at once. No job can finish yet.
	p.waitForFile("started")
	p.waitUntil("the waiting jobs to have no processes", func() bool {
		return p.countQueuedJobs() == jobCount-1 && len(p.listProcesses()) <= queue.MaxRunningJobs
	})
	p.sendEvent(p.buildPostToolUse("last"))
	expected = append(expected, "last \n")
	p.sendEvent(p.buildPayload("s", event.Sample{Event: "session_end"}))
	p.waitForFile("free")
	p.waitForFile("ended")
	for _, path := range p.listStateFiles() {
		if content := p.readFile(path); strings.Contains(content, "eventSecret") || strings.Contains(content, "envSecret") {
			t.Fatalf("%s contains a secret", path)
		}
	}

	p.requireNoError(p.WriteFiles(scratch.Files{"go": ""}))
	p.assertNothingLeaked()
	slices.Sort(expected)
	if actual := slices.Sorted(strings.Lines(p.readFile("log"))); !slices.Equal(actual, expected) {
		t.Errorf("%d of %d jobs ran: %.300q", len(actual), len(expected), strings.Join(actual, ""))
	}
}

func TestAsyncTimeoutExcludesWaitingForLock(t *testing.T) {
	p := newProject(t, scratch.Files{
		".hookify/pre_tool_use/holder.toml":  "lock = 'one'\nrun = 'touch started; sleep 3'\n",
		".hookify/post_tool_use/waiter.toml": "lock = 'one'\nasync = true\ntimeout = '2s'\nrun = 'echo >>log'\n",
	})
	holder := p.newHookifyCommand(p.buildPreToolUse("ls"))
	p.requireNoError(holder.Start())
	p.waitForFile("started")
	runConcurrently(3, func(int) { p.sendEvent(p.buildPostToolUse("ls")) })
	p.requireNoError(holder.Wait())
	p.assertNothingLeaked()
	if runCount := len(p.readFile("log")); runCount != 3 {
		t.Errorf("%d of 3 jobs ran", runCount)
	}
}

func TestQueuedJobsSurviveKilledScheduler(t *testing.T) {
	p := newProject(t, scratch.Files{".hookify/post_tool_use/locked.sh": blockingHook})
	for _, command := range []string{"running", "first", "second"} {
		p.sendEvent(p.buildPostToolUse(command))
	}
	p.waitForFile("started")
	for _, pid := range append(p.findProcesses("hookify schedule-jobs"), p.findProcesses("hookify job")...) {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	p.waitForProcessesToExit()

	p.requireNoError(p.WriteFiles(scratch.Files{"go": ""}))
	p.assertResponse(p.sendEvent(p.buildPayload("s", event.Sample{Event: "startup"})), "none", "")
	p.waitForProcessesToExit()
	if actual := p.readFile("log"); actual != "first \nsecond \n" {
		t.Errorf("the jobs logged %q", actual)
	}
	p.assertResponse(collectResponse(p.newCommand("", "hookify", "log", "--failed", "--json")), "none", "job was killed")
}
