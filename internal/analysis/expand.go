package analysis

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookify/internal/fsutil"
)

// An evaluator expands the words of one statement. If a variable has several possible values, the statement is
// evaluated once for each choice, and the commands in its substitutions are walked only the first time.
type evaluator struct {
	*analyzer
	scope scope

	choice        int  // index of the value that each variable takes
	choiceCount   int  // largest number of values of any expansion so far
	isAmbiguous   bool // even the first choice is only a possibility
	substituted   bool // the current word contains a known expansion
	substitutions lazyMap[syntax.Node, stream]
}

// A quoting is the context of a word part.
type quoting uint8

const (
	unquoted     quoting = iota
	unsplit              // an assignment or a here-string: not quoted, but neither split nor globbed
	doubleQuoted         // inside "..."
	hereDocument
)

// iterateChoices calls evaluate once for each choice that the expansions in it have.
func (e *evaluator) iterateChoices(evaluate func()) {
	for e.choice = 0; e.choice < max(e.choiceCount, 1) && !e.isExhausted(); e.choice++ {
		evaluate()
	}
}

// expandWords returns the arguments that words expand to.
func (e *evaluator) expandWords(words []*syntax.Word) []Word {
	expanded := make([]Word, 0, len(words))
	for _, word := range words {
		if text := getPlainLiteral(word); text != "" {
			expanded = append(expanded, e.finishWord(Word{Text: text}, word))
			continue
		}
		e.substituted = false
		fields := e.expandFields(word)
		for _, value := range fields {
			result := value.buildWord()
			if len(fields) > 1 {
				expanded = append(expanded, e.finishWord(result, nil))
				continue
			}
			if e.substituted {
				result.Written = e.formatWritten(word.Parts, unquoted)
			}
			expanded = append(expanded, e.finishWord(result, word))
		}
	}
	return expanded
}

// getPlainLiteral returns the text of a word that needs no processing, or "".
func getPlainLiteral(word *syntax.Word) string {
	if len(word.Parts) != 1 {
		return ""
	}
	if literal, ok := word.Parts[0].(*syntax.Lit); ok && !strings.ContainsAny(literal.Value, `\{~*?[(`) {
		return literal.Value
	}
	return ""
}

// finishWord applies the scope to word, and records its position if node is not nil.
func (e *evaluator) finishWord(word Word, node *syntax.Word) Word {
	if node != nil {
		word.source = e.scope.getSourceRange(int(node.Pos().Offset()), int(node.End().Offset()))
	}
	return e.replacePlaceholder(word, e.scope.placeholder)
}

// expandFields performs brace expansion, substitution and field splitting on word.
func (e *evaluator) expandFields(word *syntax.Word) []field {
	builder := fieldBuilder{budget: &e.budget}
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok && strings.ContainsAny(literal.Value, "{,") && !e.spendBytes(len(literal.Value)*bytesPerSegment) {
			return nil // SplitBraces allocates for each brace, comma and dot
		}
	}
	split := syntax.Word{Parts: word.Parts}
	if !syntax.SplitBraces(&split) {
		e.addParts(&builder, word.Parts, unquoted)
		builder.endField()
		return builder.fields
	}
	e.expandBraces(nil, split.Parts, 0, func(parts []syntax.WordPart) {
		e.addParts(&builder, parts, unquoted)
		builder.endField()
	})
	return builder.fields
}

// expandBraces calls yield with each sequence of parts that results from the brace expansions in rest.
func (e *evaluator) expandBraces(head, rest []syntax.WordPart, depth int, yield func([]syntax.WordPart)) {
	if !e.spendBytes((len(head)+len(rest))*bytesPerWord) || !e.checkDepth(depth) {
		return
	}
	for i, part := range rest {
		braces, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		elements := braces.Elems
		if braces.Sequence {
			elements = expandSequence(braces)
		}
		for _, element := range elements {
			e.expandBraces(slices.Concat(head, rest[:i]), slices.Concat(element.Parts, rest[i+1:]), depth+1, yield)
		}
		return
	}
	yield(slices.Concat(head, rest))
}

// expandSequence returns the elements of {1..3}. For a long or non-numeric sequence it returns the endpoints.
func expandSequence(braces *syntax.BraceExp) (elements []*syntax.Word) {
	const maxSequenceLength = 16
	first, firstErr := strconv.Atoi(braces.Elems[0].Lit())
	last, lastErr := strconv.Atoi(braces.Elems[1].Lit())
	if firstErr != nil || lastErr != nil || len(braces.Elems) > 2 || first < 0 || last < first || last-first >= maxSequenceLength {
		return braces.Elems[:2]
	}
	width := 0
	if strings.HasPrefix(braces.Elems[0].Lit(), "0") {
		width = len(braces.Elems[0].Lit())
	}
	for offset := range last - first + 1 {
		text := strconv.Itoa(first + offset)
		text = strings.Repeat("0", max(0, width-len(text))) + text
		elements = append(elements, &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}})
	}
	return elements
}

// expandScalar returns the value of word in a context without field splitting. word may be nil.
func (e *evaluator) expandScalar(word *syntax.Word, context quoting) field {
	if word == nil {
		return newLiteralField("")
	}
	builder := fieldBuilder{budget: &e.budget}
	e.addParts(&builder, word.Parts, context)
	return builder.current
}

func (e *evaluator) addParts(builder *fieldBuilder, parts []syntax.WordPart, context quoting) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := part.Value
			if i == 0 && context <= unsplit {
				text = e.addTilde(builder, text, len(parts) == 1)
			}
			addLiteral(builder, text, context)
		case *syntax.SglQuoted:
			builder.addSegments(segment{text: decodeSingleQuoted(part)})
		case *syntax.DblQuoted:
			if len(part.Parts) == 0 {
				builder.addSegments(segment{})
			}
			e.addParts(builder, part.Parts, doubleQuoted)
		case *syntax.ParamExp:
			elements, isArray := e.expandParameter(part)
			addValue(builder, elements, isArray, context)
		case *syntax.CmdSubst:
			addValue(builder, value{e.expandCommandSubstitution(part)}, false, context)
		case *syntax.ProcSubst:
			output := e.walkSubstitution(part, part.Stmts, false)
			output.connected = true
			builder.addSegments(newNonEmptyField(e.scope.getText(part), &output)...)
		case *syntax.ExtGlob:
			e.markPartial() // in zsh it is a glob qualifier, which can run code
			builder.addSegments(segment{text: e.scope.getText(part), pattern: "*"})
		default:
			e.walkOnce(part)
			builder.addSegments(newNonEmptyField(e.scope.getText(part), nil)...)
		}
	}
}

// addTilde adds the home directory if text starts with it, also after NAME=, and returns the rest of text.
func (e *evaluator) addTilde(builder *fieldBuilder, text string, isWholeWord bool) string {
	prefix, rest, found := strings.Cut(text, "~")
	name, isAssignment := strings.CutSuffix(prefix, "=")
	if !found || prefix != "" && (!isAssignment || !syntax.ValidName(name)) {
		return text
	}
	variable := "HOME"
	if strings.HasPrefix(rest, "+") {
		variable = "PWD"
		rest = rest[1:]
	}
	home := newLiteralField(fsutil.GetHomeDir())
	if alternatives := e.lookupVariable(variable); len(alternatives) > 0 && len(alternatives[0]) > 0 {
		home = alternatives[0][0]
	}
	user, _, hasSlash := strings.Cut(rest, "/")
	if !hasSlash && !isWholeWord || user != "" && !syntax.ValidName(user) {
		return text
	}
	if user != "" { // the user database is not consulted, so the usual location stands for the home directory
		home = newLiteralField("/home/" + user)
		rest = rest[len(user):]
	}
	e.substituted = true
	builder.addSegments(segment{text: prefix})
	builder.addSegments(home...)
	return rest
}

func addLiteral(builder *fieldBuilder, text string, context quoting) {
	if context == unquoted && strings.HasSuffix(text, ")") && !strings.HasSuffix(text, `\)`) {
		text, _, _ = strings.Cut(text, "(") // a zsh glob qualifier
	}
	if text == "" {
		return
	}
	part := segment{text: removeBackslashes(text, context)}
	if context == unquoted && strings.ContainsAny(text, "*?[]") {
		part.pattern = text
	}
	builder.addSegments(part)
}

// addValue adds the result of an expansion. If isArray is set, quoted elements remain separate fields.
func addValue(builder *fieldBuilder, elements value, isArray bool, context quoting) {
	if len(elements) == 0 && !isArray && context != unquoted {
		builder.addSegments(segment{})
	}
	for i, element := range elements {
		switch {
		case i == 0:
		case context == unquoted || context == doubleQuoted && isArray:
			builder.endField()
		default:
			builder.addSegments(segment{text: " "})
		}
		if context == unquoted {
			builder.addSplit(element, whitespace, true)
		} else {
			builder.addSegments(element...)
		}
	}
}

// expandCommandSubstitution returns the value of $(...).
func (e *evaluator) expandCommandSubstitution(node *syntax.CmdSubst) field {
	text := e.scope.getText(node)
	output := e.walkSubstitution(node, node.Stmts, node.Backquotes && strings.Contains(text, `\`))
	switch {
	case output.exact:
		e.substituted = true
		content := slices.Clone(output.content)
		for i := len(content) - 1; i >= 0 && !content[i].unknown; i-- {
			content[i].text = strings.TrimRight(content[i].text, "\n")
			if content[i].text != "" {
				break
			}
		}
		return append(content, segment{})
	case output.search != nil || output.nonEmpty:
		return newNonEmptyField(text, &stream{search: output.search})
	}
	return newUnknownField(text)
}

// walkSubstitution walks the statements of a substitution, once for all choices, and returns their output. The parser's
// positions are wrong in backquotes that contain a backslash, which hasEscapes reports.
func (e *evaluator) walkSubstitution(node syntax.Node, statements []*syntax.Stmt, hasEscapes bool) stream {
	return e.substitutions.getOrCompute(node, func(syntax.Node) stream {
		defer e.enterSubshell()()
		inner := e.scope.withoutProof()
		inner.captured = true
		if hasEscapes {
			inner.offset = -1
		}
		return e.walkStatements(statements, inner)
	})
}

// walkOnce walks the commands below node, whose value is not computed, at the first choice.
func (e *evaluator) walkOnce(node syntax.Node) {
	if e.choice == 0 {
		e.markPartial()
		e.walkDescendants(node, e.scope)
	}
}

// formatWritten returns parts with quoting removed and expansions as written.
func (e *evaluator) formatWritten(parts []syntax.WordPart, context quoting) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(removeBackslashes(part.Value, context))
		case *syntax.SglQuoted:
			text.WriteString(decodeSingleQuoted(part))
		case *syntax.DblQuoted:
			text.WriteString(e.formatWritten(part.Parts, doubleQuoted))
		default:
			if written := e.scope.getText(part); e.spendBytes(len(written)) {
				text.WriteString(written)
			}
		}
	}
	return text.String()
}

// removeBackslashes removes the backslashes of text that are escape characters in context.
func removeBackslashes(text string, context quoting) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	escapable := "$`\\\n\""
	if context == hereDocument {
		escapable = "$`\\\n"
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (context <= unsplit || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
			if text[i] == '\n' {
				continue
			}
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

func decodeSingleQuoted(node *syntax.SglQuoted) string {
	if node.Dollar {
		return decodeEscapes(node.Value)
	}
	return node.Value
}

// decodeEscapes decodes the C escape sequences in text. \0 becomes a newline, since both separate items.
func decodeEscapes(text string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		character, _, rest, err := strconv.UnquoteChar(text[len(before):], '\'')
		switch {
		case err == nil:
			plain.WriteRune(character)
			text = rest
		case strings.HasPrefix(after, "0"):
			plain.WriteByte('\n')
			text = after[1:]
		default:
			plain.WriteByte('\\')
			text = after
		}
	}
}
