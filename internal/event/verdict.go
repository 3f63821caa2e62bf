package event

import (
	"slices"
	"strings"

	"hookify/internal/rawjson"
)

// A Decision states whether an operation may proceed. A greater value is stricter, and takes precedence.
type Decision uint8

// The decisions. The effect of Deny is the event's BlockEffect.
const (
	NoDecision Decision = iota
	Allow
	Ask
	Defer
	Deny
)

func (d Decision) String() string { return [...]string{"none", "allow", "ask", "defer", "deny"}[d] }

// A Message is a text, with the name of the hook that produced it.
type Message struct {
	Source string `json:"hook"`
	Text   string `json:"text"`
}

// Messages is an ordered list of messages.
type Messages []Message

// NewMessages returns one message with source and text, or nil if text is blank.
func NewMessages(source, text string) Messages {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return Messages{{source, strings.TrimRight(strings.TrimLeft(text, "\r\n"), " \t\r\n")}}
}

// JoinTexts returns the texts, separated by newlines.
func (m Messages) JoinTexts() string {
	texts := make([]string, len(m))
	for i, message := range m {
		texts[i] = message.Text
	}
	return strings.Join(texts, "\n")
}

// JoinWithSources is JoinTexts with each text prefixed by its source.
func (m Messages) JoinWithSources() string { return m.AddSourcePrefixes().JoinTexts() }

// AddSourcePrefixes returns a copy of m in which each text starts with "[source] ".
func (m Messages) AddSourcePrefixes() Messages {
	prefixed := slices.Clone(m)
	for i, message := range m {
		if message.Source != "" {
			prefixed[i].Text = "[" + message.Source + "] " + message.Text
		}
	}
	return prefixed
}

// AppendUnique returns m followed by the elements of more that it does not contain.
func (m Messages) AppendUnique(more Messages) Messages {
	for _, message := range more {
		if !slices.Contains(m, message) {
			m = append(m, message)
		}
	}
	return m
}

// A Verdict is the result of one hook, or the merged result of several. The zero value has no effect.
type Verdict struct {
	Decision    Decision
	Reasons     Messages
	Halt        bool // end the turn at any event
	HaltReasons Messages

	Context     Messages // for the model
	Messages    Messages // for the user
	PlainOutput Messages // stdout that the host uses verbatim

	Input             string          // the whole tool_input, if it was rewritten
	Fields            rawjson.Members // the event's ResponseFields
	PermissionUpdates string          // permission updates that go with an allow, as a JSON array
	Terminal          string          // an escape sequence for the host to print
	Env               string          // shell code for the host's CLAUDE_ENV_FILE
}

// NewVerdict returns a verdict with decision, and with the reason that the hook source gives.
func NewVerdict(decision Decision, source, reason string) Verdict {
	return Verdict{Decision: decision, Reasons: NewMessages(source, reason)}
}

// MergeVerdict merges other, the verdict of a later hook, into v, except for its Input. The strictest decision wins and
// keeps all of its reasons. Of two values for one field the first wins, unless they are lists.
func (v *Verdict) MergeVerdict(other Verdict) {
	if other.Decision > v.Decision {
		v.Decision, v.Reasons = other.Decision, nil
	}
	if other.Decision == v.Decision {
		v.Reasons = v.Reasons.AppendUnique(other.Reasons)
	}
	v.Halt = v.Halt || other.Halt
	v.HaltReasons = v.HaltReasons.AppendUnique(other.HaltReasons)
	v.Context = v.Context.AppendUnique(other.Context)
	v.Messages = v.Messages.AppendUnique(other.Messages)
	v.PlainOutput = v.PlainOutput.AppendUnique(other.PlainOutput)
	v.PermissionUpdates = joinLists(v.PermissionUpdates, other.PermissionUpdates)
	v.Terminal += other.Terminal
	v.Env += other.Env
	for _, field := range other.Fields {
		if existing := v.Fields.GetRaw(field.Key); existing == "" || field.Key == "watchPaths" {
			v.Fields = v.Fields.SetRaw(field.Key, joinLists(existing, field.Raw))
		}
	}
}

// DropAllow clears the decision if it is Allow.
func (v *Verdict) DropAllow() {
	if v.Decision == Allow {
		v.ClearDecision()
	}
}

// ClearDecision removes the decision, its reasons and its permission updates.
func (v *Verdict) ClearDecision() {
	v.Decision, v.Reasons, v.PermissionUpdates = NoDecision, nil, ""
}

// IsEmpty reports whether v contains nothing for the host.
func (v *Verdict) IsEmpty() bool {
	return v.Decision == NoDecision && !v.Halt && len(v.Context)+len(v.Messages)+len(v.PlainOutput)+len(v.Fields) == 0 &&
		v.Input == "" && v.Terminal == ""
}

func joinLists(a, b string) string {
	switch {
	case strings.Trim(a, "[ ]") == "" && b != "":
		return b
	case strings.Trim(b, "[ ]") == "":
		return a
	}
	return a[:len(a)-1] + "," + b[1:]
}
