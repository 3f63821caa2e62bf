package inline

import (
	"cmp"
	"strconv"
	"strings"

	"hookify/internal/analysis/program"
)

const (
	maxDepth          = 200
	maxEvalCount      = 16
	maxOperationCount = 10_000
)

// A scanner evaluates the expressions in code, without following control flow.
type scanner struct {
	lexer
	dialect
	variables  map[string]value
	arguments  value // sys.argv and its equivalents
	operations []Operation

	evalCount      int // strings that scanNestedCode has scanned
	depth          int
	recursiveCount int // occurrences of the identifier "recursive" so far
}

func (s *scanner) scanCode(language program.Language, code string) {
	s.lexer = newLexer(language, code)
	for s.current.kind != endToken {
		s.parseExpression(false)
	}
}

// parseExpression consumes at least one token. In an argument list, NAME=VALUE is a keyword argument in Python.
func (s *scanner) parseExpression(isArgument bool) value {
	s.depth++
	defer func() { s.depth-- }()
	if s.depth > maxDepth {
		s.readToken()
		return value{}
	}
	result := s.parsePostfix(s.parsePrimary(isArgument))
	for {
		switch {
		case s.acceptPunctuation(s.concatenation):
			result = concatenateValues(result, "", s.parsePostfix(s.parsePrimary(false)))
		case s.language == program.Python && s.acceptPunctuation("/"):
			result = concatenateValues(result, "/", s.parsePostfix(s.parsePrimary(false)))
		case result.texts != nil && s.acceptPunctuation("%"):
			result = replaceConversions(result, "%s", []value{s.parsePostfix(s.parsePrimary(false))})
		default:
			return result
		}
	}
}

func (s *scanner) parsePrimary(isArgument bool) value {
	if s.isCloser() && s.depth > 1 {
		return value{}
	}
	first := s.readToken()
	switch {
	case first.kind == stringToken:
		return s.interpolateString(first)
	case first.kind == commandToken:
		s.addProcess([]value{s.interpolateString(first)})
	case first.kind == wordsToken:
		return value{texts: strings.Fields(first.text), isList: true}
	case first.kind == nameToken:
		return s.parseName(first.text, isArgument)
	case first.text == "(":
		elements := s.parseList()
		if len(elements) == 1 {
			return elements[0]
		}
		return newList(elements)
	case first.text == "[":
		return newList(s.parseList())
	case first.text == "{":
		s.parseList()
	default:
		return value{name: first.text}
	}
	return value{}
}

func newList(elements []value) value {
	list := value{isList: true}
	for _, element := range elements {
		list.texts = append(list.texts, element.listTexts()[:min(len(element.listTexts()), maxTextCount)]...)
		list.isGlob = list.isGlob || element.isGlob
	}
	return list
}

func (s *scanner) isCloser() bool {
	return s.isPunctuation(")") || s.isPunctuation("]") || s.isPunctuation("}")
}

// parseList parses comma-separated elements up to and including a closing bracket. An element that is more than one
// expression is unknown.
func (s *scanner) parseList() (elements []value) {
	startsElement := true
	for s.current.kind != endToken && !s.isCloser() {
		if s.acceptPunctuation(",") {
			startsElement = true
			continue
		}
		element := s.parseExpression(true)
		if startsElement {
			elements = append(elements, element)
		} else {
			elements[len(elements)-1] = value{keyword: elements[len(elements)-1].keyword}
		}
		startsElement = false
	}
	s.readToken()
	return elements
}

// parseName parses what follows the identifier name: an assignment, a loop header, an import or a call.
func (s *scanner) parseName(name string, isArgument bool) value {
	if name == "recursive" {
		s.recursiveCount++
	}
	switch {
	case s.acceptPunctuation("="):
		assigned := s.parseExpression(false)
		if isArgument && s.language == program.Python {
			assigned.keyword = name
		} else {
			s.variables[name] = assigned
		}
		return assigned
	case s.current.kind == nameToken && (s.current.text == "in" || s.current.text == "of") && s.language != program.Perl && name != "not":
		s.readToken()
		items := s.parseExpression(false)
		if items.isList || items.isGlob {
			items.isList = false
			s.variables[name] = items
		}
		return value{}
	case s.current.kind == nameToken && s.current.text == "as":
		s.readToken()
		s.variables[s.readToken().text] = value{name: name}
		return value{}
	case name == "ARGV" || name == "$ARGV" || name == "$argv" || name == "argv":
		return s.arguments
	}
	known, ok := s.variables[name]
	if ok && (known.texts != nil || !s.isPunctuation("(")) {
		return known
	}
	return s.parseCall(value{}, cmp.Or(known.name, name), false)
}

// parsePostfix parses the member accesses, calls and subscripts that follow receiver.
func (s *scanner) parsePostfix(receiver value) value {
	hasDotAccess := s.language != program.Perl && s.language != program.PHP
	for {
		switch {
		case hasDotAccess && s.acceptPunctuation(".") || s.acceptPunctuation("?.") || s.acceptPunctuation("->") || s.acceptPunctuation("::"):
			if s.current.kind != nameToken {
				return value{}
			}
			receiver = s.parseMember(receiver, s.readToken().text)
		case !s.current.startsLine && (receiver.isList || receiver.name == "Dir") && s.acceptPunctuation("["):
			receiver = selectElement(receiver, s.parseList())
		case isEnvironment(receiver) && (s.acceptPunctuation("[") || s.language == program.Perl && s.acceptPunctuation("{")):
			key := getArgument(s.parseList(), 0)
			receiver = getEnvironmentValue(cmp.Or(key.name, key.listTexts()[0]))
		default:
			return receiver
		}
	}
}

// isEnvironment reports whether receiver is the map of environment variables.
func isEnvironment(receiver value) bool {
	return receiver.name == "environ" || receiver.name == "env" || receiver.name == "ENV" || receiver.name == "$ENV"
}

func selectElement(list value, subscripts []value) value {
	if len(subscripts) != 1 {
		return value{}
	}
	if list.name == "Dir" {
		return value{texts: subscripts[0].texts, isGlob: true}
	}
	index, err := strconv.Atoi(subscripts[0].name)
	if err != nil || index >= len(list.texts) {
		return value{}
	}
	return newText(list.texts[index])
}

func (s *scanner) parseMember(receiver value, name string) value {
	switch {
	case name == "argv":
		return s.arguments
	case name == "HOME" && isEnvironment(receiver):
		return getEnvironmentValue(name)
	case (receiver.isList || receiver.isGlob) && (name == "forEach" || name == "map" || name == "each"):
		s.bindCallbackParameter(receiver)
		return value{}
	case receiver.texts != nil && !receiver.isPath && name == "split" && s.acceptPunctuation("("):
		s.parseList()
		return splitWords(receiver)
	case receiver.texts != nil && name == "format" && s.acceptPunctuation("("):
		return replaceConversions(receiver, "{}", s.parseList())
	case receiver.isPath && name == "parent":
		return concatenateValues(receiver, "/", newText(".."))
	}
	return s.parseCall(receiver, name, true)
}

// bindCallbackParameter binds the first identifier of the callback that follows to the elements of list.
func (s *scanner) bindCallbackParameter(list value) {
	const maxSkippedTokens = 4
	lookahead := s.lexer
	lookahead.rest = lookahead.rest[:min(len(lookahead.rest), 256)]
	for range maxSkippedTokens {
		candidate := lookahead.readToken()
		if candidate.kind == nameToken && candidate.text != "do" && candidate.text != "function" && candidate.text != "async" {
			list.isList = false
			s.variables[candidate.text] = list
			return
		}
	}
}

func splitWords(text value) value {
	if len(text.texts) != 1 || len(text.texts[0]) > maxTextLength {
		return value{}
	}
	return value{texts: strings.Fields(text.texts[0]), isList: true}
}

// parseCall parses the arguments of the function name, if it is called, and applies it.
func (s *scanner) parseCall(receiver value, name string, isMember bool) value {
	qualifier := receiver.name
	if isMember && qualifier == "" {
		qualifier = UnknownText
	}
	hasParentheses := s.isPunctuation("(") && !s.current.startsLine
	allowsBareCall := s.language == program.Ruby || s.language == program.Perl
	if !hasParentheses && !allowsBareCall {
		return value{name: name}
	}
	entry := findFunction(s.functions, qualifier, name, receiver.isPath)
	recursiveCount := s.recursiveCount
	var arguments []value
	if receiver.isPath {
		arguments = append(arguments, receiver)
	}
	switch {
	case hasParentheses:
		s.readToken()
		arguments = append(arguments, s.parseList()...)
	case entry == nil || s.isPunctuation(".") || s.isPunctuation("::"):
		return value{name: name}
	default:
		arguments = append(arguments, s.parseBareArguments()...)
	}
	if entry == nil {
		return value{}
	}
	return s.applyFunction(entry, arguments, entry.recursive || s.recursiveCount > recursiveCount)
}

// parseBareArguments parses the arguments of a call without parentheses.
func (s *scanner) parseBareArguments() (arguments []value) {
	if s.current.startsLine || s.current.kind == otherToken && !s.isPunctuation("[") && !isNameByte(s.current.text[0]) {
		return nil
	}
	for s.current.kind != endToken {
		if s.current.kind == nameToken && s.current.text == "my" {
			s.readToken()
		}
		arguments = append(arguments, s.parseExpression(true))
		if !s.acceptPunctuation(",") {
			break
		}
	}
	return arguments
}
