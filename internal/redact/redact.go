// Package redact masks credentials in text and JSON. It compiles no regular expression and runs in linear time, because
// every recorded event passes through it.
package redact

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"sync"
)

// Placeholder replaces each masked value.
const Placeholder = "[masked]"

// MaskSecrets returns text with everything that MaskTokens masks replaced by Placeholder, and also the values that a
// variable name, key, header or command option identifies as secret. Valid JSON or JSON Lines stays valid.
func MaskSecrets(text string) string { return masker{byName: true}.maskDocument(text) }

// MaskTokens returns text with registered literals, tokens of a known format, private keys and URL passwords replaced by
// Placeholder. It leaves source code intact. Valid JSON or JSON Lines stays valid.
func MaskTokens(text string) string { return masker{}.maskDocument(text) }

var literals struct {
	sync.RWMutex
	values   []string // longest first, so that a value is not replaced by way of its prefix
	replacer *strings.Replacer
}

// AddLiterals registers values that every later call of MaskSecrets or MaskTokens in this process masks.
func AddLiterals(values ...string) {
	literals.Lock()
	defer literals.Unlock()
	literals.values = append(literals.values, values...)
	slices.SortFunc(literals.values, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	literals.values = slices.Compact(literals.values)
	pairs := []string{Placeholder, Placeholder}
	for _, value := range literals.values {
		if value != "" {
			pairs = append(pairs, value, Placeholder)
		}
	}
	literals.replacer = strings.NewReplacer(pairs...)
}

// ContainsLiteral reports whether text contains a value that AddLiterals has registered.
func ContainsLiteral(text string) bool { return maskLiterals(text) != text }

func maskLiterals(text string) string {
	literals.RLock()
	defer literals.RUnlock()
	if literals.replacer == nil {
		return text
	}
	return literals.replacer.Replace(text)
}

// A masker holds the options of one call.
type masker struct {
	byName bool // also mask values that only their name or option identifies
	depth  int  // the number of JSON strings that enclose the text
}

func (m masker) maskDocument(text string) string {
	if masked, isJSON := m.maskJSON(text); isJSON {
		return masked
	}
	s := scanner{editor: editor{text: maskLiterals(text)}, byName: m.byName}
	s.scanText()
	return s.getResult()
}

// An editor replaces ranges of text from left to right. It allocates nothing until the first replacement.
type editor struct {
	text        string
	output      strings.Builder
	copiedUntil int
}

func (e *editor) replaceRange(start, end int, replacement string) {
	e.output.WriteString(e.text[e.copiedUntil:start])
	e.output.WriteString(replacement)
	e.copiedUntil = end
}

func (e *editor) getResult() string {
	if e.copiedUntil == 0 {
		return e.text
	}
	return e.output.String() + e.text[e.copiedUntil:]
}

// CopyMasked reads source to its end, and writes the result of MaskSecrets to destination.
func CopyMasked(destination io.Writer, source io.Reader) error {
	text, err := io.ReadAll(source)
	if err != nil {
		return err
	}
	_, err = io.WriteString(destination, MaskSecrets(string(text)))
	return err
}
