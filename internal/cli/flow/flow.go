// Package flow implements `hookify flow` and its subcommands.
package flow

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/diagnostic"
	"hookify/internal/engine"
	"hookify/internal/store"
	"hookify/internal/store/session"
	"hookify/internal/workspace"
	"hookify/layout"
)

// Options are the flags that all flow commands share.
type Options struct {
	SessionID string // "" selects the session as engine.FindSession does
	JSON      bool
}

// A Selection is the workflows and the session on which a subcommand operates.
type Selection struct {
	Options
	workspace *workspace.Workspace
	workflows []layout.WorkflowHook
	session   *session.Session // nil if the project has had none
}

var errNoSession = errors.New("no agent has had a session in this project yet")

// RunCommand calls action with the workflow name. If name is "", it selects every workflow, and also returns the errors of
// invalid ones.
func RunCommand(name string, options Options, action func(Selection) error) error {
	w := project.OpenWorkspace()
	selected := Selection{Options: options, workspace: w, session: engine.FindSession(w, options.SessionID)}
	var names []string
	var loadErr error
	for _, flow := range w.LoadInventory().Workflows {
		if flow.Workflow == nil {
			loadErr = errors.Join(loadErr, flow.Hook.Err)
			continue
		}
		names = append(names, flow.Name)
		if name == "" || flow.HasName(name) {
			selected.workflows = append(selected.workflows, flow)
		}
	}
	switch {
	case selected.workflows != nil && name != "":
		return action(selected)
	case selected.workflows != nil:
		return errors.Join(action(selected), loadErr)
	case loadErr != nil:
		return loadErr
	case names == nil:
		return errors.New("there are no workflows; `hookify add release` copies one to start from")
	}
	return fmt.Errorf("unknown workflow %q%s", name, diagnostic.FormatSuggestion(name, names))
}

// PrintGraphs prints the workflows as Mermaid diagrams.
func (s Selection) PrintGraphs() error {
	for i, flow := range s.workflows {
		if i > 0 {
			fmt.Println()
		}
		fmt.Print(flow.FormatMermaid())
	}
	return nil
}

// StartWorkflow starts the only workflow in the session.
func (s Selection) StartWorkflow() error {
	if len(s.workflows) > 1 {
		return errors.New("there are several workflows; name the one to start")
	}
	return s.updateState(layout.WorkflowHook.StartWorkflow)
}

// ResetWorkflows deletes the session's state of the workflows.
func (s Selection) ResetWorkflows() error { return s.updateState(layout.WorkflowHook.ResetWorkflow) }

// EnterState enters the state stateName in the first workflow that permits the transition.
func (s Selection) EnterState(ctx context.Context, stateName string) error {
	var stateNames []string
	for _, flow := range s.workflows {
		stateNames = append(stateNames, flow.ListStateNames()...)
	}
	candidates := slices.DeleteFunc(s.workflows, func(flow layout.WorkflowHook) bool { return flow.FindState(stateName) == nil })
	switch {
	case len(candidates) == 0:
		return fmt.Errorf("unknown state %q%s", stateName, diagnostic.FormatSuggestion(stateName, stateNames))
	case s.session == nil:
		return errNoSession
	}
	var rejections error
	for _, flow := range candidates {
		err := engine.EnterState(ctx, s.workspace, s.session, flow, flow.FindState(stateName))
		if err == nil {
			s.workflows = []layout.WorkflowHook{flow}
			return s.PrintStates()
		}
		rejections = errors.Join(rejections, err)
	}
	return rejections
}

func (s Selection) updateState(update func(layout.WorkflowHook, store.Values)) error {
	if s.session == nil {
		return errNoSession
	}
	err := s.session.UpdateValues(func(values store.Values) {
		for _, flow := range s.workflows {
			update(flow, values)
		}
	})
	if err != nil {
		return fmt.Errorf("cannot store the workflow's state: %w", err)
	}
	return s.PrintStates()
}

// PrintStates prints the states of the workflows.
func (s Selection) PrintStates() error {
	p, views := output.NewStdoutPrinter(), ListViews(s.workflows, s.session)
	if s.JSON {
		return p.PrintJSON(views)
	}
	for i, view := range views {
		if i > 0 {
			p.PrintLine()
		}
		view.printStates(p)
	}
	return nil
}
