package powershell

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxDepth     = 200
	maxPartCount = 200_000
)

type parser struct {
	source    string
	offset    int
	depth     int
	partCount int
	isSimple  bool
	err       error
}

// Parse parses source. isSimple reports whether it consists only of commands with literal arguments, which is the only
// case in which the result is exact.
func Parse(source string) (script Script, isSimple bool, err error) {
	p := parser{source: source, isSimple: true}
	script = p.parseScript(0)
	return script, p.isSimple, p.err
}

// setError records the first error and skips the rest of the source.
func (p *parser) setError(err error) {
	if p.err == nil {
		p.err = fmt.Errorf("offset %d: %w", p.offset, err)
	}
	p.offset = len(p.source)
}

// peekRune returns the next character, with typographic quotes and dashes replaced by their ASCII equivalents, as
// PowerShell does. It returns 0 at the end of the source.
func (p *parser) peekRune() rune {
	if p.offset >= len(p.source) {
		return 0
	}
	switch character, _ := utf8.DecodeRuneInString(p.source[p.offset:]); character {
	case '‘', '’', '‚', '‛':
		return '\''
	case '“', '”', '„':
		return '"'
	case '–', '—', '―':
		return '-'
	case '\r':
		return '\n'
	case 0:
		return utf8.RuneError
	default:
		return character
	}
}

// takeRune consumes the next character and returns its source text.
func (p *parser) takeRune() string {
	_, size := utf8.DecodeRuneInString(p.source[p.offset:])
	p.offset += size
	return p.source[p.offset-size : p.offset]
}

func (p *parser) acceptText(text string) bool {
	isNext := strings.HasPrefix(p.source[p.offset:], text)
	if isNext {
		p.offset += len(text)
	}
	return isNext
}

// skipSpace skips blanks, line continuations and comments, and line breaks too if skipsNewlines is set.
func (p *parser) skipSpace(skipsNewlines bool) {
	for {
		switch character := p.peekRune(); {
		case p.acceptText("`\r\n") || p.acceptText("`\n") || p.acceptText("`\r"):
		case p.acceptText("<#"):
			p.isSimple = false
			p.skipPast("#>")
		case character == '#':
			for p.peekRune() != '\n' && p.peekRune() != 0 {
				p.takeRune()
			}
		case unicode.IsSpace(character) && (character != '\n' || skipsNewlines):
			p.isSimple = p.isSimple && character < utf8.RuneSelf
			p.takeRune()
		default:
			return
		}
	}
}

// skipPast consumes the source up to and including terminator, and returns the text before it.
func (p *parser) skipPast(terminator string) string {
	text, _, found := strings.Cut(p.source[p.offset:], terminator)
	if !found {
		p.setError(fmt.Errorf("missing %q", terminator))
		return ""
	}
	p.offset += len(text) + len(terminator)
	return text
}

// parseScript parses statements up to and including closer, which is 0 at the top level.
func (p *parser) parseScript(closer rune) (script Script) {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		p.setError(errors.New("the script is nested too deeply"))
	}
	var next Pipeline
	for {
		p.skipSpace(true)
		switch character := p.peekRune(); {
		case character == closer:
			p.takeRune()
			return script
		case character == 0 || character == ')' || character == '}':
			p.setError(errors.New("unbalanced bracket"))
			return script
		case p.acceptText(";"):
			continue
		}
		p.parsePipeline(&next)
		script = append(script, next)
		next = Pipeline{AfterAnd: p.acceptText("&&")}
		next.AfterOr = !next.AfterAnd && p.acceptText("||")
		if !next.AfterAnd && !next.AfterOr && p.acceptText("&") {
			script[len(script)-1].Background = true
			p.isSimple = false
		}
	}
}

func (p *parser) parsePipeline(pipeline *Pipeline) {
	p.parseAssignment(pipeline)
	for {
		pipeline.Commands = append(pipeline.Commands, p.parseCommand(len(pipeline.Commands) == 0))
		if strings.HasPrefix(p.source[p.offset:], "||") || !p.acceptText("|") {
			return
		}
		p.skipSpace(true)
	}
}

// parseAssignment consumes "$name =" if the source continues with it.
func (p *parser) parseAssignment(pipeline *Pipeline) {
	start := p.offset
	if p.acceptText("$") {
		name := p.parseVariableName()
		p.skipSpace(false)
		if name != "" && (p.acceptText("=") || p.acceptText("+=")) {
			pipeline.Variable = name
			p.isSimple = false
			p.skipSpace(true)
			return
		}
	}
	if p.err == nil {
		p.offset = start
	}
}

func (p *parser) parseCommand(isFirst bool) Command {
	command := Command{Start: p.offset, End: p.offset}
	isCalled := !strings.HasPrefix(p.source[p.offset:], "&&") && p.acceptText("&") || p.acceptText(". ")
	p.isSimple = p.isSimple && !isCalled
	continuesList := false
	for p.countPart() {
		p.skipSpace(continuesList)
		character := p.peekRune()
		if character == 0 || strings.ContainsRune(";|&)}\n", character) {
			break
		}
		if p.acceptText(",") {
			continuesList = true
			continue
		}
		if !p.parseRedirect(&command) {
			word := p.parseWord()
			word.ContinuesList = continuesList
			command.Words = append(command.Words, word)
			if len(command.Words) == 1 && !isCalled {
				command.Kind = classifyCommand(word, isFirst)
			}
		}
		continuesList = false
		command.End = p.offset
		if endsStatement(&command) {
			break
		}
	}
	p.isSimple = p.isSimple && command.Kind == Invocation && len(command.Words) > 0
	return command
}

func classifyCommand(first Word, isFirst bool) CommandKind {
	text := strings.ToLower(first.GetBareText())
	keywords := []string{
		"if", "elseif", "else", "foreach", "for", "while", "do", "until", "switch", "try", "catch", "finally", "function",
		"filter", "param", "begin", "process", "end", "trap", "return", "throw", "exit",
	}
	switch {
	case isFirst && slices.Contains(keywords, text):
		return Keyword
	case strings.HasPrefix(text, "[") && strings.Contains(text, "]::"):
		return Method
	case len(first.Parts) == 0 || first.Parts[0].Kind != Bare || strings.IndexAny(first.Parts[0].Text, "[-+!") == 0:
		return Expression
	}
	return Invocation
}

// endsStatement reports whether another statement may follow the words of command without a separator.
func endsStatement(command *Command) bool {
	if len(command.Words) == 0 || command.Kind == Invocation {
		return false
	}
	last := command.Words[len(command.Words)-1]
	text := strings.ToLower(last.GetBareText())
	if command.Kind != Keyword {
		return text == "=" // an assignment to a property or a typed variable
	}
	return text == "return" || text == "throw" || len(last.Parts) > 0 && last.Parts[0].Kind == Block
}

// parseRedirect consumes a redirection if the source continues with one.
func (p *parser) parseRedirect(command *Command) bool {
	start := p.offset
	descriptor := p.peekRune()
	if strings.ContainsRune("123456*", descriptor) {
		p.takeRune()
	}
	if !p.acceptText(">") {
		p.offset = start
		return false
	}
	if p.acceptText("&1") || p.acceptText("&2") {
		return true
	}
	redirect := Redirect{IsStdout: strings.ContainsRune(">1*", descriptor), Appends: p.acceptText(">")}
	p.skipSpace(false)
	if p.acceptText("$null") {
		return true
	}
	redirect.Target = p.parseWord()
	command.Redirects = append(command.Redirects, redirect)
	return true
}

// countPart counts one syntax node and reports whether parsing may continue.
func (p *parser) countPart() bool {
	p.partCount++
	if p.partCount > maxPartCount {
		p.setError(errors.New("the script has too many words"))
	}
	return p.err == nil
}
