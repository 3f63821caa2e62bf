// Package event defines the Event that a host sends, the Verdict that it receives, and the table of events.
package event

import (
	"slices"

	"hookify/internal/strutil"
)

// A Name is the name of an event, and of its directory in a hooks directory.
type Name string

// The names that code refers to. Specs has the others.
const (
	Startup           Name = "startup"
	UserPromptSubmit  Name = "user_prompt_submit"
	PreRequest        Name = "pre_request"
	PreToolUse        Name = "pre_tool_use"
	PermissionRequest Name = "permission_request"
	PostToolUse       Name = "post_tool_use"
	PostRequest       Name = "post_request"
	SessionEnd        Name = "session_end"
	PreCompact        Name = "pre_compact"
	PostToolFailure   Name = "post_tool_use_failure"
	PostToolBatch     Name = "post_tool_batch"
	PreSkillShell     Name = "pre_skill_shell_command"
	SubagentStop      Name = "subagent_stop"
	CwdChanged        Name = "cwd_changed"
)

// A BlockEffect is the effect that a deny has at an event.
type BlockEffect uint8

// The effects of a block.
const (
	CannotBlock BlockEffect = iota
	DropsPrompt
	DeniesCall
	AddsFeedback
	ResumesAgent // the agent continues instead of stopping
	EndsTurn
	CancelsOperation // the operation that the event announces does not happen
)

func (e BlockEffect) String() string {
	return [...]string{
		"cannot block", "drops the prompt", "denies the call", "gives the model feedback", "blocks the stop",
		"ends the turn", "cancels the operation",
	}[e]
}

// A Flag is a property of an event.
type Flag uint8

// The flags.
const (
	AcceptsContext   Flag = 1 << iota // the response's context reaches the model
	StdoutIsContext                   // the host gives a hook's plain output to the model
	StdoutIsResponse                  // stdout is used verbatim, so it must not be JSON
	AcceptsDecision                   // allow and ask have an effect
	HasEnvFile                        // hooks get a CLAUDE_ENV_FILE
	HidesMessages                     // the user is not shown a message
	OptIn                             // registering changes the host's behaviour or display
)

// A Spec describes one of Claude Code's events. The events of all hosts are translated to these.
type Spec struct {
	ClaudeName     string
	Name           Name
	MatcherField   string // the payload field that `match` tests
	BlockEffect    BlockEffect
	Flags          Flag
	ResponseFields []string // response fields that hookify forwards unchanged
}

// HasFlag reports whether s has flag.
func (s *Spec) HasFlag(flag Flag) bool { return s.Flags&flag != 0 }

const toolField = "tool_name"

// Specs is the table of events.
var Specs = []Spec{
	{"SessionStart", Startup, "source", CannotBlock, AcceptsContext | StdoutIsContext | HasEnvFile,
		[]string{"initialUserMessage", "sessionTitle", "watchPaths", "reloadSkills"}},
	{"UserPromptSubmit", UserPromptSubmit, "", DropsPrompt, AcceptsContext | StdoutIsContext,
		[]string{"sessionTitle", "suppressOriginalPrompt"}},
	{"PreToolUse", PreToolUse, toolField, DeniesCall, AcceptsContext | AcceptsDecision, nil},
	{"PermissionRequest", PermissionRequest, toolField, DeniesCall, AcceptsDecision | HidesMessages, nil},
	{"PostToolUse", PostToolUse, toolField, AddsFeedback, AcceptsContext,
		[]string{"updatedToolOutput", "updatedMCPToolOutput", "classifierContext"}},
	{"Stop", PostRequest, "", ResumesAgent, AcceptsContext, nil},
	{"SessionEnd", SessionEnd, "reason", CannotBlock, HidesMessages, nil},

	{"Setup", "setup", "trigger", CannotBlock, HasEnvFile | HidesMessages, nil},
	{"InstructionsLoaded", "instructions_loaded", "load_reason", CannotBlock, HidesMessages, nil},
	{"UserPromptExpansion", "user_prompt_expansion", "command_name", DropsPrompt, AcceptsContext | StdoutIsContext,
		[]string{"suppressOriginalPrompt"}},
	{"PreSkillShellCommand", PreSkillShell, toolField, DeniesCall, AcceptsDecision, nil},
	{"PermissionDenied", "permission_denied", toolField, CannotBlock, HidesMessages, []string{"retry"}},
	{"PostToolUseFailure", PostToolFailure, toolField, AddsFeedback, AcceptsContext, nil},
	{"PostToolBatch", PostToolBatch, "", EndsTurn, AcceptsContext, nil},
	{"MessageDisplay", "message_display", "", CannotBlock, HidesMessages | OptIn, []string{"displayContent"}},
	{"StopFailure", "stop_failure", "error", CannotBlock, HidesMessages, nil},
	{"Interrupt", "interrupt", "", CannotBlock, HidesMessages, nil},
	{"SubagentStart", "subagent_start", "agent_type", CannotBlock, AcceptsContext, nil},
	{"SubagentStop", SubagentStop, "agent_type", ResumesAgent, AcceptsContext, nil},
	{"TaskCreated", "task_created", "", CancelsOperation, HidesMessages, nil},
	{"TaskCompleted", "task_completed", "", CancelsOperation, HidesMessages, nil},
	{"TeammateIdle", "teammate_idle", "", ResumesAgent, HidesMessages, nil},
	{"PreCompact", PreCompact, "trigger", CancelsOperation, StdoutIsResponse | HidesMessages | OptIn, nil},
	{"PostCompact", "post_compact", "trigger", CannotBlock, StdoutIsResponse | HidesMessages | OptIn, nil},
	{"PreModelSwitch", "pre_model_switch", "", CancelsOperation, AcceptsDecision, nil},
	{"PostModelSwitch", "post_model_switch", "", CannotBlock, AcceptsContext | StdoutIsContext, nil},
	{"Notification", "notification", "notification_type", CannotBlock, HidesMessages, nil},
	{"Elicitation", "elicitation", "mcp_server_name", CancelsOperation, HidesMessages, []string{"action", "content"}},
	{"ElicitationResult", "elicitation_result", "mcp_server_name", CancelsOperation, HidesMessages, []string{"action", "content"}},
	{"ConfigChange", "config_change", "source", CancelsOperation, HidesMessages, nil},
	{"CwdChanged", CwdChanged, "", CannotBlock, HasEnvFile | HidesMessages, []string{"watchPaths"}},
	{"FileChanged", "file_changed", "file_path", CannotBlock, HasEnvFile | HidesMessages | OptIn, []string{"watchPaths"}},
	{"DirectoryAdded", "directory_added", "source", CannotBlock, HidesMessages, nil},
	{"WorktreeCreate", "worktree_create", "", CancelsOperation, StdoutIsResponse | HidesMessages | OptIn, nil},
	{"WorktreeRemove", "worktree_remove", "", CannotBlock, HidesMessages | OptIn, nil},
}

// LookupSpec returns the Spec whose ClaudeName is name, or nil.
func LookupSpec(name string) *Spec {
	for i := range Specs {
		if Specs[i].ClaudeName == name {
			return &Specs[i]
		}
	}
	return nil
}

// ListNames returns all event names, in the order in which they run and are displayed.
func ListNames() []Name {
	names := make([]Name, len(Specs))
	for i := range Specs {
		names[i] = Specs[i].Name
	}
	return slices.Insert(names, 2, PreRequest)
}

// ListNameStrings returns ListNames as strings.
func ListNameStrings() []string {
	var names []string
	for _, name := range ListNames() {
		names = append(names, string(name))
	}
	return names
}

// ParseName returns the event that text names, ignoring case, "-" and "_". Claude Code's names are accepted too, so
// "stop" is post_request.
func ParseName(text string) (Name, bool) {
	for i := range Specs {
		if strutil.IsSameName(text, string(Specs[i].Name)) || strutil.IsSameName(text, Specs[i].ClaudeName) {
			return Specs[i].Name, true
		}
	}
	if PreRequest.MatchesName(text) {
		return PreRequest, true
	}
	return "", false
}

// GetSpec returns the Spec of n. That of pre_request is UserPromptSubmit.
func (n Name) GetSpec() *Spec {
	if n == PreRequest {
		n = UserPromptSubmit
	}
	for i := range Specs {
		if Specs[i].Name == n {
			return &Specs[i]
		}
	}
	return nil
}

// IsPermissionEvent reports whether the hooks of n decide whether a tool call runs.
func (n Name) IsPermissionEvent() bool {
	return n == PreToolUse || n == PermissionRequest || n == PreSkillShell
}

// MatchesName reports whether ParseName returns n for text.
func (n Name) MatchesName(text string) bool {
	return strutil.IsSameName(text, string(n)) || n != PreRequest && strutil.IsSameName(text, n.GetSpec().ClaudeName)
}
