package decode

import (
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"hookify/internal/diagnostic"
	"hookify/internal/rawjson"
)

// ParseJSON parses a JSON document whose top-level value is an object. path is used in diagnostics. If text is invalid,
// ParseJSON returns the error together with a table of the members that precede it.
func ParseJSON(path, text string) (*Node, error) {
	root := &Node{Key: "the file", file: &sourceFile{path, text}}
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	isSet := root.readJSON(decoder)
	if err := CheckJSON(path, text); err != nil {
		return root, err
	}
	if !isSet {
		return root, root.Errorf("the file must be a table, not null")
	}
	return root, root.RequireKind(Table)
}

// CheckJSON returns a diagnostic with the line and column of the first syntax error in text, or nil.
func CheckJSON(path, text string) error {
	syntaxError, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage)))
	if !ok {
		return nil
	}
	before := text[:max(syntaxError.Offset-1, 0)]
	column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	line := 1 + strings.Count(before, "\n")
	return &diagnostic.Diagnostic{
		Code: CodeSyntaxError, Path: path, Line: line,
		Message: fmt.Sprintf("not valid JSON at line %d, column %d: %v", line, column, syntaxError),
	}
}

// readJSON stores the next value of decoder in n. It returns false if the value is null or invalid.
func (n *Node) readJSON(decoder *jsontext.Decoder) bool {
	token, err := decoder.ReadToken()
	if err != nil {
		return false
	}
	n.offset = int(decoder.InputOffset()) - 1
	switch token.Kind() {
	case 'n':
		return false
	case '"':
		n.Kind, n.Text = String, token.String()
	case '0':
		n.Kind, n.Text = Number, token.String()
	case 't', 'f':
		n.Kind, n.Text = Bool, token.String()
	case '[':
		n.Kind = List
		n.readJSONChildren(decoder)
	default:
		n.readJSONChildren(decoder)
	}
	return true
}

// readJSONChildren reads up to the closing bracket or the first syntax error. It omits nulls and "$schema".
func (n *Node) readJSONChildren(decoder *jsontext.Decoder) {
	for !strings.ContainsRune("]}", rune(decoder.PeekKind())) {
		child := &Node{Key: n.Key, file: n.file}
		if n.Kind == Table {
			name, err := decoder.ReadToken()
			if err != nil {
				return
			}
			child.Key = name.String()
		}
		start := decoder.InputOffset()
		if child.readJSON(decoder) && child.Key != "$schema" {
			n.Items = append(n.Items, child)
		}
		if decoder.InputOffset() == start {
			return
		}
	}
	_, _ = decoder.ReadToken() // CheckJSON reports a mismatched bracket
}

// FormatJSON returns the node as JSON text.
func (n *Node) FormatJSON() string {
	switch n.Kind {
	case String:
		return rawjson.QuoteString(n.Text)
	case List:
		items := make([]string, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.FormatJSON()
		}
		return rawjson.JoinArray(items...)
	case Table:
		object := rawjson.NewObject()
		for _, item := range n.Items {
			object.AddRaw(item.Key, item.FormatJSON())
		}
		return object.FormatJSON()
	default:
		return n.Text
	}
}
