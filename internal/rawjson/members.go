package rawjson

import (
	"encoding/json/jsontext"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Member is a key and its value as JSON text.
type Member struct{ Key, Raw string }

// Members is the top level of a JSON object, in source order. Its strings share the memory of the parsed text.
type Members []Member

// ParseMembers returns the members of a valid JSON object, or nil for any other value. Only whitespace may follow the
// object. It does not validate object, because an event is validated once and split at several levels.
func ParseMembers(object string) Members {
	parsed := gjson.Parse(object)
	if !parsed.IsObject() {
		return nil
	}
	members := make(Members, 0, 12)
	for key, raw := range parsed.AllRaw() {
		members = append(members, Member{key, raw})
	}
	return members
}

// findIndex returns the index of the last member named key, which is the one that hosts and jq read, or -1.
func (m Members) findIndex(key string) int {
	for i, member := range slices.Backward(m) {
		if member.Key == key {
			return i
		}
	}
	return -1
}

// GetRaw returns the JSON text of the member named key, or "" if there is none.
func (m Members) GetRaw(key string) string {
	if i := m.findIndex(key); i >= 0 {
		return m[i].Raw
	}
	return ""
}

// GetString returns the first non-empty value among the members named by keys, unquoted.
func (m Members) GetString(keys ...string) string {
	for _, key := range keys {
		if value := UnquoteString(m.GetRaw(key)); value != "" {
			return value
		}
	}
	return ""
}

// SetRaw returns a copy in which key has the JSON value raw. An empty raw removes the key.
func (m Members) SetRaw(key, raw string) Members {
	changed := slices.Clone(m)
	switch i := m.findIndex(key); {
	case i >= 0 && raw == "":
		return slices.DeleteFunc(changed, func(member Member) bool { return member.Key == key })
	case i >= 0:
		changed[i].Raw = raw
	case raw != "":
		changed = append(changed, Member{key, raw})
	}
	return changed
}

// SetString is SetRaw for a string value.
func (m Members) SetString(key, value string) Members { return m.SetRaw(key, QuoteString(value)) }

// RenameKey returns a copy in which the member from, if present, has the key to.
func (m Members) RenameKey(from, to string) Members {
	if raw := m.GetRaw(from); raw != "" {
		return m.SetRaw(from, "").SetRaw(to, raw)
	}
	return m
}

// FormatJSON returns the object as JSON text.
func (m Members) FormatJSON() string {
	object := NewObject()
	for _, member := range m {
		object.AddRaw(member.Key, member.Raw)
	}
	return object.FormatJSON()
}

// IsEqual reports whether the JSON values a and b differ only in whitespace, escapes and key order.
func IsEqual(a, b string) bool {
	return a == b || a != "" && b != "" && CanonicalizeValue(a) == CanonicalizeValue(b)
}

// CanonicalizeValue returns raw with sorted keys, minimal escapes and no whitespace. Numbers keep their digits. A
// value with duplicate keys is returned unchanged, because their order is significant.
func CanonicalizeValue(raw string) string { return formatValue(raw, jsontext.ReorderRawObjects(true)) }

// CompactLines returns the JSON value raw on one line. Text without a line break is returned unchanged.
func CompactLines(raw string) string {
	if strings.IndexByte(raw, '\n') < 0 {
		return raw
	}
	return formatValue(raw, jsontext.PreserveRawStrings(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// formatValue returns raw unchanged if it is invalid.
func formatValue(raw string, options ...jsontext.Options) string {
	formatted, err := jsontext.AppendFormat(nil, raw, options...)
	if err != nil {
		return raw
	}
	return string(formatted)
}
