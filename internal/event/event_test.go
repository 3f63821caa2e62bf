package event

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

type endlessReader struct{}

func (endlessReader) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	return len(p), nil
}

func TestReadStopsAfterOneValue(t *testing.T) {
	input := io.MultiReader(strings.NewReader("\ufeff{\r\n \"a\": \"}\\\"\"\r\n}"), iotest.ErrReader(io.ErrClosedPipe))
	if got, err := ReadPayload(iotest.OneByteReader(input)); got != `{"a":"}\""}` || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestReadReportsTheCauseOfAnError(t *testing.T) {
	for expected, input := range map[string]io.Reader{
		"no event":            strings.NewReader(" \n"),
		"not a JSON object":   strings.NewReader("[1]"),
		"line 2, column 6":    strings.NewReader("{\n\"a\": x}"),
		"limit of 200 levels": strings.NewReader(strings.Repeat(`{"a":`, MaxDepth+1)),
		"limit of 64 MiB":     io.MultiReader(strings.NewReader(`{"a":"`), endlessReader{}),
	} {
		if _, err := ReadPayload(input); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
}

func TestEveryNameIsParsedInAnyCase(t *testing.T) {
	for _, name := range ListNames() {
		if got, ok := ParseName(strings.ToUpper(strings.ReplaceAll(string(name), "_", "-"))); got != name || !ok {
			t.Errorf("%s is read as %s", name, got)
		}
		payload, _ := Sample{Event: string(name)}.BuildPayload("/project")
		if ev, err := ParseEvent(payload.FormatJSON()); err != nil || !slices.Contains(ev.ListNames(), name) {
			t.Errorf("a sample %s does not run its hooks: %v", name, err)
		}
	}
	for name, expected := range map[string]Name{"session_start": Startup, "Stop": PostRequest, "PreToolUse": PreToolUse, "pre_tool": ""} {
		if got, _ := ParseName(name); got != expected {
			t.Errorf("%s is read as %q", name, got)
		}
	}
}

func FuzzEvent(f *testing.F) {
	f.Add(`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"ls"},"tool_response":{"stdout":"a"}}`)
	f.Add(`{"hook_event_name":"PreToolUse","tool_name":"MultiEdit","tool_input":{"file_path":"~","edits":[{"new_string":1},null]}}`)
	f.Add(`{"hook_event_name":"Stop","tool_input":"text","last_assistant_message":"\ud83d"}`)
	f.Fuzz(func(t *testing.T, input string) {
		line, err := ReadPayload(strings.NewReader(input))
		if err != nil {
			return
		}
		if !json.Valid([]byte(line)) || strings.Contains(line, "\n") {
			t.Fatalf("%q is not one line of JSON", line)
		}
		if ev, err := ParseEvent(line); err == nil {
			for _, name := range FieldNames[:8] {
				ev.GetField(name)
			}
			if changed := ev.CopyWithField("tool_input", `{"command":"x"}`); !json.Valid([]byte(changed.JSON)) || changed.Input.GetString("command") != "x" {
				t.Fatalf("%s became %s", line, changed.JSON)
			}
		}
	})
}
