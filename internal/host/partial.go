package host

import (
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/rawjson"
)

// ParsePartialEvent returns an event with the identifying fields of a payload that h cannot decode, or nil if neither
// payload nor eventName, the registration's --event flag, names a known event.
func ParsePartialEvent(h Host, payload, eventName string) *event.Event {
	keys := []string{"session_id", "sessionId", "conversation_id", "cwd", "tool_name", "toolName"}
	if eventName == "" {
		keys = append(keys, "hook_event_name", "hookEventName", "hookName", "agentName")
	}
	fields := rawjson.NewObject().AddString("hook_event_name", eventName)
	for _, key := range keys {
		fields.AddString(key, findStringValue(payload, key))
	}
	events, err := h.DecodeEvents(fields.FormatJSON(), eventName)
	if err != nil || len(events) == 0 {
		return nil
	}
	return events[0]
}

// findStringValue returns the string that follows the first occurrence of key in text, which may be invalid JSON.
func findStringValue(text, key string) string {
	const maxValueLength = 4096
	_, rest, _ := strings.Cut(text, `"`+key+`"`)
	value := gjson.Parse(strings.TrimLeft(rest[:min(len(rest), maxValueLength)], ": \t\r\n"))
	if !gjson.Valid(value.Raw) {
		return ""
	}
	return value.Str
}
