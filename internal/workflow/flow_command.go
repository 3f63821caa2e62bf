package workflow

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/store"
)

// A FlowCommand is a `hookify flow` command in a tool call. A sandboxed shell cannot write state, so the dispatcher
// executes it.
type FlowCommand struct {
	Verb     string // show, next, start, ...
	Workflow string // "" for any workflow
	State    string
	command  *analysis.Command
}

// ListFlowCommands returns the `hookify flow` commands in the call of ev.
func ListFlowCommands(ev *event.Event) (found []FlowCommand) {
	if !strings.Contains(ev.GetCommand(), "flow") {
		return nil
	}
	for _, command := range ev.GetAnalysis().Commands {
		if command.GetName() != "hookify" || len(command.Operands) == 0 || command.Operands[0].Text != "flow" || len(command.Options) > 0 {
			continue
		}
		var words [4]string
		for index, operand := range command.Operands[:min(len(command.Operands), len(words))] {
			words[index] = operand.Text
		}
		flowCommand := FlowCommand{Verb: words[1], Workflow: words[2], command: command}
		if flowCommand.Verb == "next" {
			flowCommand.State, flowCommand.Workflow = words[2], words[3]
		}
		found = append(found, flowCommand)
	}
	return found
}

func (c FlowCommand) appliesTo(w *Workflow) bool { return c.Workflow == "" || w.HasName(c.Workflow) }

// EnterState executes `hookify flow next` outside a tool call. byAgent is set if the agent's shell runs the command;
// a state with approval is then entered only if the user has been asked about a call that enters it.
func (a *Action) EnterState(ctx context.Context, call *hook.Invocation, target *State, byAgent bool) error {
	e, values := a.newEvaluation(ctx, call), a.Session.ReadValues()
	switch {
	case e.current == target || a.GetEndState(values) == target:
		return nil
	case e.current == nil:
		return fmt.Errorf("workflow %s has not started; run `hookify flow start %[1]s`", a.Name)
	case target.Enter != nil:
		return fmt.Errorf("%q is not entered manually: %s", target.Name, target.describeEntry())
	case !e.isReachable(target):
		return fmt.Errorf("%q cannot follow %q. %s", target.Name, e.current.Name, a.FormatStatus(e.current))
	case target.Approval && byAgent && values[a.formatKey(askedKey)] != target.Name:
		return fmt.Errorf("%q requires the user's approval; run `%s` as a tool call of its own", target.Name, target.FormatManualCommand())
	}
	if err := e.enterManually(target); err != nil {
		return err
	}
	if e.result.Failure != nil {
		return errors.New(e.result.Failure.Cause)
	}
	return nil
}

// enterManually enters target, a state without enter, if its check passes.
func (e *evaluation) enterManually(target *State) error {
	if err := e.runCheck(target.Check); err != nil {
		return fmt.Errorf("%q cannot be entered yet: %w", target.Name, err)
	}
	committed := e.commitTransition(target, func(values store.Values) bool { return e.GetCurrentState(values) == e.current })
	if !committed {
		return errors.New("another call has changed the workflow's state in the meantime")
	}
	return nil
}
