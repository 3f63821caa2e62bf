package decode

import "strings"

// maxDepth limits the nesting of arrays, inline tables and dotted keys. The TOML library needs time and memory quadratic
// in the depth.
const maxDepth = 100

// scanStatement locates the parts of the first table header or key/value pair in text[start:], since the TOML library
// exposes no positions. It appends to offsets the start of the header or of each key, value and array element, and each
// closing bracket of a value. It does not validate. end is the offset after the statement's last line, or -1 if the
// statement is nested deeper than maxDepth.
func scanStatement(text string, start int, offsets []int) (extended []int, end int) {
	var outerDepths []int // the depth at each open bracket
	firstIndex, depth := len(offsets), 0
	expectsToken, isHeader := true, false
	for i := start; i < len(text); i++ {
		switch char := text[i]; {
		case char == '\n' && len(outerDepths) == 0 && len(offsets) > firstIndex:
			return offsets, i + 1
		case char == ' ', char == '\t', char == '\r', char == '\n':
		case char == '#':
			comment, _, _ := strings.Cut(text[i:], "\n")
			i += len(comment) - 1
		case char == '=':
			expectsToken = true
		case char == ',' && len(outerDepths) > 0:
			expectsToken, depth = true, outerDepths[len(outerDepths)-1]
		case (char == ']' || char == '}') && len(outerDepths) > 0:
			offsets = append(offsets, i)
			outerDepths = outerDepths[:len(outerDepths)-1]
			expectsToken = false
		default:
			if expectsToken {
				isHeader = char == '[' && len(offsets) == firstIndex
				offsets = append(offsets, i)
			}
			expectsToken = (char == '[' || char == '{') && !isHeader
			if expectsToken || char == '.' {
				depth++
			}
			if depth > maxDepth {
				return offsets, -1
			}
			if expectsToken {
				outerDepths = append(outerDepths, depth)
			} else if char == '"' || char == '\'' {
				i = findStringEnd(text, i) - 1
			}
		}
	}
	return offsets, len(text)
}

// findStringEnd returns the offset after the TOML string that starts at text[start]. An unterminated single-line string
// ends before the newline.
func findStringEnd(text string, start int) int {
	quote := text[start]
	delimiter := text[start : start+1]
	if len(text) > start+2 && text[start+1] == quote && text[start+2] == quote {
		delimiter = text[start : start+3]
	}
	for i := start + len(delimiter); i < len(text); i++ {
		switch {
		case text[i] == '\\' && quote == '"':
			i++
		case len(delimiter) == 1 && text[i] == '\n':
			return i
		case len(delimiter) == 1 && text[i] == quote:
			return i + 1
		case text[i] == quote && strings.HasPrefix(text[i:], delimiter): // the content may end in quotes
			return len(text) - len(strings.TrimLeft(text[i:], delimiter))
		}
	}
	return len(text)
}

// blankPlainStrings returns text[start:] without the content of the string values at offsets that need no decoding,
// because the library's lexer takes a step for each character: 3% of an event with the guard recipes.
func blankPlainStrings(text string, start int, offsets []int) string {
	var blanked strings.Builder
	for _, offset := range offsets {
		if length := measurePlainString(text[offset:]); length > 0 {
			blanked.WriteString(text[start : offset+1])
			start = offset + 1 + length
		}
	}
	blanked.WriteString(text[start:])
	return blanked.String()
}

// measurePlainString returns the length of the content if source starts with a string value that consists of printable
// ASCII without escapes. Otherwise it returns 0.
func measurePlainString(source string) int {
	quote, end := source[0], 1
	if quote != '"' && quote != '\'' {
		return 0
	}
	for end < len(source) && source[end] != quote && ' ' <= source[end] && source[end] <= '~' && (source[end] != '\\' || quote == '\'') {
		end++
	}
	if end == len(source) || source[end] != quote {
		return 0
	}
	if rest := strings.TrimLeft(source[end+1:], " \t"); rest != "" && !strings.ContainsAny(rest[:1], ",]}#\n") { // a key, or an error
		return 0
	}
	return end - 1
}
