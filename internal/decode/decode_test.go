package decode

import (
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"hookify/internal/diagnostic"

	"github.com/BurntSushi/toml"
)

type commonSettings struct {
	Timeout Duration `key:"timeout"`
	OnError string   `key:"on_error" enum:"ask,deny"`
}

type settings struct {
	commonSettings
	Name   string            `key:"name"`
	Async  *bool             `key:"async"`
	Count  int               `key:"count"`
	Size   Size              `key:"size"`
	Paths  []string          `key:"paths"`
	When   map[string]string `key:"when"`
	States []commonSettings  `key:"state"`
}

func parseAndDecode(path, text string, into *settings) error {
	parse := ParseTOML
	if strings.HasSuffix(path, ".json") {
		parse = ParseJSON
	}
	node, err := parse(path, text)
	if err != nil {
		return err
	}
	return node.DecodeInto(into)
}

func TestDecodeOverridesExistingValues(t *testing.T) {
	expected := settings{
		commonSettings: commonSettings{Duration(1500 * time.Millisecond), "deny"}, Name: "kept", Async: new(false), Count: 1000,
		Size: 2 << 20, Paths: []string{"a"}, When: map[string]string{"file": `\.go`},
		States: []commonSettings{{Timeout: Duration(48 * time.Hour)}, {}},
	}
	for path, text := range map[string]string{
		"a.toml": "timeout = 1.5\nonError = 'Deny'\nasync = false\ncount = 1_000\nsize = '2 MiB'\npaths = 'a'\n" +
			"when.file = '\\.go'\n[[state]]\ntimeout = '2d'\n[[state]]\n",
		"a.json": `{"$schema": "x", "name": null, "timeout": "1500ms", "on-error": "deny", "async": false, "count": 1000,
			"size": 2097152, "paths": ["a"], "when": {"file": "\\.go"}, "state": [{"timeout": "48h"}, {}]}`,
	} {
		got := settings{Name: "kept", Paths: []string{"old", "older"}}
		if err := parseAndDecode(path, text, &got); err != nil || !reflect.DeepEqual(got, expected) {
			t.Errorf("%s: got %+v, %v", path, got, err)
		}
	}
}

func TestErrorsHaveLineAndSuggestion(t *testing.T) {
	for _, c := range []struct{ text, position, message string }{
		{"\ntimout = 1", "a.toml:2", `unknown key "timout"; did you mean "timeout"?`},
		{"on_error = 'denny'", "a.toml:1", `did you mean "deny"?`},
		{"timeout = '5 minutes'", "a.toml:1", `did you mean "5m"?`},
		{"timeout = 0", "a.toml:1", "above zero"},
		{"timeout = 1e99", "a.toml:1", "above zero"},
		{"size = 'big'", "a.toml:1", "a size"},
		{"async = 'true'", "a.toml:1", "true or false"},
		{"count = -1", "a.toml:1", "whole number"},
		{"paths = [\n'a',\n1]", "a.toml:3", "must be a string"},
		{"when = 'a'", "a.toml:1", "must be a table"},
		{"name = 'a'\n\nname = 'b'", "a.toml:3", "set twice, first on line 1"},
		{"name = 'a'\n[name]", "a.toml:2", "set twice"},
		{"\nname = Bash", "a.toml:2", `did you mean name = "Bash"?`},
		{"name = “a”", "a.toml:1", "straight quotes"},
		{`name = "\."`, "a.toml:1", "single quotes"},
		{"name: a", "a.toml:1", "key = value"},
		{"paths = [\n", "a.toml:", "not valid TOML"},
		{"\n\n{\"when\": {\n\"a\": 1}}", "a.json:4", "must be a string"},
		{"{\"state\": [\n{},\n{\"nope\": 1}]}", "a.json:3", "unknown key"},
		{"{\n\"é\": 1,}", "a.json:2", "column 8"},
		{"", "a.json:1", "not valid JSON"},
		{"[]", "a.json:1", "must be a table"},
		{"null", "a.json:1", "must be a table"},
	} {
		err := parseAndDecode(c.position[:6], c.text, new(settings))
		if err == nil || !strings.HasPrefix(err.Error(), c.position) || !strings.Contains(err.Error(), c.message) {
			t.Errorf("%q: got %v", c.text, err)
		}
	}
}

func TestAllErrorsAreReportedUpToLimit(t *testing.T) {
	var keys strings.Builder
	for i := range 1000 {
		keys.WriteString("key" + strconv.Itoa(i) + " = 1\n")
	}
	for text, expected := range map[string]int{
		"name = 'a'":                                   0,
		"name = 1\npaths = [1, 2]":                     3,
		keys.String():                                  maxErrors,
		"[when]\n" + keys.String():                     maxErrors,
		keys.String() + "key999 = 'too'":               1,
		"paths = [" + strings.Repeat("1,", 1000) + "]": maxErrors,
	} {
		if got := diagnostic.SplitErrors(parseAndDecode("a.toml", text, new(settings))); len(got) != expected {
			t.Errorf("%.30q: got %d errors, expected %d", text, len(got), expected)
		}
	}
}

func TestDeepNestingIsRejected(t *testing.T) {
	const depth = 300_000
	for _, c := range []struct{ path, text string }{
		{"a.toml", "paths = " + strings.Repeat("[", depth) + strings.Repeat("]", depth)},
		{"a.toml", "when = " + strings.Repeat("{a=", depth)},
		{"a.toml", "when" + strings.Repeat(".a", depth) + " = 1"},
		{"a.json", strings.Repeat(`{"a":`, depth)},
	} {
		if parseAndDecode(c.path, c.text, new(settings)) == nil {
			t.Errorf("%.20q was accepted", c.text)
		}
	}
}

func TestDurationStringRoundTrips(t *testing.T) {
	for _, expected := range []string{"500ms", "30s", "10m", "1m30s", "2h", "1h10m"} {
		var got Duration
		if err := got.UnmarshalNode(&Node{Kind: String, Text: expected}); err != nil || got.String() != expected {
			t.Errorf("got %v, %v; expected %s", got, err, expected)
		}
	}
}

func assertPositions(t *testing.T, text string, err error) {
	t.Helper()
	for _, one := range diagnostic.SplitErrors(err) {
		if at, ok := errors.AsType[*diagnostic.Diagnostic](one); !ok || at.Line < 1 || at.Line > 1+strings.Count(text, "\n") {
			t.Errorf("no position in %v", one)
		}
	}
}

func FuzzTOML(f *testing.F) {
	for _, seed := range []string{
		"a.b = [1, {c = 'd'}]\n[[e]]\n[e.f]\n", "a = \"\"\"\n\\u00e9", "timeout = '1d'\nsize = 1e3", "[a\n", "a='\t\"'",
		"a = [0x1f, 0o7, 0b1, +1, +1.5, 1_0, inf, nan, 2020-01-01]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		assertPositions(t, text, parseAndDecode("a.toml", text, new(settings)))
		if toml.Unmarshal([]byte(text), new(map[string]any)) == nil {
			if node, err := ParseTOML("a.toml", text); err != nil {
				// The library accepts some redefinitions that the specification forbids.
				if diagnostic.ConvertErrors(err)[0].Code != CodeDuplicateKey && len(text) < maxDepth {
					t.Errorf("valid TOML was rejected: %v", err)
				}
			} else if !json.Valid([]byte(node.FormatJSON())) {
				t.Errorf("as JSON it is %s", node.FormatJSON())
			}
		}
		var got settings
		err := parseAndDecode("a.toml", "paths = "+QuoteTOMLList([]string{text}), &got)
		if utf8.ValidString(text) && (err != nil || got.Paths[0] != text) {
			t.Errorf("quoted, it reads back as %q, %v", got.Paths, err)
		}
	})
}

func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"paths": [null, "a"], "when": {"": 1e3}}`, "{\n", ` {"timeout": "é"} `, "1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		assertPositions(t, text, parseAndDecode("a.json", text, new(settings)))
		if node, err := ParseJSON("a.json", text); err == nil && !json.Valid([]byte(node.FormatJSON())) {
			t.Errorf("as JSON it is %s", node.FormatJSON())
		}
	})
}
