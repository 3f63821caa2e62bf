package redact

import (
	"encoding/json/jsontext"
	"errors"
	"io"
	"strings"

	"hookify/internal/rawjson"
)

// maxDepth limits how many levels of JSON within JSON strings are decoded. Deeper levels are masked as text.
const maxDepth = 6

// maskJSON masks the decoded content of each string in a sequence of JSON values and preserves all other bytes. isJSON
// is false if text is anything else.
func (m masker) maskJSON(text string) (masked string, isJSON bool) {
	trimmed := strings.TrimLeft(text, " \t\r\n")
	if trimmed == "" || strings.IndexByte(`{["`, trimmed[0]) < 0 || m.depth >= maxDepth {
		return "", false
	}
	m.depth++
	edit, decoder := editor{text: text}, rawjson.NewDecoder(text)
	name := "" // the key, or the option in an argument list, that the next value belongs to
	previous := ""
	for {
		kind := decoder.PeekKind()
		if kind != jsontext.KindString && kind != jsontext.KindNumber {
			if _, err := decoder.ReadToken(); err != nil {
				return edit.getResult(), errors.Is(err, io.EOF)
			}
			name = ""
			continue
		}
		raw, err := decoder.ReadValue()
		if err != nil {
			return "", false
		}
		end := int(decoder.InputOffset())
		value := rawjson.UnquoteString(text[end-len(raw) : end])
		container, length := decoder.StackIndex(decoder.StackDepth())
		isKey := container == jsontext.KindBeginObject && length%2 == 1
		replacement := Placeholder
		if isKey || !m.byName || !isSecretValue(classifyName(name), value, quoted) {
			replacement = m.maskDocument(value)
		}
		if replacement != value {
			edit.replaceRange(end-len(raw), end, rawjson.QuoteString(replacement))
		}
		switch {
		case isKey && value == "value" && previous != "": // {"name": "DB_PASSWORD", "value": "..."}
			name = previous
		case isKey, strings.HasPrefix(value, "--"):
			name = value
		default:
			name = ""
		}
		previous = value
	}
}
