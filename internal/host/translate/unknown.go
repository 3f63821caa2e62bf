package translate

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/rawjson"
	"hookify/runner"
)

// originalToolField is the event field that names the unknown tool from which an equivalent call was derived.
const originalToolField = "original_tool_name"

// IsKnownTool reports whether guards are written for the tool name: it is an MCP tool, or one of Claude Code's whose
// command or path argument has a known meaning.
func IsKnownTool(name string) bool {
	switch name {
	case "", "Bash", "PowerShell", "Monitor", "Read", "Write", "Edit", "MultiEdit", "NotebookEdit", "NotebookRead",
		"Grep", "Glob", "LS", "LSP", "Skill", "SlashCommand", "EnterWorktree":
		return true
	}
	return isMCPTool(name)
}

// IsEquivalentCall reports whether ev was derived from the call of an unknown tool, whose input cannot be rewritten.
func IsEquivalentCall(ev *event.Event) bool { return ev.Payload.GetRaw(originalToolField) != "" }

// listEquivalentCalls returns the Bash, Read and Write calls that correspond to the command and path arguments of an
// unknown tool before it runs, so that guards which select by tool name check it too.
func (t *Translation) listEquivalentCalls() (calls []Call) {
	if t.GetEventName() != "PreToolUse" || IsKnownTool(t.Tool) {
		return nil
	}
	addCall := func(tool string, input rawjson.Members) {
		calls = append(calls, Call{tool, input, rawjson.Members{}.SetString(originalToolField, t.Tool)})
	}
	hasWord := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(t.Tool), word) })
	}
	content := t.Input.GetString("content", "contents", "file_text", "new_string", "new_str", "newString", "code")
	for _, argument := range t.Input {
		values := ListStrings(argument.Raw)
		if values == nil {
			continue
		}
		switch key := strings.ToLower(strings.ReplaceAll(argument.Key, "_", "")); key {
		case "command", "cmd", "commandline", "shellcommand":
			addCall("Bash", rawjson.Members{}.SetString("command", joinCommand(values)))
		case "input", "script":
			if hasWord("bash", "shell", "terminal") {
				addCall("Bash", rawjson.Members{}.SetString("command", joinCommand(values)))
			}
		case "filepath", "filepaths", "path", "paths", "file", "files", "filename", "targetfile", "absolutepath":
			for _, path := range values {
				input := rawjson.Members{}.SetString("file_path", t.MakeAbsolute(path))
				if content != "" || hasWord("write", "edit", "create", "replace", "insert", "append", "patch", "save", "delete", "move", "rename") {
					addCall("Write", input.SetString("content", content))
				} else {
					addCall("Read", input)
				}
			}
		}
	}
	return calls
}

// ListStrings returns the non-empty strings of raw, a JSON string or array.
func ListStrings(raw string) (values []string) {
	for _, value := range gjson.Parse(raw).Array() {
		if value.Str != "" {
			values = append(values, value.Str)
		}
	}
	return values
}

// joinCommand returns the command line for words: a single element as is, or an argument vector with shell quoting.
func joinCommand(words []string) string {
	if len(words) == 1 {
		return words[0]
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = runner.QuoteShellWord(word)
	}
	return strings.Join(quoted, " ")
}
