package hook

import (
	"context"
	"fmt"
	"time"

	"hookify/internal/event"
	"hookify/internal/filter"
)

// An Action executes a hook. It reports failure in the Result.
type Action interface {
	Run(ctx context.Context, call *Invocation) Result
}

// ActionFunc adapts a function to the Action interface.
type ActionFunc func(context.Context, *Invocation) Result

// Run implements Action.
func (f ActionFunc) Run(ctx context.Context, call *Invocation) Result { return f(ctx, call) }

// An Invocation is the execution of one hook for one event.
type Invocation struct {
	Hook     *Hook
	Event    *event.Event
	Match    filter.Match
	Deadline time.Time // when the host needs the response; zero in an async job
	Env      []string  // additional environment variables for the hook's process

	InBackground bool // the host has already received its response
	Rechecked    bool // this is an additional invocation that checks another version of a rewritten tool input
}

// A Result is the outcome of an Invocation.
type Result struct {
	event.Verdict

	SkipReason   string         // non-empty if the hook did not run
	Failure      *Failure       // nil if the hook did not fail
	Warnings     event.Messages // for the user; each distinct warning is shown once per session
	LogDetail    string         // for the journal
	DeliveryKeys []string       // session keys that mark Context as delivered; deleted if the host discards it

	Process *ProcessResult // nil if no process was started
	// OriginalVerdict is what the hook decided before mode or max_blocks changed Verdict. It is nil if neither did.
	OriginalVerdict *event.Verdict
}

// SaveOriginalVerdict copies r.Verdict to r.OriginalVerdict, unless that is already set.
func (r *Result) SaveOriginalVerdict() {
	if r.OriginalVerdict == nil {
		r.OriginalVerdict = new(r.Verdict)
	}
}

// A Failure describes why a hook failed.
type Failure struct {
	Cause string
	// IsExecutionError is set if the hook's decision is unknown. At a permission event the call then does not proceed
	// without the user's approval.
	IsExecutionError bool
}

// A ProcessResult is the exit code and output of a hook's process.
type ProcessResult struct {
	ExitCode       int
	Stdout, Stderr string
	TimedOut       bool
}

// NewErrorResult returns a Result with an execution error whose cause is formatted as by fmt.Sprintf.
func NewErrorResult(format string, args ...any) Result {
	return Result{Failure: &Failure{Cause: fmt.Sprintf(format, args...), IsExecutionError: true}}
}

// IsSuccess reports whether the hook ran and neither failed nor blocked.
func (r *Result) IsSuccess() bool {
	return r.SkipReason == "" && r.Failure == nil && r.Decision <= event.Allow && !r.Halt
}
