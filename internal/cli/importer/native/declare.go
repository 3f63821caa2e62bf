// Package native converts the handlers in Claude Code's settings to declarative hooks, and back.
package native

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/cli/claudesettings"
	"hookify/internal/cli/hookdraft"
	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/host"
	"hookify/internal/rawjson"
)

// ConvertToHook returns one hook for handlers, which come from the settings of scope and differ only in their matchers.
// It fails if ConvertToHandlers would not return the same handlers for that hook.
func ConvertToHook(scope host.Scope, handlers []claudesettings.Handler) (hookdraft.Draft, error) {
	spec := event.LookupSpec(handlers[0].Event)
	draft := hookdraft.Draft{Event: spec.Name, Name: deriveName(handlers[0])}
	draft.SetRaw("native", "true")

	var matchers []string
	for _, handler := range handlers {
		matchers = append(matchers, handler.GetMatcher())
	}
	group := handlers[0].Group
	if spec.MatcherField != "" && (len(matchers) > 1 || !matchesEverything(matchers[0])) {
		group = group.SetRaw("matcher", "")
		if len(matchers) > 1 {
			draft.SetRaw("match", decode.QuoteTOMLList(matchers))
		} else {
			draft.SetString("match", matchers[0])
		}
	}
	otherFields := convertFields(&draft, spec, handlers[0])

	draft.Text += "\n"
	draft.SetString("imported.from", string(scope))
	if len(otherFields) > 0 {
		draft.SetString("imported.keys", rawjson.CompactLines(otherFields.FormatJSON()))
	}
	if len(group) > 0 {
		draft.SetString("imported.group", rawjson.CompactLines(group.FormatJSON()))
	}
	_, table, err := draft.LoadHook()
	if err != nil {
		return draft, err
	}
	if restored, err := ConvertToHandlers(spec, table); err != nil || !slices.EqualFunc(restored, handlers, isEquivalent) {
		return draft, errors.New("the handler has a value that a hook file cannot represent")
	}
	return draft, nil
}

// convertFields adds to draft the fields of handler that have an equivalent key, and returns the others.
func convertFields(draft *hookdraft.Draft, spec *event.Spec, handler claudesettings.Handler) rawjson.Members {
	fields := handler.GetFields()
	popField := func(key string) gjson.Result {
		value := gjson.Parse(fields.GetRaw(key))
		fields = fields.SetRaw(key, "")
		return value
	}
	if fields.GetString("if") != "" {
		draft.SetString("if", popField("if").Str)
	}
	isHTTP := popField("type").Str == "http"
	switch {
	case isHTTP:
		draft.SetString("url", popField("url").Str)
		if len(rawjson.ParseMembers(fields.GetRaw("headers"))) > 0 {
			var pairs []string
			for name, value := range popField("headers").ForEach {
				pairs = append(pairs, decode.QuoteTOML(name.Str)+" = "+decode.QuoteTOML(value.Str))
			}
			draft.SetRaw("headers", "{ "+strings.Join(pairs, ", ")+" }")
		}
		if fields.GetRaw("allowedEnvVars") != "" {
			draft.SetRaw("allowed_env", decode.QuoteTOMLList(handler.ListStrings("allowedEnvVars")))
			popField("allowedEnvVars")
		}
	case fields.GetRaw("args") != "":
		draft.SetRaw("run", decode.QuoteTOMLList(handler.GetArgv()))
		fields = fields.SetRaw("command", "").SetRaw("args", "")
	default:
		draft.SetString("run", popField("command").Str)
	}
	if fields.GetRaw("timeout") != "" {
		draft.SetRaw("timeout", popField("timeout").String())
	}
	if fields.GetRaw("async") != "" && !isHTTP { // the host always waits for an HTTP handler
		draft.SetRaw("async", popField("async").Raw)
	}
	if fields.GetString("onFailure") == "block" && supportsOnFailure(spec) {
		draft.SetString("on_error", "deny")
		popField("onFailure")
	}
	return fields
}

// supportsOnFailure reports whether the host applies "onFailure" at the event spec.
func supportsOnFailure(spec *event.Spec) bool {
	return slices.Contains([]event.Name{
		event.PreToolUse, event.PermissionRequest, event.UserPromptSubmit, event.PostToolUse, event.PostToolBatch,
	}, spec.Name)
}

func matchesEverything(matcher string) bool { return matcher == "" || matcher == "*" }
