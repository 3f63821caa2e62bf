package scriptio

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/event"
	"hookify/internal/hook"
)

// The environment variables that other packages refer to.
const (
	ChainVar      = "HOOKIFY_CHAIN"
	LocksVar      = "HOOKIFY_LOCKS"
	EventVar      = "HOOKIFY_EVENT"
	InputVar      = "HOOKIFY_INPUT_FILE"
	OriginalVar   = "HOOKIFY_ORIGINAL_FILE"
	OutputVar     = "HOOKIFY_OUTPUT_FILE"
	FileVar       = "HOOKIFY_FILE"
	FilesVar      = "HOOKIFY_FILES"
	MainRootVar   = "HOOKIFY_MAIN_ROOT"
	HooksDirVar   = "HOOKIFY_DIR"
	RootVar       = "HOOKIFY_ROOT"
	HostVar       = "HOOKIFY_HOST"
	SessionDirVar = "HOOKIFY_SESSION_DIR"
	ProjectDirVar = "CLAUDE_PROJECT_DIR"
	EnvFileVar    = "CLAUDE_ENV_FILE"

	commandVar = "command"
)

// ListVarNames lists every variable that hookify may set for a hook.
func ListVarNames() []string {
	return []string{
		EventVar, "HOOKIFY_COMMAND", commandVar, FileVar, FilesVar, OutputVar, "HOOKIFY_FAILED",
		"HOOKIFY_PROMPT", "HOOKIFY_MESSAGE", RootVar, MainRootVar, HooksDirVar, "HOOKIFY_HOOK", HostVar, "HOOKIFY_SESSION", "HOOKIFY_TOOL",
		SessionDirVar, InputVar, OriginalVar, ChainVar, LocksVar, ProjectDirVar, EnvFileVar,
	}
}

// GetInheritedEnv returns the environment of this process without the per-event variables of an outer hookify or the
// host. The directory of this executable is appended to PATH, so that a script can always call hookify.
func GetInheritedEnv() []string {
	perEvent := slices.DeleteFunc(ListVarNames(), func(name string) bool { return name == LocksVar || name == ProjectDirVar })
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(perEvent, name)
	})
	if self, err := os.Executable(); err == nil {
		env = append(env, "PATH="+cmp.Or(os.Getenv("PATH"), "/usr/bin:/bin")+string(os.PathListSeparator)+filepath.Dir(self))
	}
	return env
}

// Vars are the environment variables of one invocation.
type Vars struct {
	Env     []string
	Dropped []DroppedVar
}

// A DroppedVar is a variable whose value cannot be passed in the environment.
type DroppedVar struct{ Name, Reason string }

// SetVar adds the variable name, unless value is empty. A value that the environment cannot hold is dropped, never truncated.
func (v *Vars) SetVar(name, value string) {
	const maxEntrySize = 128<<10 - 2 // Linux's limit for one entry
	switch {
	case value == "":
	case len(name)+len(value) > maxEntrySize:
		v.DropVar(name, "its value is larger than the 128 KiB that a variable can hold")
	case strings.IndexByte(value, 0) >= 0:
		v.DropVar(name, "its value contains a NUL byte")
	default:
		v.Env = append(v.Env, name+"="+value)
	}
}

// DropVar records that the variable name is not set, and the reason.
func (v *Vars) DropVar(name, reason string) { v.Dropped = append(v.Dropped, DroppedVar{name, reason}) }

// NewVars returns the variables that are derived from call.
func NewVars(call *hook.Invocation) *Vars {
	ev, h := call.Event, call.Hook
	v := &Vars{Env: slices.Clone(call.Env)}
	v.SetVar(EventVar, GetEventName(h))
	v.SetVar("HOOKIFY_HOOK", h.Name)
	v.SetVar(RootVar, ev.Root)
	v.SetVar(HostVar, ev.Host)
	v.SetVar("HOOKIFY_SESSION", ev.Session)
	v.SetVar("HOOKIFY_TOOL", ev.Tool)
	v.SetVar("HOOKIFY_COMMAND", ev.GetCommand())
	v.SetVar(FileVar, ev.GetFile())
	v.SetVar(FilesVar, strings.Join(call.Match.Files, "\n"))
	v.SetVar("HOOKIFY_PROMPT", ev.GetPrompt())
	v.SetVar("HOOKIFY_MESSAGE", ev.GetMessage())
	if ev.Outcome == event.Failed {
		v.SetVar("HOOKIFY_FAILED", "true")
	}
	if !h.Native {
		v.SetVar(commandVar, ev.GetCommand())
	}
	return v
}

// GetEventName returns the value of HOOKIFY_EVENT for h.
func GetEventName(h *hook.Hook) string { return cmp.Or(h.EventAlias, string(h.Event)) }

// IsVarReferenced reports whether the source text script reads the variable name.
func IsVarReferenced(script, name string) bool {
	references := []string{name}
	if name == commandVar { // also a common word, and a field of the event
		references = []string{"$command", "${command", "env.command", `env("command"`, `env('command'`, `environ["command"`,
			`environ['command'`, `environ.get("command"`, `environ.get('command'`, `ENV["command"`, `ENV['command'`}
		if strings.Contains(script, "command=") {
			return false // the script assigns its own variable
		}
	}
	return slices.ContainsFunc(references, func(reference string) bool {
		return slices.ContainsFunc(strings.Split(script, reference)[1:], func(after string) bool {
			return after == "" || after[0] != '_' && (after[0]|0x20 < 'a' || after[0]|0x20 > 'z')
		})
	})
}

// A Chain lists the hooks whose processes are ancestors of this process, outermost first.
type Chain []string

// MaxDepth is the maximum length of a Chain under which a hook may start a process.
const MaxDepth = 3

// GetInheritedChain returns the Chain in the environment, which is empty unless a hook started the host.
func GetInheritedChain() Chain {
	return strings.FieldsFunc(os.Getenv(ChainVar), func(r rune) bool { return r == ',' })
}

// ContainsHook reports whether h is in c.
func (c Chain) ContainsHook(h *hook.Hook) bool { return slices.Contains(c, formatChainEntry(h)) }

// FormatWithHook returns the value of ChainVar for a process of h.
func (c Chain) FormatWithHook(h *hook.Hook) string {
	return strings.Join(append(slices.Clip(c), formatChainEntry(h)), ",")
}

func formatChainEntry(h *hook.Hook) string { return strings.ReplaceAll(h.Name, ",", ";") }
