package workflow

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"hookify/internal/event"
	"hookify/internal/store"
	"hookify/internal/strutil"
)

// applyPrompt enters the state whose enter matches the user's prompt.
func (e *evaluation) applyPrompt() {
	found := &candidate{}
	for _, state := range e.States {
		if state.Enter != nil && state.Enter.matchesPrompts() && e.matchFilter(&state.Enter.Filter, e.call.Event).Matched {
			found.states = append(found.states, state)
		}
	}
	if found.states != nil {
		e.enterCandidate(found, true)
	}
}

// applyCall makes the transitions of a call that has run: that of its commands, and that of the files it changed. The
// files that a state's own command writes, such as a coverage report, are part of that step.
func (e *evaluation) applyCall() {
	ev := e.call.Event
	candidates := slices.DeleteFunc(e.listCandidates(ev), func(c *candidate) bool { return c.manual && !c.states[0].Approval })
	edit := e.findEditCandidate(listObservedEdits(ev, true))
	if len(candidates)+len(e.Session.ReadValues()[e.formatPendingKey()]) > 0 {
		defer e.updateValues(func(values store.Values) {
			delete(values, e.formatPendingKey())
			delete(values, e.formatKey(askedKey))
		})
	}
	writesBefore, writesAfter := findOtherWriters(ev, candidates)
	if len(candidates) == 0 || writesBefore {
		e.reportRestrictedWrites()
	}
	if edit != nil && writesBefore {
		e.enterCandidate(edit, e.wasPermitted())
	}
	entered := len(candidates) > 0 && e.applyOutcome(candidates)
	if edit != nil && (writesAfter || !entered && !writesBefore) {
		e.enterCandidate(edit, e.wasPermitted())
	}
}

// reportRestrictedWrites gives the model a finding if the call has changed a file that the only or never of the current
// state excludes. checkCall cannot deny a write that the call's analysis does not show.
func (e *evaluation) reportRestrictedWrites() {
	state := e.current
	if len(state.Only)+len(state.Never) == 0 {
		return
	}
	var files []string
	for _, edit := range slices.DeleteFunc(listObservedEdits(e.call.Event, false), e.leavesCurrentState) {
		if e.checkNever(state, nil, []*event.Event{edit}) != "" || e.checkOnly(state, nil, []*event.Event{edit}) != "" {
			files = append(files, edit.GetFile())
		}
	}
	if files != nil {
		e.denyEvent(fmt.Sprintf("This call changed %s, which is not allowed in %q. Revert that change.",
			strutil.TruncateText(strings.Join(files, ", "), 1000), state.Name))
	}
}

// findOtherWriters reports whether a command that may write files precedes or follows the commands of candidates.
func findOtherWriters(ev *event.Event, candidates []*candidate) (before, after bool) {
	seenCandidate := false
	for _, command := range ev.GetAnalysis().Commands {
		switch {
		case isCandidate(candidates, command):
			seenCandidate = true
		case command.IsReadOnly():
		case seenCandidate:
			after = true
		default:
			before = true
		}
	}
	return before, after
}

// wasPermitted reports whether checkCall permitted the call to leave the current state.
func (e *evaluation) wasPermitted() bool {
	return e.Session.ReadValues()[e.formatPendingKey()] == e.current.Name
}

// enterCandidate enters the state of found, whose cause is certain: a prompt, or an observed change. approved is set if
// the user has approved it.
func (e *evaluation) enterCandidate(found *candidate, approved bool) {
	target, ok := found.selectState(e.isReachable)
	var err error
	switch {
	case !ok:
		err = fmt.Errorf("it cannot follow %q", e.current.Name)
	case target != e.current && target.Approval && !approved:
		err = errNotApproved
	default:
		err = e.runCheck(target.Check)
	}
	if err != nil {
		e.rejectTransition(target, err)
		return
	}
	e.commitTransition(target, func(values store.Values) bool {
		now := e.GetCurrentState(values)
		return now != nil && (now == target || now == e.current || slices.Contains(now.next, target))
	})
}

var errNotApproved = errors.New("the user was not asked for approval")

// applyOutcome makes the transition of candidates if the call's outcome is the one that the target state requires.
func (e *evaluation) applyOutcome(candidates []*candidate) (entered bool) {
	found := e.filterByOutcome(candidates[0])
	wasPermitted := e.wasPermitted()
	target, ok := found.selectState(e.isReachable)
	if !ok && wasPermitted { // a skip_if may no longer succeed after the call has run
		reachable := listReachable(e.current, func(state *State) bool { return state.SkipIf.IsSet() })
		target, ok = found.selectState(func(state *State) bool { return slices.Contains(reachable, state) })
	}
	switch {
	case !ok:
		e.rejectTransition(target, errors.New("the workflow is no longer in a state that it can follow"))
		return false
	case target != e.current && target.Approval && !wasPermitted:
		e.rejectTransition(target, errNotApproved)
		return false
	}
	isDisproved, err := e.evaluateOutcome(candidates, target)
	switch {
	case isDisproved && target == e.current:
		e.rollBackTransition(err)
	case err != nil && target != e.current:
		e.rejectTransition(target, err)
	case err != nil:
	default:
		entered = e.commitTransition(target, func(values store.Values) bool { return e.isStillReachable(values, target) })
		if !entered {
			e.rejectTransition(target, errors.New("another step was taken while it ran. Run it again"))
		}
	}
	return entered
}

// filterByOutcome returns found with only the states whose enter.failed agrees with the call's outcome, if one of
// those is reachable. Otherwise it returns found.
func (e *evaluation) filterByOutcome(found *candidate) *candidate {
	outcome := e.call.Event.Outcome
	states := slices.DeleteFunc(slices.Clone(found.states), func(state *State) bool {
		return state.expectsFailure() != (outcome == event.Failed)
	})
	if outcome == event.UnknownOutcome || len(states) == len(found.states) || !slices.ContainsFunc(states, e.isReachable) {
		return found
	}
	return &candidate{found.command, states, found.manual}
}

// evaluateOutcome returns an error unless the call enters target. isDisproved is set if the call or the state's check
// had the opposite of the required result.
func (e *evaluation) evaluateOutcome(candidates []*candidate, target *State) (isDisproved bool, err error) {
	ev := e.call.Event
	isProven := candidates[0].manual || !slices.ContainsFunc(candidates, func(c *candidate) bool { return !c.isProven(ev, target) })
	switch {
	case candidates[0].manual: // it ran, so the user approved it
	case ev.Outcome == event.Failed && !target.expectsFailure():
		return true, errors.New("the call failed")
	case ev.Outcome == event.Succeeded && target.expectsFailure() && isProven:
		return true, errors.New("the command succeeded, but this state requires that it fails")
	case target.expectsFailure() && isProgramMissing(ev):
		return false, errors.New("the command could not be started")
	case ev.IsBackgroundCommand():
		return false, errors.New("the command was sent to the background, so its result is unknown. Run it in the foreground")
	case ev.Outcome == event.UnknownOutcome && !target.Check.IsSet():
		return false, errors.New("this host does not report whether a command succeeded, so the state needs a `check`. Tell the user")
	case !isProven:
		return false, errors.New("the exit status of the command line does not show that of this command, as with `|| true`, `;` or a pipe. " +
			"Run it on its own")
	}
	err = e.runCheck(target.Check)
	return err != nil, err
}

// isProgramMissing reports whether the shell exited with the status for a program that cannot be found or executed.
func isProgramMissing(ev *event.Event) bool {
	output, _ := ev.GetOutput()
	return strings.HasPrefix(output, "Exit code 127") || strings.HasPrefix(output, "Exit code 126")
}

// isStillReachable reports whether target can be entered from values, which parallel calls may have changed.
func (e *evaluation) isStillReachable(values store.Values, target *State) bool {
	now := e.GetCurrentState(values)
	switch {
	case now == nil || now == target:
		return now != nil
	case target.index > now.index && values[e.formatPendingKey()] == staleMarker:
		return false
	}
	return now == e.current || slices.Contains(now.next, target)
}

// commitTransition enters target if isAllowed accepts the stored values, and adds the new status as context.
func (e *evaluation) commitTransition(target *State, isAllowed func(store.Values) bool) (committed bool) {
	var source *State
	e.updateValues(func(values store.Values) {
		source = e.GetCurrentState(values)
		committed = isAllowed(values)
		if !committed {
			return
		}
		ownPending := values[e.formatPendingKey()]
		e.storeTransition(values, source, target)
		if ownPending != "" && ownPending != staleMarker { // a call does not invalidate itself
			values[e.formatPendingKey()] = target.Name
		}
	})
	if committed && source != target && e.result.Failure == nil {
		e.current = target
		e.result.LogDetail = "transition from " + source.Name + " to " + target.Name
		e.result.Context = event.NewMessages(e.call.Hook.Name, e.FormatStatus(target))
	}
	return committed
}

// rejectTransition adds to the context that target was not entered because of cause.
func (e *evaluation) rejectTransition(target *State, cause error) {
	if now := e.GetCurrentState(e.Session.ReadValues()); now != nil {
		e.result.LogDetail = "remains in " + now.Name
		e.addContext(fmt.Sprintf("%q was not entered: %v.\n%s", target.Name, cause, e.FormatStatus(now)))
	}
}

// rollBackTransition returns to the previous state, because the condition of the current one no longer holds.
func (e *evaluation) rollBackTransition(cause error) {
	var previous *State
	e.updateValues(func(values store.Values) {
		previous = e.FindState(values[e.formatKey(previousKey)])
		if previous != nil && e.GetCurrentState(values) == e.current {
			e.storeTransition(values, e.current, previous)
		}
	})
	if previous != nil {
		e.result.LogDetail = "rolled back from " + e.current.Name + " to " + previous.Name
		e.addContext(fmt.Sprintf("The condition of %q is no longer met: %v.\n%s", e.current.Name, cause, e.FormatStatus(previous)))
		e.current = previous
	}
}
