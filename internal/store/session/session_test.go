package session

import (
	"os"
	"reflect"
	"strconv"
	"sync"
	"testing"

	"hookify/internal/event"
	"hookify/internal/store"
)

func TestVersion1SessionIsReadable(t *testing.T) {
	s := OpenSession(store.Project{Dir: t.TempDir()}, "s")
	if err := os.CopyFS(s.Dir, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	expected := PendingOutput{Context: event.NewMessages("post_tool_use/lint.toml", "two\nfindings"), Messages: event.NewMessages("session_end/save.sh", "saved é")}
	if got := s.DequeueOutput("main", true, true); !reflect.DeepEqual(got, expected) {
		t.Errorf("the pending output is %+v", got)
	}
	if got := s.ReadValues(); !reflect.DeepEqual(got, store.Values{ScriptPrefix + "edits": "3"}) {
		t.Errorf("the values are %v", got)
	}
	steps := ParseSteps(func() string { return s.ReadTurnLog() + `{"v":2,"file":"/new"}` + "\n" + `{"v":1,"file":"/torn"` })()
	if len(steps) != 2 || steps[0].File != "/repo/a.go" || steps[1].Command.Text != "go test" || s.GetModel() != "small" {
		t.Errorf("the steps are %+v, by %q", steps, s.GetModel())
	}
}

func TestOutputIsDeliveredOnceAcrossSessionEnd(t *testing.T) {
	const producerCount, messageCount = 6, 20
	project := store.Project{Dir: t.TempDir()}
	s, next := OpenSession(project, "s"), OpenSession(project, "next")
	got := make(chan event.Messages, producerCount*messageCount+1)
	var group sync.WaitGroup
	for producer := range producerCount {
		group.Go(func() {
			for i := range messageCount {
				s.EnqueueOutput("", PendingOutput{Context: event.NewMessages("hook", strconv.Itoa(producer*messageCount+i))})
				if producer == 0 && i == messageCount/2 {
					s.MarkEnded()
				} else if i%3 == 0 {
					got <- s.DequeueOutput("", true, true).Context
				}
			}
		})
	}
	group.Wait()
	next.ImportProjectQueue()
	got <- next.DequeueOutput("", true, true).Context
	close(got)
	deliveries := map[string]int{}
	for messages := range got {
		for _, message := range messages {
			deliveries[message.Text]++
		}
	}
	for i := range producerCount * messageCount {
		if n := deliveries[strconv.Itoa(i)]; n != 1 {
			t.Errorf("message %d was delivered %d times", i, n)
		}
	}
}
