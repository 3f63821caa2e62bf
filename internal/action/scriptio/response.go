package scriptio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/rawjson"
	"hookify/internal/strutil"
)

const specificKey = "hookSpecificOutput"

// responseKeys are the keys that identify a JSON object as a response, at whatever level they belong.
var responseKeys = []string{
	specificKey, "decision", "permissionDecision", "behavior", "continue", "systemMessage", "additionalContext",
	"terminalSequence", "updatedInput",
}

func isResponse(object rawjson.Members) bool {
	return slices.ContainsFunc(object, func(member rawjson.Member) bool { return slices.Contains(responseKeys, member.Key) })
}

// parseStdout parses the responses in stdout, and returns their merged result and the text around them.
func parseStdout(call *hook.Invocation, stdout string) (result hook.Result, plainText string, responded bool) {
	h, trimmed := call.Hook, strings.TrimSpace(stdout)
	consumed := 0
	for found := range rawjson.FindObjects(trimmed) {
		first, last := found.Before == "", found.After == ""
		if first && last && !isResponse(found.Members) && (h.Stdout != "" || call.Event.Spec.HasFlag(event.StdoutIsResponse)) {
			return result, stdout, false
		}
		// Outside permission events, an object in the middle of the text is more likely log output than a response.
		if first && last || isResponse(found.Members) && !h.Native && (first || last || h.Event.IsPermissionEvent()) {
			response := parseResponse(call, found.Members, first && last)
			result.MergeVerdict(response.Verdict)
			result.Input = response.Input
			result.Failure = cmp.Or(result.Failure, response.Failure)
			plainText += found.Before[consumed:]
			consumed = len(trimmed) - len(found.After)
			responded = true
		}
	}
	switch {
	case responded && strings.HasPrefix(plainText, "{"):
		return result, "", true // the remainder of a malformed response
	case responded:
		return result, plainText + trimmed[consumed:], true
	case strings.HasPrefix(trimmed, "{") && strings.TrimSpace(trimmed[1:]) == "}":
		return result, "", true
	case !isMalformedResponse(h, trimmed):
		return result, stdout, false
	}
	result = hook.NewErrorResult("printed a response that is not valid JSON: %s", strutil.TruncateText(trimmed, 200))
	if !h.Native && containsDeny(trimmed) {
		result.Verdict = event.NewVerdict(event.Deny, h.Name, strutil.TruncateText(trimmed, 2000))
	}
	return result, "", false
}

// isMalformedResponse reports whether output, which contains no valid response, was intended to be one.
func isMalformedResponse(h *hook.Hook, output string) bool {
	startsWithBrace := strings.HasPrefix(output, "{")
	if h.Native {
		return startsWithBrace && strings.HasSuffix(output, "}")
	}
	// Valid objects that are not responses may be data that the hook printed, whatever keys they contain.
	var between strings.Builder
	consumed := 0
	for found := range rawjson.FindObjects(output) {
		between.WriteString(found.Before[consumed:])
		consumed = len(output) - len(found.After)
	}
	outside := between.String() + output[consumed:]
	containsKey := func(key string) bool {
		return strings.Contains(outside, `"`+key+`"`) || strings.Contains(outside, "'"+key+"'")
	}
	if h.Event.IsPermissionEvent() {
		return strings.HasPrefix(outside, "{") || strings.Contains(outside, "{") && slices.ContainsFunc(responseKeys, containsKey)
	}
	return startsWithBrace && slices.ContainsFunc(responseKeys, containsKey)
}

func containsDeny(output string) bool {
	compact := strings.NewReplacer(" ", "", "\n", "", `"`, "", "'", "").Replace(strings.ToLower(output))
	return strings.Contains(compact, "decision:deny") || strings.Contains(compact, "decision:block") || strings.Contains(compact, "behavior:deny")
}

// parseResponse converts the JSON object top into a result. It accepts a deny or ask in any form, and an allow or
// rewrite only in the documented form and if isWholeOutput is true.
func parseResponse(call *hook.Invocation, top rawjson.Members, isWholeOutput bool) (result hook.Result) {
	h, spec := call.Hook, call.Event.Spec
	specific := rawjson.ParseMembers(top.GetRaw(specificKey))
	invalid := validateResponse(call, top, specific)
	if h.Native && invalid != nil {
		return hook.NewErrorResult("printed a response that the host rejects: %v", invalid)
	}
	if h.Native {
		top, specific = dropIgnoredFields(spec, top, specific)
	}
	dialog := rawjson.ParseMembers(cmp.Or(specific.GetRaw("decision"), top.GetRaw("decision")))
	all := slices.Concat(dialog, specific, top)

	result = parseDecisionFields(call, top, dialog, all)
	result.Context = event.NewMessages(h.Name, all.GetString("additionalContext"))
	result.Messages = event.NewMessages(h.Name, all.GetString("systemMessage"))

	input := all.GetRaw("updatedInput")
	if input == "null" || spec.BlockEffect != event.DeniesCall {
		input = ""
	}
	invalid = cmp.Or(invalid, checkFieldLocations(spec, result.Decision, top, specific))
	if !isWholeOutput {
		invalid = errors.New("stdout contains other text in addition to the JSON")
	}
	if invalid != nil {
		if result.Failure == nil && (result.Decision == event.Allow || input != "") {
			result.Failure = &hook.Failure{Cause: "allow or rewrite ignored: " + invalid.Error(), IsExecutionError: input != ""}
		}
		result.DropAllow()
		return result
	}
	result.Input = input
	if !h.Native {
		result.Input = completeToolInput(call.Event, input)
	}
	result.Terminal = top.GetString("terminalSequence")
	if updates := dialog.GetRaw("updatedPermissions"); result.Decision == event.Allow && strings.HasPrefix(updates, "[") {
		result.PermissionUpdates = rawjson.CompactLines(updates)
	}
	copyEventFields(call, specific, &result)
	if spec.HasFlag(event.StdoutIsResponse) {
		result.PlainOutput = event.NewMessages(h.Name, specific.GetString("worktreePath"))
	}
	return result
}

// parseDecisionFields returns the strictest decision in all, which has the members of every level, and any halt.
func parseDecisionFields(call *hook.Invocation, top, dialog, all rawjson.Members) (result hook.Result) {
	h, spec := call.Hook, call.Event.Spec
	for _, member := range all {
		if member.Key != "decision" && member.Key != "permissionDecision" && member.Key != "behavior" || member.Raw[0] == '{' {
			continue
		}
		decision, ok := parseDecision(rawjson.UnquoteString(member.Raw))
		result.Decision = max(result.Decision, decision)
		if !ok {
			result.Failure = hook.NewErrorResult("printed a response with the unknown %s %s", member.Key, strutil.TruncateText(member.Raw, 80)).Failure
		}
	}
	if result.Decision != event.Deny && !spec.HasFlag(event.AcceptsDecision) {
		result.Decision = event.NoDecision
	}
	if result.Decision != event.NoDecision {
		result.Reasons = event.NewMessages(h.Name, cmp.Or(all.GetString("permissionDecisionReason", "reason"), dialog.GetString("message")))
	}
	if result.Decision == event.Deny && result.Reasons == nil && !h.Native {
		result.Reasons = event.NewMessages(h.Name, all.GetString("message", "systemMessage"))
	}
	result.Halt = top.GetRaw("continue") == "false" || dialog.GetRaw("interrupt") == "true"
	if result.Halt {
		result.HaltReasons = event.NewMessages(h.Name, cmp.Or(all.GetString("stopReason", "reason", "message"), "the hook ended the turn"))
	}
	return result
}

// copyEventFields sets result.Fields to the members of specific that only this event accepts.
func copyEventFields(call *hook.Invocation, specific rawjson.Members, result *hook.Result) {
	for _, key := range call.Event.Spec.ResponseFields {
		if raw := specific.GetRaw(key); raw != "null" {
			result.Fields = result.Fields.SetRaw(key, rawjson.CompactLines(raw))
		}
	}
	if output := result.Fields.GetRaw("updatedToolOutput"); output != "" && !call.Hook.Native {
		converted, err := convertToolOutput(call.Event, output)
		result.Fields = result.Fields.SetRaw("updatedToolOutput", converted)
		if err != nil {
			result.Failure = hook.NewErrorResult("%v", err).Failure
		}
	}
}

func parseDecision(word string) (event.Decision, bool) {
	switch strings.ToLower(word) {
	case "", "continue", "none", "proceed", "pass":
		return event.NoDecision, true
	case "allow", "approve":
		return event.Allow, true
	case "ask":
		return event.Ask, true
	case "defer":
		return event.Defer, true
	case "deny", "block", "denied", "blocked", "reject":
		return event.Deny, true
	}
	return event.NoDecision, false
}

// validateResponse returns the reason for which Claude Code would reject the whole response, or nil.
func validateResponse(call *hook.Invocation, top, specific rawjson.Members) error {
	eventName := specific.GetString("hookEventName")
	if top.GetRaw(specificKey) != "" && eventName != call.Event.Spec.ClaudeName && (call.Hook.Native || eventName != call.Hook.Event.GetSpec().ClaudeName) {
		return fmt.Errorf("hookEventName is not %q", call.Event.Spec.ClaudeName)
	}
	dialog := rawjson.ParseMembers(specific.GetRaw("decision"))
	for _, field := range []struct {
		in       rawjson.Members
		key      string
		prefixes string // the value must start with one of these
	}{
		{top, "decision", `"approve" "block"`}, {top, "continue", "true false"}, {top, "reason", `"`}, {top, "stopReason", `"`},
		{top, "systemMessage", `"`}, {top, "suppressOutput", "true false"},
		{specific, "permissionDecision", `"allow" "deny" "ask" "defer"`}, {specific, "permissionDecisionReason", `"`},
		{specific, "additionalContext", `"`}, {specific, "updatedInput", "{"}, {specific, "watchPaths", "["}, {specific, "sessionTitle", `"`},
		{specific, "initialUserMessage", `"`}, {specific, "displayContent", `"`}, {specific, "reloadSkills", "true false"},
		{specific, "suppressOriginalPrompt", "true false"}, {specific, "retry", "true false"},
		{dialog, "behavior", `"allow" "deny"`}, {dialog, "updatedInput", "{"},
	} {
		raw := field.in.GetRaw(field.key)
		if raw != "" && !slices.ContainsFunc(strings.Fields(field.prefixes), func(start string) bool { return strings.HasPrefix(raw, start) }) {
			return fmt.Errorf("%s cannot be %s", field.key, strutil.TruncateText(raw, 80))
		}
	}
	return nil
}

// checkFieldLocations returns an error if an allow or a rewrite is not in the field that the event requires.
func checkFieldLocations(spec *event.Spec, decision event.Decision, top, specific rawjson.Members) error {
	allowed := specific.GetString("permissionDecision") == "allow" || top.GetString("decision") == "approve"
	location := specificKey + ".permissionDecision"
	if spec.Name == event.PermissionRequest {
		allowed, location = rawjson.ParseMembers(specific.GetRaw("decision")).GetString("behavior") == "allow", specificKey+".decision.behavior"
	}
	switch {
	case decision == event.Allow && !allowed:
		return errors.New("the decision is not in " + location)
	case top.GetRaw("updatedInput") != "":
		return errors.New("updatedInput is not in " + specificKey)
	}
	return nil
}

// dropIgnoredFields returns top and specific without the keys that Claude Code ignores at the event.
func dropIgnoredFields(spec *event.Spec, top, specific rawjson.Members) (rawjson.Members, rawjson.Members) {
	for _, key := range []string{"permissionDecision", "permissionDecisionReason", "behavior", "additionalContext", "updatedInput"} {
		top = top.SetRaw(key, "")
	}
	specific = specific.SetRaw("systemMessage", "").SetRaw("behavior", "")
	if spec.Name == event.PermissionRequest {
		top = top.SetRaw("decision", "").SetRaw("continue", "")
	} else {
		specific = specific.SetRaw("decision", "")
	}
	if !spec.HasFlag(event.AcceptsDecision) || spec.Name == event.PermissionRequest {
		specific = specific.SetRaw("permissionDecision", "").SetRaw("updatedInput", "")
	}
	if !spec.HasFlag(event.AcceptsContext) {
		specific = specific.SetRaw("additionalContext", "")
	}
	if spec.BlockEffect == event.CannotBlock {
		top = top.SetRaw("decision", "")
	}
	return top, specific
}
