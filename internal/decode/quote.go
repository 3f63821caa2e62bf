package decode

import (
	"fmt"
	"strings"
)

// QuoteTOML returns s as a TOML string, in the form that needs the fewest escapes.
func QuoteTOML(s string) string {
	isControl := func(r rune) bool { return r < ' ' || r == 0x7f }
	if strings.ContainsAny(s, `"\`) && !strings.Contains(s, "'") && !strings.ContainsFunc(s, isControl) {
		return "'" + s + "'"
	}
	var quoted strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteString(`\` + string(r))
		case r == '\n':
			quoted.WriteString(`\n`)
		case isControl(r):
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// QuoteTOMLList returns values as a TOML array of strings.
func QuoteTOMLList(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = QuoteTOML(value)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
