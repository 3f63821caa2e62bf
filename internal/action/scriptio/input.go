// Package scriptio builds the stdin and environment of a script, and parses its output.
package scriptio

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/rawjson"
	"hookify/internal/strutil"
)

// An Input is the stdin of a script: the event's JSON, with fields appended.
type Input struct {
	event *event.Event
	added string
}

// NewInput returns ev with the fields that are the same for every hook. It calls getModel only if ev names no model.
func NewInput(ev *event.Event, getModel func() string) Input {
	in := Input{event: ev}.AddString("command", ev.GetCommand()).AddString("message", ev.GetMessage())
	if prompt := ev.GetPrompt(); prompt != "" {
		in = in.AddRaw("request_preview", `{"role":"user","content":`+rawjson.QuoteString(prompt)+"}")
	}
	if output, ran := ev.GetOutput(); ran {
		in = in.AddRaw("failed", strconv.FormatBool(ev.Outcome == event.Failed))
		if ev.Spec.Name == event.PostToolFailure && ev.IsShell() {
			in = in.AddRaw("tool_response", `{"stdout":`+rawjson.QuoteString(output)+`,"stderr":"","interrupted":false}`)
		}
	}
	if ev.Payload.GetRaw("model") == "" {
		in = in.AddString("model", getModel())
	}
	branch, _ := ev.GetField("branch")
	return in.AddRaw("timestamp", strconv.FormatInt(time.Now().Unix(), 10)).
		AddString("message_id", ev.Payload.GetString("prompt_id", "turn_id", "tool_use_id")).AddString("branch", branch)
}

// NewBareInput returns ev with no fields appended.
func NewBareInput(ev *event.Event) Input { return Input{event: ev} }

// AddString appends a string field, unless value is empty or the event already has key.
func (in Input) AddString(key, value string) Input {
	if value == "" {
		return in
	}
	return in.AddRaw(key, rawjson.QuoteString(value))
}

// AddRaw appends a field whose value is the JSON text raw, unless the event already has key.
func (in Input) AddRaw(key, raw string) Input {
	if in.event.Payload.GetRaw(key) != "" {
		return in
	}
	// The key is escaped, so that a script which extracts a nested field with grep does not find it twice.
	if strings.Contains(in.event.JSON, `"`+key+`"`) {
		key = fmt.Sprintf(`\u%04x%s`, key[0], key[1:])
	}
	in.added += `,"` + key + `":` + raw
	return in
}

// GetChunks returns the input line, in chunks that share the event's memory.
func (in Input) GetChunks() []string {
	return []string{strings.TrimSuffix(in.event.JSON, "}"), in.added + "}\n"}
}

// FormatToolPreview returns the request_preview of a model request that follows the tool results in ev.
func FormatToolPreview(ev *event.Event) string {
	const maxPreviewSize = 2000
	content, _ := ev.GetOutput()
	for _, response := range gjson.Get(ev.Payload.GetRaw("tool_calls"), "#.tool_response").Array() {
		content += strutil.TruncateText(response.String(), maxPreviewSize) + "\n"
	}
	return `{"role":"tool","content":` + rawjson.QuoteString(strutil.TruncateText(strings.TrimSpace(content), maxPreviewSize)) + "}"
}
