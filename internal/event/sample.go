package event

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
)

// A Sample is a short description of an event: the flags of replay, the keys of a test case, or the flat payload form.
type Sample struct {
	Event   string `key:"event" doc:"The name of the event."`
	Command string `key:"command" doc:"A command line."`
	File    string `key:"file" doc:"The file that the tool names."`
	Content string `key:"content" doc:"The text that is written to the file."`
	Tool    string `key:"tool" doc:"The tool. The default is Bash, or Edit where there is a file."`
	Prompt  string `key:"prompt" doc:"The user's prompt."`
	Message string `key:"message" doc:"The model's response, or the notification."`
	Output  string `key:"output" doc:"The tool's output."`
	Failed  bool   `key:"failed" doc:"The tool failed."`
}

// ExpandFlatPayload converts flat, such as {"event": "post_tool_use", "command": "npm test"}, into Claude Code's format.
// Fields that a Sample does not have are kept.
func ExpandFlatPayload(flat rawjson.Members, cwd string) (string, error) {
	sample := Sample{
		flat.GetString("event"), flat.GetString("command"), flat.GetString("file", "file_path"), flat.GetString("content"),
		flat.GetString("tool", "tool_name"), flat.GetString("prompt"), flat.GetString("message"), flat.GetString("output"),
		flat.GetRaw("failed") == "true",
	}
	if sample.Prompt == "" {
		sample.Prompt = rawjson.ParseMembers(flat.GetRaw("request_preview")).GetString("content")
	}
	if file := flat.GetString("output_file"); file != "" && sample.Output == "" {
		sample.Output, _ = fsutil.ReadFile(file, MaxSize)
	}
	payload, err := sample.BuildPayload(cmp.Or(flat.GetString("cwd"), cwd))
	for _, member := range flat {
		switch member.Key {
		case "event", "command", "file", "tool", "output", "output_file", "failed", "content":
		default:
			payload = payload.SetRaw(member.Key, member.Raw)
		}
	}
	return payload.FormatJSON(), err
}

// BuildPayload returns the payload that Claude Code would send for s in the directory cwd.
func (s Sample) BuildPayload(cwd string) (rawjson.Members, error) {
	name, ok := ParseName(s.Event)
	if !ok {
		return nil, fmt.Errorf("unknown event %q%s", s.Event, diagnostic.FormatSuggestion(s.Event, ListNameStrings()))
	}
	spec := name.GetSpec()
	if name == PreRequest && s.Prompt == "" {
		spec = PostToolBatch.GetSpec()
	} else if name == PostToolUse && s.Failed {
		spec = PostToolFailure.GetSpec()
	}
	payload := rawjson.Members{}.SetString("session_id", "replay").SetString("transcript_path", "").SetString("cwd", cwd).
		SetString("permission_mode", "default").SetString("hook_event_name", spec.ClaudeName)
	if s.File != "" {
		s.File = fsutil.MakeAbsolute(cwd, filepath.FromSlash(s.File))
	}
	switch {
	case spec.MatcherField == toolField:
		return s.addToolFields(spec, payload), nil
	case spec.BlockEffect == DropsPrompt:
		payload = payload.SetString("prompt", s.Prompt)
	case spec.BlockEffect == ResumesAgent:
		payload = payload.SetRaw("stop_hook_active", "false").SetString("last_assistant_message", cmp.Or(s.Message, "Done."))
	case spec.Name == PostToolBatch:
		payload = payload.SetRaw("tool_calls", "[]")
	case spec.Name == CwdChanged:
		payload = payload.SetString("old_cwd", cwd).SetString("new_cwd", cwd)
	case s.Message != "":
		payload = payload.SetString("message", s.Message)
	}
	if s.File != "" && spec.BlockEffect != ResumesAgent {
		payload = payload.SetString("file_path", s.File)
	}
	defaultMatcherValues := map[Name]string{
		Startup: "startup", SessionEnd: "other", SubagentStop: "general-purpose", "subagent_start": "general-purpose",
		"notification": "permission_prompt", "pre_compact": "manual", "post_compact": "manual", "setup": "init",
		"config_change": "project_settings",
	}
	if value := defaultMatcherValues[spec.Name]; value != "" {
		payload = payload.SetString(spec.MatcherField, value)
	}
	return payload, nil
}

func (s Sample) addToolFields(spec *Spec, payload rawjson.Members) rawjson.Members {
	name := cmp.Or(s.Tool, "Bash")
	if s.Tool == "" && s.Command == "" && s.File+s.Content != "" {
		name = "Edit"
	}
	input := rawjson.ParseMembers(rawjson.NewObject().AddString("command", s.Command).AddString("file_path", s.File).FormatJSON())
	response := rawjson.QuoteString(s.Output)
	switch name {
	case "Bash":
		input = input.SetString("command", s.Command)
		response = `{"stdout":` + response + `,"stderr":"","interrupted":false}`
	case "Write":
		input = input.SetString("content", s.Content)
	case "Edit":
		input = input.SetString("old_string", "").SetString("new_string", s.Content)
	}
	payload = payload.SetString("tool_name", name).SetRaw("tool_input", input.FormatJSON()).SetString("tool_use_id", "replay")
	switch spec.Name {
	case PostToolUse:
		return payload.SetRaw("tool_response", response)
	case PostToolFailure:
		return payload.SetString("error", strings.TrimSpace("Exit code 1\n"+s.Output))
	default:
		return payload
	}
}

// SetPayloadPath returns payload with value at the dotted path. A value that is not JSON becomes a string.
func SetPayloadPath(payload rawjson.Members, path, value string) rawjson.Members {
	key, rest, nested := strings.Cut(path, ".")
	switch {
	case nested:
		value = SetPayloadPath(rawjson.ParseMembers(payload.GetRaw(key)), rest, value).FormatJSON()
	case !gjson.Valid(value):
		value = rawjson.QuoteString(value)
	}
	return payload.SetRaw(key, rawjson.CompactLines(value))
}
