package redact

import (
	"slices"
	"strings"
)

// maskStandardInput masks the text that echo or a here-string gives to a command which reads a secret from stdin.
// operator, at s.index, is a pipe, a newline or the first byte of "<<<".
func (s *scanner) maskStandardInput(operator byte) {
	index, commandStart := s.index, s.commandStart
	s.commandStart = index + 1
	switch {
	case operator == '<' && readsSecret(s.text[commandStart:max(commandStart, index)]):
		s.maskUnlessReference(findValue(s.text, skipBlanks(s.text, index+len("<<<")), attached, len(s.text)))
	case operator == '|' && s.echoEnd > commandStart && readsSecret(s.text[index+1:findAny(s.text, index+1, "|;&\n")]):
		s.maskEchoOperand(s.text[:index])
	}
}

// maskEchoOperand masks the first argument of the echo or printf in text that is neither an option nor a format.
func (s *scanner) maskEchoOperand(text string) {
	for index := skipBlanks(text, s.echoEnd); index < len(text); {
		start, end, syntax := findValue(text, index, attached, len(text))
		operand := text[start:end]
		if operand != "-n" && operand != "-e" && !strings.HasPrefix(operand, "%s") {
			s.maskUnlessReference(start, end, syntax)
			return
		}
		index = skipBlanks(text, findAny(text, end, " \t"))
	}
}

// readsSecret reports whether command, a part of a command line, takes a password or a token from stdin.
func readsSecret(command string) bool {
	previous := ""
	for word := range strings.FieldsSeq(command) {
		switch {
		case slices.Contains([]string{"--password-stdin", "--with-token", "chpasswd"}, word),
			previous == "sudo" && word == "-S",
			previous == "passwd" && word == "--stdin",
			previous == "secret" && (word == "set" || word == "put" || word == "create"):
			return true
		}
		previous = word
	}
	return false
}
