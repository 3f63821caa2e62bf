package rules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"hookify/internal/event"
	"hookify/internal/filter/regex"
)

// differences holds the expected result of each recorded case in which a hook deliberately differs from the plugin.
// "off" is a hook that is imported disabled, and would match if it were enabled.
var differences = map[string]string{
	// The plugin missed an intended match.
	"file pattern on Write": "deny", "new_text not_contains on Write": "none", "all+pattern on Bash": "deny",
	// The rule blocks, and has never been able to match.
	"variable lookbehind is invalid": "off", "global flag not at start": "off", "double quotes keep both backslashes": "off",
	"event Bash is dead on Bash": "off", "pattern true raises": "off", "pattern false is dead": "off", "BOM": "off",
	"leading blank line": "off", "unknown operator": "off", "tool_name is no field": "off", "tool_matcher spaces": "off",
	"tool_matcher no regex": "off", "stop+pattern": "off", "prompt+pattern": "off", "user_prompt on real payload": "off",
	"prompt field on real payload": "off",
	// The rule was disabled.
	`enabled "FALSE"`: "off", "enabled empty is off": "off",
	// The rule matched unintentionally, and its corrected form does not.
	"block scalar | matches everything": "none", "folded scalar > matches redirects": "none", "list at column 0": "none",
	"tab-indented list": "none", "value instead of pattern": "none", "three dashes end frontmatter": "none",
	// Other bugs of the plugin.
	"stop rule leaks to Read": "none", "warn again on PostToolUse": "none", "block on PostToolUse": "none",
	"MultiEdit joins with a space": "none", "one pattern:true file disables the rest": "deny",
}

func loadRecordedCases(t testing.TB) []gjson.Result {
	content, err := os.ReadFile("testdata/cases.json")
	if err != nil {
		t.Fatal(err)
	}
	return gjson.GetBytes(content, "cases").Array()
}

// evaluateRules converts rules and returns their hooks' strongest result for payload.
func evaluateRules(t *testing.T, payload string, rules ...string) string {
	t.Helper()
	ev, err := event.ParseEvent(strings.Join(strings.Split(payload, "\n"), ""))
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]bool{}
	for _, text := range rules {
		rule, err := ParseRule("rule", text)
		if err != nil {
			continue
		}
		for _, draft := range rule.ConvertToHooks("r").Hooks {
			h, _, err := draft.LoadHook()
			if err != nil {
				t.Fatalf("%v in\n%s", err, draft.Text)
			}
			if match, _ := h.MatchEvent(ev); match.Matched && h.Event == ev.Spec.Name {
				found["off"] = found["off"] || h.SkipReason != ""
				found["deny"] = found["deny"] || h.SkipReason == "" && h.Deny != nil
				found["message"] = found["message"] || h.SkipReason == "" && h.Message != nil
			}
		}
	}
	for _, name := range []string{"deny", "message", "off"} {
		if found[name] {
			return name
		}
	}
	return "none"
}

func TestHooksMatchWhereThePluginDid(t *testing.T) {
	transcript := filepath.Join(t.TempDir(), "t.jsonl")
	if err := os.WriteFile(transcript, []byte("ran npm test\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, recorded := range loadRecordedCases(t) {
		name, expected := recorded.Get("name").Str, strings.Replace(recorded.Get("verdict").Str, "block", "deny", 1)
		if different, ok := differences[name]; ok {
			expected = different
		}
		var rules []string
		for _, rule := range recorded.Get("rules").Array() {
			rules = append(rules, rule.Str)
		}
		payload := strings.ReplaceAll(recorded.Get("payload").Raw, "t.jsonl", filepath.ToSlash(transcript))
		if actual := evaluateRules(t, payload, rules...); actual != expected {
			t.Errorf("%s: %s, expected %s", name, actual, expected)
		}
	}
}

func TestMisparsedRulesAreConvertedAsIntended(t *testing.T) {
	const (
		prompt = `{"hook_event_name":"UserPromptSubmit","prompt":"Deploy now"}`
		shell  = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"rm -rf x"}}`
		mcp    = `{"hook_event_name":"PreToolUse","tool_name":"mcp__a__b","tool_input":{"command":"rm","content":"foo"}}`
	)
	for _, c := range []struct{ header, payload, expected string }{
		{"event: prompt\npattern: deploy", prompt, "message"},
		{"event: prompt\nconditions:\n  - field: user_prompt\n    operator: not_contains\n    pattern: now", prompt, "none"},
		{"event: stop\npattern: .*", `{"hook_event_name":"Stop"}`, "message"},
		{"event: bash\npattern: \"rm\\\\s+-rf\"", shell, "message"},
		{"event: bash\naction: block\npattern: |\n  rm -rf", shell, "off"},
		{"event: bash\naction: block\npattern: curl||sh", shell, "off"},
		{"event: bash\naction: block\npattern: .*", shell, "deny"},
		{"event: bash\naction: block\nconditions:\n- field: command\n  pattern: rm", shell, "off"},
		{"event: bash\naction: block\npattern: rm", mcp, "deny"},
		{"event: file\naction: block\nconditions:\n  - field: content\n    pattern: foo", mcp, "deny"},
	} {
		if actual := evaluateRules(t, c.payload, "---\n"+c.header+"\n---\nmsg"); actual != c.expected {
			t.Errorf("%q: %s, expected %s", c.header, actual, c.expected)
		}
	}
}

func TestDashesInAValueDoNotEndTheFrontMatter(t *testing.T) {
	const text = "---\nevent: bash\npattern: echo a---b\naction: block\n---\nNo dashes.\n---\nMore."
	for command, expected := range map[string]string{"echo a---b": "deny", "echo a": "none"} {
		payload := `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"` + command + `"}}`
		if actual := evaluateRules(t, payload, text); actual != expected {
			t.Errorf("%q: %s, expected %s", command, actual, expected)
		}
	}
	if rule, err := ParseRule("r", text); err != nil || rule.message != "No dashes.\n---\nMore." {
		t.Errorf("ParseRule returned %+v, %v", rule, err)
	}
}

func TestTranslateRegex(t *testing.T) {
	for _, c := range []struct{ pattern, matching, nonMatching string }{
		{`a\Z`, "A", "a\n"},
		{`^(?P<q>['"])(x)(?P=q)\2$`, `"x"x`, `"x'x`},
		{`^(?P<a>a)?(?(a)b|c)$`, "ab", "ac"},
		{`^a*+b|^(cd)++cd`, "aab", "cdcd"},
		{`^[a-z-[x]]$`, "x]", "a"},
		{`^[:space:]$`, ":", " "},
		{`^[]a]{,2}$`, "]a", "aaa"},
		{`\U0001F600\_\<`, "😀_<", "_<"},
		{`(?u)(?s)a.(?#note)b`, "a\nb", "ab"},
	} {
		text, pythonError := translateRegex(c.pattern)
		compiled, err := regex.Compile(text)
		if err != nil || pythonError != "" {
			t.Errorf("%s became %s: %v %s", c.pattern, text, err, pythonError)
			continue
		}
		matched, _ := compiled.MatchesText(c.matching)
		if alsoMatched, _ := compiled.MatchesText(c.nonMatching); !matched || alsoMatched {
			t.Errorf("%s became %s, which must match %q and not %q", c.pattern, text, c.matching, c.nonMatching)
		}
	}
}

func TestErrorsHaveALine(t *testing.T) {
	for text, expected := range map[string]string{
		"# A rule\n":         "r:1: the rule has no front matter",
		"\n\n---\nname: r\n": "r:3: the front matter is not terminated",
		"---\n---\nmsg":      "r:1: the front matter has no keys",
		"---\nname: r\nconditions:\n  - foo\n---": "r:4: a condition must have",
	} {
		if _, err := ParseRule("r", text); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%q: %v, expected %s", text, err, expected)
		}
	}
}

// For any file content, the hooks load and output the rule's message verbatim.
func FuzzRule(f *testing.F) {
	for _, recorded := range loadRecordedCases(f) {
		f.Add(recorded.Get("rules.0").Str)
	}
	f.Add("---\npattern: a\n---\n{{command}} \\{{file}} {{{x}}} ''' \"\\ \x01\nend'")
	f.Fuzz(func(t *testing.T, text string) {
		rule, err := ParseRule("r", text)
		if err != nil {
			return
		}
		for _, draft := range rule.ConvertToHooks("r").Hooks {
			h, _, err := draft.LoadHook()
			if err != nil {
				t.Fatalf("%v in\n%s", err, draft.Text)
			}
			output := h.Deny.ExpandFields(strings.ToUpper) + h.Message.ExpandFields(strings.ToUpper)
			if rule.message != "" && output != rule.message {
				t.Errorf("the output is %q, expected %q", output, rule.message)
			}
		}
	})
}

func FuzzTranslate(f *testing.F) {
	for _, seed := range []string{`(?P<a>x)(?P=a)`, `[^]\]-[]\`, `(?<=a|bc)d++`, `\U0000004`, `(?i-s:a{,3}+))(`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		translateRegex(text)
		text = strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\b", "")
		if regex, _ := translateRegex(quoteLiteral(text)); !(predicate{regex: regex}).matchesText(text) {
			t.Errorf("%q, quoted, became %q, which does not match it", text, regex)
		}
	})
}
