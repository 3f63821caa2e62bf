// Package strutil provides small string operations for messages and keys.
package strutil

import (
	"hash/fnv"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// NormalizeName returns name in lower case and without "-" and "_", so that PreToolUse equals pre_tool_use.
func NormalizeName(name string) string {
	return strings.Map(foldNameChar, name)
}

// foldNameChar returns char in lower case, or -1 for the separators "-" and "_".
func foldNameChar(char rune) rune {
	if char == '-' || char == '_' {
		return -1
	}
	return unicode.ToLower(char)
}

// IsSameName reports whether NormalizeName returns the same for a and b. It does not allocate.
func IsSameName(a, b string) bool {
	for {
		a, b = strings.TrimLeft(a, "-_"), strings.TrimLeft(b, "-_")
		if a == "" || b == "" {
			return a == b
		}
		charA, sizeA := utf8.DecodeRuneInString(a)
		charB, sizeB := utf8.DecodeRuneInString(b)
		if unicode.ToLower(charA) != unicode.ToLower(charB) {
			return false
		}
		a, b = a[sizeA:], b[sizeB:]
	}
}

// TruncateText returns s cut to at most limit bytes, followed by "…" if it was longer.
func TruncateText(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

// GetTail returns the last maxLines lines of s, cut to at most limit bytes and preceded by "…" if it was longer.
func GetTail(s string, maxLines, limit int) string {
	s = strings.TrimSpace(s)
	start := len(s)
	for ; maxLines > 0 && start >= 0; maxLines-- {
		start = strings.LastIndexByte(s[:start], '\n')
	}
	start = min(max(start+1, len(s)-limit), len(s))
	if start == 0 {
		return s
	}
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return "…" + s[start:]
}

// ComputeDigest returns a short hash of parts that is valid as a file name. It is not cryptographic.
func ComputeDigest(parts ...string) string {
	hash := fnv.New64a()
	for _, part := range parts {
		_, _ = io.WriteString(hash, part)
		_, _ = hash.Write([]byte{0})
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

// FormatCount returns n followed by noun, in the plural unless n is 1.
func FormatCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
