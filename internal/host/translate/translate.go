// Package translate contains what the host packages share to convert payloads to Claude Code's format and to build
// responses.
package translate

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
)

// A Call is a tool call in Claude Code's names.
type Call struct {
	Tool  string
	Input rawjson.Members

	extraFields rawjson.Members // added to the top level of the event
}

// A Translation is a host's payload during its conversion to Claude Code's format.
type Translation struct {
	Payload rawjson.Members
	Call            // Tool is "" for an event without a tool call
	Parts   []Call  // if not nil, replaces Call: one event is built for each
	Result  *Result // nil before the tool has run

	hostName, original string
}

// NewTranslation parses payload and translates its event name, which defaults to eventName. It removes the host's
// timestamp, because scripts receive one in Unix seconds.
func NewTranslation(hostName string, eventNames Aliases, payload, eventName string) *Translation {
	members := rawjson.ParseMembers(payload)
	name := eventNames.ToClaude(cmp.Or(members.GetString("hook_event_name"), eventName))
	members = members.SetRaw("timestamp", "").SetString("hook_event_name", name)
	return &Translation{Payload: members, hostName: hostName, original: payload}
}

// GetEventName returns Claude Code's name for the event.
func (t *Translation) GetEventName() string { return t.Payload.GetString("hook_event_name") }

// RemoveField deletes key from the payload and returns its JSON value.
func (t *Translation) RemoveField(key string) string {
	raw := t.Payload.GetRaw(key)
	t.Payload = t.Payload.SetRaw(key, "")
	return raw
}

// SetField sets key in the payload to the string value.
func (t *Translation) SetField(key, value string) { t.Payload = t.Payload.SetString(key, value) }

// TranslateValue replaces the string under key by its entry in values.
func (t *Translation) TranslateValue(key string, values Aliases) {
	if value := t.Payload.GetString(key); value != "" {
		t.SetField(key, values.ToClaude(value))
	}
}

// TranslateCall sets t.Call from the payload's tool_name and tool_input, with absolute paths.
func (t *Translation) TranslateCall(tools Aliases) {
	tool := tools.findByNative(t.Payload.GetString("tool_name"))
	t.Call = Call{Tool: tool.Claude, Input: tool.Fields.RenameKeys(rawjson.ParseMembers(t.Payload.GetRaw("tool_input")))}
	for _, key := range []string{"file_path", "path"} {
		if path := gjson.Parse(t.Input.GetRaw(key)).Str; path != "" && !isMCPTool(t.Tool) {
			t.Input = t.Input.SetString(key, t.MakeAbsolute(path))
		}
	}
}

// MakeAbsolute resolves path against the payload's cwd. It keeps "..", whose meaning depends on symbolic links.
func (t *Translation) MakeAbsolute(path string) string {
	if cwd := t.Payload.GetString("cwd"); cwd != "" {
		path = fsutil.MakeAbsolute(cwd, path)
	}
	if strings.Contains(path, "..") {
		return path
	}
	return filepath.Clean(path)
}

// SetShellDir makes the input field key of a Bash call, if it is set, the cwd of the event.
func (t *Translation) SetShellDir(key string) {
	if dir := t.Input.GetString(key); t.Tool == "Bash" && dir != "" {
		t.SetField("cwd", t.MakeAbsolute(dir))
	}
}

// SplitByPath adds one copy of t.Call to t.Parts for each of paths, with that path under key.
func (t *Translation) SplitByPath(key string, paths []string) {
	for _, path := range paths {
		t.Parts = append(t.Parts, Call{Tool: t.Tool, Input: t.Input.SetString(key, t.MakeAbsolute(path))})
	}
}

// BuildEvents returns one event for each of t.Parts, or else one for t.Call and one for each equivalent of an unknown tool.
func (t *Translation) BuildEvents() ([]*event.Event, error) {
	calls := t.Parts
	if calls == nil {
		calls = append([]Call{t.Call}, t.listEquivalentCalls()...)
	}
	events := make([]*event.Event, len(calls))
	for i, call := range calls {
		ev, err := event.ParseEvent(t.buildPayload(call).FormatJSON())
		if err != nil {
			return nil, err
		}
		ev.Host = t.hostName
		ev.Original = t.original
		if t.Result != nil {
			ev.Outcome = t.Result.Outcome
			ev.PrecedesRequest = i == len(calls)-1
		}
		events[i] = ev
	}
	return events, nil
}

func (t *Translation) buildPayload(call Call) rawjson.Members {
	if call.Tool == "" {
		return t.Payload
	}
	payload := t.Payload.SetString("tool_name", call.Tool).SetRaw("tool_input", call.Input.FormatJSON())
	switch {
	case t.Result == nil:
	case t.Result.Outcome == event.Failed:
		payload = payload.SetString("hook_event_name", "PostToolUseFailure").SetRaw("error", t.Result.formatText())
	default:
		payload = payload.SetRaw("tool_response", t.Result.formatResponse(call))
	}
	for _, field := range call.extraFields {
		payload = payload.SetRaw(field.Key, field.Raw)
	}
	return payload
}
