package strutil

import "strings"

// SplitList returns the trimmed, non-empty items of text. It splits at the commas outside brackets, so that the glob
// *.{c,h} is one item.
func SplitList(text string) (items []string) {
	depth := 0
	isSeparator := func(char rune) bool {
		if strings.ContainsRune("{[(", char) {
			depth++
		} else if strings.ContainsRune("}])", char) {
			depth--
		}
		return char == ',' && depth <= 0
	}
	for field := range strings.FieldsFuncSeq(text, isSeparator) {
		if item := strings.TrimSpace(field); item != "" {
			items = append(items, item)
		}
	}
	return items
}
