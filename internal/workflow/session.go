package workflow

import (
	"hookify/internal/store"
	"hookify/internal/store/session"
)

// The session keys of a workflow, each below the workflow's own prefix.
const (
	currentKey    = "at"
	previousKey   = "before"   // the source of the last forward transition, to which a rollback returns
	askedKey      = "asked"    // the state with approval that the user is being asked about
	pendingPrefix = "pending/" // for each running call that would make a transition, the state that permitted it
	staleMarker   = "(stale)"  // replaces that state once another call has entered any state
)

func (w *Workflow) formatKey(name string) string {
	return session.PerSession + "workflow/" + w.id + "/" + name
}

// formatEndKey returns the key of the end state that was reached. It is kept until the next prompt.
func (w *Workflow) formatEndKey() string { return session.PerTurn + "workflow/" + w.id }

// GetCurrentState returns the state of the session with values, or nil if the workflow has not started. A state that
// has been removed from the file is replaced by the first state.
func (w *Workflow) GetCurrentState(values store.Values) *State {
	name, started := values[w.formatKey(currentKey)]
	if state := w.FindState(name); state != nil {
		return state
	}
	if started || w.Start == nil {
		return w.States[0]
	}
	return nil
}

// GetEndState returns the end state that the session with values reached in this turn, or nil.
func (w *Workflow) GetEndState(values store.Values) *State {
	return w.FindState(values[w.formatEndKey()])
}

// StartWorkflow sets the first state in values, unless the workflow has started.
func (w *Workflow) StartWorkflow(values store.Values) {
	if w.GetCurrentState(values) == nil {
		values[w.formatKey(currentKey)] = w.States[0].Name
		delete(values, w.formatEndKey())
	}
}

// ResetWorkflow deletes the workflow's keys from values.
func (w *Workflow) ResetWorkflow(values store.Values) {
	values.DeleteByPrefix(w.formatKey(""))
	delete(values, w.formatEndKey())
}

// storeTransition writes the transition from source to target into values. Even a transition to the same state marks
// the running calls as stale, because a test that ran in parallel with an edit has not tested it.
func (w *Workflow) storeTransition(values store.Values, source, target *State) {
	for _, key := range values.ListKeys(w.formatKey(pendingPrefix)) {
		values[key] = staleMarker
	}
	switch {
	case target == source:
	case target.IsEnd():
		values.DeleteByPrefix(w.formatKey(currentKey), w.formatKey(previousKey))
		values[w.formatEndKey()] = target.Name
	case target.index > source.index:
		values[w.formatKey(currentKey)] = target.Name
		values[w.formatKey(previousKey)] = source.Name
		delete(values, w.formatEndKey())
	default:
		values[w.formatKey(currentKey)] = target.Name
		delete(values, w.formatKey(previousKey))
	}
}
