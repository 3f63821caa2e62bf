package pattern

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"hookify/internal/analysis"
)

// unknownPart replaces the unknown part of a word. Only a wildcard matches it.
const unknownPart = '\x00'

// matchWord returns the best level of the |-separated globs in expected for word. A word with an unknown part matches
// only through its known parts, or with the unknown parts empty.
func matchWord(expected string, word *analysis.Word) Level {
	text := norm.NFC.String(word.Text)
	level := NoMatch
	for alternative := range strings.SplitSeq(expected, "|") {
		switch {
		case word.Unknown:
			if matchesUnknownWord(alternative, word) {
				return PossibleMatch
			}
		case alternative == text:
			return ExactMatch
		case matchGlob(alternative, text), strings.ContainsAny(alternative, "~$") && word.Written != "" && matchGlob(alternative, word.Written):
			if !strings.Contains(text, "..") || !slices.Contains(strings.Split(text, "/"), "..") {
				return ExactMatch
			}
			level = PossibleMatch // ".." may lead out of the directory that the glob names
		}
	}
	return level
}

func matchesUnknownWord(glob string, word *analysis.Word) bool {
	return matchGlob(glob, word.KnownText) ||
		word.Prefix+word.Suffix != "" && matchGlob(glob, word.Prefix+string(unknownPart)+word.Suffix) ||
		strings.Contains(glob, "$") && matchGlob(glob, word.Text)
}

// matchGlob matches *, ? and [...] as a shell's case statement does: a slash is an ordinary character.
func matchGlob(glob, text string) bool {
	globIndex, textIndex := 0, 0
	afterStar, starEnd := -1, 0 // where to resume in glob and text if the last * must match more
	for textIndex < len(text) {
		if globIndex < len(glob) && glob[globIndex] == '*' {
			globIndex++
			afterStar, starEnd = globIndex, textIndex
			continue
		}
		char, size := utf8.DecodeRuneInString(text[textIndex:])
		width := matchCharacter(glob[globIndex:], char)
		switch {
		case width > 0:
			globIndex += width
			textIndex += size
		case afterStar >= 0:
			_, size = utf8.DecodeRuneInString(text[starEnd:])
			starEnd += size
			globIndex, textIndex = afterStar, starEnd
		default:
			return false
		}
	}
	return strings.Trim(glob[globIndex:], "*") == ""
}

// matchCharacter returns the length of the element at the start of glob if it matches char, and otherwise 0.
func matchCharacter(glob string, char rune) int {
	first, size := utf8.DecodeRuneInString(glob)
	switch {
	case first == '\\' && len(glob) > 1:
		if escaped, escapedSize := utf8.DecodeRuneInString(glob[1:]); escaped == char {
			return 1 + escapedSize
		}
	case first == '[' && strings.Contains(glob, "]"):
		class := glob[1:strings.IndexByte(glob, ']')]
		if matchesClass(class, char) {
			return len(class) + 2
		}
	case first == '?' || first == char:
		return size
	}
	return 0
}

// matchesClass matches char against the text between the brackets of a character class.
func matchesClass(class string, char rune) bool {
	if char == unknownPart {
		return len(class) > 1 // a class of one member, such as [*], is a quoted literal
	}
	members := []rune(strings.TrimLeft(class, "!^"))
	found := false
	for index := 0; index < len(members); index++ {
		low := members[index]
		if index+2 < len(members) && members[index+1] == '-' {
			index += 2
		}
		found = found || low <= char && char <= members[index]
	}
	return found != (strings.IndexAny(class, "!^") == 0)
}
