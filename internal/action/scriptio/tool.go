package scriptio

import (
	"fmt"
	"strings"

	"hookify/internal/event"
	"hookify/internal/rawjson"
)

// listRequiredFields returns the input fields without which the host rejects a call of ev's tool.
func listRequiredFields(ev *event.Event) []string {
	if ev.IsShell() {
		return []string{"command"}
	}
	return []string{"file_path", "notebook_path", "content", "old_string", "new_string", "edits", "new_source", "pattern", "url", "query", "prompt"}
}

// completeToolInput returns input, an updatedInput, with the required fields that it lacks copied from ev.
func completeToolInput(ev *event.Event, input string) string {
	if input == "" || strings.HasPrefix(ev.Tool, "mcp__") {
		return input
	}
	members := rawjson.ParseMembers(input)
	for _, key := range listRequiredFields(ev) {
		if raw := members.GetRaw(key); raw == "" || raw == "null" {
			members = members.SetRaw(key, ev.Input.GetRaw(key))
		}
	}
	return members.FormatJSON()
}

// convertToolOutput returns output, an updatedToolOutput, in the shape of ev's tool_response, as the host ignores any
// other shape.
func convertToolOutput(ev *event.Event, output string) (string, error) {
	original := ev.Payload.GetRaw("tool_response")
	if !strings.HasPrefix(original, "{") || strings.HasPrefix(ev.Tool, "mcp__") {
		return output, nil
	}
	response := rawjson.ParseMembers(original)
	file := rawjson.ParseMembers(response.GetRaw("file"))
	switch {
	case output[0] == '{' && ev.IsShell() && rawjson.ParseMembers(output).GetRaw("stdout") != "":
		response = response.SetString("stderr", "")
		for _, member := range rawjson.ParseMembers(output) {
			response = response.SetRaw(member.Key, member.Raw)
		}
	case output[0] == '{':
		return output, nil
	case output[0] == '"' && response.GetRaw("stdout") != "":
		response = response.SetRaw("stdout", output).SetString("stderr", "")
	case output[0] == '"' && file.GetRaw("content") != "":
		response = response.SetRaw("file", file.SetRaw("content", output).FormatJSON())
	default:
		return "", fmt.Errorf("updatedToolOutput for %s must be an object in the shape of its tool_response", ev.Tool)
	}
	return response.FormatJSON(), nil
}
