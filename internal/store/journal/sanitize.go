package journal

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"hookify/internal/rawjson"
	"hookify/internal/redact"
	"hookify/internal/strutil"
)

// The size limits of one record.
const (
	MaxPayload  = 256 << 10
	maxTextSize = 8 << 10
	maxFiles    = 200
)

// sanitizeRecord returns a copy of r as it is stored: masked, truncated and without the content that limits exclude.
func sanitizeRecord(r Record, limits Limits) *Record {
	r.Hooks, r.Files = slices.Clone(r.Hooks), slices.Clone(r.Files[:min(len(r.Files), maxFiles)])
	if !limits.Payloads {
		r.omitEventValues()
	}
	payload := unsafe.String(unsafe.SliceData(r.Payload), len(r.Payload)) // it may be large
	if !r.HasActiveHook() {
		payload = omitContent(payload)
		r.ContentOmitted = len(payload) != len(r.Payload)
	}
	r.Payload = nil
	if payload != "" && len(payload) <= MaxPayload {
		r.Payload = []byte(redact.MaskSecrets(payload))
	}
	texts := append(r.listOutputs(), &r.Event, &r.Session, &r.Agent, &r.Summary, &r.Cwd, &r.Context, &r.Messages, &r.Rewrite)
	for i := range r.Files {
		texts = append(texts, &r.Files[i])
	}
	for i := range r.Hooks {
		hook := &r.Hooks[i]
		texts = append(texts, &hook.SkipReason, &hook.Matched)
		if len(hook.Stderr) > maxTextSize { // its end has the error
			hook.Stderr = strutil.GetTail(redact.MaskSecrets(hook.Stderr), maxTextSize, maxTextSize-len("…"))
		}
	}
	for _, text := range texts {
		*text = strutil.TruncateText(redact.MaskSecrets(*text), maxTextSize)
	}
	return &r
}

// listOutputs returns the fields with text that hooks produced.
func (r *Record) listOutputs() []*string {
	outputs := []*string{&r.Error, &r.Reason}
	for i := range r.Hooks {
		if hook := &r.Hooks[i]; hook.HasRun() {
			outputs = append(outputs, &hook.Reason, &hook.LogDetail, &hook.Failure, &hook.Stdout, &hook.Stderr)
		}
	}
	return outputs
}

// omitEventValues implements `payloads = false`. Context and Messages may quote earlier events, so they are dropped.
func (r *Record) omitEventValues() {
	r.Payload, r.Files = nil, nil
	r.Summary, r.Cwd, r.Rewrite, r.Context, r.Messages = "", "", "", "", ""
	for i := range r.Hooks {
		hook := &r.Hooks[i]
		hook.Matched = ""
		if end := strings.Index(hook.SkipReason, ": "); end >= 0 { // the filter key precedes the values
			hook.SkipReason = hook.SkipReason[:end] + strings.Repeat(")", strings.Count(hook.SkipReason[:end], "("))
		}
	}
	if r.ListEventValues == nil {
		return
	}
	values := slices.DeleteFunc(r.ListEventValues(), func(value string) bool { return len(value) < 3 })
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, output := range r.listOutputs() {
		for _, value := range values {
			quoted := rawjson.QuoteString(value)
			*output = strings.ReplaceAll(strings.ReplaceAll(*output, value, "[omitted]"), quoted[1:len(quoted)-1], "[omitted]")
		}
	}
}

// omitContent returns an event, or an element of its tool_calls, without tool output and file content.
func omitContent(payload string) string {
	members := rawjson.ParseMembers(payload)
	kept := slices.Clone(members)
	for _, member := range members {
		switch member.Key {
		case "tool_response", "tool_output", "content":
			kept = kept.SetRaw(member.Key, "")
		case "error": // a failed tool's output
			if members.GetRaw("tool_name") != "" {
				kept = kept.SetRaw(member.Key, "")
			}
		case "tool_input":
			kept = kept.SetRaw(member.Key, omitFileContent(member.Raw))
		case "tool_calls":
			var calls []string
			for _, call := range gjson.Parse(member.Raw).Array() {
				calls = append(calls, omitContent(call.Raw))
			}
			kept = kept.SetRaw(member.Key, rawjson.JoinArray(calls...))
		}
	}
	if slices.Equal(kept, members) {
		return payload
	}
	return kept.FormatJSON()
}

func omitFileContent(toolInput string) string {
	members := rawjson.ParseMembers(toolInput)
	kept := slices.DeleteFunc(slices.Clone(members), func(member rawjson.Member) bool {
		switch strutil.NormalizeName(member.Key) {
		case "content", "contents", "filetext", "oldstring", "newstring", "oldstr", "newstr", "oldtext", "newtext", "newsource", "edits", "patch", "diff":
			return true
		}
		return false
	})
	if len(kept) == len(members) {
		return toolInput
	}
	return kept.FormatJSON()
}
