package strutil

import (
	"slices"
	"testing"
)

func TestSplitList(t *testing.T) {
	for text, expected := range map[string][]string{
		" , ":                    nil,
		"a, b c,,d":              {"a", "b c", "d"},
		"*.{c,h}, [a,b], (c, d)": {"*.{c,h}", "[a,b]", "(c, d)"},
		"a}, b":                  {"a}", "b"},
	} {
		if actual := SplitList(text); !slices.Equal(actual, expected) {
			t.Errorf("SplitList(%q) = %q, expected %q", text, actual, expected)
		}
	}
}
