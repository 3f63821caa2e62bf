package event

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"hookify/internal/analysis"
	"hookify/internal/analysis/shell"
	"hookify/internal/rawjson"
	"hookify/internal/strutil"
)

// An Outcome is what is known about how a tool call ended.
type Outcome uint8

// The outcomes of a call.
const (
	UnknownOutcome Outcome = iota // it has not run, it still runs, or the host does not say
	Succeeded
	Failed
)

// An Event is one call from a host, in Claude Code's shape. Hooks share it and must not change it.
type Event struct {
	Spec *Spec
	JSON string // one line; under Claude Code, the host's own bytes
	Origin

	Session string
	Agent   string // the subagent, or "" for the main one
	Tool    string
	Cwd     string

	Payload rawjson.Members // the top level of JSON
	Input   rawjson.Members // its tool_input

	derived *derived
}

// Origin is what is known about an event beyond its payload.
type Origin struct {
	Host            string
	Original        string  // the host's bytes, where they were translated
	Root            string  // the folder that hooks run in and paths are relative to, without symlinks
	Outcome         Outcome // of the call, after a tool
	Synthetic       bool    // the host raised it for its own ends: a prompt that is not the user's, a compaction's subagent
	PrecedesRequest bool    // a model request follows this tool's result, and the host has no event of its own for that

	Wrappers []string // the wrappers key of the config

	// Changes returns the files that the agent has changed. It is nil except at post_tool_use and post_request.
	Changes func() []FileChange
	Turn    func() []Step // at post_request, what was done since the user's prompt
}

// A FileChange is a file that was created, modified or deleted.
type FileChange struct {
	Path     string // absolute
	Deleted  bool
	Restored bool // it has its committed content again
}

// A Step is one thing that the agent did: it edited a file, or ran a shell command.
type Step struct {
	Time    int64 // Unix nanoseconds
	File    string
	Command *analysis.Command // one that is known to have succeeded
}

// derived holds what is costly to compute and is computed at most once.
type derived struct {
	line     func() *shell.Line
	response func() rawjson.Members // of tool_response

	analysis      analysisCache
	regexDuration *atomic.Int64 // nanoseconds spent matching regexes

	sync.Mutex
	fields    map[string]fieldValue
	spellings map[string]PathVariants
}

// ParseEvent reads a valid JSON object in Claude Code's shape.
func ParseEvent(json string) (*Event, error) {
	payload := rawjson.ParseMembers(json)
	name := payload.GetString("hook_event_name")
	if name == "" {
		return nil, errors.New(`the event has no "hook_event_name"`)
	}
	kind := LookupSpec(name)
	if kind == nil {
		return nil, fmt.Errorf("unknown event %q", strutil.TruncateText(name, 80))
	}
	ev := &Event{
		Spec: kind, JSON: json, Payload: payload, Input: rawjson.ParseMembers(payload.GetRaw("tool_input")),
		Session: payload.GetString("session_id"), Agent: payload.GetString("agent_id"),
		Tool: payload.GetString("tool_name"), Cwd: payload.GetString("cwd"),
	}
	ev.derived = &derived{
		regexDuration: new(atomic.Int64),
		line:          sync.OnceValue(func() *shell.Line { return shell.ParseLine(ev.GetCommand()) }),
		response:      sync.OnceValue(func() rawjson.Members { return rawjson.ParseMembers(payload.GetRaw("tool_response")) }),
	}
	ev.Outcome, ev.Synthetic = ev.outcome(), ev.madeUp()
	return ev, nil
}

func (e *Event) outcome() Outcome {
	switch {
	case e.Spec.Name == PostToolFailure:
		return Failed
	case e.Spec.Name != PostToolUse:
		return UnknownOutcome
	case !e.IsShell():
		return Succeeded
	}
	switch response := e.derived.response(); {
	case e.IsBackgroundCommand():
		return UnknownOutcome
	case response.GetString("returnCodeInterpretation") != "" || response.GetRaw("interrupted") == "true":
		return Failed // grep, diff and test exiting 1 are reported as successes
	}
	return Succeeded
}

// IsBackgroundCommand reports whether the command was left running.
func (e *Event) IsBackgroundCommand() bool {
	return e.Input.GetRaw("run_in_background") == "true" || e.derived.response().GetString("backgroundTaskId") != ""
}

func (e *Event) madeUp() bool {
	switch e.Spec.Name {
	case UserPromptSubmit:
		return e.Agent != "" || strings.HasPrefix(strings.TrimSpace(e.GetPrompt()), "<task-notification>")
	case SubagentStop:
		return e.Payload.GetRaw("agent_type") == `""`
	default:
		return false
	}
}

// remember returns what compute returned when it was first asked for that key.
func (d *derived) remember[V any](known *map[string]V, key string, compute func() V) V {
	d.Lock()
	defer d.Unlock()
	value, ok := (*known)[key]
	if !ok {
		if value = compute(); *known == nil {
			*known = map[string]V{}
		}
		(*known)[key] = value
	}
	return value
}

// CopyWithField returns the event with one top-level field set to a JSON value.
func (e *Event) CopyWithField(key, raw string) *Event {
	changed, err := ParseEvent(e.Payload.SetRaw(key, rawjson.CompactLines(raw)).FormatJSON())
	if err != nil {
		return e
	}
	changed.Origin, changed.Cwd = e.Origin, e.Cwd
	changed.derived.regexDuration = e.derived.regexDuration
	return changed
}

// GetRegexDuration returns the counter of the nanoseconds spent matching regexes, which all copies of e share.
func (e *Event) GetRegexDuration() *atomic.Int64 { return e.derived.regexDuration }

// CopyWithOrigin returns a copy of e with origin. The copy shares the cache of derived values with e.
func (e *Event) CopyWithOrigin(origin Origin) *Event {
	changed := *e
	changed.Origin = origin
	return &changed
}

// ListNames returns the folders that the event concerns, in the order in which they run.
func (e *Event) ListNames() []Name {
	folders := []Name{e.Spec.Name}
	switch own := e.Spec.Name; {
	case own == UserPromptSubmit:
		folders = append(folders, PreRequest)
	case own == PostToolBatch:
		folders = []Name{PreRequest, own}
	case own == PreSkillShell:
		folders = []Name{PreToolUse, own}
	case own == PostToolFailure && e.IsShell():
		folders = []Name{PostToolUse, own}
	}
	if e.PrecedesRequest {
		folders = append(folders, PreRequest)
	}
	return folders
}

// FiresHook reports whether the event is for a hook in one of its Folders. A native hook gets the host's own event alone,
// even one that was made up.
func (e *Event) FiresHook(folder Name, native bool) bool {
	if native {
		return folder == e.Spec.Name || folder == PreRequest
	}
	return !e.Synthetic || folder == PreRequest
}

// IsShell reports whether the event is about a shell command.
func (e *Event) IsShell() bool {
	return e.Tool == "Bash" || e.Tool == "PowerShell" || e.Tool == "Monitor"
}

// EditTools are the tools that change the file they name.
var EditTools = []string{"Edit", "Write", "MultiEdit", "NotebookEdit"}

// IsEdit reports whether the event is about a tool that changes File.
func (e *Event) IsEdit() bool { return slices.Contains(EditTools, e.Tool) }

// GetCommandLine returns the parsed shell line.
func (e *Event) GetCommandLine() *shell.Line { return e.derived.line() }

// ComputeCallDigest identifies the tool call by what it does, so that it is the same at each of the call's events.
func (e *Event) ComputeCallDigest() string {
	switch {
	case e.IsShell():
		return strutil.ComputeDigest("shell", strings.TrimSpace(e.GetCommand()))
	case e.IsEdit():
		return strutil.ComputeDigest("edit", e.GetFile())
	}
	return strutil.ComputeDigest(e.Tool, e.GetFile())
}

// FormatSummary says in a few words what the event is about.
func (e *Event) FormatSummary() string {
	about := e.GetCommand()
	if about == "" {
		about = strings.TrimPrefix(e.GetFile(), e.Root+"/")
	}
	if about == "" && e.Tool == "" {
		about = e.Payload.GetString("prompt", "message", "last_assistant_message", e.Spec.MatcherField)
	}
	return strings.TrimSpace(e.Tool + " " + strutil.TruncateText(about, 200))
}
