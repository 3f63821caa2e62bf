package workflow

import (
	"slices"

	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/filter/pattern"
	"hookify/internal/rawjson"
)

// A Trigger is the enter key of a state.
type Trigger struct {
	filter.Filter
	Failed bool `key:"failed" doc:"Enter the state when the command fails, instead of when it succeeds."`
}

// matchesPrompts reports whether t can be satisfied by a user prompt.
func (t *Trigger) matchesPrompts() bool {
	return t.Match.Text == "" && len(t.Commands)+len(t.Paths) == 0 &&
		slices.ContainsFunc(t.When, func(field filter.Field) bool { return field.Name == "prompt" || field.Name == "skill" })
}

// matchesOnlyEdits reports whether t is about written files, whichever tool writes them.
func (t *Trigger) matchesOnlyEdits() bool {
	return len(t.Paths) > 0 && len(t.Commands) == 0 && t.Match.Text == "" && len(t.Access) == 0
}

// A candidate is a part of a tool call, together with the states whose enter it matches.
type candidate struct {
	command *analysis.Command // nil for the call as a whole
	states  []*State          // in file order
	manual  bool              // command is `hookify flow next`
}

// listCandidates returns the parts of ev that match the enter of some state. It ignores the files that a shell
// command writes; see findEditCandidate.
func (e *evaluation) listCandidates(ev *event.Event) (candidates []*candidate) {
	wholeCall := &candidate{}
	for _, state := range e.States {
		if state.Enter == nil || state.Enter.matchesOnlyEdits() && !ev.IsEdit() {
			continue
		}
		match := e.matchFilter(&state.Enter.Filter, ev)
		if match.Matched && len(state.Enter.Commands) == 0 {
			wholeCall.states = append(wholeCall.states, state)
			continue
		}
		for _, command := range match.Commands {
			index := slices.IndexFunc(candidates, func(other *candidate) bool { return other.command == command })
			if index < 0 {
				index = len(candidates)
				candidates = append(candidates, &candidate{command: command})
			}
			candidates[index].states = append(candidates[index].states, state)
		}
	}
	for _, found := range candidates {
		found.states = append(found.states, wholeCall.states...)
		slices.SortFunc(found.states, func(a, b *State) int { return a.index - b.index })
	}
	if candidates == nil && wholeCall.states != nil {
		candidates = append(candidates, wholeCall)
	}
	for _, flowCommand := range ListFlowCommands(ev) {
		state := e.FindState(flowCommand.State)
		if flowCommand.Verb == "next" && state != nil && state.Enter == nil && flowCommand.appliesTo(e.Workflow) {
			candidates = append(candidates, &candidate{flowCommand.command, []*State{state}, true})
		}
	}
	return candidates
}

// findEditCandidate returns the states that one of edits would enter, or nil if there are none.
func (e *evaluation) findEditCandidate(edits []*event.Event) *candidate {
	var states []*State
	for _, state := range e.States {
		matchesEdit := func(edit *event.Event) bool { return e.matchFilter(&state.Enter.Filter, edit).Matched }
		if state.Enter != nil && !state.Enter.Failed && slices.ContainsFunc(edits, matchesEdit) {
			states = append(states, state)
		}
	}
	if states == nil {
		return nil
	}
	return &candidate{states: states}
}

// newEditEvent returns ev as if its call were an Edit of the file at path, so that filters treat all writes alike.
func newEditEvent(ev *event.Event, path string) *event.Event {
	payload := ev.Payload.SetString("tool_name", "Edit").SetRaw("tool_input", rawjson.NewObject().AddString("file_path", path).FormatJSON())
	edit, err := event.ParseEvent(payload.SetRaw("tool_response", "").SetRaw("error", "").FormatJSON())
	if err != nil {
		return ev
	}
	origin := ev.Origin
	origin.Changes = nil
	return edit.CopyWithOrigin(origin)
}

// listPlannedEdits returns an Edit event for each file in the project that the call of ev is about to write, except by
// the commands for which isExcluded is true.
func listPlannedEdits(ev *event.Event, isExcluded func(*analysis.Command) bool) (edits []*event.Event) {
	if ev.IsEdit() || ev.GetAnalysis().IsReadOnly() {
		return nil
	}
	for _, access := range ev.GetAnalysis().ListFiles() {
		if access.Operation.IsWrite() && access.Certain && !isExcluded(access.Command) && ev.GetPathVariants(access.Path).Resolved.InRoot {
			edits = append(edits, newEditEvent(ev, access.Path))
		}
	}
	return edits
}

// listObservedEdits returns an Edit event for each file that the call of ev has changed. Files that have
// their committed or stashed content again are listed only if includeRestored is set.
func listObservedEdits(ev *event.Event, includeRestored bool) (edits []*event.Event) {
	if ev.Changes == nil || ev.IsEdit() {
		return nil
	}
	for _, change := range ev.Changes() {
		if includeRestored || !change.Restored {
			edits = append(edits, newEditEvent(ev, change.Path))
		}
	}
	return edits
}

// selectState returns the last of c.states that isReachable accepts. If there is none, or if c also matches a later
// state by a different condition, it returns the state that cannot be entered, and false.
func (c *candidate) selectState(isReachable func(*State) bool) (selected *State, ok bool) {
	for index, state := range slices.Backward(c.states) {
		if !isReachable(state) {
			continue
		}
		for _, later := range c.states[index+1:] {
			if later.Enter.DescribeConditions(event.PreToolUse) != state.Enter.DescribeConditions(event.PreToolUse) {
				return later, false
			}
		}
		return state, true
	}
	return c.states[0], false
}

// isProven reports whether the exit status of the whole call of ev is also that of c.
func (c *candidate) isProven(ev *event.Event, state *State) bool {
	if c.command != nil && len(state.Enter.Commands) > 0 {
		return c.command.Proven && state.Enter.Commands.MatchCommand(c.command) >= pattern.EquivalentMatch
	}
	return !slices.ContainsFunc(ev.GetAnalysis().Commands, func(command *analysis.Command) bool { return !command.Proven })
}

// isCandidate reports whether command is one of candidates, or starts or is started by one.
func isCandidate(candidates []*candidate, command *analysis.Command) bool {
	descendsFrom := func(child, ancestor *analysis.Command) bool {
		for child != nil && child != ancestor {
			child = child.Parent
		}
		return child != nil
	}
	return slices.ContainsFunc(candidates, func(c *candidate) bool { return descendsFrom(command, c.command) || descendsFrom(c.command, command) })
}

// describeCall names command, or the call of ev if command is nil, at the start of a sentence.
func describeCall(ev *event.Event, command *analysis.Command) string {
	if command != nil {
		return "`" + command.Text + "`"
	}
	return "This " + ev.Tool + " call"
}
