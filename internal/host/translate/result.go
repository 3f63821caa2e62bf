package translate

import (
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/rawjson"
)

// A Result is the outcome and output of a tool call.
type Result struct {
	Outcome event.Outcome
	Content string // a JSON string, or a JSON array of content blocks
}

// NewTextResult returns a Result with the plain text output.
func NewTextResult(outcome event.Outcome, output string) *Result {
	return &Result{Outcome: outcome, Content: rawjson.QuoteString(output)}
}

// NewExitResult returns the Result of a shell command that printed output and exited with exitCode.
func NewExitResult(exitCode, output string) *Result {
	output = strings.TrimSuffix(output, "\n")
	if exitCode == "0" {
		return NewTextResult(event.Succeeded, output)
	}
	return NewTextResult(event.Failed, strings.TrimSuffix("Exit code "+exitCode+"\n"+output, "\n"))
}

// ExtractText returns the text of content, a JSON string or an array of content blocks.
func ExtractText(content string) string {
	if !isBlockList(content) {
		return rawjson.UnquoteString(content)
	}
	var texts []string
	for _, text := range gjson.Get(content, "#.text").Array() {
		texts = append(texts, text.Str)
	}
	return strings.Join(texts, "\n")
}

func isBlockList(content string) bool { return strings.HasPrefix(content, "[") }

// formatText returns the output as a JSON string.
func (r *Result) formatText() string {
	if isBlockList(r.Content) {
		return rawjson.QuoteString(ExtractText(r.Content))
	}
	return r.Content
}

// formatResponse returns the tool_response that Claude Code would send for call.
func (r *Result) formatResponse(call Call) string {
	file := rawjson.NewObject().AddRaw("filePath", call.Input.GetRaw("file_path"))
	switch call.Tool {
	case "Bash", "PowerShell":
		return `{"stdout":` + r.formatText() + `,"stderr":"","interrupted":false}`
	case "Read":
		return `{"type":"text","file":` + file.AddRaw("content", r.formatText()).FormatJSON() + `}`
	case "Write":
		return file.AddRaw("content", call.Input.GetRaw("content")).FormatJSON()
	case "Edit":
		return file.AddRaw("oldString", call.Input.GetRaw("old_string")).AddRaw("newString", call.Input.GetRaw("new_string")).FormatJSON()
	}
	blocks := r.Content
	if !isBlockList(blocks) {
		blocks = `[{"type":"text","text":` + r.Content + `}]`
	}
	if isMCPTool(call.Tool) {
		return blocks
	}
	return `{"content":` + blocks + `}`
}

// FormatUpdatedOutput is the inverse of formatResponse: it returns the text that replaces the tool's result according to
// verdict, or "" if the result stays.
func FormatUpdatedOutput(verdict event.Verdict) string {
	output := gjson.Parse(host.GetUpdatedOutput(verdict))
	if !output.Exists() {
		return ""
	}
	if content := output.Get("[file.content,content].0"); output.IsObject() && content.Exists() {
		output = content
	}
	text := output.String()
	if output.IsArray() {
		text = ExtractText(output.Raw)
	} else if output.IsObject() && output.Get("stdout").Exists() {
		text = strings.TrimSuffix(output.Get("stdout").Str+"\n"+output.Get("stderr").Str, "\n")
	}
	if strings.TrimSpace(text) == "" {
		return "(no output)" // the hosts ignore an empty replacement
	}
	return text
}
