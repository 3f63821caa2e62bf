package workflow

import (
	"cmp"
	"fmt"
	"slices"

	"hookify/internal/analysis"
	"hookify/internal/event"
	"hookify/internal/filter"
	"hookify/internal/filter/pattern"
	"hookify/internal/store"
)

// checkCall denies a call that would skip a state or violate the only or never of the current one, and asks about a
// call that would enter a state with approval.
func (e *evaluation) checkCall() {
	ev := e.call.Event
	candidates := e.listCandidates(ev)
	target, denyReason := e.findTarget(candidates)
	if reason := e.checkRestrictions(e.current, candidates); denyReason == "" && reason != "" && !e.IsReadOnlyAccess(ev) {
		denyReason = reason
	}
	if denyReason != "" {
		e.denyEvent(denyReason)
		return
	}
	// A call that enters another state is stored as pending below, which also shows that the state is available.
	if target == e.current && e.restrictsEntry(target) || target == nil && e.hasRestrictionOnCall() {
		e.verifyState()
	}
	switch {
	case target == nil || target == e.current || e.result.Failure != nil:
	case !target.Approval && slices.ContainsFunc(candidates, func(c *candidate) bool { return c.manual }):
		if err := e.enterManually(target); err != nil {
			e.denyEvent(err.Error() + ".")
		}
	default:
		e.result.LogDetail += "; if the call succeeds, it enters " + target.Name
		e.updateValues(func(values store.Values) {
			values[e.formatPendingKey()] = e.current.Name
			if target.Approval {
				values[e.formatKey(askedKey)] = target.Name
			}
		})
		if target.Approval {
			reason := fmt.Sprintf("Workflow %s requires your approval to enter %q. %s", e.Name, target.Name, target.About)
			e.result.MergeVerdict(event.NewVerdict(event.Ask, e.call.Hook.Name, reason))
		}
	}
}

// findTarget returns the state that the call would enter, if any, or else the reason to deny it.
func (e *evaluation) findTarget(candidates []*candidate) (target *State, denyReason string) {
	ev := e.call.Event
	const unreachable = "%s would enter %q, which cannot follow %q."
	const twoStates = "This command line would enter both %q and %q. Run each step as a call of its own."
	for _, found := range candidates {
		selected, ok := found.selectState(e.isReachable)
		switch {
		case !ok:
			return nil, fmt.Sprintf(unreachable, describeCall(ev, found.command), selected.Name, e.current.Name)
		case target != nil && target != selected:
			return nil, fmt.Sprintf(twoStates, target.Name, selected.Name)
		}
		target = selected
	}
	edit := e.findEditCandidate(listPlannedEdits(ev, func(command *analysis.Command) bool { return isCandidate(candidates, command) }))
	if edit == nil {
		return target, ""
	}
	editTarget, ok := edit.selectState(e.isReachable)
	switch {
	case !ok:
		return nil, fmt.Sprintf(unreachable, describeCall(ev, nil), editTarget.Name, e.current.Name)
	case target == nil:
		return editTarget, ""
	case target != editTarget && (!slices.Contains(editTarget.next, target) || editTarget.Approval):
		return nil, fmt.Sprintf(twoStates, editTarget.Name, target.Name)
	}
	return target, ""
}

// restrictsEntry reports whether some state cannot be followed by target.
func (e *evaluation) restrictsEntry(target *State) bool {
	return slices.ContainsFunc(e.States, func(state *State) bool {
		return state != target && !state.IsEnd() && !slices.Contains(state.next, target)
	})
}

// hasRestrictionOnCall reports whether the only or never of some state would deny the call.
func (e *evaluation) hasRestrictionOnCall() bool {
	return slices.ContainsFunc(e.States, func(state *State) bool { return e.checkRestrictions(state, nil) != "" }) && !e.IsReadOnlyAccess(e.call.Event)
}

// mayRestrictCall reports whether some state would deny the call, so that the decision depends on the session state.
func (e *evaluation) mayRestrictCall() bool {
	isRestricted := func(c *candidate) bool { return slices.ContainsFunc(c.states, e.restrictsEntry) }
	return slices.ContainsFunc(e.listCandidates(e.call.Event), isRestricted) || e.hasRestrictionOnCall()
}

// formatPendingKey returns the key under which checkCall stores the state in which it permitted the call.
func (e *evaluation) formatPendingKey() string {
	ev := e.call.Event
	return e.formatKey(pendingPrefix) + cmp.Or(ev.Payload.GetString("tool_use_id"), "-") + "/" + ev.ComputeCallDigest()
}

// checkRestrictions returns the reason for which the only or never of state denies the call, or "". They do not apply
// to the candidates that enter another state, nor to `hookify flow`.
func (e *evaluation) checkRestrictions(state *State, candidates []*candidate) (denyReason string) {
	ev := e.call.Event
	if len(state.Only)+len(state.Never) == 0 {
		return ""
	}
	staysInState := func(c *candidate) bool {
		target, _ := c.selectState(e.isReachable)
		return target == state
	}
	leaving := slices.DeleteFunc(slices.Clone(candidates), staysInState)
	if len(leaving) > 0 && leaving[0].command == nil {
		return ""
	}
	flowCommands := ListFlowCommands(ev)
	isExempt := func(command *analysis.Command) bool {
		return slices.ContainsFunc(leaving, func(c *candidate) bool { return c.command == command }) ||
			slices.ContainsFunc(flowCommands, func(c FlowCommand) bool { return c.command == command && c.Verb != "reset" })
	}
	commands := []*analysis.Command{nil}
	if ev.IsShell() {
		commands = slices.DeleteFunc(slices.Clone(ev.GetAnalysis().Commands), isExempt)
	}
	edits := listPlannedEdits(ev, isExempt)
	if state == e.current {
		edits = slices.DeleteFunc(edits, e.leavesCurrentState)
	}
	return cmp.Or(e.checkNever(state, commands, edits), e.checkOnly(state, commands, edits))
}

// leavesCurrentState reports whether edit enters another state, so that the restrictions of the current one do not apply.
func (e *evaluation) leavesCurrentState(edit *event.Event) bool {
	found := e.findEditCandidate([]*event.Event{edit})
	if found == nil {
		return false
	}
	target, ok := found.selectState(e.isReachable)
	return ok && target != e.current
}

// checkNever returns a reason if one of commands or edits matches state.Never. A nil command is the whole call.
func (e *evaluation) checkNever(state *State, commands []*analysis.Command, edits []*event.Event) (denyReason string) {
	for index := range state.Never {
		never := &state.Never[index]
		match := e.matchFilter(never, e.call.Event)
		matchesCommand := func(command *analysis.Command) bool {
			return match.Commands == nil || slices.Contains(match.Commands, command)
		}
		matchesEdit := func(edit *event.Event) bool { return e.matchFilter(never, edit).Matched }
		if match.Matched && slices.ContainsFunc(commands, matchesCommand) || slices.ContainsFunc(edits, matchesEdit) {
			return fmt.Sprintf("In %q no call is allowed whose %s.", state.Name, never.DescribeConditions(event.PreToolUse))
		}
	}
	return ""
}

// checkOnly returns a reason unless each of commands matches state.Only. If state.Only lists paths, each of edits must
// match it too.
func (e *evaluation) checkOnly(state *State, commands []*analysis.Command, edits []*event.Event) (denyReason string) {
	ev := e.call.Event
	if !slices.ContainsFunc(state.Only, func(only filter.Filter) bool { return len(only.Paths) > 0 }) {
		edits = nil
	}
	for index := range state.Only {
		only := &state.Only[index]
		match := e.matchFilter(only, ev)
		commands = slices.DeleteFunc(commands, func(command *analysis.Command) bool {
			switch {
			case command != nil && len(command.Outputs) == 0 && (command.Wrapper || command.GetName() == "cd"):
				return true
			case command == nil || len(only.Commands) == 0:
				return match.Exact
			}
			return slices.Contains(match.Commands, command) && only.Commands.MatchCommand(command) >= pattern.EquivalentMatch && len(command.Outputs) == 0
		})
		edits = slices.DeleteFunc(edits, func(edit *event.Event) bool {
			return e.matchFilter(only, edit).Exact || len(only.Commands) > 0 && match.Exact
		})
	}
	switch {
	case len(state.Only) > 0 && len(commands) > 0:
		return fmt.Sprintf("%s is not among the calls allowed in %q.", describeCall(ev, commands[0]), state.Name)
	case len(edits) > 0:
		return fmt.Sprintf("Writing %s is not allowed in %q.", edits[0].GetFile(), state.Name)
	}
	return ""
}
