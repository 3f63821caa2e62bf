package redact

import "strings"

// A scanner masks plain text in one pass over its words.
type scanner struct {
	editor
	byName bool

	index          int
	previousWord   string
	passwordOption string // of the program whose arguments are being scanned, or ""
	openQuote      byte   // the quote that is open within those arguments, or 0
	commandStart   int    // the index after the last newline, pipe or here-string operator
	echoEnd        int    // the index after the last word "echo" or "printf"

	// operandStart and operandEnd delimit a secret operand ahead of index. It is masked once the text before it is scanned.
	operandStart, operandEnd int
}

func (s *scanner) maskRange(start, end int) {
	if start < end && start >= s.copiedUntil {
		s.replaceRange(start, end, Placeholder)
		s.index = end
	}
}

func (s *scanner) scanText() {
	for s.index < len(s.text) {
		start, char := s.index, s.text[s.index]
		switch {
		case s.operandEnd > 0 && start >= s.operandStart:
			s.maskRange(s.operandStart, s.operandEnd)
			s.operandEnd = 0
			continue
		case isWordByte(char):
			s.scanWord()
			continue
		case char == ':' && strings.HasPrefix(s.text[start:], "://"):
			s.maskURL()
		case char == '\\' && hasAnyPrefix(s.text[start+1:], "n", "t", "\n"): // an escape, not the start of a word
			s.index += 2
		case s.byName && (char == '|' || char == '\n' || char == '<' && strings.HasPrefix(s.text[start:], "<<<")):
			s.trackCommandEnd(char)
			s.maskStandardInput(char)
		case s.passwordOption != "":
			s.trackCommandEnd(char)
		}
		s.index = max(s.index, start+1)
	}
}

// trackCommandEnd clears s.passwordOption if char, at s.index, ends the command.
func (s *scanner) trackCommandEnd(char byte) {
	switch {
	case char == s.openQuote:
		s.openQuote = 0
	case s.openQuote == 0 && (char == '"' || char == '\''):
		s.openQuote = char
	case char == '\n' || s.openQuote == 0 && (char == ';' || char == '|' || strings.HasPrefix(s.text[s.index:], "&&")):
		s.passwordOption = ""
	}
}

func (s *scanner) scanWord() {
	start := s.index
	s.index = skipWord(s.text, start)
	word, previous := s.text[start:s.index], s.previousWord
	s.previousWord = word
	tokenStart := start + len(word) - len(strings.TrimLeft(word, "-")) // a diff or a default value may put "-" before it
	tokenEnd := findTokenEnd(s.text, tokenStart, s.index)
	switch {
	case tokenEnd > 0:
		s.maskRange(tokenStart, tokenEnd)
		return
	case strings.HasSuffix(word, "-----BEGIN"):
		s.maskPrivateKey()
		return
	case !s.byName || len(word) < 2:
		return
	case word == "echo" || word == "printf":
		s.echoEnd = s.index
	case word[0] == '-' && s.passwordOption != "":
		s.maskOption(start)
	}
	if s.index != start+len(word) || s.index == len(s.text) {
		return
	}
	if option, isKnown := getPasswordOption(previous, word); isKnown && s.text[s.index] == ' ' {
		s.passwordOption, s.openQuote = option, 0
	}
	if operand := getSecretOperand(previous, word); operand.count > 0 && s.text[s.index] == ' ' && s.operandEnd == 0 {
		s.operandStart, s.operandEnd = operand.findIn(s.text, s.index)
	}
	if len(word) > 2 || word == "BY" || word == "by" {
		s.maskNamedValue(previous, word)
	}
}

// maxProbeLength is how much of an unquoted value is examined to classify it, which keeps rejected values from being
// scanned once for each name within them.
const maxProbeLength = 48

// maskNamedValue masks the value after name, which ends at s.index, if name identifies it as secret.
func (s *scanner) maskNamedValue(previous, name string) {
	valueStart, syntax := findValueStart(s.text, s.index)
	if s.text[s.index] == '>' && strings.HasSuffix(s.text[:s.index-len(name)], "<") && isXMLContent(s.text[s.index+1:]) {
		valueStart, syntax = s.index+1, attached
	}
	if valueStart == len(s.text) || valueStart == s.index && strings.IndexByte("\"'\r\n", s.text[s.index]) < 0 || !mayBeSecretName(name) {
		return
	}
	class := classifyName(name)
	if class != ordinaryName && s.maskDetachedValue(class, previous, name) || valueStart == s.index {
		return
	}
	switch lower := strings.ToLower(name); {
	case lower == "bearer" && syntax == adjacent, syntax == adjacent && strings.EqualFold(previous, "authorization") && (lower == "basic" || lower == "token"):
		class, syntax = tokenName, spaced
		if !strings.EqualFold(previous, "authorization") && isLowerCaseWord(s.text[valueStart:skipWord(s.text, valueStart)]) {
			return
		}
	case lower == "authorization":
		class = ambiguousName
	case lower == "cookie" || lower == "set-cookie":
		if syntax == spaced && strings.HasPrefix(s.text[skipWord(s.text, valueStart):], "=") {
			s.maskRange(valueStart, findAny(s.text, valueStart, "\"'\\\r\n"))
			return
		}
	case syntax == adjacent && s.text[valueStart] == '\'' && (lower == "by" || lower == "password") && isSQLKeyword(previous, name):
		class, syntax = passwordName, attached
	case lower == "pass" && syntax != attached && s.text[valueStart] != '"' && name != "pass": // "--- PASS: TestName"
		return
	case syntax == adjacent && (name[0] == '-' || strings.HasPrefix(lower, "aws_")):
		if hasAnyPrefix(s.text[valueStart:], "-", "id=") {
			return
		}
		syntax = attached
	case syntax == adjacent && strings.HasPrefix(s.text[valueStart:], "is "):
		valueStart += len("is ")
	case syntax == spaced && class == tokenName && isProse(s.text, valueStart):
		return
	}
	if class == ordinaryName {
		return
	}
	start, end, valueSyntax := findValue(s.text, valueStart, syntax, valueStart+maxProbeLength)
	if syntax == adjacent {
		valueSyntax = adjacent
	}
	if isSecretValue(class, s.text[start:end], valueSyntax) {
		start, end, _ = findValue(s.text, valueStart, syntax, len(s.text))
		s.maskRange(start, end)
	}
}

// mayBeSecretName is a fast test that is true for every name that maskNamedValue or classifyName acts on.
func mayBeSecretName(name string) bool {
	for i := 0; i+1 < len(name) && i < maxNameLength; i++ {
		switch uint16(name[i]|0x20)<<8 | uint16(name[i+1]|0x20) {
		case 'p'<<8 | 'a', 'p'<<8 | 'w', 'k'<<8 | 'e', 'c'<<8 | 'r', 'a'<<8 | 'u', 's'<<8 | 'i', 's'<<8 | 'a', 'k'<<8 | 'i', 'b'<<8 | 'e', 'b'<<8 | 'y':
			return true
		}
	}
	return false
}

// isSQLKeyword reports whether previous and name are the "IDENTIFIED BY" or "WITH PASSWORD" of a statement.
func isSQLKeyword(previous, name string) bool {
	switch strings.ToLower(previous) {
	case "identified", "with", "encrypted", "login":
		return true
	}
	return name == "PASSWORD"
}

// isXMLContent reports whether the next tag in text is an end tag, which a placeholder such as <token> lacks.
func isXMLContent(text string) bool { return strings.HasPrefix(text[findAny(text, 0, "<\n"):], "</") }

// isProse reports whether text[start:] is a lower-case word that another word follows.
func isProse(text string, start int) bool {
	end := skipWord(text, start)
	return isLowerCaseWord(text[start:end]) && end+1 < len(text) && text[end] == ' ' && isLetter(text[end+1])
}

func isLowerCaseWord(word string) bool {
	return len(word) < 16 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == ""
}

// findValueStart skips the separator after a name that ends at index. It returns index if there is none.
func findValueStart(text string, index int) (start int, syntax valueSyntax) {
	nameEnd := index
	for limit := min(len(text), index+3); nameEnd < limit && strings.IndexByte(`\"']`, text[nameEnd]) >= 0; {
		nameEnd++
	}
	separator := skipBlanks(text, nameEnd)
	end := separator
	switch rest := text[separator:]; {
	case hasAnyPrefix(rest, "==", "::", "://", ":-", ":?", ":+"):
		return index, adjacent
	case strings.HasPrefix(rest, ":** "): // a bold label in Markdown
		end += len(":**")
	case hasAnyPrefix(rest, ":=", "=>", "?="):
		end += 2
	case hasAnyPrefix(rest, "=", ":"):
		end++
	case nameEnd == index:
		return separator, adjacent
	default:
		return index, adjacent
	}
	if separator == nameEnd && end == separator+1 && text[separator] == '=' { // "NAME= command" assigns nothing
		return end, attached
	}
	return skipBlanks(text, end), spaced
}

func skipBlanks(text string, index int) int {
	for index < len(text) && (text[index] == ' ' || text[index] == '\t') {
		index++
	}
	return index
}

// findValue returns the range, without quotes, of the value at text[index:], and quoted or else unquotedSyntax. An unquoted
// value ends at limit at the latest.
func findValue(text string, index int, unquotedSyntax valueSyntax, limit int) (start, end int, syntax valueSyntax) {
	if strings.HasPrefix(text[index:], "$'") {
		index++
	}
	start = index
	for _, quote := range [...]string{`"`, `'`, `\"`} {
		if !strings.HasPrefix(text[index:], quote) {
			continue
		}
		start += len(quote)
		if start < len(text) && strings.IndexByte(" ,}])\n", text[start]) >= 0 { // the quote closes a string that ends with the name
			return start, start, quoted
		}
		for end = start; end < len(text) && text[end] != '\n'; end++ {
			if strings.HasPrefix(text[end:], quote) {
				return start, end, quoted
			}
			if text[end] == '\\' && quote == `"` {
				end++
			}
		}
	}
	limit = min(limit, len(text))
	for end = start; end < limit && (isWordByte(text[end]) || !isValueEnd(text[end:limit])); {
		end++
	}
	return start, end, unquotedSyntax
}

// isValueEnd reports whether an unquoted value ends before rest. Punctuation within a password does not end it; punctuation
// before a space or before the next name=value does.
func isValueEnd(rest string) bool {
	switch rest[0] {
	case ' ', '\t', '\r', '\n', '"', '\'', '`':
		return true
	case '\\':
		return len(rest) == 1 || strings.IndexByte("\"nr\n", rest[1]) >= 0
	case '&', ';', ',', '|', ')', '}', '<', '>':
		wordEnd := skipWord(rest, 1)
		if wordEnd == 1 {
			return len(rest) == 1 || strings.IndexByte(" \t\r\n\"'\\&;,|)}<>/", rest[1]) >= 0
		}
		return wordEnd < len(rest) && rest[wordEnd] == '='
	}
	return false
}
