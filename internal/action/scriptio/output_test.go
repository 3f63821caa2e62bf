package scriptio

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"hookify/internal/event"
	"hookify/internal/hook"
)

func newInvocation(name event.Name, native bool) *hook.Invocation {
	payload, _ := event.Sample{Event: string(name), Command: "ls", Prompt: "hi"}.BuildPayload("/project")
	ev, _ := event.ParseEvent(payload.FormatJSON())
	h := &hook.Hook{Name: "h", Event: name}
	h.Native = native
	return &hook.Invocation{Hook: h, Event: ev}
}

// summarizeResult lists the parts of r that are set.
func summarizeResult(r hook.Result) string {
	var words []string
	add := func(set bool, word string) {
		if set {
			words = append(words, word)
		}
	}
	add(r.Decision != event.NoDecision, r.Decision.String())
	add(r.Halt, "halt")
	add(r.Input != "", "rewrite")
	add(r.Context != nil, "context="+r.Context.JoinTexts())
	add(r.Messages != nil, "message="+r.Messages.JoinTexts())
	add(r.PlainOutput != nil, "plain="+r.PlainOutput.JoinTexts())
	add(len(r.Fields) > 0, "fields")
	add(r.Failure != nil && r.Failure.IsExecutionError, "error")
	add(r.Failure != nil && !r.Failure.IsExecutionError, "warning")
	return strings.Join(words, " ")
}

func TestParseOutput(t *testing.T) {
	const pre, permission, post, stop = event.PreToolUse, event.PermissionRequest, event.PostToolUse, event.PostRequest
	formatResponse := func(name event.Name, fields string) string {
		return fmt.Sprintf(`{"hookSpecificOutput":{"hookEventName":%q,%s}}`, name.GetSpec().ClaudeName, fields)
	}
	allow, deny := formatResponse(pre, `"permissionDecision":"allow"`), formatResponse(pre, `"permissionDecision":"deny"`)
	for _, testCase := range []struct {
		name             event.Name
		exit             int
		stdout, stderr   string
		expected, native string
	}{
		{pre, 0, "", "", "", ""},
		{pre, 0, "{ }", "", "", ""},
		{pre, 0, "\ufeff " + allow + "\r\n", "", "allow", "allow"},
		{pre, 1, allow, "", "allow", "allow"},
		{pre, 2, allow, "no", "deny", "deny"},
		{pre, 0, `{"decision":"approve"}`, "", "allow", "allow"},
		{pre, 0, `{"decision":"allow"}`, "", "warning", "error"},
		{pre, 0, `{"permissionDecision":"allow"}`, "", "warning", ""},
		{pre, 0, `{"hookSpecificOutput":{"permissionDecision":"allow"}}`, "", "warning", "error"},
		{pre, 0, "hello\n" + allow, "", "context=hello message=hello warning", ""},
		{pre, 0, "hello\n" + deny + "\nbye", "", "deny context=hello\n\nbye message=hello\n\nbye", ""},
		{pre, 0, allow + "\n" + deny, "", "deny warning", "error"},
		{pre, 0, `{"permissionDecision":"deny"}`, "", "deny", ""},
		{pre, 0, `{"decision":"DENY","reason":null}`, "", "deny", "error"},
		{pre, 0, `{"decision":"denyy"}`, "", "error", "error"},
		{pre, 0, `{"decision":"block","reason":"a "quoted" word"}`, "", "deny error", "error"},
		{pre, 0, `{"decision":"block","reason":"run {"a":1} first"}`, "", "deny error", "error"},
		{pre, 0, `{'decision': 'block'}`, "", "deny error", "error"},
		{pre, 0, `{"hookSpecificOutput":{"permissionDecision":"deny"}`, "", "deny", "error"},
		{pre, 0, `{"hookSpecificOutput":`, "", "error", ""},
		{pre, 0, `{"ok":true}`, "", "", ""},
		{pre, 0, formatResponse(pre, `"updatedInput":{"command":"x"}`), "", "rewrite", "rewrite"},
		{pre, 0, formatResponse(pre, `"updatedInput":"x"`), "", "error", "error"},
		{pre, 0, `{"continue":false}`, "", "halt", "halt"},
		{pre, 1, "blocked", "", "error", "warning"},
		{pre, 1, "", "ModuleNotFoundError", "error", "warning"},
		{permission, 3, "", "", "error", "warning"},
		{post, 1, "", "failed", "warning", "warning"},
		{pre, 0, "", "x.zsh:3: foo: command not found: jq", "error", ""},
		{pre, 1, allow, "x.sh: line 3: jq: command not found", "allow error", "allow"},
		{pre, 127, "", "sh: x: not found", "error", "error"},
		{pre, 137, "", "", "error", "error"},
		{pre, 0, "", "x.sh: line 3: jq: command not found", "error", ""},
		{pre, 0, "", "error: key: not found", "", ""},
		{pre, 2, "", "/hooks/x.sh: eval: line 1: syntax error near `fi'", "error", "deny"},
		{pre, 2, "", "python3: can't open file '/x.py': [Errno 2]", "error", "deny"},
		{pre, 2, "", "other.sh: line 1: syntax error", "deny", "deny"},
		{permission, 0, formatResponse(permission, `"decision":{"behavior":"allow"}`), "", "allow", "allow"},
		{permission, 0, formatResponse(permission, `"permissionDecision":"allow"`), "", "warning", ""},
		{permission, 0, formatResponse(permission, `"decision":{"behavior":"deny","interrupt":true}`), "", "deny halt", "deny halt"},
		{permission, 2, "", "no", "deny", ""},
		{post, 0, "log", "", "", ""},
		{post, 0, `{"additionalContext":"x"}`, "", "context=x", ""},
		{post, 0, `{"decision":"approve"}`, "", "", ""},
		{post, 0, formatResponse(post, `"updatedToolOutput":{}`), "", "fields", "fields"},
		{stop, 2, "", "cat: x: No such file", "deny", "error"},
		{event.PreRequest, 0, "a\n{\"decision\":\"block\"}\nb", "", "context=a\n{\"decision\":\"block\"}\nb", "context=a\n{\"decision\":\"block\"}\nb"},
		{event.PreRequest, 0, formatResponse(event.UserPromptSubmit, `"additionalContext":"x"`), "", "context=x", "context=x"},
		{event.Startup, 0, "{name} is a placeholder", "", "context={name} is a placeholder", "context={name} is a placeholder"},
		{"pre_compact", 0, "keep the plan", "", "plain=keep the plan", "plain=keep the plan"},
	} {
		for native, expected := range map[bool]string{false: testCase.expected, true: testCase.native} {
			process := &hook.ProcessResult{ExitCode: testCase.exit, Stdout: testCase.stdout, Stderr: testCase.stderr}
			if got := summarizeResult(ParseOutput(newInvocation(testCase.name, native), []string{"bash", "/hooks/x.sh"}, process)); got != expected {
				t.Errorf("%s, native %v, exit %d, %q %q: got %q, expected %q", testCase.name, native, testCase.exit, testCase.stdout, testCase.stderr, got, expected)
			}
		}
	}
}

// FuzzResponse checks that text around a response never turns it into an allow, and never hides a deny.
func FuzzResponse(f *testing.F) {
	f.Add("banner\n", "")
	f.Add(`{"a":`, `}`)
	f.Add(`{"`, `"x`)
	f.Add(`{"a":1}`, "{")
	f.Fuzz(func(t *testing.T, before, after string) {
		parse := func(stdout string) hook.Result {
			return ParseOutput(newInvocation(event.PreToolUse, false), nil, &hook.ProcessResult{Stdout: stdout})
		}
		if got := parse("x" + before + `{"decision":"approve"}` + after); got.Decision == event.Allow || got.Input != "" {
			t.Errorf("%q was accepted as an allow or a rewrite", summarizeResult(got))
		}
		if utf8.ValidString(before) && !strings.Contains(before, "{") && parse(before+`{"decision":"block"}`+after).Decision != event.Deny {
			t.Error("the deny was lost")
		}
	})
}

func TestIsVarReferenced(t *testing.T) {
	for _, testCase := range []struct {
		variable, script string
		expected         bool
	}{
		{"HOOKIFY_FILE", `cat "$HOOKIFY_FILE"`, true},
		{"HOOKIFY_FILE", `cat $HOOKIFY_FILES`, false},
		{"command", `[[ $command == *rm* ]]`, true},
		{"command", `os.environ.get("command")`, true},
		{"command", `command=$(jq -r .tool_input.command); echo $command`, false},
		{"command", `command -v jq`, false},
	} {
		if got := IsVarReferenced(testCase.script, testCase.variable); got != testCase.expected {
			t.Errorf("%s in %q: %v", testCase.variable, testCase.script, got)
		}
	}
}

func TestRewritesAreConvertedToTheToolsShape(t *testing.T) {
	parse := func(name event.Name, fields string) hook.Result {
		stdout := fmt.Sprintf(`{"hookSpecificOutput":{"hookEventName":%q,%s}}`, name.GetSpec().ClaudeName, fields)
		return ParseOutput(newInvocation(name, false), nil, &hook.ProcessResult{Stdout: stdout})
	}
	if input := parse(event.PreToolUse, `"updatedInput":{"timeout":5}`).Input; input != `{"timeout":5,"command":"ls"}` {
		t.Errorf("updatedInput without command: got %s", input)
	}
	const expected = `{"stdout":"safe","stderr":"","interrupted":false}`
	for _, output := range []string{`"safe"`, `{"stdout":"safe"}`} {
		if actual := parse(event.PostToolUse, `"updatedToolOutput":`+output).Fields.GetRaw("updatedToolOutput"); actual != expected {
			t.Errorf("updatedToolOutput %s: got %s, expected %s", output, actual, expected)
		}
	}
	if result := parse(event.PostToolUse, `"updatedToolOutput":[1]`); summarizeResult(result) != "error" {
		t.Errorf("updatedToolOutput as an array: got %q, expected an error", summarizeResult(result))
	}
}
