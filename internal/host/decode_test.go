package host_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hookify/internal/host"
	"hookify/internal/host/registry"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/rawjson"
)

func lookupHost(t testing.TB, name string) host.Host {
	t.Helper()
	h, err := registry.LookupHost(name)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// readPayload returns a payload in testdata, named "host/file", with its host.
func readPayload(t testing.TB, name string) (host.Host, string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return lookupHost(t, filepath.Dir(name)), rawjson.CompactLines(strings.TrimSpace(string(content)))
}

func listPayloads(t testing.TB) []string {
	t.Helper()
	names, _ := filepath.Glob("testdata/*/*.json")
	if len(names) == 0 {
		t.Fatal("no recorded payloads")
	}
	for i, name := range names {
		names[i] = strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(name), "testdata/"), ".json")
	}
	return names
}

func decodePayload(t testing.TB, name string) (host.Host, []*event.Event) {
	t.Helper()
	h, payload := readPayload(t, name)
	events, err := h.DecodeEvents(payload, "")
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return h, events
}

func TestEveryRecordedPayload(t *testing.T) {
	for _, name := range listPayloads(t) {
		h, payload := readPayload(t, name)
		_, events := decodePayload(t, name)
		for _, ev := range events {
			if caller, _ := registry.DetectCaller(h, payload); caller != h {
				t.Errorf("%s is attributed to %s", name, caller.GetName())
			}
			if !gjson.Valid(ev.JSON) || ev.Session == "" || ev.Host != h.GetName() || ev.IsEdit() && ev.GetFile() == "" {
				t.Errorf("%s gave %s", name, ev.JSON)
			}
			if h == registry.GetDefaultHost() && ev.JSON != payload || h != registry.GetDefaultHost() && ev.Original != payload {
				t.Errorf("%s: the host's bytes are lost", name)
			}
		}
	}
}

func TestTranslation(t *testing.T) {
	const call = "[hook_event_name,tool_name,tool_input]"
	for _, test := range []struct{ name, query, expected string }{
		{"codex/PostToolUse-Bash", "tool_response.stdout", `"hi\n"`},
		{"codex/PostToolUse-mcp", "tool_response", `[{"type":"text","text":"saved"}]`},
		{"codex/PreToolUse-spawn_agent", call, `["PreToolUse","Agent",{"prompt":"look around"}]`},
		{"codex/PreToolUse-apply_patch", "[tool_name,tool_input]",
			`["Edit",{"file_path":"~/a.txt","old_string":"hello","new_string":"goodbye"}] ` +
				`["Write",{"file_path":"~/src/new.txt","content":"new file\n"}]`},
		{"codex/PreToolUse-apply_patch-move-delete", "[patch.action,tool_input.file_path]",
			`["delete","~/old.txt"] ["move","~/moved.txt"] ["delete","~/gone.txt"]`},
		{"gemini/BeforeTool-write_file", call, `["PreToolUse","Write",{"file_path":"~/src/new.txt","content":"new file\n"}]`},
		{"gemini/AfterTool-run_shell_command", "tool_response.stdout", `"hi"`},
		{"gemini/AfterTool-run_shell_command-nonzero", "[hook_event_name,error]", `["PostToolUseFailure","Exit code 3\noops"]`},
		{"gemini/AfterTool-read_file-missing", "error", `"File not found: ~/missing.txt"`},
		{"gemini/AfterTool-read_file", "tool_response.file.content", `"hello\n"`},
		{"gemini/AfterTool-mcp", "[tool_name,tool_response.0.text]", `["mcp__notes__add_note","saved"]`},
		{"gemini/AfterAgent", "[hook_event_name,last_assistant_message,prompt,timestamp]", `["Stop","done"]`},
		{"gemini/Notification", "notification_type", `"permission_prompt"`},
		{"gemini/PreCompress", "@this", ""},
		{"copilot/SessionStart", "source", `"startup"`},
		{"copilot/PreToolUse-Edit", "tool_input", `{"file_path":"~/a.txt","old_string":"hello","new_string":"goodbye"}`},
		{"copilot/PreToolUse-Edit-patch", "tool_input.file_path", `"~/a.txt" "~/src/new.txt"`},
		{"copilot/PostToolUse-Bash", "tool_response.stdout", `"hi"`},
		{"copilot/PostToolUse-Bash-nonzero", "[hook_event_name,error]", `["PostToolUseFailure","Exit code 3\noops"]`},
		{"copilot/PermissionRequest-bash", call, `["PermissionRequest","Bash",{"command":"echo hi"}]`},
		{"copilot/PermissionRequest-edit", "tool_input", `{"file_path":"~/a.txt","old_string":"hello","new_string":"goodbye"}`},
		{"copilot/PermissionRequest-mcp", "tool_name", `"mcp__notes__add_note"`},
		{"copilot/PreToolUse-mcp", "tool_name", `"mcp__notes__add_note"`},
		{"copilot/SubagentStart", "hook_event_name", `"SubagentStart"`},
		{"copilot/UserPromptSubmit-subagent", "session_id", `"695d7618-e37e-408a-8ee4-3131449e9e0a"`},
		{"copilot/Stop-subagent", "@this", ""},
	} {
		_, events := decodePayload(t, test.name)
		var found []string
		for _, ev := range events {
			found = append(found, gjson.Get(ev.JSON, test.query).Raw)
		}
		if actual := strings.ReplaceAll(strings.Join(found, " "), "/home/dev/project", "~"); actual != test.expected {
			t.Errorf("%s: %s is %s, expected %s", test.name, test.query, actual, test.expected)
		}
	}
}

func TestOrigin(t *testing.T) {
	for name, expected := range map[string]event.Origin{
		"claude/PostToolUse-Bash":                 {Outcome: event.Succeeded},
		"codex/PostToolUse-Bash":                  {Outcome: event.UnknownOutcome, PrecedesRequest: true},
		"codex/PostToolUse-apply_patch":           {Outcome: event.Succeeded, PrecedesRequest: true},
		"codex/UserPromptSubmit-subagent":         {Synthetic: true},
		"gemini/AfterTool-run_shell_command":      {Outcome: event.Succeeded, PrecedesRequest: true},
		"copilot/PostToolUse-Bash-nonzero":        {Outcome: event.Failed, PrecedesRequest: true},
		"copilot/PostToolUseFailure-Read-missing": {Outcome: event.Failed, PrecedesRequest: true},
	} {
		_, events := decodePayload(t, name)
		for i, ev := range events {
			if ev.Outcome != expected.Outcome || ev.Synthetic != expected.Synthetic || ev.PrecedesRequest != (expected.PrecedesRequest && i == len(events)-1) {
				t.Errorf("%s, event %d: outcome %d, synthetic %t, precedes request %t", name, i, ev.Outcome, ev.Synthetic, ev.PrecedesRequest)
			}
		}
	}
}

func TestSyntheticPayloads(t *testing.T) {
	writeFile(t, filepath.Join(createHome(t), ".copilot/mcp-config.json"), `{"mcpServers":{"docs":{}}}`)
	for _, test := range []struct{ host, hint, payload, expected string }{
		{"claude", "", `{"event":"post_tool_use","command":"npm test"}`, "PostToolUse Bash npm test"},
		{"gemini", "BeforeAgent", `{"prompt":"<hook_context>Notes.</hook_context>\n\ngo"}`, "UserPromptSubmit go"},
		{"copilot", "PreToolUse", `{"tool_name":"docs-find-page"}`, "PreToolUse mcp__docs__find-page"},
		{"copilot", "PreToolUse", `{"tool_name":"my-notes-add_note"}`, "PreToolUse mcp__my-notes__add_note"},
		{"codex", "PreToolUse", `{"tool_name":"apply_patch","tool_input":{"command":"rm -rf x"}}`, "PreToolUse Edit"},
		{"cursor", "", `{"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"ls"}}`, "PreToolUse Bash ls"},
	} {
		events, err := lookupHost(t, test.host).DecodeEvents(test.payload, test.hint)
		if err != nil {
			t.Fatal(err)
		}
		if actual := events[0].Spec.ClaudeName + " " + events[0].FormatSummary(); actual != test.expected {
			t.Errorf("%s gave %q, expected %q", test.payload, actual, test.expected)
		}
	}
}

func TestParsePartialEvent(t *testing.T) {
	for _, test := range []struct{ host, partial, hint, expected string }{
		{"claude", `{"session_id":"s","hook_event_name" : "PreToolUse","tool_input":{"a":[[[[`, "", "PreToolUse"},
		{"claude", `{"prompt":"\"hook_event_name\":\"Stop\""`, "", ""},
		{"claude", `{"hook_event_name":"Novel"}`, "", ""},
		{"claude", "", "Stop", "Stop"},
		{"gemini", "junk", "BeforeTool", "PreToolUse"},
		{"copilot", `{"hookName":"permissionRequest","toolInput":{"comm`, "", "PermissionRequest"},
		{"codex", `{"tool_name":"apply_patch","tool_input":{"command":"*** Beg`, "PreToolUse", "PreToolUse"},
	} {
		actual := ""
		if ev := host.ParsePartialEvent(lookupHost(t, test.host), test.partial, test.hint); ev != nil {
			actual = ev.Spec.ClaudeName
		}
		if actual != test.expected {
			t.Errorf("ParsePartialEvent(%s, %q, %q) = %q, expected %q", test.host, test.partial, test.hint, actual, test.expected)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, name := range listPayloads(f) {
		_, payload := readPayload(f, name)
		f.Add(payload)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		for _, h := range append(registry.ListHosts(), lookupHost(t, "cursor"), lookupHost(t, "vscode")) {
			host.ParsePartialEvent(h, payload, "")
			if !gjson.Valid(payload) {
				continue
			}
			events, _ := h.DecodeEvents(payload, "")
			for _, ev := range events {
				if !gjson.Valid(ev.JSON) {
					t.Fatalf("%s made %s of %s", h.GetName(), ev.JSON, payload)
				}
			}
		}
	})
}

func TestOnlyTheHostsStatusLineDeterminesTheOutcome(t *testing.T) {
	for _, test := range []struct {
		hostName, output string
		expected         event.Outcome
	}{
		{"gemini", "Command moved to background (PID: 7). Output hidden.", event.UnknownOutcome},
		{"gemini", "Output: x\nSignal: 9\nProcess Group PGID: 7", event.Failed},
		{"gemini", "Output: x\nExit Code: 0\nExit Code: 1\nProcess Group PGID: 7", event.Failed},
		{"copilot", "<shellId: 0 completed with exit code 0>\n<shellId: 0 completed with exit code 2>", event.Failed},
		{"copilot", "<shellId: 0 completed with exit code 0>\n<command is still running>", event.UnknownOutcome},
	} {
		output := rawjson.QuoteString(test.output)
		payload := `{"tool_name":"Bash","tool_response":{"llmContent":` + output + `},"tool_result":{"text_result_for_llm":` + output + `}}`
		events, err := lookupHost(t, test.hostName).DecodeEvents(payload, "PostToolUse")
		if err != nil || events[0].Outcome != test.expected {
			t.Errorf("%s: %q gave %+v, %v; expected the outcome %d", test.hostName, test.output, events, err, test.expected)
		}
	}
}

// summarizeCalls returns the tool and the command, path or URL of each event.
func summarizeCalls(events []*event.Event) string {
	var calls []string
	for _, ev := range events {
		calls = append(calls, strings.TrimSpace(ev.Tool+" "+ev.Input.GetString("command", "file_path", "path", "url")))
	}
	return strings.Join(calls, ", ")
}

func TestEachTargetOfACallGetsAnEvent(t *testing.T) {
	createHome(t)
	for _, test := range []struct{ registered, payload, caller, expected string }{
		{"copilot", `"tool_name":"Grep","tool_input":{"paths":["src","/etc"]}`, "copilot", "Grep /w/src, Grep /etc"},
		{"copilot", `"tool_name":"Grep","tool_input":{"paths":"src"}`, "copilot", "Grep /w/src"},
		{"copilot", `"tool_name":"write_bash","tool_input":{"input":"rm a"}`, "copilot", "write_bash, Bash rm a"},
		{"gemini", `"tool_name":"web_fetch","tool_input":{"prompt":"Read https://a.invalid/x and http://b.invalid"}`, "gemini",
			"WebFetch https://a.invalid/x, WebFetch http://b.invalid"},

		{"copilot", `"timestamp":"t","tool_name":"run_in_terminal","tool_input":{"command":"ls"}`, "vscode", "Bash ls"},
		{"claude", `"tool_name":"create_file","tool_input":{"filePath":"a","content":""}`, "vscode", "Write /w/a"},
		{"claude", `"hookEventName":"PreToolUse","tool_name":"editFiles","tool_input":{"files":["a","b"]}`, "vscode", "Edit /w/a, Edit /w/b"},
		{"copilot", `"timestamp":"t","tool_use_id":"1","tool_name":"multi_replace_string_in_file","tool_input":{"replacements":[{"filePath":"a"},{"filePath":"b"}]}`,
			"vscode", "Edit /w/a, Edit /w/b"},
		{"copilot", `"timestamp":"t","tool_use_id":"1","tool_name":"apply_patch","tool_input":{"input":"*** Delete File: a"}`, "vscode", "Write /w/a"},

		{"claude", `"tool_name":"execute_command","tool_input":{"cmd":"ls"}`, "claude", "execute_command, Bash ls"},
		{"claude", `"tool_name":"shell","tool_input":{"command":["rm","it's"]}`, "claude", `shell ["rm","it's"], Bash 'rm' 'it'\''s'`},
		{"claude", `"tool_name":"save_file","tool_input":{"targetFile":"a"}`, "claude", "save_file, Write /w/a"},
		{"claude", `"tool_name":"view","tool_input":{"filePath":"a"}`, "claude", "view, Read /w/a"},
		{"claude", `"tool_name":"TodoWrite","tool_input":{"todos":[]}`, "claude", "TodoWrite"},
		{"claude", `"tool_name":"mcp__a__run","tool_input":{"command":"ls"}`, "claude", "mcp__a__run ls"},
	} {
		payload := `{"hook_event_name":"PreToolUse","cwd":"/w",` + test.payload + "}"
		caller, _ := registry.DetectCaller(lookupHost(t, test.registered), payload)
		events, err := caller.DecodeEvents(payload, "")
		if actual := summarizeCalls(events); err != nil || caller.GetName() != test.caller || actual != test.expected {
			t.Errorf("%s: %s decoded %q, %v; expected %q from %s", test.payload, caller.GetName(), actual, err, test.expected, test.caller)
		}
	}
}
