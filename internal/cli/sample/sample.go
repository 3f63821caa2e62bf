// Package sample generates text that matches a command pattern, a glob or a regex, for generated test cases.
package sample

import (
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"
)

// WildcardText replaces a wildcard in a sample.
const WildcardText = "example"

// GenerateCommand returns a command line that matches commandPattern.
func GenerateCommand(commandPattern string) string {
	var words []string
	for word := range strings.FieldsSeq(commandPattern) {
		first, _, _ := strings.Cut(word, "|")
		if word != "..." && word[0] != '!' {
			words = append(words, expandGlob(first))
		}
	}
	return strings.Join(words, " ")
}

// GeneratePath returns a path that matches the gitignore-style glob.
func GeneratePath(glob string) string {
	if strings.HasSuffix(glob, "/") {
		glob += WildcardText
	}
	return expandGlob(strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/"), "**/", ""))
}

// expandGlob returns text that matches glob, using the first of each set of alternatives. A * after a letter expands to nothing.
func expandGlob(glob string) string {
	index := strings.IndexAny(glob, "*?[{")
	if index < 0 {
		return glob
	}
	before, rest := glob[:index], glob[index+1:]
	switch glob[index] {
	case '*':
		if last, _ := utf8.DecodeLastRuneInString(before); !unicode.IsLetter(last) {
			before += WildcardText
		}
		return before + expandGlob(strings.TrimLeft(rest, "*"))
	case '?':
		return before + "x" + expandGlob(rest)
	case '[':
		class, after, _ := strings.Cut(rest, "]")
		if class == "" || class[0] == '!' || class[0] == '^' {
			class = "%"
		}
		return before + string([]rune(class)[0]) + expandGlob(after)
	default:
		choices, after, _ := strings.Cut(rest, "}")
		first, _, _ := strings.Cut(choices, ",")
		return expandGlob(before + first + after)
	}
}

// GenerateRegexMatch returns a short text that matches regex. It is "" for a regex with lookaround.
func GenerateRegexMatch(regex string) string {
	parsed, err := syntax.Parse(regex, syntax.Perl)
	if err != nil {
		return ""
	}
	return generateShortestMatch(parsed.Simplify())
}

func generateShortestMatch(regex *syntax.Regexp) string {
	switch regex.Op {
	case syntax.OpLiteral:
		if regex.Flags&syntax.FoldCase != 0 {
			return strings.ToLower(string(regex.Rune))
		}
		return string(regex.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		return pickClassMember(regex.Rune)
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return generateShortestMatch(regex.Sub[0])
	case syntax.OpStar:
		if regex.Sub[0].Op == syntax.OpAnyCharNotNL {
			return " " // keeps the word boundaries on both sides of .*
		}
	case syntax.OpConcat:
		var text strings.Builder
		for _, part := range regex.Sub {
			text.WriteString(generateShortestMatch(part))
		}
		return text.String()
	}
	return ""
}

// pickClassMember returns a printable character of the class whose ranges are the pairs in bounds.
func pickClassMember(bounds []rune) string {
	for _, preferred := range "xX1 " {
		for i := 0; i < len(bounds); i += 2 {
			if bounds[i] <= preferred && preferred <= bounds[i+1] {
				return string(preferred)
			}
		}
	}
	for _, bound := range bounds {
		if unicode.IsPrint(bound) {
			return string(bound)
		}
	}
	return ""
}
