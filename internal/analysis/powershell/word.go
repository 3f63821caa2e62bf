package powershell

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

func (p *parser) parseWord() Word {
	word := Word{Start: p.offset}
	for continues := true; continues; {
		continues = p.countPart() && p.parsePart(&word)
	}
	word.End = p.offset
	isLiteral := len(word.Parts) == 1 && word.Parts[0].Kind <= Quoted
	text := word.GetBareText()
	p.isSimple = p.isSimple && isLiteral && text != "--%" && !strings.HasPrefix(text, "@") && !strings.Contains(text, "<")
	return word
}

// parsePart appends the next part to word, and reports whether the word may continue.
func (p *parser) parsePart(word *Word) bool {
	start := p.offset
	isFirst := len(word.Parts) == 0
	switch character := p.peekRune(); {
	case isFirst && (p.acceptText("(") || p.acceptText("@(")):
		script := p.parseScript(')')
		word.Parts = append(word.Parts, Part{Group, p.source[start:p.offset], script})
		return false
	case isFirst && (p.acceptText("{") || p.acceptText("@{")):
		script := p.parseScript('}')
		word.Parts = append(word.Parts, Part{Block, p.source[start:p.offset], script})
		return false
	case isFirst && (p.acceptText("@'") || p.acceptText(`@"`)):
		p.parseHereString(word)
		return false
	case isFirst && character == '@' && len(p.source) > start+1 && unicode.IsLetter(rune(p.source[start+1])):
		p.takeRune()
		word.Parts = append(word.Parts, p.parseSplat(start))
	case isDelimiter(character):
		return false
	case character == '\'' || character == '"':
		p.takeRune()
		p.parseQuoted(word, character)
	case character == '$':
		word.Parts = append(word.Parts, p.parseExpansion(true))
	default:
		word.Parts = append(word.Parts, Part{Kind: Bare, Text: p.parseBare()})
	}
	return true
}

func isDelimiter(character rune) bool {
	return character == 0 || unicode.IsSpace(character) || strings.ContainsRune(";|&(){},>", character)
}

func (p *parser) parseBare() string {
	var text strings.Builder
	for character := p.peekRune(); !isDelimiter(character) && !strings.ContainsRune(`'"$`, character); character = p.peekRune() {
		p.isSimple = p.isSimple && character != '`' && (character < utf8.RuneSelf || unicode.IsLetter(character))
		switch written := p.takeRune(); {
		case character == '`' && p.peekRune() == '\n':
			p.skipSpace(true)
			return text.String()
		case character == '`':
			text.WriteString(p.takeRune())
		case character == '-' && text.Len() == 0:
			text.WriteByte('-')
		default:
			text.WriteString(written)
		}
	}
	return text.String()
}

// parseQuoted parses the rest of a string that quote delimits. Only double quotes allow expansions and escapes.
func (p *parser) parseQuoted(word *Word, quote rune) {
	var text strings.Builder
	partCount := len(word.Parts)
	flush := func() {
		if text.Len() > 0 {
			word.Parts = append(word.Parts, Part{Kind: Quoted, Text: text.String()})
			text.Reset()
		}
	}
	for {
		character := p.peekRune()
		if character == '$' && quote == '"' && p.countPart() {
			flush()
			word.Parts = append(word.Parts, p.parseExpansion(false))
			continue
		}
		written := p.takeRune()
		switch {
		case character == 0 || p.err != nil:
			p.setError(errors.New("unterminated string"))
			return
		case character == '`' && quote == '"':
			written = decodeEscape(p.takeRune())
		case character == quote && p.peekRune() == quote:
			p.takeRune()
		case character == quote:
			flush()
			if len(word.Parts) == partCount {
				word.Parts = append(word.Parts, Part{Kind: Quoted})
			}
			return
		}
		text.WriteString(written)
	}
}

func decodeEscape(character string) string {
	switch character {
	case "n":
		return "\n"
	case "r":
		return "\r"
	case "t":
		return "\t"
	}
	return character
}

// parseHereString parses the rest of @'...'@ or @"..."@.
func (p *parser) parseHereString(word *Word) {
	p.isSimple = false
	quote := p.source[p.offset-1 : p.offset]
	start := p.offset
	text := p.skipPast("\n" + quote + "@")
	word.Parts = append(word.Parts, Part{Kind: Quoted, Text: strings.TrimLeft(text, " \r\n")})
	inner := parser{source: p.source[:start+len(text)], offset: start, depth: p.depth, partCount: p.partCount}
	for quote == `"` && strings.Contains(inner.source[inner.offset:], "$(") && inner.countPart() {
		inner.skipPast("$(")
		word.Parts = append(word.Parts, Part{Kind: Block, Script: inner.parseScript(')')})
	}
	p.partCount = inner.partCount
	if inner.err != nil {
		p.setError(inner.err)
	}
}

// parseSplat parses the rest of @name, which passes the elements of a variable. In @scope/package the @ is text.
func (p *parser) parseSplat(start int) Part {
	name := p.parseVariableName()
	if isDelimiter(p.peekRune()) {
		return Part{Kind: Variable, Text: name}
	}
	return Part{Kind: Bare, Text: p.source[start:p.offset]}
}

// parseExpansion parses $name or $(...). If allowsProperty is set, it also consumes a property access.
func (p *parser) parseExpansion(allowsProperty bool) Part {
	start := p.offset
	p.takeRune()
	if p.acceptText("(") {
		script := p.parseScript(')')
		return Part{Group, p.source[start:p.offset], script}
	}
	name := p.parseVariableName()
	if name == "" {
		return Part{Kind: Quoted, Text: "$"}
	}
	if allowsProperty && p.acceptText(".") {
		if property := p.parseVariableName(); property != "fullname" && property != "path" && property != "pspath" {
			return Part{Kind: Unknown, Text: p.source[start:p.offset]}
		}
	}
	return Part{Kind: Variable, Text: name}
}

// parseVariableName returns the name in lower case; for an environment variable, "env:" and the name in upper case.
func (p *parser) parseVariableName() string {
	start := p.offset
	var name string
	if p.acceptText("{") {
		name = p.skipPast("}")
	} else {
		for character := p.peekRune(); unicode.IsLetter(character) || unicode.IsDigit(character) || strings.ContainsRune("_:?", character); character = p.peekRune() {
			p.takeRune()
		}
		name = p.source[start:p.offset]
	}
	name = strings.ToLower(name)
	if variable, ok := strings.CutPrefix(name, "env:"); ok {
		return "env:" + strings.ToUpper(variable)
	}
	return name
}
