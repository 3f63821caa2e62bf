// Package rawjson builds and edits JSON as text, preserving all bytes outside the edited values.
package rawjson

import (
	"encoding/json/jsontext"
	"slices"
	"strconv"
	"strings"
)

// appendQuoted uses minimal escapes, so that a script can grep its input for "&&".
func appendQuoted(buf []byte, s string) []byte {
	buf, _ = jsontext.AppendQuote(buf, s) // the error only reports that invalid UTF-8 was replaced
	return buf
}

// QuoteString returns s as a JSON string.
func QuoteString(s string) string { return string(appendQuoted(nil, s)) }

// JoinArray joins JSON values into an array.
func JoinArray(values ...string) string { return "[" + strings.Join(values, ",") + "]" }

// QuoteStrings returns a JSON array of strings.
func QuoteStrings(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = QuoteString(value)
	}
	return JoinArray(quoted...)
}

// A Builder writes one JSON object. Its methods omit zero values, because hosts reject null and empty enums.
type Builder struct{ buf []byte }

// NewObject returns a Builder for an empty object.
func NewObject() *Builder { return &Builder{} }

// appendKey starts the member name; the caller appends its value.
func (b *Builder) appendKey(name string) {
	if len(b.buf) == 0 {
		b.buf = append(make([]byte, 0, 128), '{')
	} else {
		b.buf = append(b.buf, ',')
	}
	b.buf = append(appendQuoted(b.buf, name), ':')
}

// AddRaw adds a member whose value is already JSON.
func (b *Builder) AddRaw(name, value string) *Builder {
	if value != "" {
		b.buf = slices.Grow(b.buf, len(name)+len(value)+8)
		b.appendKey(name)
		b.buf = append(b.buf, value...)
	}
	return b
}

// AddString adds a string member unless value is empty.
func (b *Builder) AddString(name, value string) *Builder {
	if value != "" {
		b.appendKey(name)
		b.buf = appendQuoted(b.buf, value)
	}
	return b
}

// AddStrings adds an array of strings unless values is empty.
func (b *Builder) AddStrings(name string, values []string) *Builder {
	if len(values) > 0 {
		b.AddRaw(name, QuoteStrings(values))
	}
	return b
}

// AddInt adds a number member unless value is 0.
func (b *Builder) AddInt(name string, value int64) *Builder {
	if value != 0 {
		b.appendKey(name)
		b.buf = strconv.AppendInt(b.buf, value, 10)
	}
	return b
}

// AddBool adds a boolean member unless value is false.
func (b *Builder) AddBool(name string, value bool) *Builder {
	if value {
		b.AddRaw(name, "true")
	}
	return b
}

// IsEmpty reports whether the object has no members.
func (b *Builder) IsEmpty() bool { return len(b.buf) == 0 }

// GetBytes returns the object as JSON. The result is valid until the next member is added.
func (b *Builder) GetBytes() []byte {
	if b.IsEmpty() {
		return []byte("{}")
	}
	return append(b.buf, '}')
}

// FormatJSON returns the object as JSON text.
func (b *Builder) FormatJSON() string { return string(b.GetBytes()) }

// AppendQuotedBytes appends text as a JSON string and preserves bytes that are not valid UTF-8, so that distinct paths
// remain distinct.
func AppendQuotedBytes(buf []byte, text string) []byte {
	buf = append(buf, '"')
	for i := range len(text) {
		if text[i] < ' ' || text[i] == '"' || text[i] == '\\' {
			buf = append(buf, strings.TrimSuffix(QuoteString(text[i : i+1])[1:], `"`)...)
		} else {
			buf = append(buf, text[i])
		}
	}
	return append(buf, '"')
}
