// Package diagnostic defines the one structured description of a configuration error or warning, and typo suggestions.
package diagnostic

import (
	"errors"
	"fmt"
)

// A Code identifies a class of diagnostics, in snake case. The package that detects the condition declares the constant.
// Callers branch on Code and on the structured fields, never on Message or Hint.
type Code string

// Severity is the consequence of a diagnostic. The zero value is Error.
type Severity uint8

// The severities.
const (
	Error   Severity = iota // the file cannot be loaded, or the hook cannot run
	Warning                 // the file loads, but probably does not do what its author intended
	Info                    // the behaviour is intended, such as a README that is not run
)

func (s Severity) String() string { return [...]string{"error", "warning", "info"}[s] }

// MarshalText implements encoding.TextMarshaler.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// A Position is a location in a file. Line starts at 1, and is 0 if the diagnostic concerns the whole file.
type Position struct {
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d", p.Path, p.Line)
}

// A Diagnostic describes one error or warning. *Diagnostic implements error.
type Diagnostic struct {
	Code     Code     `json:"code,omitempty"`
	Severity Severity `json:"severity"`
	Position
	Name    string `json:"name,omitempty"` // the hook or file name relative to its hooks directory, if it is in one
	Message string `json:"message"`        // what is wrong
	Hint    string `json:"hint,omitempty"` // how to fix it

	Key        string `json:"key,omitempty"`        // the settings key that the diagnostic concerns
	Actual     string `json:"actual,omitempty"`     // the rejected key, value or file name
	Suggestion string `json:"suggestion,omitempty"` // the probable replacement for Actual

	// Fix corrects the cause. It is nil unless the correction is unambiguous.
	Fix func() error `json:"-"`
}

// Error returns "path:line: message; hint", without the parts that are empty.
func (d *Diagnostic) Error() string {
	if d.Path == "" {
		return d.FormatMessage()
	}
	return d.String() + ": " + d.FormatMessage()
}

// FormatMessage returns Message, followed by Hint if there is one.
func (d *Diagnostic) FormatMessage() string {
	if d.Hint == "" {
		return d.Message
	}
	return d.Message + "; " + d.Hint
}

// FormatLocation returns Name and Line in the form "name:line".
func (d *Diagnostic) FormatLocation() string { return Position{d.Name, d.Line}.String() }

// SplitErrors returns the individual errors that errors.Join has combined into err, recursively.
func SplitErrors(err error) []error {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error }) // a wrapped join is not split, so it keeps its prefix
	if !ok {
		return []error{err}
	}
	var errs []error
	for _, inner := range joined.Unwrap() {
		errs = append(errs, SplitErrors(inner)...)
	}
	return errs
}

// ConvertErrors returns one Diagnostic, which the caller may modify, for each error in SplitErrors(err). An error that
// wraps no Diagnostic becomes one with its text as the Message.
func ConvertErrors(err error) []*Diagnostic {
	var diagnostics []*Diagnostic
	for _, one := range SplitErrors(err) {
		converted := Diagnostic{Message: one.Error()}
		if wrapped, ok := errors.AsType[*Diagnostic](one); ok {
			converted = *wrapped
		}
		diagnostics = append(diagnostics, &converted)
	}
	return diagnostics
}
