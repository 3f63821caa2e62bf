package backtest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"hookify/internal/engine"
	"hookify/internal/event"
	"hookify/internal/store/journal"
)

// A decision is the merged decision of some hooks, and the first hook that made it.
type decision struct {
	value event.Decision
	hook  string
}

func (d *decision) mergeDecision(value event.Decision, hookName string) {
	if value > d.value {
		*d = decision{value, hookName}
	}
}

// A result compares the recorded decision of one event with that of the current hooks.
type result struct {
	before     decision
	after      evaluation // merged with the retained decisions
	hasPayload bool
}

// An evaluation is the result of the evaluated hooks for one event.
type evaluation struct {
	decision
	hasHooks bool // at least one hook was evaluated
	failure  string
}

// An evaluator is the state of one worker goroutine.
type evaluator struct {
	*selection
	backtester *engine.Backtester
	cache      map[[sha256.Size]byte]evaluation // by the digest of the event without its call ID
}

const maxCacheSize = 10_000

// evaluateRecord compares decisions before they are adapted to a host, so that hosts which cannot ask add no difference.
func (e *evaluator) evaluateRecord(ctx context.Context, record *journal.Record) (r result) {
	ev, err := event.ParseEvent(string(record.Payload))
	r.hasPayload = err == nil
	if err != nil || record.Approval != "" { // the user overrode the hooks' decision
		return r
	}
	for _, run := range record.Hooks {
		applied := getAppliedDecision(&run)
		r.before.mergeDecision(applied, run.Hook)
		if e.isRetained(run.Hook) {
			r.after.mergeDecision(applied, run.Hook)
		}
	}
	ev.Host, ev.Outcome, ev.Synthetic = record.Host, record.Outcome, record.Synthetic
	key := sha256.Sum256([]byte(ev.Host + ev.Payload.SetRaw("tool_use_id", "").FormatJSON()))
	evaluated, isCached := e.cache[key]
	if !isCached || e.StartProcesses {
		evaluated = e.evaluateEvent(ctx, ev)
		if len(e.cache) == maxCacheSize {
			clear(e.cache)
		}
		e.cache[key] = evaluated
	}
	r.after.mergeDecision(evaluated.value, evaluated.hook)
	r.after.hasHooks, r.after.failure = evaluated.hasHooks, evaluated.failure
	return r
}

func (e *evaluator) evaluateEvent(ctx context.Context, ev *event.Event) (evaluated evaluation) {
	dispatched := e.backtester.EvaluateEvent(ctx, ev)
	if dispatched == nil {
		return evaluated
	}
	evaluated.hasHooks = true
	for _, result := range dispatched.Results {
		evaluated.mergeDecision(result.Decision, result.Hook.Name)
		if result.Halt {
			evaluated.mergeDecision(event.Deny, result.Hook.Name)
		}
		if result.Failure != nil {
			evaluated.failure = cmp.Or(evaluated.failure, result.Hook.Name+": "+result.Failure.Cause)
		}
	}
	return evaluated
}

// getAppliedDecision returns the recorded decision of run after its mode applied.
func getAppliedDecision(run *journal.HookRecord) event.Decision {
	decisions := []event.Decision{event.Allow, event.Ask, event.Defer, event.Deny}
	index := slices.IndexFunc(decisions, func(d event.Decision) bool { return d.String() == run.Verdict })
	switch {
	case index < 0 || run.Mode == journal.AuditMode:
		return event.NoDecision
	case run.Mode != "":
		return min(decisions[index], event.Ask)
	}
	return decisions[index]
}
