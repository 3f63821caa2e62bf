package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/rawjson"
)

func newTestEvent(t *testing.T, name event.Name) *event.Event {
	t.Helper()
	payload, _ := event.Sample{Event: string(name), Command: "ls"}.BuildPayload("/project")
	ev, err := event.ParseEvent(payload.FormatJSON())
	if err != nil {
		t.Fatal(err)
	}
	return ev
}

// generateTasks returns scripts that decide, add context and rewrite, each after a delay that differs in every run.
func generateTasks(random *rand.Rand) (tasks []Task) {
	for index := range 1 + random.IntN(8) {
		name, decision, rewrites := fmt.Sprint("h", index), event.Decision(random.IntN(8)%5), random.IntN(4) == 0
		tasks = append(tasks, Task{
			Hook: &hook.Hook{
				Name: name, Type: hook.Script, Event: event.PreToolUse, Source: hook.Source(random.IntN(2)), Stage: hook.Stage{Number: random.IntN(3)},
			},
			Action: hook.ActionFunc(func(_ context.Context, call *hook.Invocation) (result hook.Result) {
				for range rand.IntN(20) {
					runtime.Gosched()
				}
				result.Verdict = event.NewVerdict(decision, name, "because")
				result.Context = event.NewMessages(name, name)
				if rewrites {
					result.Input = call.Event.Input.SetString("command", name).FormatJSON()
				}
				return result
			}),
		})
	}
	return tasks
}

func TestMergeIsDeterministicAndAllowsOnlyWhatAHookAllowed(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 1000 {
		tasks, ev := generateTasks(random), newTestEvent(t, event.PreToolUse)
		report := RunHooks(t.Context(), ev, slices.Clone(tasks), Options{})
		if second := RunHooks(t.Context(), ev, slices.Clone(tasks), Options{}); !reflect.DeepEqual(report.Verdict, second.Verdict) {
			t.Fatalf("first run %+v, second run %+v", report.Verdict, second.Verdict)
		}
		finalCommand, approved := report.Event.GetCommand(), false
		for _, result := range report.Results {
			if result.Decision > report.Verdict.Decision {
				t.Fatalf("%s decided %v, but the merged decision is %v", result.Hook.Name, result.Decision, report.Verdict.Decision)
			}
			checkedCommand := cmp.Or(rawjson.ParseMembers(result.Input).GetString("command"), result.Event.GetCommand())
			approved = approved || result.Decision == event.Allow && checkedCommand == finalCommand
			if result.SkipReason != "" && !slices.ContainsFunc(report.Results, func(other *HookResult) bool {
				return other.Decision == event.Deny && other.Hook.Source == result.Hook.Source && other.Hook.Stage.Number < result.Hook.Stage.Number
			}) {
				t.Fatalf("%s was skipped without an earlier block in its hooks directory", result.Hook.Name)
			}
		}
		if report.Verdict.Decision == event.Allow && !approved {
			t.Fatalf("%q was allowed, but no hook allowed that command", finalCommand)
		}
	}
}

func TestStageRunsInParallelUpToMaxParallel(t *testing.T) {
	var mutex sync.Mutex
	runningCount, peakCount, limitReached := 0, 0, make(chan struct{})
	signalLimit := sync.OnceFunc(func() { close(limitReached) })
	action := hook.ActionFunc(func(context.Context, *hook.Invocation) hook.Result {
		mutex.Lock()
		runningCount++
		peakCount = max(peakCount, runningCount)
		if runningCount == MaxParallel {
			signalLimit()
		}
		mutex.Unlock()
		<-limitReached
		mutex.Lock()
		defer mutex.Unlock()
		runningCount--
		return hook.Result{}
	})
	tasks := slices.Repeat([]Task{{Hook: &hook.Hook{Type: hook.Script, Event: event.PostToolUse}, Action: action}}, 3*MaxParallel)
	RunHooks(t.Context(), newTestEvent(t, event.PostToolUse), tasks, Options{})
	if peakCount != MaxParallel {
		t.Errorf("%d hooks ran concurrently, expected %d", peakCount, MaxParallel)
	}
}

func TestPanicAndMissedDeadlineAreExecutionErrors(t *testing.T) {
	for _, testCase := range []struct {
		deadline      time.Time
		expectedCause string
		expectedRuns  int32
	}{
		{time.Time{}, "crashed hookify: oops", 2},
		{time.Now().Add(-time.Second), "did not start before the host's deadline", 0},
	} {
		var runCount atomic.Int32
		action := hook.ActionFunc(func(context.Context, *hook.Invocation) hook.Result {
			runCount.Add(1)
			panic("oops")
		})
		tasks := slices.Repeat([]Task{{Hook: &hook.Hook{Type: hook.Script, Event: event.PreToolUse}, Action: action}}, 2)
		for _, result := range RunHooks(t.Context(), newTestEvent(t, event.PreToolUse), tasks, Options{Deadline: testCase.deadline}).Results {
			if result.Failure.Cause != testCase.expectedCause {
				t.Errorf("got %q, expected %q", result.Failure.Cause, testCase.expectedCause)
			}
		}
		if runCount.Load() != testCase.expectedRuns {
			t.Errorf("the action ran %d times, expected %d", runCount.Load(), testCase.expectedRuns)
		}
	}
}

func TestDenyOnOriginalInputSurvivesARewrite(t *testing.T) {
	rewrite := hook.ActionFunc(func(context.Context, *hook.Invocation) hook.Result {
		return hook.Result{Input: `{"command":"wrapper ls"}`}
	})
	guard := hook.ActionFunc(func(_ context.Context, call *hook.Invocation) (result hook.Result) {
		if call.Event.GetCommand() == "ls" {
			result.Verdict = event.NewVerdict(event.Deny, "guard", "no")
		}
		return result
	})
	tasks := []Task{
		{Hook: &hook.Hook{Type: hook.Script, Event: event.PreToolUse, Stage: hook.Stage{Number: 1}}, Action: rewrite},
		{Hook: &hook.Hook{Type: hook.Script, Event: event.PreToolUse, Stage: hook.Stage{Number: 2}}, Action: guard},
	}
	if report := RunHooks(t.Context(), newTestEvent(t, event.PreToolUse), tasks, Options{}); report.Verdict.Decision != event.Deny {
		t.Errorf("got %v, expected deny", report.Verdict.Decision)
	}
}
