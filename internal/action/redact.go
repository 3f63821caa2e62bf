package action

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/secretfile"

	"hookify/internal/redact"
)

// RedactEvent masks the values of the files that h.Redact matches, and recognizable tokens, in the tool output of ev. It
// returns ev itself if there is nothing to mask. The result replaces the output that the model receives. The values are
// also registered with package redact, which keeps them out of everything that this process stores.
func RedactEvent(ev *event.Event, h *hook.Hook) (masked *event.Event, result hook.Result) {
	outputKey := "tool_response"
	switch ev.Spec.Name {
	case event.PostToolFailure:
		outputKey = "error"
	case event.PostToolBatch:
		outputKey = "tool_calls"
	default:
	}
	values := secretfile.LoadValues(ev, h.Redact)
	redact.AddLiterals(values...)
	output := ev.Payload.GetRaw(outputKey)
	maskedOutput := redact.MaskTokens(output)
	if maskedOutput == output {
		return ev, result
	}
	masked = ev.CopyWithField(outputKey, maskedOutput)
	masked.Original = ""
	result.LogDetail = "masked secrets in the tool output"
	if ev.Spec.Name != event.PostToolBatch {
		result.Fields = result.Fields.SetRaw("updatedToolOutput", maskedOutput)
	} else if containsUnmaskedValue(output, values) {
		result.Halt = true
		result.HaltReasons = event.NewMessages(h.Name, "A tool result that this host cannot replace contains a secret, so the turn was "+
			"stopped before the model received it. Use /clear, or /rewind to before that call; prompts are blocked until then.")
	}
	return masked, result
}

// containsUnmaskedValue reports whether the response of one of toolCalls, a JSON array, contains one of values.
func containsUnmaskedValue(toolCalls string, values []string) bool {
	for _, response := range gjson.Get(toolCalls, "#.tool_response").Array() {
		text := response.String()
		if slices.ContainsFunc(values, func(value string) bool { return strings.Contains(text, value) }) {
			return true
		}
	}
	return false
}
