package agent

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A Result is the record of a session.
type Result struct {
	// Requests are those of the conversation. Request 0 contains the prompt, and request N the result of the Nth turn.
	Requests []Request
	// Nested are the requests of the clients that hooks started.
	Nested []Request
	// Subagent are those of the subagent.
	Subagent []Request
	// DisplayedText is the text displayed to the user: responses, warnings and errors.
	DisplayedText string
	ExitCode      int
}

// A Request is one request to the model. Text and NewText omit the model's own messages and calls, so that an assertion
// cannot match the script itself.
type Request struct {
	At      time.Time
	Text    string // of the whole conversation
	NewText string // since the model's last turn
	Body    string // the JSON as sent
}

// GetNewText returns the NewText of request n, or "" if the session ended before it.
func (r *Result) GetNewText(n int) string {
	if n >= len(r.Requests) {
		return ""
	}
	return r.Requests[n].NewText
}

// GetLastRequestText returns the Text of the last request.
func (r *Result) GetLastRequestText() string {
	if len(r.Requests) == 0 {
		return ""
	}
	return r.Requests[len(r.Requests)-1].Text
}

// String returns a transcript for the log of a failed test.
func (r *Result) String() string {
	var text strings.Builder
	writeSection := func(title, body string) {
		const maxLength = 1500
		if len(body) > maxLength {
			body = "..." + body[len(body)-maxLength:]
		}
		fmt.Fprintf(&text, "=== %s\n%s\n", title, strings.TrimSpace(body))
	}
	for n, request := range r.Requests {
		writeSection(fmt.Sprint("request ", n), request.NewText)
	}
	for n, request := range r.Nested {
		writeSection(fmt.Sprint("nested request ", n), request.NewText)
	}
	for n, request := range r.Subagent {
		writeSection(fmt.Sprint("subagent's request ", n), request.NewText)
	}
	writeSection(fmt.Sprint("shown to the user, before exit ", r.ExitCode), r.DisplayedText)
	return text.String()
}

func newRequest(body string, messages []gjson.Result, receivedAt time.Time) Request {
	request := Request{At: receivedAt, Body: body}
	for _, message := range messages {
		if isModelMessage(message) {
			request.NewText = ""
			continue
		}
		text := extractText(message)
		request.Text += text
		request.NewText += text
	}
	return request
}

// joinModelMessages joins the model's own messages and calls, as JSON.
func joinModelMessages(messages []gjson.Result) (text string) {
	for _, message := range messages {
		if isModelMessage(message) {
			text += message.Raw
		}
	}
	return text
}

// isModelMessage reports whether a message, in any of the four APIs, came from the model.
func isModelMessage(message gjson.Result) bool {
	role := message.Get("role").Str
	return role == "assistant" || role == "model" || strings.HasSuffix(message.Get("type").Str, "_call")
}

// extractText joins the strings that a model reads, at any depth, each on a line of its own.
func extractText(value gjson.Result) (text string) {
	for key, member := range value.ForEach {
		switch {
		case member.Type == gjson.JSON:
			text += extractText(member)
		case slices.Contains([]string{"text", "content", "output", "error"}, key.Str):
			text += member.Str + "\n"
		}
	}
	return text
}
