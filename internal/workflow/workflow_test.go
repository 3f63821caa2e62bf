package workflow

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/store"
	"hookify/internal/store/session"
)

// A testSession sends events to one workflow.
type testSession struct {
	*Action
	hook *hook.Hook
}

func newTestSession(t *testing.T, toml string) testSession {
	t.Helper()
	h := &hook.Hook{Name: "workflows/w.toml", Path: "w.toml"}
	table, err := decode.ParseTOML(h.Path, toml)
	if err != nil {
		t.Fatal(err)
	}
	w, err := ParseWorkflow(h, table)
	if err != nil {
		t.Fatal(err)
	}
	return testSession{&Action{
		Workflow: w, Session: session.OpenSession(store.Project{Dir: t.TempDir()}, "s"), IsReadOnlyAccess: func(*event.Event) bool { return false },
		RunCheck: func(_ context.Context, _ *hook.Invocation, command hook.Command) (result hook.Result) {
			if command.Line != "true" {
				result.Decision = event.Deny
			}
			return result
		},
	}, h}
}

func (p testSession) sendEvent(sample event.Sample, id int, change ...func(*event.Event)) hook.Result {
	payload, _ := sample.BuildPayload("/project")
	ev, _ := event.ParseEvent(payload.SetString("tool_use_id", fmt.Sprint(id)).FormatJSON())
	for _, apply := range change {
		apply(ev)
	}
	return p.Run(context.Background(), &hook.Invocation{Hook: p.hook, Event: ev})
}

func (p testSession) getState() *State { return p.GetCurrentState(p.Session.ReadValues()) }

// generateWorkflow returns a chain of states s0, s1, ..., each entered by the command of its name, with some additional transitions.
func generateWorkflow(random *rand.Rand) (toml string, size int) {
	size = 3 + random.IntN(4)
	for i := range size {
		next := []string{fmt.Sprint("s", i+1), fmt.Sprint("s", random.IntN(size))}[:1+random.IntN(2)]
		toml += fmt.Sprintf("[[state]]\nname = 's%d'\nenter.commands = 's%[1]d'\n", i)
		if i < size-1 {
			toml += "next = " + decode.QuoteTOMLList(next) + "\n"
		}
	}
	return toml, size
}

func TestOnlyAllowedTransitionsOccurInAnyEventOrder(t *testing.T) {
	type call struct {
		event.Sample
		id     int
		proves string // the state that its success would show
	}
	random := rand.New(rand.NewPCG(7, 8))
	transitionCount := 0
	for range 60 {
		toml, size := generateWorkflow(random)
		p := newTestSession(t, toml)
		var running []call
		for id := range 80 {
			from := p.getState()
			if len(running) == 0 || random.IntN(2) == 0 {
				a, b := fmt.Sprint("s", random.IntN(size)), fmt.Sprint("s", random.IntN(size))
				form := []string{"A", "A", "sudo A", "A && B", "A || true", "A | tail", "A; B", "A &", "echo A"}[random.IntN(9)]
				c := call{event.Sample{Event: "pre_tool_use", Command: strings.NewReplacer("A", a, "B", b).Replace(form)}, id, ""}
				if form == "A" || form == "sudo A" || form == "A && B" && a == b {
					c.proves = a
				}
				isReachable := func(name string) bool { return name == from.Name || slices.Contains(from.Next, name) }
				mustDeny := form != "echo A" && !isReachable(a) || strings.Contains(form, "B") && a != b
				if denied := p.sendEvent(c.Sample, id).Decision == event.Deny; denied != mustDeny || p.getState() != from {
					t.Fatalf("%s\nin %s, %q: denied %v, now in %s", toml, from.Name, c.Command, denied, p.getState().Name)
				} else if !denied {
					running = append(running, c)
				}
				continue
			}
			i := random.IntN(len(running))
			c := running[i]
			running, c.Event, c.Failed = slices.Delete(running, i, i+1), "post_tool_use", random.IntN(4) == 0
			detail := p.sendEvent(c.Sample, c.id).LogDetail
			to := p.getState()
			if strings.HasPrefix(detail, "transition") {
				transitionCount++
				if p.FindState(c.proves) != nil && p.FindState(c.proves).IsEnd() {
					to = p.GetEndState(p.Session.ReadValues())
				}
			}
			forward := !c.Failed && to.Name == c.proves && slices.Contains(from.Next, to.Name)
			rolledBack := c.Failed && to.index < from.index && slices.Contains(to.Next, from.Name)
			if to != from && !forward && !rolledBack {
				t.Fatalf("%s\n%q (failed %v) led from %s to %s", toml, c.Command, c.Failed, from.Name, to.Name)
			}
		}
	}
	if transitionCount < 100 {
		t.Errorf("only %d transitions occurred", transitionCount)
	}
}

const release = `
[[state]]
name = "editing"
enter.match = "Edit"
next = "tested"
[[state]]
name = "tested"
enter.commands = "go test"
next = ["editing", "published"]
%s
[[state]]
name = "published"
enter.commands = "git push"
`

func TestCommandInParallelWithAnEditMakesNoTransition(t *testing.T) {
	for id := range 50 {
		p := newTestSession(t, fmt.Sprintf(release, ""))
		p.sendEvent(event.Sample{Event: "pre_tool_use", Command: "go test"}, id)
		p.sendEvent(event.Sample{Event: "pre_tool_use", File: "a.go"}, -id)
		var group sync.WaitGroup
		group.Go(func() { p.sendEvent(event.Sample{Event: "post_tool_use", Command: "go test"}, id) })
		group.Go(func() { p.sendEvent(event.Sample{Event: "post_tool_use", File: "a.go"}, -id) })
		group.Wait()
		if p.getState().Name != "editing" {
			t.Fatalf("in %s", p.getState().Name)
		}
	}
}

func TestUnknownOutcomeRequiresACheck(t *testing.T) {
	for check, expected := range map[string]string{"": "editing", "check = 'false'": "editing", "check = 'true'": "tested"} {
		p := newTestSession(t, fmt.Sprintf(release, check))
		result := p.sendEvent(event.Sample{Event: "post_tool_use", Command: "go test"}, 1, func(ev *event.Event) { ev.Outcome = event.UnknownOutcome })
		if p.getState().Name != expected || result.Context == nil {
			t.Errorf("%q: in %s, context %q", check, p.getState().Name, result.Context.JoinTexts())
		}
	}
}

func TestOneCommandMayEnterSeveralStatesInSequence(t *testing.T) {
	p := newTestSession(t, `state = [
		{ name = "start", next = "first" },
		{ name = "first", enter.commands = "git", next = "second" },
		{ name = "second", enter.commands = "git", next = "pushed" },
		{ name = "pushed", enter.commands = "git push" },
	]`)
	for _, expected := range []string{"first", "second"} {
		if p.sendEvent(event.Sample{Event: "pre_tool_use", Command: "git push"}, 1).Decision != event.Deny {
			t.Errorf("the push passed in %s", p.getState().Name)
		}
		p.sendEvent(event.Sample{Event: "post_tool_use", Command: "git log"}, 2)
		if p.getState().Name != expected {
			t.Errorf("in %s, expected %s", p.getState().Name, expected)
		}
	}
}
