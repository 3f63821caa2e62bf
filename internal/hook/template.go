package hook

import (
	"slices"
	"strings"

	"hookify/internal/decode"
	"hookify/internal/filter"
)

// A Template is text in which {{field}} is replaced by a field of the event. Its even elements are literal text, and
// its odd elements are field names. It is nil if it is not set.
type Template []string

// UnmarshalNode implements decode.Unmarshaler. A backslash before {{ makes the braces literal.
func (t *Template) UnmarshalNode(node *decode.Node) error {
	if node.Kind != decode.String {
		return node.Errorf("%s must be a string, as in %[1]s = \"...\"", node.Key)
	}
	*t = Template{""}
	for rest := node.Text; ; {
		before, after, found := strings.Cut(rest, "{{")
		last := &(*t)[len(*t)-1]
		*last += before
		if !found {
			return nil
		}
		name, tail, closed := strings.Cut(after, "}}")
		name = strings.TrimSpace(name)
		if strings.HasSuffix(before, `\`) || !closed || !isFieldName(name) {
			*last = strings.TrimSuffix(*last, `\`) + "{{"
			rest = after
			continue
		}
		if err := filter.CheckField(name); err != nil {
			return node.Errorf("%v", err)
		}
		*t = append(*t, name, "")
		rest = tail
	}
}

func isFieldName(name string) bool {
	return name != "" && name[0] != '.' && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_.") == ""
}

// ExpandFields returns t with each field replaced by getField(name). The replacements are not expanded again.
func (t Template) ExpandFields(getField func(name string) string) string {
	parts := slices.Clone(t)
	for i := 1; i < len(parts); i += 2 {
		parts[i] = getField(parts[i])
	}
	return strings.Join(parts, "")
}

// HasField reports whether t contains {{name}}.
func (t Template) HasField(name string) bool {
	for index := 1; index < len(t); index += 2 {
		if t[index] == name {
			return true
		}
	}
	return false
}

func (t Template) String() string {
	return t.ExpandFields(func(name string) string { return "{{" + name + "}}" })
}
