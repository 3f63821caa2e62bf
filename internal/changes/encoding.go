package changes

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A file name may be any byte sequence, but a JSON encoder replaces invalid UTF-8. Stored strings are therefore quoted
// in Go syntax if they are not valid UTF-8, or start with a quotation mark.

func marshalJSON(value any) ([]byte, error) {
	return json.Marshal(value, json.WithMarshalers(json.MarshalToFunc(func(encoder *jsontext.Encoder, text string) error {
		if !utf8.ValidString(text) || strings.HasPrefix(text, `"`) {
			text = strconv.Quote(text)
		}
		return encoder.WriteToken(jsontext.String(text))
	})))
}

func unmarshalJSON(content []byte, value any) error {
	return json.Unmarshal(content, value, json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, text *string) error {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		*text = token.String()
		if strings.HasPrefix(*text, `"`) {
			*text, err = strconv.Unquote(*text)
		}
		return err
	})))
}
