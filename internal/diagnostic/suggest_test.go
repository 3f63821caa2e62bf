package diagnostic

import (
	"strings"
	"testing"
)

func TestSuggestionsNameTheNearestCandidate(t *testing.T) {
	keys := []string{"timeout", "match", "on_error", "pre_tool_use", "post_tool_use", "id"}
	for index, testCase := range []struct{ actual, expected string }{
		{FindNearest("timout", keys), "timeout"},
		{FindNearest("OnError", keys), "on_error"},
		{FindNearest("pre_tool", keys), "pre_tool_use"},
		{FindNearest("matcher", keys), "match"},
		{FindNearest("xy", keys), ""},
		{FindNearest(strings.Repeat("z", 1<<20), keys), ""},
		{FormatSuggestion("mach", keys), `; did you mean "match"?`},
		{FormatSuggestion("colour", keys[:2]), "; expected one of timeout, match"},
		{FormatSuggestion("colour", nil), ""},
	} {
		if testCase.actual != testCase.expected {
			t.Errorf("case %d: got %q, expected %q", index, testCase.actual, testCase.expected)
		}
	}
}
