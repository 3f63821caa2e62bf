// Package hookdraft generates the TOML text and the file name of a declarative hook.
package hookdraft

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/layout"
)

// A Draft is a declarative hook that has not been written to a file.
type Draft struct {
	Event event.Name
	Name  string // the file name without an extension
	Text  string
}

// SetRaw appends key with value, which is already encoded as TOML.
func (d *Draft) SetRaw(key, value string) { d.Text += key + " = " + value + "\n" }

// SetString appends key with the string value.
func (d *Draft) SetString(key, value string) { d.SetRaw(key, QuoteString(value)) }

// AddComment appends text as one comment line.
func (d *Draft) AddComment(text string) {
	d.Text += "# " + strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "?"), unicode.IsControl), " ") + "\n"
}

// LoadHook returns the hook that d.Text defines in a hooks directory without a config file, and its parsed table.
func (d *Draft) LoadHook() (*hook.Hook, *decode.Node, error) {
	if len(d.Text) > fsutil.MaxConfigSize {
		return nil, nil, fmt.Errorf("the hook is larger than the limit of %d MiB", fsutil.MaxConfigSize>>20)
	}
	loaded, table, err := new(layout.HooksDir).BuildHook(d.Event, d.Name+".toml", hook.Declarative, d.Text)
	if positioned, ok := errors.AsType[*diagnostic.Diagnostic](err); ok {
		err = errors.New(positioned.FormatMessage()) // the position refers to no file
	}
	return loaded, table, err
}

// QuoteString encodes value as a TOML string. It prefers a literal string, which keeps line breaks and needs no escapes.
func QuoteString(value string) string {
	needsEscape := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	switch {
	case strings.Contains(value, "'''") || strings.ContainsFunc(value, needsEscape):
	case strings.Contains(value, "\n"):
		return "'''\n" + value + "'''"
	case strings.Contains(value, "'") && strings.ContainsAny(value, `"\`):
		return "'''" + value + "'''"
	}
	return decode.QuoteTOML(value)
}

// FormatSlug converts text to a hook name. The name never starts with a digit, which would set the hook's stage, or with
// "readme", which would make the file ignored.
func FormatSlug(text string) string {
	const maxLength = 48
	slug := ""
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(slug)+len(word) > maxLength {
			break
		}
		slug += "-" + word
	}
	if slug == "" || unicode.IsDigit(rune(slug[1])) || strings.HasPrefix(slug, "-readme") {
		return "hook" + slug
	}
	return slug[1:]
}
