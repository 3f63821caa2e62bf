package rawjson

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"iter"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/tidwall/gjson"
)

// NewDecoder returns a decoder that reads text without copying it. Like the hosts, it accepts duplicate keys and invalid UTF-8.
func NewDecoder(text string) *jsontext.Decoder {
	// A Decoder reads a bytes.Buffer in place and never writes to it.
	buffer := bytes.NewBuffer(unsafe.Slice(unsafe.StringData(text), len(text)))
	return jsontext.NewDecoder(buffer, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// UnquoteString returns the content of the JSON string raw, "" for null, and any other value unchanged. It preserves
// bytes that are not valid UTF-8.
func UnquoteString(raw string) string {
	switch {
	case raw == "null":
		return ""
	case len(raw) < 2 || raw[0] != '"':
		return raw
	case strings.IndexByte(raw, '\\') < 0:
		return raw[1 : len(raw)-1]
	case !utf8.ValidString(raw):
		return gjson.Parse(raw).Str // jsontext would replace the invalid bytes
	}
	content, _ := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw) // an unpaired surrogate becomes U+FFFD
	return unsafe.String(unsafe.SliceData(content), len(content))
}

// An EmbeddedObject is a JSON object within other text.
type EmbeddedObject struct {
	Members
	Before, After string
}

// FindObjects yields the outermost valid objects in text. To stay linear, it stops after scanning eight times len(text).
func FindObjects(text string) iter.Seq[EmbeddedObject] {
	return func(yield func(EmbeddedObject) bool) {
		for start, budget := 0, 8*len(text); budget > 0; start++ {
			offset := strings.IndexByte(text[start:], '{')
			if offset < 0 {
				return
			}
			start += offset
			if !strings.HasPrefix(strings.TrimLeft(text[start+1:], " \t\r\n"), `"`) {
				continue
			}
			raw, err := NewDecoder(text[start:]).ReadValue()
			if syntaxError, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				budget -= int(syntaxError.ByteOffset)
				continue
			}
			end := start + len(raw)
			if !yield(EmbeddedObject{ParseMembers(text[start:end]), text[:start], text[end:]}) {
				return
			}
			start = end - 1
		}
	}
}
