// Package hook defines what hookify runs: scripts, rules, workflows and files that cannot be loaded are all Hooks.
package hook

import (
	"cmp"
	"math"

	"hookify/internal/event"
)

// A Source is the scope of the hooks directory that a hook belongs to.
type Source uint8

// The sources, in the order in which their results merge.
const (
	User Source = iota
	Project
	Builtin
)

// A Type is the kind of file that defines a hook.
type Type string

// The hook types.
const (
	Script      Type = "script"
	Text        Type = "text"
	Declarative Type = "declarative"
	Workflow    Type = "workflow"
)

// HeadSize is the maximum length of Hook.Head.
const HeadSize = 16 << 10

// A Hook is the definition of one hook. It is not modified after it has been loaded.
type Hook struct {
	Name       string // "event/file", with a prefix such as "user:" outside the project's own hooks directory
	Path       string
	Source     Source
	Origin     string // distinguishes hooks directories of one Source; a block skips only hooks of the same Source and Origin
	BaseDir    string // the package directory of a nested hook, or "" if the hook applies to the whole project
	Type       Type
	Event      event.Name
	EventAlias string // the value of HOOKIFY_EVENT, if it differs from Event
	Stage      Stage

	File        // a script has only Settings, and a text hook only Settings and Context
	Head string // the first bytes of a script

	HasCommands bool // a workflow has a check or a skip_if

	Err        error  // the load error, which is reported as an execution error at each event
	SkipReason string // non-empty if the hook is disabled
}

// StartsProcess reports whether the hook may start a process, and so benefits from running in parallel with others.
func (h *Hook) StartsProcess() bool {
	return h.Type == Script || h.HasCommands || h.Run.IsSet() || h.Check.IsSet() || h.URL != "" || h.Judge != nil
}

// IsStaticGuard reports whether the hook only denies or asks based on the tool input, so that it can be evaluated
// repeatedly.
func (h *Hook) IsStaticGuard() bool {
	return h.Deny != nil || h.Ask != nil || h.Type == Workflow || h.Source == Builtin
}

// A Stage orders the hooks of one event. Hooks with equal stages run in parallel.
type Stage struct {
	Number      int
	SerialIndex int // greater than 0 for a hook with parallel = false, which runs alone
}

// The stage numbers that are greater than any file name prefix.
const (
	Unnumbered = math.MaxInt - 1
	Last       = math.MaxInt // receives the tool input after all rewrites
)

// CompareStage returns a negative number if s runs before other, 0 if they are equal, and a positive number otherwise.
func (s Stage) CompareStage(other Stage) int {
	return cmp.Or(cmp.Compare(s.Number, other.Number), cmp.Compare(s.SerialIndex, other.SerialIndex))
}
