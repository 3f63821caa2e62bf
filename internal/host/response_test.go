package host_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"hookify/internal/host"
	"hookify/internal/host/registry"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/rawjson"
)

func TestResponses(t *testing.T) {
	createHome(t)
	var (
		deny    = event.NewVerdict(event.Deny, "h", "no")
		ask     = event.NewVerdict(event.Ask, "h", "sure?")
		allow   = event.Verdict{Decision: event.Allow}
		context = event.Verdict{Context: event.NewMessages("h", "note")}
		message = event.Verdict{Messages: event.NewMessages("h", "psst")}
		halt    = event.Verdict{Halt: true, HaltReasons: event.NewMessages("h", "enough")}
		rewrite = event.Verdict{Input: `{"command":"ls"}`}
		fields  = event.Verdict{Fields: rawjson.ParseMembers(`{"updatedToolOutput":"x","retry":true}`)}
	)
	replaceOutput := func(output string) event.Verdict {
		return event.Verdict{Fields: rawjson.Members{}.SetRaw("updatedToolOutput", output)}
	}
	// In expected, H abbreviates "hookSpecificOutput" with its hookEventName, and * matches any text.
	for _, test := range []struct {
		name     string
		verdict  event.Verdict
		expected string
		exit     int
	}{
		{"claude/PreToolUse-Bash", event.Verdict{}, "", 0},
		{"claude/PreToolUse-Bash", deny, `{H{"permissionDecision":"deny","permissionDecisionReason":"[h] no"}}`, 2},
		{"claude/PreToolUse-Bash", rewrite, `{H{"updatedInput":{"command":"ls"}}}`, 0},
		{"claude/PreToolUse-Bash", halt, `{"continue":false,"stopReason":"[h] enough",H{"permissionDecision":"deny"*`, 2},
		{"claude/PreToolUse-Bash-subagent", message, "", 0},
		{"claude/PreSkillShellCommand", rewrite, `{H{"permissionDecision":"deny",*Run this instead: ls"}}`, 2},
		{"claude/PermissionRequest-Bash", halt, `*H{"decision":{"behavior":"deny","message":"[h] enough","interrupt":true}}}`, 0},
		{"claude/PermissionRequest-Bash", ask, "", 0},
		{"claude/PermissionRequest-Bash", rewrite, "", 0},
		{"claude/PermissionRequest-Bash", event.Verdict{Decision: event.Allow, PermissionUpdates: "[1]"},
			`{H{"decision":{"behavior":"allow","updatedPermissions":[1]}}}`, 0},
		{"claude/PostToolUse-Bash", fields, `{H{"updatedToolOutput":"x"}}`, 0},
		{"claude/PostToolUseFailure-Bash", fields, `{"systemMessage":"A hook replaced a tool's output*`, 0},
		{"gemini/AfterTool-read_file", replaceOutput(`{"file":{"content":"a"}}`), `{"decision":"block","reason":"a"}`, 0},
		{"copilot/PostToolUse-Bash-nonzero", fields, `{"modifiedResult":{"resultType":"success","textResultForLlm":"x"}}`, 0},
		{"copilot/PostToolUseFailure-Read-missing", fields, `{"type":"progress","message":"A hook replaced a tool's output*`, 0},
		{"claude/PostToolUseFailure-Bash", halt, `{"decision":"block","reason":"[h] enough"}`, 2},
		{"claude/UserPromptSubmit", ask, `{"systemMessage":"[h] sure?"}`, 0},
		{"claude/SessionStart-startup", deny, `{"systemMessage":"[h] no"}`, 0},
		{"claude/SessionEnd-other", context, "", 0},
		{"claude/PreCompact", deny, "", 2},
		{"claude/WorktreeCreate", event.Verdict{PlainOutput: event.NewMessages("h", "/w"), Messages: message.Messages}, "/w", 0},

		{"codex/PreToolUse-Bash", allow, "{}", 0},
		{"codex/PreToolUse-Bash", ask, `{H{"permissionDecision":"deny","permissionDecisionReason":"[h] sure?*Tell the user*`, 0},
		{"codex/PreToolUse-Bash", halt, `{H{"permissionDecision":"deny","permissionDecisionReason":"[h] enough"}}`, 0},
		{"codex/PreToolUse-Bash", event.Verdict{Decision: event.Deny}, `*"permissionDecisionReason":"A hook blocked this."}}`, 0},
		{"codex/PreToolUse-Bash", rewrite, `{H{"permissionDecision":"allow","updatedInput":{"command":"ls"}}}`, 0},
		{"codex/PreToolUse-apply_patch", event.Verdict{Input: `{"a":1}`}, `{H{"permissionDecision":"deny"*input: {\"a\":1}"}}`, 0},
		{"codex/PermissionRequest-Bash", allow, `{H{"decision":{"behavior":"allow"}}}`, 0},
		{"codex/PostToolUse-Bash", deny, `{H{"additionalContext":"[h] no"}}`, 0},
		{"codex/PostToolUse-Bash", fields, `{"decision":"block","reason":"x"}`, 0},
		{"codex/PostToolUse-Bash", replaceOutput(`{"stdout":"a","stderr":"b"}`), `{"decision":"block","reason":"a\nb"}`, 0},
		{"codex/PostToolUse-Bash", replaceOutput(`{"stdout":"","stderr":""}`), `{"decision":"block","reason":"(no output)"}`, 0},
		{"codex/PostToolUse-mcp", replaceOutput(`[{"type":"text","text":"a"}]`), `{"decision":"block","reason":"a"}`, 0},
		{"codex/Stop", context, `{"decision":"block","reason":"[h] note"}`, 0},
		{"codex/Stop", halt, `{"systemMessage":"[h] enough"}`, 0},

		{"gemini/BeforeTool-run_shell_command", ask, `{"decision":"block","reason":"[h] sure?*`, 0},
		{"gemini/BeforeTool-run_shell_command", context, "{}", 0},
		{"gemini/BeforeTool-replace", event.Verdict{Input: `{"replace_all":true}`}, `{H{"tool_input":{"allow_multiple":true}}}`, 0},
		{"gemini/AfterTool-run_shell_command-nonzero", deny, `{H{"additionalContext":"[h] no"}}`, 0},
		{"gemini/AfterTool-read_file-missing", deny, "{}", 0},

		{"copilot/PreToolUse-Bash", event.Verdict{Decision: event.Defer}, `{"permissionDecision":"ask"}`, 0},
		{"copilot/PreToolUse-Bash", allow, `{"permissionDecision":"allow"}`, 0},
		{"copilot/PreToolUse-Edit-patch", allow, "{}", 0},
		{"copilot/PreToolUse-Read", event.Verdict{Input: `{"file_path":"/a"}`}, `{"modifiedArgs":{"path":"/a"}}`, 0},
		{"copilot/PermissionRequest-bash", deny, `{"behavior":"deny","message":"[h] no"}`, 0},
		{"copilot/SessionStart", context, `{"additionalContext":"note"}`, 0},
		{"copilot/UserPromptSubmit", message, `{"type":"progress","message":"psst"}` + "\n{}", 0},
		{"copilot/Stop", deny, `{"decision":"block","reason":"[h] no"}`, 0},
	} {
		h, events := decodePayload(t, test.name)
		response := h.EncodeResponse(events[0], host.AdaptVerdict(h, events[0], test.verdict))
		name, _, _ := strings.Cut(test.name[len(h.GetName())+1:], "-")
		actual := strings.NewReplacer(`"hookSpecificOutput":`, "H", `,"hookEventName":"`+name+`"`, "").Replace(response.Stdout)
		if !matchesPattern(strings.TrimSpace(actual), test.expected) || response.ExitCode != test.exit || (response.Stderr != "") != (test.exit == 2) {
			t.Errorf("%s: actual %+v, expected %s and exit %d", test.name, response, test.expected, test.exit)
		}
	}
}

func matchesPattern(text, pattern string) bool {
	literal, rest, wild := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, literal)
	if !ok || !wild {
		return ok && text == ""
	}
	for i := range len(text) + 1 {
		if matchesPattern(text[i:], rest) {
			return true
		}
	}
	return false
}

func TestAdaptingAnyVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pickOptional := func(text string) string { return []string{"", text}[random.IntN(2)] }
	for _, name := range listPayloads(t) {
		h, events := decodePayload(t, name)
		for i := range 60 * len(events) {
			ev := events[i%len(events)]
			v := event.Verdict{
				Decision: event.Decision(i % 5), Halt: random.IntN(4) == 0, Input: pickOptional(`{"command":"ls"}`),
				Context: event.NewMessages("h", pickOptional("note")), Messages: event.NewMessages("h", pickOptional("psst")),
			}
			once, capabilities := host.AdaptVerdict(h, ev, v), h.GetCapabilities(ev)
			if twice := host.AdaptVerdict(h, ev, once); !reflect.DeepEqual(once, twice) {
				t.Fatalf("%s: %+v became %+v, then %+v", name, v, once, twice)
			}
			if once.Decision == event.Allow && (v.Decision != event.Allow || once.Input != v.Input && ev.Spec.Name.IsPermissionEvent()) ||
				ev.Spec.Name.IsPermissionEvent() && (v.Halt || v.Decision == event.Deny) && once.Decision != event.Deny ||
				ev.Spec.Name.IsPermissionEvent() && v.Decision >= event.Ask && once.Decision < event.Ask ||
				once.Decision == event.Deny && !capabilities.Block {
				t.Fatalf("%s: %+v became %+v", name, v, once)
			}
			response := h.EncodeResponse(ev, once)
			for line := range strings.Lines(response.Stdout) {
				if !gjson.Valid(line) || h != registry.GetDefaultHost() && response.ExitCode != 0 {
					t.Fatalf("%s: %+v gave %+v", name, once, response)
				}
			}
		}
	}
}

func TestContextSize(t *testing.T) {
	h, events := decodePayload(t, "claude/UserPromptSubmit")
	if actual := h.GetCapabilities(events[0]).MeasureContext("a語😀"); actual != 4 {
		t.Errorf("actual: %d UTF-16 units, expected 4", actual)
	}
}

func TestResponsesToHostsWithoutRecordedPayloads(t *testing.T) {
	createHome(t)
	deny, ask := event.NewVerdict(event.Deny, "h", "no"), event.NewVerdict(event.Ask, "h", "sure?")
	const terminalCall = `{"hookEventName":"PreToolUse","tool_name":"run_in_terminal","tool_input":{"command":"rm a"}}`
	for _, test := range []struct {
		payload  string
		verdict  event.Verdict
		expected string
	}{
		{terminalCall, deny, `{"hookSpecificOutput":{"permissionDecision":"deny","permissionDecisionReason":"[h] no","hookEventName":"PreToolUse"}}`},
		{terminalCall, ask, `{"hookSpecificOutput":{"permissionDecision":"ask"*`},
		{terminalCall, event.Verdict{Input: `{"command":"ls","run_in_background":false}`}, `*"updatedInput":{"command":"ls","isBackground":false}*`},
		{`{"hookEventName":"Stop"}`, deny, `{"hookSpecificOutput":{"decision":"block","reason":"[h] no","hookEventName":"Stop"}}`},
		{`{"hookEventName":"UserPromptSubmit"}`, deny, `{"continue":false,"stopReason":"[h] no"*`},
		{`{"hook_event_name":"PreToolUse","permission_mode":"bypassPermissions","cwd":"/w","tool_name":"Bash","tool_input":{"command":"rm .git/a"}}`, ask, `*"deny"*`},
		{`{"hook_event_name":"PreToolUse","permission_mode":"bypassPermissions","cwd":"/w","tool_name":"Bash","tool_input":{"command":"rm a"}}`, ask, `*"ask"*`},
		// An unrecognized host might ignore an ask.
		{`{"hook_event_name":"PreToolUse","tool_name":"exec","tool_input":{"command":"rm a"}}`, ask, `*"permissionDecision":"deny"*`},
	} {
		caller, _ := registry.DetectCaller(registry.GetDefaultHost(), test.payload)
		events, err := caller.DecodeEvents(test.payload, "")
		if err != nil {
			t.Fatal(err)
		}
		ev := events[len(events)-1]
		if response := caller.EncodeResponse(ev, host.AdaptVerdict(caller, ev, test.verdict)); !matchesPattern(strings.TrimSpace(response.Stdout), test.expected) {
			t.Errorf("%s: the response is %+v, expected %s", test.payload, response, test.expected)
		}
	}
}

func TestRecentClaudeCodeReceivesABlockedStopAsContext(t *testing.T) {
	h, events := decodePayload(t, "claude/Stop")
	for _, test := range []struct {
		agent, reason    string
		expectedExitCode int
	}{
		{"claude-code_2-1-358_harness", "no", 0},
		{"claude-code_3-0-0_harness", "no", 0},
		{"claude-code_2-1-358_harness", strings.Repeat("no ", 4000), 2}, // context would be truncated
		{"claude-code_2-1-99_harness", "no", 2},
		{"claude-code_2-1-358_agent", "no", 2},
		{"", "no", 2},
	} {
		t.Setenv("AI_AGENT", test.agent)
		response := h.EncodeResponse(events[0], event.NewVerdict(event.Deny, "h", test.reason))
		hasContext := gjson.Get(response.Stdout, "hookSpecificOutput.additionalContext").Str == "[h] no"
		if response.ExitCode != test.expectedExitCode || hasContext != (test.expectedExitCode == 0) {
			t.Errorf("for %q the response is %.200v", test.agent, response)
		}
	}
}

func TestOnlyAnEmptyResponseToAToolEventReleasesRecentClaudeCode(t *testing.T) {
	const recent = "claude-code_2-1-359_harness"
	for _, test := range []struct {
		agent, payload string
		verdict        event.Verdict
		expected       bool
	}{
		{recent, "claude/PreToolUse-Bash", event.Verdict{}, true},
		{"claude-code_2-10-0_harness", "claude/PostToolUse-Bash", event.Verdict{}, true},
		{recent, "claude/PreToolUse-Bash", event.NewVerdict(event.Deny, "h", "no"), false},
		{recent, "claude/PreToolUse-Bash", event.NewVerdict(event.Allow, "h", "yes"), false},
		{recent, "claude/PreToolUse-Bash", event.Verdict{Context: event.NewMessages("h", "note")}, false},
		{recent, "claude/Stop", event.Verdict{}, false},
		{"claude-code_2-1-358_harness", "claude/PreToolUse-Bash", event.Verdict{}, false},
		{"claude-code_2-1-359_agent", "claude/PreToolUse-Bash", event.Verdict{}, false},
		{"claude-code_next_harness", "claude/PreToolUse-Bash", event.Verdict{}, false},
		{"", "claude/PreToolUse-Bash", event.Verdict{}, false},
	} {
		t.Setenv("AI_AGENT", test.agent)
		h, events := decodePayload(t, test.payload)
		response := h.EncodeResponse(events[0], test.verdict)
		if response.ReleasesHost != test.expected || gjson.Get(response.Stdout, "async").Bool() != test.expected {
			t.Errorf("%+v: got %+v", test, response)
		}
	}
}
