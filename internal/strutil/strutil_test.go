package strutil

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestStringFunctions(t *testing.T) {
	for i, c := range []struct{ got, expected string }{
		{NormalizeName("Pre-Tool_Use"), "pretooluse"},
		{TruncateText("abc", 3), "abc"},
		{TruncateText("aéb", 2), "a…"},
		{TruncateText("abc", 0), "…"},
		{GetTail("a\nb\n", 2, 10), "a\nb"},
		{GetTail("a\nb\nc\n", 2, 10), "…b\nc"},
		{GetTail("aéb", 1, 2), "…b"},
		{GetTail("", 1, 1), ""},
		{FormatCount(0, "hook"), "0 hooks"},
		{FormatCount(1, "hook"), "1 hook"},
	} {
		if c.got != c.expected {
			t.Errorf("case %d: got %q, expected %q", i, c.got, c.expected)
		}
	}
}

func TestSameName(t *testing.T) {
	if !IsSameName("PreToolUse", "pre_tool-use_") || IsSameName("pre_tool", "pre_tool_use") || IsSameName("é", "è") {
		t.Error("SameName is wrong")
	}
}

func TestDigestSeparatesPartsAndIsAFileName(t *testing.T) {
	if ComputeDigest("ab", "c") == ComputeDigest("a", "bc") || ComputeDigest("a") == ComputeDigest("a", "") {
		t.Error("different parts have one digest")
	}
	if got := ComputeDigest("../a"); got == "" || strings.Trim(got, "0123456789abcdefghijklmnopqrstuvwxyz") != "" {
		t.Errorf("got %q", got)
	}
}

func FuzzTruncation(f *testing.F) {
	f.Add("é\n😀\n\nb ", uint8(2), uint8(3))
	f.Add("", uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, s string, lines, limit uint8) {
		for _, truncated := range []string{TruncateText(s, int(limit)), GetTail(s, int(lines), int(limit))} {
			if len(truncated) > int(limit)+len("…") || utf8.ValidString(s) && !utf8.ValidString(truncated) {
				t.Errorf("got %q", truncated)
			}
		}
	})
}
