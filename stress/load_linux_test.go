package stress

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"hookify/e2e/scratch"
	"hookify/internal/event"
)

const callerCount = 32

// runConcurrently calls do with each index below n, from callerCount goroutines.
func runConcurrently(n int, do func(i int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for range callerCount {
		group.Go(func() {
			for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
				do(i)
			}
		})
	}
	group.Wait()
}

// countingHook loses an increment if two runs overlap.
const countingHook = `lock = "counter"
timeout = "9m"
run = ["sh", "-c", 'read n <count; echo $((n + 1)) >count']
`

func TestManyEventsFromManyCallers(t *testing.T) {
	const sessions, cycle = 7, 25
	events := scaleCount(2500)
	p := newProject(t, scratch.Files{
		"count":                              "0\n",
		".hookify/config.toml":               fmt.Sprintf("[log]\nmax_size = %d\n", events*1700),
		".hookify/pre_tool_use/ask.toml":     "commands = 'deploy'\nask = 'sure about {{command}}?'\n",
		".hookify/pre_tool_use/script.sh":    "#!/bin/sh\n# hookify: commands = 'drop'\necho \"not $command.\" >&2; exit 2\n",
		".hookify/pre_tool_use/count.toml":   "commands = 'count'\n" + countingHook,
		".hookify/post_tool_use/count.toml":  "commands = 'count'\nasync = true\n" + countingHook,
		".hookify/post_tool_use/report.sh":   "#!/bin/sh\n# hookify: commands = 'report'\n# hookify: async = true\necho \"<<$command>>\" >&2; exit 2\n",
		".hookify/post_tool_use/linter.toml": "paths = '*.go'\ndebounce = '200ms'\nrun = 'echo \"$HOOKIFY_FILES\" >>linted'\n",
	})
	var mutex sync.Mutex
	var modelContext strings.Builder
	sendSample := func(session int, sample event.Sample) response {
		actual := p.sendEvent(p.buildPayload("s"+strconv.Itoa(session), sample))
		mutex.Lock()
		defer mutex.Unlock()
		_, stdout, _ := strings.Cut(actual.text, `"hookSpecificOutput":`) // a denial writes to stderr first
		modelContext.WriteString(gjson.Get(stdout, "additionalContext").Str)
		return actual
	}
	start := time.Now()
	runConcurrently(events, func(i int) {
		n := strconv.Itoa(i)
		sample, decision, expectedText := event.Sample{Event: "pre_tool_use", Command: "ls " + n}, "none", ""
		switch i % cycle {
		case 0:
			sample = event.Sample{Event: "post_tool_use", Command: "count " + n}
		case 1:
			sample = event.Sample{Event: "post_tool_use", Command: "report " + n}
		case 2:
			sample = event.Sample{Event: "post_tool_use", File: n + ".go"}
		case 3:
			sample.Command = "count " + n
		case 4:
			sample.Command, decision, expectedText = "drop "+n, "deny", "not drop "+n+"."
		case 5, 6, 7:
			sample.Command, decision, expectedText = "deploy "+n, "ask", "deploy "+n+"?"
		case 8, 9, 10, 11, 12:
			sample.Command, decision, expectedText = "git push -f "+n, "deny", "no force"
		}
		p.assertResponse(sendSample(i%sessions, sample), decision, expectedText)
	})
	responseDuration := time.Since(start)
	p.assertNothingLeaked()
	totalDuration, each := time.Since(start), events/cycle

	records, truncatedCount := p.readRecords()
	summaries, jobs := map[string]int{}, map[string]int{}
	for _, record := range records {
		if record.HasFailure() {
			t.Errorf("a hook failed: %+v", record)
		}
		if record.Background {
			jobs[record.ID]++
		} else {
			summaries[record.Summary]++
		}
	}
	if len(summaries) != events || len(jobs) != 3*each || len(records) != events+3*each || truncatedCount > 0 {
		t.Errorf("%d records, of %d events and %d jobs; %d truncated", len(records), len(summaries), len(jobs), truncatedCount)
	}
	if len(p.listJournalFiles()) < 3 {
		t.Errorf("the journal has hardly rotated: %v", p.listJournalFiles())
	}
	if count := p.readFile("count"); count != fmt.Sprintln(2*each) {
		t.Errorf("the count under the lock is %s, expected %d", count, 2*each)
	}
	for session := range sessions {
		sendSample(session, event.Sample{Event: "pre_request"})
	}
	linted := strings.Fields(p.readFile("linted"))
	for i := 0; i < events; i += cycle {
		if times := strings.Count(modelContext.String(), fmt.Sprintf("<<report %d>>", i+1)); times != 1 {
			t.Errorf("report %d was delivered %d times", i+1, times)
		}
		if !slices.Contains(linted, filepath.Join(p.Root, fmt.Sprint(i+2, ".go"))) {
			t.Errorf("%d.go was not linted", i+2)
		}
	}
	if len(linted) != each {
		t.Errorf("%d files were linted, expected %d", len(linted), each)
	}
	t.Logf("%d events processed in %v; %d jobs done after %v; %d records in %d files",
		events, responseDuration, len(jobs), totalDuration, len(records), len(p.listJournalFiles()))
}

func TestJobsBeyondLimitWaitAndAllRun(t *testing.T) {
	const jobs, bound = 48, 16
	p := newProject(t, scratch.Files{
		".hookify/post_tool_use/slow.sh": "#!/bin/sh\n# hookify: async = true\necho x >>started\nuntil [ -e go ]; do sleep 0.2; done\n",
	})
	runConcurrently(jobs, func(int) { p.assertResponse(p.sendEvent(p.buildPostToolUse("ls")), "none", "") })
	countStarted := func() int { return strings.Count(p.readFile("started"), "x") }
	p.waitUntil("the slots to fill", func() bool {
		return p.countQueuedJobs() == jobs-bound && countStarted() >= bound
	})
	if countStarted() != bound {
		t.Errorf("%d hooks run at once", countStarted())
	}
	p.requireNoError(p.WriteFiles(scratch.Files{"go": ""}))
	p.assertNothingLeaked()
	if countStarted() != jobs {
		t.Errorf("%d of %d jobs ran", countStarted(), jobs)
	}
}

func TestSupersededDebounceJobsFinishImmediately(t *testing.T) {
	p := newProject(t, scratch.Files{".hookify/post_tool_use/lint.toml": "debounce = '1h'\nrun = 'true'\n"})
	runConcurrently(callerCount, func(int) { p.sendEvent(p.buildPostToolUse("ls")) })
	p.waitUntil("one job and the scheduler to be left", func() bool { return p.countQueuedJobs() == 1 && len(p.listProcesses()) == 1 })
}
