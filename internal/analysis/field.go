package analysis

import "strings"

// A field is the value of one word, as a sequence of known and unknown parts.
type field []segment

// A segment is one part of a field.
type segment struct {
	text    string // for an unknown part, its source text
	pattern string // text as a glob, if its wildcards are active

	unknown  bool
	assumed  string  // the text that replaces an unknown part in Word.KnownText
	optional bool    // the unknown part is not quoted, so an empty value leaves no word
	origin   *stream // the output that the unknown part comes from, if it is described
}

// nonEmptyText is segment.assumed for an unknown part that cannot be empty.
const nonEmptyText = "{unknown}"

const whitespace = " \t\n"

func newLiteralField(text string) field { return field{{text: text}} }

func newUnknownField(text string) field { return field{{text: text, unknown: true}} }

func newNonEmptyField(text string, origin *stream) field {
	return field{{text: text, unknown: true, assumed: nonEmptyText, origin: origin}}
}

// buildWord returns the Word that has the value f.
func (f field) buildWord() Word {
	if len(f) == 1 && !f[0].unknown && f[0].pattern == "" {
		return Word{Text: f[0].text}
	}
	var word Word
	var text, knownText strings.Builder
	hasPattern := false
	suffixStart := 0
	for _, part := range f {
		hasPattern = hasPattern || part.pattern != ""
		if !part.unknown {
			text.WriteString(part.text)
			continue
		}
		knownText.WriteString(text.String()[suffixStart:])
		knownText.WriteString(part.assumed)
		if !word.Unknown {
			word.Unknown = true
			word.Prefix = text.String()
			word.origin = part.origin
		} else {
			word.origin = nil
		}
		text.WriteString(part.text)
		suffixStart = text.Len()
	}
	word.Text = text.String()
	if word.Unknown {
		word.Suffix = word.Text[suffixStart:]
		word.KnownText = knownText.String() + word.Suffix
		word.optional = len(f) == 1 && f[0].optional
	}
	if hasPattern {
		word.glob = f.buildGlob()
	}
	return word
}

// buildGlob returns f as a glob, or "" if it has no wildcard.
func (f field) buildGlob() string {
	var glob strings.Builder
	for _, part := range f {
		switch {
		case part.pattern != "":
			glob.WriteString(part.pattern)
		case part.unknown:
			glob.WriteString(escapeGlob(part.assumed))
		default:
			glob.WriteString(escapeGlob(part.text))
		}
	}
	if !hasWildcard(glob.String()) {
		return ""
	}
	return glob.String()
}

// getField is the inverse of buildWord.
func (w Word) getField() field {
	if !w.Unknown {
		return field{{text: w.Text, pattern: w.glob}}
	}
	middle := segment{
		text: w.Text[len(w.Prefix) : len(w.Text)-len(w.Suffix)], unknown: true, origin: w.origin,
		assumed: w.KnownText[len(w.Prefix) : len(w.KnownText)-len(w.Suffix)],
	}
	result := field{{text: w.Prefix}, middle, {text: w.Suffix}}
	if w.glob != "" {
		result[0] = newUnquotedSegment(w.Prefix)
		result[2] = newUnquotedSegment(w.Suffix)
	}
	return result
}

// cutPrefix returns w without its first length bytes, which must be known.
func (w Word) cutPrefix(length int) Word {
	rest := Word{Text: w.Text[length:], Unknown: w.Unknown, Suffix: w.Suffix, origin: w.origin}
	if w.Unknown {
		rest.Prefix = w.Prefix[length:]
		rest.KnownText = w.KnownText[length:]
	}
	return rest
}

// getKnownPrefix returns the text of w before its first unknown part.
func (w Word) getKnownPrefix() string {
	if w.Unknown {
		return w.Prefix
	}
	return w.Text
}

// getKnownText returns the value of w with its unknown parts empty.
func (w Word) getKnownText() string {
	if w.Unknown {
		return w.KnownText
	}
	return w.Text
}

// withActiveWildcards returns w as the argument of a program that expands wildcards itself.
func (w Word) withActiveWildcards(dialect Dialect) Word {
	pattern := w.getKnownText()
	if dialect == PowerShell {
		pattern = strings.ReplaceAll(pattern, `\`, "/")
	}
	if w.glob == "" && hasWildcard(pattern) {
		w.glob = pattern
	}
	return w
}

// newUnquotedSegment returns a segment in which the wildcards of text are active.
func newUnquotedSegment(text string) segment {
	if strings.ContainsAny(text, "*?[]") {
		return segment{text: text, pattern: text}
	}
	return segment{text: text}
}

func (f field) formatText() string { return f.buildWord().Text }

// getLiteral returns the text of f if it has no unknown part and no wildcard.
func (f field) getLiteral() (string, bool) {
	word := f.buildWord()
	return word.Text, !word.Unknown && word.glob == ""
}

// joinWords returns the values of words, separated by spaces.
func joinWords(words []Word) field {
	joined := make(field, 0, 2*len(words))
	for i, word := range words {
		if i > 0 {
			joined = append(joined, segment{text: " "})
		}
		joined = append(joined, word.getField()...)
	}
	return joined
}

// A fieldBuilder assembles the fields that one word expands to.
type fieldBuilder struct {
	budget  *budget
	fields  []field
	current field
}

func (b *fieldBuilder) addSegments(parts ...segment) {
	for _, part := range parts {
		if b.budget.spendBytes(len(part.text) + bytesPerSegment) {
			b.current = append(b.current, part)
		}
	}
}

func (b *fieldBuilder) endField() {
	if len(b.current) > 0 && b.budget.spendWords(1) {
		b.fields = append(b.fields, b.current)
	}
	b.current = nil
}

// addSplit adds value, split at the characters in separators. If activate is set, its wildcards become active.
func (b *fieldBuilder) addSplit(value field, separators string, activate bool) {
	for _, part := range value {
		if part.unknown || part.pattern != "" && !strings.ContainsAny(part.text, separators) {
			part.optional = part.unknown
			b.addSegments(part)
			continue
		}
		for text := part.text; text != "" && !b.budget.isExhausted(); {
			end := strings.IndexAny(text, separators)
			if end == 0 {
				b.endField()
				text = text[1:]
				continue
			}
			if end < 0 {
				end = len(text)
			}
			if activate {
				b.addSegments(newUnquotedSegment(text[:end]))
			} else {
				b.addSegments(segment{text: text[:end]})
			}
			text = text[end:]
		}
	}
}

// splitField returns the parts of value between the characters in separators.
func (b *budget) splitField(value field, separators string) []field {
	builder := fieldBuilder{budget: b}
	builder.addSplit(value, separators, false)
	builder.endField()
	return builder.fields
}

// A placeholder is text that find -exec, xargs -I or a similar program replaces in the command that it starts.
type placeholder struct {
	text  string
	value field
}

// replacePlaceholder returns word with each occurrence of p.text replaced by p.value. p may be nil.
func (b *budget) replacePlaceholder(word Word, p *placeholder) Word {
	if p == nil || p.text == "" || !strings.Contains(word.Text, p.text) {
		return word
	}
	builder := fieldBuilder{budget: b}
	for _, part := range word.getField() {
		if part.unknown || !strings.Contains(part.text, p.text) {
			builder.addSegments(part)
			continue
		}
		for i, text := range strings.Split(part.text, p.text) {
			if i > 0 {
				builder.addSegments(p.value...)
			}
			builder.addSegments(segment{text: text})
		}
	}
	replaced := builder.current.buildWord()
	replaced.source = word.source
	return replaced
}
