package inline

import (
	"slices"
	"strings"

	"hookify/internal/analysis/program"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	stringToken
	commandToken // `...` in Ruby, Perl and PHP, and $`...` in JavaScript
	wordsToken   // qw(...) in Perl, %w[...] in Ruby
	otherToken   // punctuation, a number or a regular expression
)

type token struct {
	kind         tokenKind
	text         string // for a string, its decoded content
	interpolates bool   // the string may contain variables
	startsLine   bool
}

// endsValue reports whether a slash after t is a division, not the start of a regular expression.
func (t token) endsValue() bool {
	switch t.kind {
	case endToken:
		return false
	case otherToken:
		return strings.ContainsAny(t.text, ")]0123456789")
	case nameToken:
		return !slices.Contains([]string{"if", "unless", "and", "or", "not", "return", "split", "while"}, t.text)
	}
	return true
}

// A lexer splits code into tokens. It knows only enough of each language to distinguish strings from comments and code.
type lexer struct {
	language program.Language
	rest     string
	current  token
}

func newLexer(language program.Language, code string) lexer {
	l := lexer{language: language, rest: code}
	l.readToken()
	return l
}

// readToken replaces l.current with the next token, and returns the previous one.
func (l *lexer) readToken() token {
	previous := l.current
	startsLine := l.skipSpace()
	l.current = l.scanToken(previous.endsValue() && !startsLine)
	l.current.startsLine = startsLine
	return previous
}

// isPunctuation reports whether the current token is the operator or bracket text.
func (l *lexer) isPunctuation(text string) bool {
	return l.current.kind == otherToken && l.current.text == text
}

func (l *lexer) acceptPunctuation(text string) bool {
	isNext := l.isPunctuation(text)
	if isNext {
		l.readToken()
	}
	return isNext
}

// skipSpace skips whitespace and comments, and reports whether they contain a line break.
func (l *lexer) skipSpace() (hasNewline bool) {
	hasSlashComments := l.language == program.JavaScript || l.language == program.PHP
	for l.rest != "" {
		switch {
		case strings.IndexByte(" \t\r\n", l.rest[0]) >= 0:
			hasNewline = hasNewline || l.rest[0] == '\n'
			l.rest = l.rest[1:]
		case strings.HasPrefix(l.rest, "\\\n"):
			l.rest = l.rest[2:]
		case hasSlashComments && strings.HasPrefix(l.rest, "/*"):
			_, l.rest, _ = strings.Cut(l.rest, "*/")
		case hasSlashComments && strings.HasPrefix(l.rest, "//"), l.language == program.Lua && strings.HasPrefix(l.rest, "--"),
			l.rest[0] == '#' && l.language != program.JavaScript && l.language != program.Lua:
			_, l.rest, _ = strings.Cut(l.rest, "\n")
			hasNewline = true
		default:
			return hasNewline
		}
	}
	return hasNewline
}

func isNameByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '_' || b == '$' || b >= 0x80
}

func getNameLength(text string) (length int) {
	for length < len(text) && isNameByte(text[length]) {
		length++
	}
	return length
}

func (l *lexer) takeBytes(count int) string {
	text := l.rest[:count]
	l.rest = l.rest[count:]
	return text
}

func (l *lexer) scanToken(followsValue bool) token {
	if l.rest == "" {
		return token{}
	}
	switch first := l.rest[0]; {
	case first == '"' || first == '\'' || first == '`':
		return l.scanString("")
	case '0' <= first && first <= '9':
		return token{kind: otherToken, text: l.takeBytes(getNameLength(l.rest))}
	case isNameByte(first):
		return l.scanName()
	case first == '/' && !followsValue && l.language != program.Python && l.language != program.Lua && l.language != program.PHP:
		l.scanDelimited(false)
		return token{kind: otherToken, text: "0"}
	case l.language == program.Ruby && len(l.rest) > 2 && first == '%' && strings.IndexByte("wxq", l.rest[1]) >= 0:
		kind := [...]tokenKind{wordsToken, commandToken, stringToken}[strings.IndexByte("wxq", l.takeBytes(2)[1])]
		return token{kind: kind, text: l.scanDelimited(true)}
	}
	for _, operator := range [...]string{"==", "=>", "=~", "!=", "<=", ">=", "->", "::", "?.", "..", ">>", "||", "&&"} {
		if strings.HasPrefix(l.rest, operator) {
			return token{kind: otherToken, text: l.takeBytes(2)}
		}
	}
	return token{kind: otherToken, text: l.takeBytes(1)}
}

func (l *lexer) scanName() token {
	name := l.takeBytes(getNameLength(l.rest))
	if l.rest == "" {
		return token{kind: nameToken, text: name}
	}
	next := l.rest[0]
	switch {
	case l.language == program.Python && (next == '"' || next == '\'') && len(name) <= 2 && strings.Trim(name, "rbfuRBFU") == "":
		return l.scanString(strings.ToLower(name))
	case l.language == program.JavaScript && name == "$" && next == '`': // the shell of Bun and zx
		literal := l.scanString("")
		literal.kind = commandToken
		return literal
	case l.language == program.Perl && strings.IndexByte("/|{([!#~", next) >= 0:
		switch name {
		case "q", "qq":
			return token{kind: stringToken, text: l.scanDelimited(true), interpolates: name == "qq"}
		case "qw":
			return token{kind: wordsToken, text: l.scanDelimited(true)}
		case "qx":
			return token{kind: commandToken, text: l.scanDelimited(true), interpolates: true}
		case "s", "tr", "y", "m", "qr":
			l.scanDelimited(true)
			switch {
			case name == "m" || name == "qr" || l.rest == "":
			case getCloser(next) != next: // the replacement in s{a}{b}
				l.scanDelimited(true)
			default: // in s/a/b/
				l.scanUntil(string(next), true)
			}
			return token{kind: otherToken, text: "0"}
		}
	}
	return token{kind: nameToken, text: name}
}

func getCloser(opener byte) byte {
	if index := strings.IndexByte("([{<", opener); index >= 0 {
		return ")]}>"[index]
	}
	return opener
}

// scanDelimited consumes text that the next character delimits, and returns its content.
func (l *lexer) scanDelimited(spansLines bool) string {
	return l.scanUntil(string(getCloser(l.takeBytes(1)[0])), spansLines)
}

// scanUntil consumes text up to and including the first closer that is not escaped, and returns the text before it.
func (l *lexer) scanUntil(closer string, spansLines bool) string {
	for i := 0; i < len(l.rest); i++ {
		switch {
		case l.rest[i] == '\\':
			i++
		case l.rest[i] == '\n' && !spansLines:
			return l.takeBytes(i)
		case strings.HasPrefix(l.rest[i:], closer):
			return l.takeBytes(i + len(closer))[:i]
		}
	}
	return l.takeBytes(len(l.rest))
}

// scanString scans a string literal. prefix has the letters before a Python string.
func (l *lexer) scanString(prefix string) token {
	quote := l.rest[:1]
	if l.language == program.Python && strings.HasPrefix(l.rest, quote+quote+quote) {
		quote = l.rest[:3]
	}
	l.takeBytes(len(quote))
	isShellLike := l.language == program.Ruby || l.language == program.Perl || l.language == program.PHP
	result := token{kind: stringToken, text: l.scanUntil(quote, isShellLike || len(quote) == 3 || quote == "`")}
	result.interpolates = strings.Contains(prefix, "f") || quote == "`" || isShellLike && quote == `"`
	if isShellLike && quote == "`" {
		result.kind = commandToken
	}
	if strings.Contains(result.text, `\`) && !strings.Contains(prefix, "r") {
		result.text = decodeEscapes(result.text)
	}
	return result
}

func decodeEscapes(text string) string {
	var decoded strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) {
			if index := strings.IndexByte("nt\\\"'`", text[i+1]); index >= 0 {
				decoded.WriteByte("\n\t\\\"'`"[index])
				i++
				continue
			}
		}
		decoded.WriteByte(text[i])
	}
	return decoded.String()
}
