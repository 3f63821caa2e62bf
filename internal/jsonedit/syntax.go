package jsonedit

import (
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/decode"
)

const byteOrderMark = "\ufeff"

// IsBlank reports whether text contains only white space, after an optional byte order mark.
func IsBlank(text string) bool {
	return strings.Trim(strings.TrimPrefix(text, byteOrderMark), whitespace) == ""
}

// CheckSyntax returns an error with path, line and column unless text is blank or valid JSON.
func CheckSyntax(path, text string, allowsComments bool) error {
	if IsBlank(text) || gjson.Valid(text) {
		return nil
	}
	text = strings.TrimPrefix(text, byteOrderMark)
	if allowsComments {
		text = StripComments(text)
	}
	return decode.CheckJSON(path, text)
}

// StripComments replaces the byte order mark and the comments of text by spaces. Offsets and line numbers are unchanged.
func StripComments(text string) string {
	if rest, ok := strings.CutPrefix(text, byteOrderMark); ok {
		text = strings.Repeat(" ", len(byteOrderMark)) + rest
	}
	if !strings.Contains(text, "//") && !strings.Contains(text, "/*") {
		return text
	}
	stripped := []byte(text)
	for offset := 0; offset < len(text); {
		rest := text[offset:]
		commentLength := 0
		switch {
		case rest[0] == '"':
			offset += len(gjson.Parse(rest).Raw)
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			commentLength = len(line)
		case strings.HasPrefix(rest, "/*"):
			content, _, isClosed := strings.Cut(rest[2:], "*/")
			if !isClosed {
				return string(stripped)
			}
			commentLength = len(content) + len("/**/")
		default:
			offset++
		}
		for end := offset + commentLength; offset < end; offset++ {
			if stripped[offset] != '\n' {
				stripped[offset] = ' '
			}
		}
	}
	return string(stripped)
}
