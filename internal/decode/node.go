// Package decode parses TOML and JSON files and decodes them into Go structs. Its errors are diagnostics with a file, a
// line and, where there is one, a suggested correction.
package decode

import (
	"fmt"
	"strings"

	"hookify/internal/diagnostic"
	"hookify/internal/strutil"
)

// The diagnostic codes of this package.
const (
	CodeSyntaxError  diagnostic.Code = "syntax_error"
	CodeDuplicateKey diagnostic.Code = "duplicate_key"
	CodeUnknownKey   diagnostic.Code = "unknown_key"   // Actual is the key as written
	CodeInvalidValue diagnostic.Code = "invalid_value" // Key is the key, and Actual its scalar value
)

// Kind is the type of a Node.
type Kind uint8

// The kinds of value.
const (
	Table Kind = iota
	List
	String
	Number
	Bool
)

func (k Kind) String() string {
	return [...]string{"a table", "a list", "a string", "a number", "true or false"}[k]
}

// A Node is a parsed value with its position.
type Node struct {
	Kind  Kind
	Key   string  // the key in the parent table; a list element has the key of the list
	Text  string  // the value of a scalar
	Items []*Node // the children of a table or list, in file order

	file   *sourceFile
	offset int
}

type sourceFile struct{ path, text string }

// GetPath returns the path of the node's file.
func (n *Node) GetPath() string { return n.file.path }

// GetLine returns the node's line number, starting at 1.
func (n *Node) GetLine() int {
	return 1 + strings.Count(n.file.text[:min(n.offset, len(n.file.text))], "\n")
}

// NewDiagnostic returns an error diagnostic with the node's position, its key as Key and its text as Actual.
func (n *Node) NewDiagnostic(code diagnostic.Code, format string, args ...any) *diagnostic.Diagnostic {
	return &diagnostic.Diagnostic{
		Code: code, Path: n.file.path, Line: n.GetLine(), Message: fmt.Sprintf(format, args...), Key: n.Key, Actual: n.Text,
	}
}

// Errorf returns a diagnostic with CodeInvalidValue at the node's position.
func (n *Node) Errorf(format string, args ...any) error {
	return n.NewDiagnostic(CodeInvalidValue, format, args...)
}

// AddSuggestion sets the Suggestion of d to the candidate nearest to d.Actual, and its Hint to match. If no candidate is
// near, the Hint lists them all. It returns d.
func AddSuggestion(d *diagnostic.Diagnostic, candidates []string) *diagnostic.Diagnostic {
	d.Suggestion = diagnostic.FindNearest(d.Actual, candidates)
	d.Hint = strings.TrimPrefix(diagnostic.FormatSuggestion(d.Actual, candidates), "; ")
	return d
}

// GetChild returns the table's value for key, or nil. The receiver may be nil. A key without "." or "/" also matches in
// another letter case and with other separators, as in DecodeInto.
func (n *Node) GetChild(key string) (found *Node) {
	if n == nil || n.Kind != Table {
		return nil
	}
	for _, item := range n.Items {
		if item.Key == key {
			return item
		}
		if strutil.IsSameName(item.Key, key) && !strings.ContainsAny(key, "./") {
			found = item
		}
	}
	return found
}

// ListItems returns the elements of a list. Any other value is treated as a list with one element.
func (n *Node) ListItems() []*Node {
	if n.Kind == List {
		return n.Items
	}
	return []*Node{n}
}

// RequireKind returns an error unless n.Kind is kind.
func (n *Node) RequireKind(kind Kind) error {
	if n.Kind != kind {
		return n.Errorf("%s must be %s, not %s", n.Key, kind, n.describeValue())
	}
	return nil
}

func (n *Node) describeValue() string {
	switch n.Kind {
	case String:
		return fmt.Sprintf("the string %q", n.Text)
	case Number, Bool:
		return n.Text
	default:
		return n.Kind.String()
	}
}
