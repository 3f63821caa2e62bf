// Package workflow enforces a state machine: the agent works freely within a state, but cannot skip one.
package workflow

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/filter"
	"hookify/internal/hook"
)

// File is the top-level table of a workflow file.
type File struct {
	About     string          `key:"about" doc:"The purpose of the workflow."`
	Start     *filter.Filter  `key:"start" doc:"The prompt or call that starts the workflow. Without it, the workflow is always active."`
	States    []*State        `key:"state" doc:"The states. The first is the initial state."`
	Timeout   decode.Duration `key:"timeout" doc:"The timeout for the checks of one transition."`
	OnError   hook.OnError    `key:"on_error" enum:"deny,ask,warn,ignore" doc:"The effect of an execution error."`
	MaxBlocks *int            `key:"max_blocks" doc:"How many times an unfinished workflow blocks the stop for one prompt."`
	Enabled   *bool           `key:"enabled" doc:"If false, the workflow does not run."`
	Mode      hook.Mode       `key:"mode" enum:"enforce,ask,audit" doc:"With ask, a deny becomes an ask. With audit, decisions are only recorded."`
}

// A State is one step of a workflow.
type State struct {
	Name     string          `key:"name" doc:"The name of the state."`
	About    string          `key:"about" doc:"Instructions for the model in this state."`
	Enter    *Trigger        `key:"enter" doc:"A call or prompt that matches this filter enters the state. Without it, 'hookify flow next NAME' does."`
	Next     []string        `key:"next" doc:"The states that may follow. Without any, this is an end state."`
	SkipIf   hook.Command    `key:"skip_if" doc:"If this command exits 0, the state may be skipped."`
	Check    hook.Command    `key:"check" doc:"This command must exit 0 for the state to be entered."`
	Only     []filter.Filter `key:"only" doc:"In this state, a call must match one of these filters."`
	Never    []filter.Filter `key:"never" doc:"In this state, no call may match one of these filters."`
	Wait     bool            `key:"wait" doc:"The agent may stop in this state, to wait for the user."`
	Approval bool            `key:"approval" doc:"Ask the user before the agent enters this state."`

	index int
	next  []*State
}

// IsEnd reports whether s has no successors.
func (s *State) IsEnd() bool { return len(s.next) == 0 }

func (s *State) expectsFailure() bool { return s.Enter != nil && s.Enter.Failed }

// allowsStop reports whether the agent may end its turn in s: the workflow has ended, or waits for the user.
func (s *State) allowsStop() bool {
	needsPrompt := func(next *State) bool { return next.Enter != nil && next.Enter.matchesPrompts() }
	return s.Wait || s.IsEnd() || slices.ContainsFunc(s.next, needsPrompt)
}

// A Workflow is a validated File.
type Workflow struct {
	File
	Name string // the file name without its extension
	id   string // the hook name, which is unique across hooks directories
}

// ParseWorkflow decodes and validates table, the content of the file of h.
func ParseWorkflow(h *hook.Hook, table *decode.Node) (*Workflow, error) {
	file := filepath.Base(h.Path)
	w := &Workflow{Name: strings.TrimSuffix(file, filepath.Ext(file)), id: h.Name}
	if err := table.DecodeInto(&w.File); err != nil {
		return nil, err
	}
	if len(w.States) == 0 {
		return nil, table.Errorf("a workflow needs at least one [[state]]")
	}
	nodes := table.GetChild("state").ListItems()
	if err := w.linkStates(nodes); err != nil {
		return nil, err
	}
	reached := listReachable(w.States[0], func(*State) bool { return true })
	var err error
	for i, state := range w.States {
		if i > 0 && !slices.Contains(reached, state) {
			err = errors.Join(err, nodes[i].Errorf("state %q cannot be reached from %q; add it to another state's next", state.Name, w.States[0].Name))
		}
	}
	return w, err
}

// linkStates resolves the names in each next. nodes are the [[state]] tables, for error positions.
func (w *Workflow) linkStates(nodes []*decode.Node) (err error) {
	for i, state := range w.States {
		state.index = i
		nameNode := cmp.Or(nodes[i].GetChild("name"), nodes[i])
		switch first := w.FindState(state.Name); {
		case state.Name == "":
			err = errors.Join(err, nameNode.Errorf("the state has no name"))
		case first != state:
			err = errors.Join(err, nameNode.Errorf("there is already a state %q, on line %d", state.Name, nodes[first.index].GetLine()))
		case state.Enter != nil && state.Enter.IsEmpty():
			err = errors.Join(err, nodes[i].GetChild("enter").Errorf("enter is empty, so every call would match it"))
		}
		for j, name := range state.Next {
			if next := w.FindState(name); next != nil {
				state.next = append(state.next, next)
			} else {
				err = errors.Join(err, nodes[i].GetChild("next").ListItems()[j].Errorf("unknown state %q%s", name, diagnostic.FormatSuggestion(name, w.ListStateNames())))
			}
		}
	}
	return err
}

// FindState returns the state called name, ignoring case, or nil.
func (w *Workflow) FindState(name string) *State {
	for _, state := range w.States {
		if strings.EqualFold(state.Name, name) {
			return state
		}
	}
	return nil
}

// ListStateNames returns the names of the states in file order.
func (w *Workflow) ListStateNames() []string {
	names := make([]string, len(w.States))
	for i, state := range w.States {
		names[i] = state.Name
	}
	return names
}

// listReachable returns the successors of source, and recursively those of each successor for which isSkippable is true.
func listReachable(source *State, isSkippable func(*State) bool) []*State {
	found := slices.Clone(source.next)
	for index := 0; index < len(found); index++ {
		if found[index] == source || !isSkippable(found[index]) {
			continue
		}
		for _, next := range found[index].next {
			if !slices.Contains(found, next) {
				found = append(found, next)
			}
		}
	}
	return found
}

// GetSettings returns the workflow's hook settings.
func (w *Workflow) GetSettings() hook.Settings {
	return hook.Settings{About: w.About, Timeout: w.Timeout, OnError: w.OnError, MaxBlocks: w.MaxBlocks, Enabled: w.Enabled, Mode: w.Mode}
}

// HasName reports whether name, an argument of `hookify flow`, refers to w.
func (w *Workflow) HasName(name string) bool { return strings.EqualFold(name, w.Name) || name == w.id }

// NeedsChanges reports whether an edit can enter a state or violate its restrictions, so that the workflow needs change
// detection.
func (w *Workflow) NeedsChanges() bool {
	selectsEdits := func(condition filter.Filter) bool {
		matchesEdit, _ := condition.Match.MatchesValue("Edit")
		return matchesEdit && len(condition.Commands) == 0 && (condition.Match.Text != "" || len(condition.Paths) > 0)
	}
	return slices.ContainsFunc(w.States, func(state *State) bool {
		return state.Enter != nil && selectsEdits(state.Enter.Filter) || slices.ContainsFunc(slices.Concat(state.Only, state.Never), selectsEdits)
	})
}

// HasCommands reports whether a state has a check or a skip_if.
func (w *Workflow) HasCommands() bool {
	return slices.ContainsFunc(w.States, func(state *State) bool { return state.Check.IsSet() || state.SkipIf.IsSet() })
}
