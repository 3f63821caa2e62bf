package hook

import (
	"strings"
	"time"

	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/filter"
)

// Settings are the keys that script headers, declarative hooks and config share. A nil or zero field is not set.
type Settings struct {
	About string `key:"about" doc:"A short description of the hook, which status shows."`
	filter.Filter

	Mode      Mode            `key:"mode" enum:"enforce,ask,audit" doc:"With ask, a deny becomes an ask. With audit, the result is recorded and has no effect on the agent."`
	Timeout   decode.Duration `key:"timeout" doc:"The time after which the hook's process tree is terminated. The default is 30 s, or 10 min if async."`
	Async     *bool           `key:"async" doc:"Run in the background, after the host has its response. The default is false, or true in session_end."`
	Parallel  *bool           `key:"parallel" doc:"If false, the hook is a stage of its own."`
	Lock      Lock            `key:"lock" doc:"A lock name, or true for a lock of the hook's own. A lock has one holder at a time in a project."`
	OnError   OnError         `key:"on_error" enum:"deny,ask,warn,ignore" doc:"The effect of an execution error or a non-zero exit code."`
	Stdout    Stdout          `key:"stdout" enum:"context,message,log" doc:"The destination of plain text on stdout."`
	Cwd       Cwd             `key:"cwd" enum:"root,agent" doc:"The working directory of the hook's process."`
	Dedupe    *bool           `key:"dedupe" doc:"Deliver context or a message only if it differs from the last one. The default is true in pre_request."`
	Every     Every           `key:"every" doc:"After a successful run, skip the hook for this duration, or for the \"session\"."`
	Watch     filter.Globs    `key:"watch" doc:"After a successful run, skip the hook until one of these files, or the hook, changes."`
	Debounce  decode.Duration `key:"debounce" doc:"Run once, in the background, when no event has matched for this duration."`
	MaxBlocks *int            `key:"max_blocks" doc:"How many times the hook may block the stop for one prompt. The default is 3; 0 means no limit."`
	Prestart  *bool           `key:"prestart" doc:"Keep an idle Python, Node or bash process ready for this script. The default is true."`
	Native    bool            `key:"native" doc:"Behave exactly as if registered with the host."`
	Enabled   *bool           `key:"enabled" doc:"If false, the hook does not run."`

	DisabledUntil decode.Time `key:"disabled_until" doc:"An RFC 3339 time until which the hook does not run. 'hookify disable --for' sets it."`
	Imported      *Imported   `key:"imported" doc:"Where import found the hook. It has no effect on how the hook runs."`
}

// Imported is what uninstall needs to restore a hook to the host's settings, and import needs to recognize a rule file.
type Imported struct {
	From   string `key:"from" enum:"project,local,user" doc:"The host's settings file that uninstall restores the hook to."`
	Keys   string `key:"keys" doc:"The handler's other keys, as a JSON object."`
	Group  string `key:"group" doc:"The other keys of the handler's group, as a JSON object."`
	Rule   string `key:"rule" doc:"The plugin rule file that the hook was converted from."`
	Digest string `key:"digest" doc:"The digest of that file when it was imported."`
}

// The defaults and limits of Settings.
const (
	DefaultTimeout   = 30 * time.Second
	LongTimeout      = 10 * time.Minute // the default for async and native hooks, and the maximum for others
	DefaultMaxBlocks = 3
)

// GetNativeTimeout returns Claude Code's timeout for a handler of eventName that sets none.
func GetNativeTimeout(eventName event.Name) time.Duration {
	switch eventName {
	case event.SessionEnd:
		return 1500 * time.Millisecond
	case event.UserPromptSubmit:
		return 30 * time.Second
	case "message_display":
		return 10 * time.Second
	}
	return LongTimeout
}

// IsAsync reports whether the hook runs in the background.
func (s *Settings) IsAsync() bool { return s.Async != nil && *s.Async }

// A Mode is how far a hook's result is enforced. The zero value is equivalent to EnforceMode.
type Mode string

// The values of mode.
const (
	EnforceMode Mode = "enforce"
	AskMode     Mode = "ask"
	AuditMode   Mode = "audit"
)

// OnError is the effect of a hook's failure.
type OnError string

// The values of on_error.
const (
	DenyOnError OnError = "deny"
	AskOnError  OnError = "ask"
	Warn        OnError = "warn"
	Ignore      OnError = "ignore"
)

// Stdout is the destination of plain text on stdout.
type Stdout string

// The values of stdout.
const (
	ToContext Stdout = "context"
	ToMessage Stdout = "message"
	ToLog     Stdout = "log"
)

// Cwd selects the working directory of a hook's process.
type Cwd string

// The values of cwd.
const (
	InRoot     Cwd = "root"
	InAgentDir Cwd = "agent"
)

// A Lock is a lock name that hooks share, or the hook's own lock.
type Lock struct {
	Name string
	Own  bool
}

// UnmarshalNode implements decode.Unmarshaler.
func (l *Lock) UnmarshalNode(node *decode.Node) error {
	if node.Kind == decode.Bool {
		*l = Lock{Own: node.Text == "true"}
		return nil
	}
	*l = Lock{Name: node.Text}
	return node.RequireKind(decode.String)
}

// Every is a duration, or the whole session.
type Every struct {
	Interval decode.Duration
	Session  bool
}

// UnmarshalNode implements decode.Unmarshaler.
func (e *Every) UnmarshalNode(node *decode.Node) error {
	*e = Every{Session: strings.EqualFold(node.Text, "session")}
	if e.Session {
		return nil
	}
	if node.Kind == decode.String && strings.Trim(node.Text, "abcdefghijklmnopqrstuvwxyz") == "" {
		return node.Errorf(`every is a duration such as "10m", or "session", not %q`, node.Text)
	}
	return e.Interval.UnmarshalNode(node)
}

func (e Every) String() string {
	if e.Session {
		return "session"
	}
	return e.Interval.String()
}
