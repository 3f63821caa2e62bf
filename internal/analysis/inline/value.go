package inline

import (
	"slices"
	"strings"

	"hookify/internal/fsutil"
)

const (
	maxTextCount  = 64
	maxTextLength = 4096 // of a computed string
)

// A value is what is known about the result of an expression.
type value struct {
	texts  []string // the elements of a list, or the possible values of a string; nil if unknown
	isList bool
	isPath bool // a path object, such as pathlib.Path
	isGlob bool // the files that match texts

	name    string // the module or identifier, which qualifies a function
	keyword string // the parameter name, for a keyword argument
}

func newText(text string) value { return value{texts: []string{text}} }

func (v value) listTexts() []string {
	if len(v.texts) == 0 {
		return []string{UnknownText}
	}
	return v.texts
}

// concatenateValues returns left, separator and right for each pair of their possible values. With the separator "/",
// an absolute right replaces left.
func concatenateValues(left value, separator string, right value) value {
	result := value{isPath: left.isPath, isGlob: left.isGlob || right.isGlob}
	if left.texts == nil && right.texts == nil {
		return result
	}
	if left.isList && right.isList && len(left.texts)+len(right.texts) <= maxTextCount {
		return value{texts: append(slices.Clip(left.texts), right.texts...), isList: true}
	}
	for _, head := range left.listTexts() {
		for _, tail := range right.listTexts() {
			switch {
			case len(result.texts) == maxTextCount:
				return result
			case len(head)+len(tail) > maxTextLength:
				return value{}
			case separator == "/" && strings.HasPrefix(tail, "/"):
				result.texts = append(result.texts, tail)
			default:
				result.texts = append(result.texts, head+separator+tail)
			}
		}
	}
	return result
}

// joinPaths returns parts joined with slashes, with a leading ~ expanded.
func joinPaths(parts []value) value {
	if len(parts) == 0 {
		return newText(".")
	}
	result := value{texts: parts[0].texts, isGlob: parts[0].isGlob}
	if len(result.texts) == 1 && strings.HasPrefix(result.texts[0], "~") {
		result.texts = []string{fsutil.MakeAbsolute("", result.texts[0])}
	}
	for _, part := range parts[1:] {
		if part.keyword == "" {
			result = concatenateValues(result, "/", part)
		}
	}
	return result
}

// interpolateString returns the value of a string literal, with the variables in it substituted.
func (s *scanner) interpolateString(literal token) value {
	if !literal.interpolates || len(literal.text) > maxTextLength {
		return newText(literal.text)
	}
	result := newText("")
	for rest := literal.text; ; {
		before, after, found := strings.Cut(rest, s.interpolation)
		result = concatenateValues(result, "", newText(before))
		if !found {
			return result
		}
		var name string
		if s.interpolation == "$" {
			name = "$" + after[:getNameLength(after)]
			rest = after[len(name)-1:]
		} else {
			name, rest, _ = strings.Cut(after, "}")
		}
		result = concatenateValues(result, "", s.variables[name])
	}
}

// replaceConversions returns format with each occurrence of marker replaced by the next element of arguments.
func replaceConversions(format value, marker string, arguments []value) value {
	if len(format.texts) != 1 || len(format.texts[0]) > maxTextLength {
		return value{}
	}
	parts := strings.Split(format.texts[0], marker)
	result := newText(parts[0])
	for i, part := range parts[1:] {
		result = concatenateValues(concatenateValues(result, "", getArgument(arguments, i)), "", newText(part))
	}
	return result
}
