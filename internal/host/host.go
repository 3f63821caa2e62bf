// Package host defines the interface to a coding agent: its payloads, its responses and its settings files. Each
// subpackage named after an agent implements it, and package registry lists them. All other code sees events and
// verdicts in Claude Code's format.
package host

import (
	"time"

	"hookify/internal/event"
	"hookify/internal/rawjson"
)

// A Host is one coding agent.
type Host interface {
	// GetName returns the value of --host.
	GetName() string
	// GetTitle returns the product name.
	GetTitle() string

	// DecodeEvents translates payload, a valid JSON object. eventName is the registration's --event flag, for payloads
	// that lack the name. A call on several files yields one event for each; an event that hooks must not see yields none.
	DecodeEvents(payload, eventName string) ([]*event.Event, error)
	// GetCapabilities returns what a response to ev can do.
	GetCapabilities(ev *event.Event) Capabilities
	// EncodeResponse serializes a result of AdaptVerdict.
	EncodeResponse(ev *event.Event, verdict event.Verdict) Response
	// GetEmptyResponse returns the response to a call that this registration does not handle.
	GetEmptyResponse() Response

	// GetProjectDir returns the directory in which the agent was started, or "" if that is the working directory.
	GetProjectDir() string
	// GetReadableDir returns a directory whose files the model can read without a permission prompt.
	GetReadableDir(ev *event.Event) string
	// BuildJudgeCommand returns the invocation of the host's CLI that answers request.
	BuildJudgeCommand(request JudgeRequest) JudgeCommand

	Registrar
}

// A Guest is a host that also loads the registrations in other hosts' settings files.
type Guest interface {
	Host
	// IsCaller reports whether this host sent payload to a registration whose --host is registeredName. payload may come from
	// invalid JSON.
	IsCaller(registeredName string, payload rawjson.Members) bool
	// HasPreferredRegistration reports whether the host also calls a project registration for ev that takes precedence
	// over the one in the settings of registeredName.
	HasPreferredRegistration(registeredName string, ev *event.Event) bool
}

// Capabilities lists the parts of a verdict that a host supports in its response to one event.
type Capabilities struct {
	Context        bool // the model receives Verdict.Context
	ContextLimit   int  // in the unit of MeasureContext
	MeasureContext func(string) int
	Message        bool // the user sees Verdict.Messages
	Block          bool
	Ask            bool
	Defer          bool
	Allow          bool
	Rewrite        bool
	Halt           bool
	Fields         bool          // all of the event's Spec.ResponseFields
	ReplaceOutput  bool          // the model receives the field updatedToolOutput instead of the tool's result
	EchoesReason   bool          // the reason of a block returns as a prompt event
	UncheckedStdin bool          // the model can write to the command's stdin later without raising an event
	DefaultTimeout time.Duration // for a registration that sets no timeout
}

// A Response is the output and exit code of `hookify run`.
type Response struct {
	Stdout, Stderr string
	ExitCode       int
	ReleasesHost   bool // the host continues as soon as it reads Stdout, and does not wait for the exit
}
