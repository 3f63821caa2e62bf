package middleware

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"hookify/dispatch"
	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/hook"
	"hookify/internal/store"
	"hookify/internal/store/session"
	"hookify/runner/filelock"
)

// A testHook invokes an action under the middleware, as a job does.
type testHook struct {
	chain *Chain
	hook  *hook.Hook
	event *event.Event
}

func newTestHook(t *testing.T, eventName string, settings hook.Settings) testHook {
	project := store.Project{Dir: t.TempDir()}
	chain := &Chain{Session: session.OpenSession(project, "s"), Project: project, InJob: true, IsReadOnlyAccess: func(*event.Event) bool { return false }}
	h := &hook.Hook{Name: "h"}
	h.Settings = settings
	h.Timeout = decode.Duration(time.Minute)
	ev, err := event.ParseEvent(`{"hook_event_name":"` + eventName + `"}`)
	if err != nil {
		t.Fatal(err)
	}
	return testHook{chain, h, ev.CopyWithOrigin(event.Origin{Root: t.TempDir()})}
}

func (h testHook) invokeAction(action hook.ActionFunc, files ...string) hook.Result {
	call := &hook.Invocation{Hook: h.hook, Event: h.event, Match: filter.Match{Matched: true, Files: files}}
	return h.chain.ProcessResult(call, h.chain.WrapAction(action).Run(context.Background(), call))
}

// isInvoked reports whether the middleware lets an action run.
func (h testHook) isInvoked() bool {
	return h.invokeAction(func(context.Context, *hook.Invocation) hook.Result { return hook.Result{} }).SkipReason == ""
}

func TestDebouncePassesEachFileToOneRun(t *testing.T) {
	latest := newTestHook(t, "PostToolUse", hook.Settings{Debounce: decode.Duration(time.Second)})
	superseded := latest
	superseded.chain = new(*latest.chain)
	superseded.chain.IsSuperseded = true
	var runs [][]string
	recordFiles := func(_ context.Context, call *hook.Invocation) hook.Result {
		runs = append(runs, call.Match.Files)
		return hook.Result{}
	}
	superseded.invokeAction(recordFiles, "a", "b")
	latest.invokeAction(func(ctx context.Context, call *hook.Invocation) hook.Result {
		superseded.invokeAction(recordFiles, "b", "d") // an event during the run
		return recordFiles(ctx, call)
	}, "c")
	latest.invokeAction(recordFiles, "e")
	if expected := [][]string{{"a", "b", "c"}, {"b", "d", "e"}}; !slices.EqualFunc(runs, expected, slices.Equal) {
		t.Errorf("got %v, expected %v", runs, expected)
	}
}

func TestEverySkipsUntilIntervalElapses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newTestHook(t, "PostToolUse", hook.Settings{Every: hook.Every{Interval: decode.Duration(time.Hour)}})
		for step, expected := range []bool{true, false, false, true, false} {
			if h.isInvoked() != expected {
				t.Errorf("after %d minutes: expected invoked = %v", 25*step, expected)
			}
			time.Sleep(25 * time.Minute)
		}
	})
}

func TestWatchDetectsInPlaceEdits(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for glob, file := range map[string]string{
		"~/notes/*.md": "notes/a.md", "~/*.md": "b.md", "~/todo.txt": "todo.txt", "~/docs": "docs/deep/c", "~/*/x/*.md": "d/x/e.md",
		filepath.ToSlash(home) + "/absolute/**/*.md": "absolute/deep/f.md",
	} {
		var globs filter.Globs
		if err := globs.UnmarshalNode(&decode.Node{Kind: decode.String, Text: glob}); err != nil {
			t.Fatal(err)
		}
		h := newTestHook(t, "PostToolUse", hook.Settings{Watch: globs})
		for _, step := range []struct {
			file, content string
			expected      bool
		}{{file, "1", true}, {"notes/unrelated.txt", glob, false}, {file, "22", true}} {
			path := filepath.Join(home, step.file)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(step.content), 0o600)); err != nil {
				t.Fatal(err)
			}
			if h.isInvoked() != step.expected {
				t.Errorf("%s: after %+v", glob, step)
			}
		}
	}
}

func TestParallelEventsShareOneCount(t *testing.T) {
	for name, test := range map[string]struct {
		event    string
		settings hook.Settings
		expected int32
	}{
		"every":      {"PostToolUse", hook.Settings{Every: hook.Every{Session: true}}, 1},
		"dedupe":     {"PostToolUse", hook.Settings{Dedupe: new(true)}, 1},
		"max_blocks": {"Stop", hook.Settings{}, hook.DefaultMaxBlocks},
	} {
		h := newTestHook(t, test.event, test.settings)
		var deliveryCount atomic.Int32
		var group sync.WaitGroup
		for range 12 {
			group.Go(func() {
				result := h.invokeAction(func(context.Context, *hook.Invocation) hook.Result {
					return hook.Result{Context: event.NewMessages("h", "news")}
				})
				deliveryCount.Add(int32(len(result.Context)))
			})
		}
		group.Wait()
		if deliveryCount.Load() != test.expected {
			t.Errorf("%s: delivered %d times, expected %d", name, deliveryCount.Load(), test.expected)
		}
	}
}

func TestExecutionErrorAtPermissionEventNeverAllows(t *testing.T) {
	for mode, expected := range map[hook.OnError]event.Decision{
		"": event.Ask, hook.AskOnError: event.Ask, hook.DenyOnError: event.Deny, hook.Warn: event.NoDecision, hook.Ignore: event.NoDecision,
	} {
		actual := newTestHook(t, "PreToolUse", hook.Settings{OnError: mode}).invokeAction(func(context.Context, *hook.Invocation) hook.Result {
			result := hook.NewErrorResult("crashed")
			result.Verdict = event.NewVerdict(event.Allow, "h", "fine")
			return result
		})
		if actual.Decision != expected || (actual.Warnings == nil) != (mode == hook.Ignore) {
			t.Errorf("on_error %q: %+v", mode, actual)
		}
	}
}

// A spyContext records calls of Done, which a derived context with a timer makes.
type spyContext struct {
	context.Context
	isObserved bool
}

func (c *spyContext) Done() <-chan struct{} {
	c.isObserved = true
	return c.Context.Done()
}

func TestRuleStartsNoTimerOrGoroutine(t *testing.T) {
	countGoroutines := func() uint64 {
		sample := []metrics.Sample{{Name: "/sched/goroutines-created:goroutines"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	runtime.GC() // starts the collector's own goroutines
	for name, settings := range map[string]hook.Settings{
		"plain": {}, "lock": {Lock: hook.Lock{Own: true}}, "every": {Every: hook.Every{Session: true}}, "watch": {Watch: filter.Globs{{Pattern: "*"}}},
	} {
		h := newTestHook(t, "PreToolUse", settings)
		h.chain.InJob = false
		h.hook.Event = event.PreToolUse
		deny := hook.ActionFunc(func(context.Context, *hook.Invocation) hook.Result {
			return hook.Result{Verdict: event.NewVerdict(event.Deny, "h", "no")}
		})
		tasks := []dispatch.Task{
			{Hook: h.hook, Action: h.chain.WrapAction(deny)},
			{Hook: &hook.Hook{Type: hook.Script, Event: event.PreToolUse}, SkipReason: "disabled"},
		}
		ctx, countBefore := &spyContext{Context: t.Context()}, countGoroutines()
		report := dispatch.RunHooks(ctx, h.event, tasks, dispatch.Options{Deadline: time.Now().Add(time.Hour), ProcessResult: h.chain.ProcessResult})
		if startedCount := countGoroutines() - countBefore; report.Verdict.Decision != event.Deny || ctx.isObserved || startedCount > 0 {
			t.Errorf("%s: decision %v, derived a context: %v, started %d goroutines", name, report.Verdict.Decision, ctx.isObserved, startedCount)
		}
	}
}

func TestRuleTimesOutWaitingForLock(t *testing.T) {
	h := newTestHook(t, "PreToolUse", hook.Settings{Lock: hook.Lock{Name: "shared"}})
	h.chain.InJob = false
	h.hook.Timeout = decode.Duration(20 * time.Millisecond)
	release, err := filelock.AcquireLock(t.Context(), h.chain.Project.GetLockPath("shared"))
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	const expected = `timed out waiting for the lock "shared" after 20ms`
	if failure := h.invokeAction(nil).Failure; failure == nil || failure.Cause != expected {
		t.Errorf("got %+v, expected %q", failure, expected)
	}
}
