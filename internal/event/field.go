package event

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
	"hookify/internal/worktree"
)

// FieldNames are the fields that have the same meaning for every tool and host. Any other name is a path into the payload.
var FieldNames = []string{
	"command", "file", "content", "old_content", "prompt", "message", "output", "skill", "branch", "host", "transcript",
}

// GetField returns the value of name, and whether the event has it. name is one of FieldNames, or a dotted path into the
// payload or, if it starts with "analysis", into the analysis of the tool call.
func (e *Event) GetField(name string) (string, bool) {
	found := e.derived.getOrCompute(&e.derived.fields, name, func() (found fieldValue) {
		found.text, found.ok = e.computeField(name)
		return found
	})
	return found.text, found.ok
}

type fieldValue struct {
	text string
	ok   bool
}

func (e *Event) computeField(name string) (string, bool) {
	var value string
	switch name {
	case "command":
		value = e.GetCommand()
	case "file":
		value = e.GetFile()
	case "content":
		return e.joinEditTexts("content", "new_string", "new_source"), e.IsEdit()
	case "old_content":
		return e.joinEditTexts("old_string"), e.IsEdit()
	case "prompt":
		value = e.GetPrompt()
	case "message":
		value = e.GetMessage()
	case "output":
		return e.computeOutput()
	case "skill":
		value = e.getSkillName()
	case "branch":
		value = e.findBranch()
	case "host":
		value = e.Host
	case "transcript":
		content, _, err := fsutil.ReadPrefix(e.Payload.GetString("transcript_path"), 4*MaxSize)
		return content, err == nil || e.Payload.GetString("transcript_path") != ""
	default:
		found := gjson.Get(e.JSON, name)
		if root, _, _ := strings.Cut(name, "."); root == "analysis" && !found.Exists() && e.Tool != "" {
			found = gjson.Get(`{"analysis":`+e.GetAnalysis().FormatJSON()+"}", name)
		}
		return rawjson.UnquoteString(found.Raw), found.Exists()
	}
	return value, value != ""
}

// findBranch returns the branch of the repository in which the last command of the call runs, or else of the repository
// that contains its file, its working directory or the root.
func (e *Event) findBranch() string {
	if e.IsShell() {
		if commands := e.GetAnalysis().Commands; len(commands) > 0 {
			last := commands[len(commands)-1]
			if last.Directory != "" && worktree.FindTopLevel(last.Directory) != "" {
				return last.GetBranch()
			}
		}
	}
	for _, path := range [...]string{e.GetFile(), e.Cwd} {
		if path != "" && worktree.FindTopLevel(path) != "" {
			return worktree.GetBranch(path)
		}
	}
	return worktree.GetBranch(e.Root)
}

// GetCommand returns the command line of a shell tool, or "".
func (e *Event) GetCommand() string {
	if !e.IsShell() {
		return ""
	}
	return e.Input.GetString("command")
}

// GetPath returns the path that the event names, made absolute but not cleaned, or "".
func (e *Event) GetPath() string {
	path := e.Input.GetString("file_path", "notebook_path")
	if path == "" && (e.Tool == "Grep" || e.Tool == "Glob" || e.Tool == "LS") {
		path = e.Input.GetString("path")
	}
	if path == "" && e.Tool == "" {
		path = e.Payload.GetString("file_path")
	}
	if path == "" {
		return ""
	}
	return fsutil.MakeAbsolute(e.Cwd, path)
}

// GetFile returns GetPath, cleaned.
func (e *Event) GetFile() string {
	if path := e.GetPath(); path != "" {
		return filepath.Clean(path)
	}
	return ""
}

// GetPrompt returns the user's prompt, or "".
func (e *Event) GetPrompt() string { return e.Payload.GetString("prompt") }

// GetMessage returns the model's final message or the text of a notification, or "".
func (e *Event) GetMessage() string { return e.Payload.GetString("last_assistant_message", "message") }

// joinEditTexts returns the first of keys in the input of an edit. The values of several edits are joined with newlines.
func (e *Event) joinEditTexts(keys ...string) string {
	edits := e.Input.GetRaw("edits")
	if edits == "" {
		return e.Input.GetString(keys...)
	}
	var texts []string
	for _, edit := range gjson.Parse(edits).Array() {
		texts = append(texts, rawjson.ParseMembers(edit.Raw).GetString(keys...))
	}
	return strings.Join(texts, "\n")
}

func (e *Event) getSkillName() string {
	if e.Tool == "Skill" {
		return strings.TrimPrefix(e.Input.GetString("skill", "command"), "/")
	}
	if typed, ok := strings.CutPrefix(e.GetPrompt(), "/"); ok {
		for name := range strings.FieldsSeq(typed) {
			return name
		}
	}
	return e.Payload.GetString("command_name")
}

// GetOutput returns the output of the tool, and whether the event follows a tool call.
func (e *Event) GetOutput() (string, bool) { return e.GetField("output") }

func (e *Event) computeOutput() (string, bool) {
	if e.Spec.Name == PostToolFailure {
		return e.Payload.GetString("error"), true
	}
	raw := e.Payload.GetRaw("tool_response")
	if response := e.derived.response(); response.GetRaw("stdout") != "" {
		stdout, stderr := response.GetString("stdout"), response.GetString("stderr")
		if stdout != "" && stderr != "" && !strings.HasSuffix(stdout, "\n") {
			stdout += "\n"
		}
		return stdout + stderr, true
	}
	for _, path := range []string{"file.content", "content.#.text", "#.text"} {
		var texts []string
		for _, item := range gjson.Get(raw, path).Array() {
			texts = append(texts, item.Str)
		}
		if len(texts) > 0 && !strings.HasPrefix(raw, `"`) {
			return strings.Join(texts, "\n"), true
		}
	}
	return rawjson.UnquoteString(raw), raw != ""
}
