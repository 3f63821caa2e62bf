package filter

import (
	"slices"
	"strings"
	"sync/atomic"

	"hookify/internal/decode"
	"hookify/internal/filter/regex"
)

// A Matcher follows Claude Code's rules: plain words are a list of exact names, and any other text is a regex.
type Matcher struct {
	Text  string
	Names []string
	regex *regex.Regex
}

// UnmarshalNode implements decode.Unmarshaler. A list is equivalent to its items joined by "|".
func (m *Matcher) UnmarshalNode(node *decode.Node) error {
	alternatives, err := compileItems(node, func(text string) (string, error) { return text, nil })
	if err != nil {
		return err
	}
	*m, err = CompileMatcher(strings.Join(alternatives, "|"))
	return locateError(node, err)
}

// CompileMatcher parses text. "" and "*" match every value.
func CompileMatcher(text string) (matcher Matcher, err error) {
	const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_- ,|"
	if text == "*" || text == "" {
		return Matcher{}, nil
	}
	matcher.Text = text
	if strings.Trim(text, plainCharacters) != "" {
		matcher.regex, err = regex.Compile(text)
		return matcher, err
	}
	for name := range strings.FieldsFuncSeq(text, func(char rune) bool { return char == '|' || char == ',' }) {
		matcher.Names = append(matcher.Names, strings.TrimSpace(name))
	}
	return matcher, nil
}

// MatchesValue reports whether the matcher matches a value of the matcher field.
func (m *Matcher) MatchesValue(value string) (bool, error) {
	return m.searchValue(value, new(atomic.Int64))
}

// searchValue is MatchesValue with the shared time limit of Regex.SearchText.
func (m *Matcher) searchValue(value string, elapsed *atomic.Int64) (bool, error) {
	if m.regex != nil {
		return m.regex.SearchText(value, elapsed)
	}
	return m.Text == "" || slices.Contains(m.Names, value) || value == "Agent" && slices.Contains(m.Names, "Task"), nil
}
