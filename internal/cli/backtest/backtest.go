// Package backtest implements `hookify replay --since`: it evaluates the current hooks against the journal.
package backtest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"hookify/internal/cli/output"
	"hookify/internal/engine"
	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/store/journal"
	"hookify/internal/store/session"
	"hookify/internal/workspace"
)

// Options are the arguments of a backtest.
type Options struct {
	Since          time.Time
	Hook           string // a part of the name of the only hook to evaluate, or ""
	StartProcesses bool
	Full, JSON     bool
}

const (
	batchSize      = 64 // records in one channel message
	maxWorkerCount = 8
	heapLimit      = 64 << 20
)

// RunCommand prints the decisions since options.Since that the current hooks would change.
func RunCommand(ctx context.Context, w *workspace.Workspace, options Options) error {
	selected, err := selectHooks(w.LoadInventory(), options)
	if err != nil {
		return err
	}
	state, remove, err := session.OpenTemporary()
	if err != nil {
		return err
	}
	defer remove()

	// The live heap is a few megabytes, so the default setting would collect garbage thousands of times.
	debug.SetGCPercent(1000)
	debug.SetMemoryLimit(heapLimit)

	r := &report{Since: options.Since, Changes: []*changeGroup{}, NotEvaluated: selected.notEvaluated, groups: map[groupKey]*changeGroup{}}
	workerCount := min(runtime.GOMAXPROCS(0), maxWorkerCount)
	if options.StartProcesses {
		workerCount = 1 // scripts may share files
	}
	batches := make(chan []*journal.Record, workerCount)
	var workers sync.WaitGroup
	for range workerCount {
		workers.Go(func() {
			e := evaluator{selection: selected, cache: map[[sha256.Size]byte]evaluation{}}
			e.backtester = engine.NewBacktester(workspace.OpenWorkspace(w.Root.Dir), state, selected.BacktestOptions)
			defer e.backtester.Close()
			for batch := range batches {
				for _, record := range batch {
					r.addResult(record, e.evaluateRecord(ctx, record))
				}
			}
		})
	}
	progress := output.NewProgressBar("Backtesting")
	readBatches(w, journal.Query{Since: options.Since, OnProgress: progress.UpdateProgress}, batches)
	workers.Wait()
	progress.ClearLine()

	r.sortChanges()
	if options.JSON {
		return output.NewStdoutPrinter().PrintJSON(r)
	}
	r.printReport(output.NewStdoutPrinter(), options.Full)
	return nil
}

// readBatches sends the records of events that match query to batches, and closes it.
func readBatches(w *workspace.Workspace, query journal.Query, batches chan<- []*journal.Record) {
	defer close(batches)
	var batch []*journal.Record
	byteCount := 0
	for record := range journal.ReadNewestRecords(w.Store, query) {
		if record.Background || record.Event == journal.ApprovalEvent {
			continue
		}
		batch = append(batch, record)
		byteCount += len(record.Payload)
		if len(batch) == batchSize || byteCount > journal.MaxPayload {
			batches <- batch
			batch, byteCount = nil, 0
		}
	}
	batches <- batch
}

// A selection determines which hooks are evaluated, and which keep their recorded decision.
type selection struct {
	engine.BacktestOptions
	retained     map[string]bool // without HookName: the enabled hooks that are not evaluated
	notEvaluated []excludedHook
}

func selectHooks(inventory *workspace.Inventory, options Options) (*selection, error) {
	s := &selection{StartProcesses: options.StartProcesses, retained: map[string]bool{}}
	if options.Hook != "" {
		h, err := inventory.FindHook(options.Hook)
		if err != nil {
			return nil, err
		}
		s.HookName = h.Name
		return s, s.checkNamedHook(h)
	}
	for _, h := range inventory.ListAllHooks() {
		switch reason := s.GetExclusionReason(h); {
		case h.SkipReason != "":
		case reason == "" && h.Err != nil:
			return nil, h.Err // it would turn every decision into an ask
		case reason != "":
			s.retained[h.Name] = true
			if h.Event.GetSpec().BlockEffect != event.CannotBlock && !h.IsAsync() {
				s.notEvaluated = append(s.notEvaluated, excludedHook{h.Name, reason})
			}
		}
	}
	return s, nil
}

func (s *selection) checkNamedHook(h *hook.Hook) error {
	switch reason := s.GetExclusionReason(h); {
	case h.Err != nil:
		return h.Err
	case reason == "":
		return nil
	case (engine.BacktestOptions{StartProcesses: true}).GetExclusionReason(h) == "":
		return fmt.Errorf("%s %s; add --run to start it for each recorded event that it matches", h.Name, reason)
	default:
		return fmt.Errorf(`%s %s, so it cannot be backtested; to observe it in real sessions, set mode = "audit"`, h.Name, reason)
	}
}

// isRetained reports whether the hook name keeps its recorded decision. A hook that was removed or disabled does not.
func (s *selection) isRetained(name string) bool {
	if s.HookName != "" {
		return name != s.HookName
	}
	return s.retained[name] || strings.HasPrefix(name, "hookify/")
}
