package claude

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/host/registration"
	"hookify/internal/jsonedit"
	"hookify/internal/rawjson"
)

// The codes of ValidateDocument.
const (
	CodeWrongType        diagnostic.Code = "settings_wrong_type"
	CodeMalformedGroup   diagnostic.Code = "settings_malformed_group" // Key describes the group, or is the event's name
	CodeMalformedHandler diagnostic.Code = "settings_malformed_handler"
)

// ValidateDocument yields each violation of Claude Code's settings schema, with the path of the value. The severity is
// Error if Claude Code silently ignores the whole file, and Warning if it ignores only that value.
func ValidateDocument(document registration.Document) iter.Seq2[jsonedit.Path, *diagnostic.Diagnostic] {
	return func(yield func(jsonedit.Path, *diagnostic.Diagnostic) bool) {
		isStopped := false
		report := func(path jsonedit.Path, problem diagnostic.Diagnostic) {
			problem.Path = document.Path
			if len(path) > 1 && path[1] != "PreToolUse" && path[1] != "PermissionRequest" {
				problem.Severity = diagnostic.Warning
				problem.Message += ", so it never runs"
			} else {
				problem.Message += ", so Claude Code runs no hook of this file"
			}
			isStopped = isStopped || !yield(path, &problem)
		}
		members := document.GetMembers()
		for _, rule := range []string{"model:string", "permissions:object", "env:object", "statusLine:object", "hooks:object"} {
			if err := checkTypes(members, rule); err != nil {
				key, _, _ := strings.Cut(rule, ":")
				report(jsonedit.Path{key}, diagnostic.Diagnostic{Code: CodeWrongType, Key: key, Message: err.Error(), Hint: "fix or remove it"})
			}
		}
		for _, list := range registration.ParseObject(members.GetRaw("hooks")) {
			if event.LookupSpec(list.Key) != nil {
				validateEventList(list, report)
			}
		}
	}
}

func validateEventList(list rawjson.Member, report func(jsonedit.Path, diagnostic.Diagnostic)) {
	if !strings.HasPrefix(list.Raw, "[") {
		report(jsonedit.Path{"hooks", list.Key}, diagnostic.Diagnostic{
			Code: CodeMalformedGroup, Key: list.Key, Message: list.Key + " is not a list", Hint: `write "` + list.Key + `": [{"hooks": [...]}]`,
		})
	}
	for groupIndex, item := range registration.ParseArray(list.Raw) {
		path := jsonedit.Path{"hooks", list.Key, strconv.Itoa(groupIndex)}
		group := registration.ParseObject(item.Raw)
		if !strings.HasPrefix(group.GetRaw("hooks"), "[") {
			key := fmt.Sprintf("entry %d under %s", groupIndex+1, list.Key)
			report(path, diagnostic.Diagnostic{
				Code: CodeMalformedGroup, Key: key, Message: key + ` has no "hooks" list`,
				Hint: `nest the handler: {"matcher": ..., "hooks": [{"type": "command", "command": ...}]}`,
			})
			continue
		}
		if ValidateGroup(group) != nil {
			report(append(path, "matcher"), diagnostic.Diagnostic{
				Code: CodeWrongType, Key: "matcher", Message: "the matcher is not a string", Hint: `write one such as "Edit|Write"`,
			})
		}
		for handlerIndex, handler := range registration.ParseArray(group.GetRaw("hooks")) {
			if err := ValidateHandler(registration.ParseObject(handler.Raw)); err != nil {
				report(append(path, "hooks", strconv.Itoa(handlerIndex)), diagnostic.Diagnostic{
					Code: CodeMalformedHandler, Message: "a " + list.Key + " handler is malformed", Hint: err.Error(),
				})
			}
		}
	}
}

// CheckDocument returns why Claude Code runs no hook of document, or nil.
func CheckDocument(document registration.Document) *diagnostic.Diagnostic {
	for _, problem := range ValidateDocument(document) {
		if problem.Severity == diagnostic.Error {
			problem.Code = host.CodeSettingsInvalid
			return problem
		}
	}
	return nil
}

// ValidateGroup returns why Claude Code rejects the members of a group other than "hooks", or nil.
func ValidateGroup(group rawjson.Members) error { return checkTypes(group, "matcher:string") }

// ValidateHandler returns why Claude Code rejects a handler, or nil.
func ValidateHandler(handler rawjson.Members) error {
	var requiredKey string
	switch handler.GetString("type") {
	case "command":
		requiredKey = "command"
	case "http":
		requiredKey = "url"
	case "prompt", "agent":
		requiredKey = "prompt"
	case "mcp_tool":
		requiredKey = "tool"
	default:
		return errors.New(`"type" must be command, http, prompt, agent or mcp_tool`)
	}
	timeout := handler.GetRaw("timeout")
	onFailure := cmp.Or(handler.GetRaw("onFailure"), `"continue"`)
	switch {
	case handler.GetString(requiredKey) == "":
		return fmt.Errorf("%q is missing", requiredKey)
	case timeout != "" && gjson.Parse(timeout).Num <= 0:
		return errors.New(`"timeout" is not a number above zero`)
	case onFailure != `"block"` && onFailure != `"continue"`:
		return errors.New(`"onFailure" must be block or continue`)
	}
	return checkTypes(handler, requiredKey+":string", "args:array", "if:string", "shell:string", "async:boolean", "asyncRewake:boolean",
		"once:boolean", "statusMessage:string", "url:string", "headers:object", "allowedEnvVars:array")
}

// checkTypes returns an error for the first member of object that violates one of rules, each of the form "key:type".
func checkTypes(object rawjson.Members, rules ...string) error {
	for _, rule := range rules {
		key, expectedType, _ := strings.Cut(rule, ":")
		if raw := object.GetRaw(key); raw != "" && getJSONType(raw) != expectedType {
			return fmt.Errorf("%q is not a JSON %s", key, expectedType)
		}
	}
	return nil
}

func getJSONType(raw string) string {
	switch raw[0] {
	case '"':
		return "string"
	case '{':
		return "object"
	case '[':
		return "array"
	case 't', 'f':
		return "boolean"
	}
	return ""
}
