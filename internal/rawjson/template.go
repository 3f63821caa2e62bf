package rawjson

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"
)

// ExpandTemplate returns the JSON value that parts describes. Elements at even indexes are JSON text, and those at odd
// indexes are field names. A field within a string is escaped, and one outside becomes a string, so no value can change
// the structure. Whether it fails depends on parts alone.
func ExpandTemplate(parts []string, getField func(name string) string) (string, error) {
	var expanded strings.Builder
	isInString, isEscaped := false, false
	for index, part := range parts {
		if index%2 == 0 {
			for _, char := range []byte(part) {
				isInString = isInString != (char == '"' && !isEscaped)
				isEscaped = char == '\\' && !isEscaped
			}
			expanded.WriteString(part)
			continue
		}
		if isEscaped {
			return "", fmt.Errorf("the template has a backslash before {{%s}}", part)
		}
		quoted := QuoteString(getField(part))
		if isInString {
			quoted = quoted[1 : len(quoted)-1]
		}
		expanded.WriteString(quoted)
	}
	if !jsontext.Value(expanded.String()).IsValid(jsontext.AllowDuplicateNames(true)) {
		return "", errors.New(`the template is not valid JSON; write it as in {"text":"Finished: {{message}}"}`)
	}
	return expanded.String(), nil
}
