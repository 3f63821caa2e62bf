package analysis

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// CheckSyntax returns the first syntax error in a bash script, or nil.
func CheckSyntax(script string) error {
	_, err := parseShell(script, syntax.LangBash)
	return err
}

func parseShell(text string, variant syntax.LangVariant) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(variant)).Parse(&limitedReader{Reader: strings.NewReader(text)}, "")
}

// A function is a shell function that the command line defines.
type function struct {
	body      *syntax.Stmt
	scope     scope
	isRunning bool
	wasCalled bool
}

// walkBash walks s.source as bash or, if that fails, as zsh.
func (a *analyzer) walkBash(s scope) (stream, error) {
	file, err := parseShell(s.source, syntax.LangBash)
	_, isParseError := errors.AsType[syntax.ParseError](err)
	_, isDialectError := errors.AsType[syntax.LangError](err)
	if isParseError || isDialectError {
		a.markPartial() // zsh syntax such as a glob qualifier can run code that is not analyzed
		file, err = parseShell(s.source, syntax.LangZsh)
	}
	if err != nil {
		return stream{}, err
	}
	firstDefinition := len(a.definitions)
	output := a.walkStatements(file.Stmts, s)
	for i := firstDefinition; i < len(a.definitions); i++ {
		if definition := a.definitions[i]; !definition.wasCalled {
			leave := a.enterSubshell()
			a.callFunction(definition, slices.Repeat([]Word{newNonEmptyField("$@", nil).buildWord()}, 3), s)
			leave()
		}
	}
	a.definitions = a.definitions[:firstDefinition]
	return output, nil
}

// getText returns the source text of node.
func (s scope) getText(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(s.source))
	return s.source[min(int(node.Pos().Offset()), end):end]
}

// getSourceRange converts a byte range of s.source to one of Call.Text.
func (s scope) getSourceRange(start, end int) sourceRange {
	if s.offset < 0 {
		return sourceRange{}
	}
	return sourceRange{start: int32(s.offset + start), end: int32(s.offset + end), nested: s.nested}
}

func (a *analyzer) walkStatements(statements []*syntax.Stmt, s scope) stream {
	output := stream{exact: true}
	for i, statement := range statements {
		inner := s
		inner.proven = s.proven && i == len(statements)-1
		output = a.concatenateStreams(output, a.walkStatement(statement, inner), s)
	}
	return output
}

// walkBranch walks statements that may not run.
func (a *analyzer) walkBranch(statements []*syntax.Stmt, s scope) stream {
	defer a.enterBranch()()
	output := a.walkStatements(statements, s.withoutProof())
	output.exact = false
	return output
}

func (a *analyzer) walkStatement(statement *syntax.Stmt, s scope) stream {
	s.depth++
	if !a.spendWords(1) || !a.checkDepth(s.depth) {
		return stream{}
	}
	if statement.Background || statement.Coprocess || statement.Disown {
		defer a.enterSubshell()()
		s.proven = false
		a.hasBackgroundJob = a.hasBackgroundJob || !s.remote
		a.call.Detaches = a.call.Detaches || statement.Disown
	}
	s.proven = s.proven && !statement.Negated
	redirected := a.walkRedirections(statement.Redirs, &s)
	var output stream
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		output = a.walkSimpleCommand(call, redirected, s)
	} else {
		a.addRedirections(s.getText(statement), redirected, s)
		output = a.walkCompoundCommand(statement.Cmd, s)
	}
	return a.redirectOutput(output, redirected)
}

func (a *analyzer) walkSimpleCommand(call *syntax.CallExpr, redirected redirections, s scope) (output stream) {
	if len(call.Args) == 0 {
		for _, assignment := range call.Assigns {
			a.assignVariable(assignment, s)
		}
		a.addRedirections(s.getText(call), redirected, s)
		return stream{exact: true}
	}
	e := evaluator{analyzer: a, scope: s}
	var variants [][]Word
	e.iterateChoices(func() { variants = append(variants, e.expandWords(call.Args)) })
	if len(call.Assigns) > 0 {
		defer a.variables.restoreCheckpoint(a.variables.getCheckpoint())
	}
	s.variables = slices.Clip(s.variables)
	for _, assignment := range call.Assigns {
		a.assignVariable(assignment, e.scope)
		if assignment.Name != nil {
			s.variables = append(s.variables, assignment.Name.Value)
		}
	}
	// The last choice runs first, so that the first one determines the state of the shell.
	for choice, words := range slices.Backward(variants) {
		inner := s
		inner.guessed = s.guessed || e.isAmbiguous || choice > 0
		leave := func() {}
		if choice > 0 {
			leave = a.enterSubshell()
		}
		command := &Command{Words: words, Text: s.getText(call), Outputs: redirected.outputs}
		command.targets = a.buildRedirectionTargets(redirected, s)
		output = a.runCommand(command, inner)
		output.exact = output.exact && len(variants) == 1
		leave()
	}
	return output
}

func (a *analyzer) walkCompoundCommand(command syntax.Command, s scope) stream {
	switch command := command.(type) {
	case nil:
	case *syntax.BinaryCmd:
		if isPipe(command) {
			return a.walkPipeline(command, s)
		}
		return a.walkAndOrList(command, s)
	case *syntax.Block:
		return a.walkStatements(command.Stmts, s)
	case *syntax.Subshell:
		defer a.enterSubshell()()
		return a.walkStatements(command.Stmts, s)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			return a.walkStatement(command.Stmt, s)
		}
	case *syntax.IfClause:
		for clause := command; clause != nil; clause = clause.Else {
			a.walkStatements(clause.Cond, s.withoutProof())
			a.walkBranch(clause.Then, s)
		}
	case *syntax.WhileClause:
		a.walkStatements(command.Cond, s.withoutProof())
		return a.walkBranch(command.Do, s)
	case *syntax.ForClause:
		return a.walkForLoop(command, s)
	case *syntax.FuncDecl:
		a.defineFunction(command, s)
	case *syntax.DeclClause:
		words := []Word{{Text: command.Variant.Value}}
		for _, assignment := range command.Args {
			a.assignVariable(assignment, s)
			words = append(words, Word{Text: s.getText(assignment)})
		}
		a.runCommand(&Command{Words: words, Text: s.getText(command)}, s.withoutProof())
	default:
		a.markPartial()
		a.walkDescendants(command, s)
	}
	return stream{}
}

func isPipe(command *syntax.BinaryCmd) bool {
	return command.Op == syntax.Pipe || command.Op == syntax.PipeAll
}

// flattenChain returns the operators of a left-associative pipeline or and-or list, from left to right.
func flattenChain(last *syntax.BinaryCmd) []*syntax.BinaryCmd {
	chain := []*syntax.BinaryCmd{last}
	for {
		left := chain[len(chain)-1].X
		previous, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(previous) != isPipe(last) || left.Negated || len(left.Redirs) > 0 {
			slices.Reverse(chain)
			return chain
		}
		chain = append(chain, previous)
	}
}

func (a *analyzer) walkPipeline(last *syntax.BinaryCmd, s scope) stream {
	chain := flattenChain(last)
	return walkStages(len(chain)+1, a.pipefail, s, func(index int, inner scope) stream {
		defer a.enterSubshell()()
		if index == 0 {
			return a.walkStatement(chain[0].X, inner)
		}
		return a.walkStatement(chain[index-1].Y, inner)
	})
}

// walkAndOrList assumes that each command succeeds, so the right operand of || does not change the directory.
func (a *analyzer) walkAndOrList(last *syntax.BinaryCmd, s scope) stream {
	chain := flattenChain(last)
	lastOr := -1
	for i, link := range chain {
		if link.Op == syntax.OrStmt {
			lastOr = i
		}
	}
	inner := s
	inner.proven = s.proven && lastOr < 0
	output := a.walkStatement(chain[0].X, inner)
	defer a.enterBranch()()
	for i, link := range chain {
		inner.proven = s.proven && i > lastOr
		if link.Op == syntax.AndStmt {
			output = a.concatenateStreams(output, a.walkStatement(link.Y, inner), s)
			continue
		}
		state := a.shellState
		a.walkBranch([]*syntax.Stmt{link.Y}, inner)
		a.shellState = state
	}
	return output
}

// walkForLoop unrolls the loop, unless that exceeds maxAlternatives iterations.
func (a *analyzer) walkForLoop(loop *syntax.ForClause, s scope) stream {
	a.markPartial()
	iterator, ok := loop.Loop.(*syntax.WordIter)
	if !ok || iterator.Name == nil {
		a.walkDescendants(loop.Loop, s)
		return a.walkBranch(loop.Do, s)
	}
	e := evaluator{analyzer: a, scope: s}
	var items []field
	e.iterateChoices(func() {
		for _, word := range iterator.Items {
			items = append(items, e.expandFields(word)...)
		}
	})
	if arguments := a.lookupVariable(positionalParameters); len(iterator.Items) == 0 && len(arguments) > 0 {
		items = arguments[0]
	}
	return a.unrollLoop(iterator.Name.Value, items, s, func(inner scope) stream { return a.walkBranch(loop.Do, inner) })
}

// unrollLoop calls walkBody with the variable name set to each of items.
func (a *analyzer) unrollLoop(name string, items []field, s scope, walkBody func(scope) stream) (output stream) {
	alternatives := make([]value, max(len(items), 1))
	alternatives[0] = value{newNonEmptyField("$"+name, nil)}
	for i, item := range items {
		if word := item.buildWord(); word.Unknown && word.KnownText == "" {
			item = newNonEmptyField(word.Text, word.origin)
		}
		alternatives[i] = value{item}
	}
	s.iterations = max(s.iterations, 1) * len(alternatives)
	if s.iterations > maxAlternatives {
		a.variables.setVariable(name, alternatives...)
		s.iterations = maxAlternatives
		return walkBody(s)
	}
	for _, alternative := range alternatives {
		a.variables.setVariable(name, alternative)
		output = a.concatenateStreams(output, walkBody(s), s)
	}
	return output
}

// defineFunction records a function. Its body is walked at each call, or at the end of the script if there is none.
func (a *analyzer) defineFunction(declaration *syntax.FuncDecl, s scope) {
	a.markPartial()
	definition := &function{body: declaration.Body, scope: s}
	a.definitions = append(a.definitions, definition)
	if declaration.Name != nil {
		a.functions.setValue(declaration.Name.Value, definition)
	}
}

func (a *analyzer) callFunction(definition *function, arguments []Word, caller scope) stream {
	if definition.isRunning || !a.spendBytes(len(definition.scope.getText(definition.body))) {
		return stream{}
	}
	s := definition.scope.withoutProof()
	s.depth = caller.depth
	s.iterations = caller.iterations
	s.stdin = caller.stdin
	s.captured = caller.captured
	callerArguments := a.variables.alternatives[positionalParameters]
	a.variables.setArguments(arguments)
	definition.isRunning = true
	definition.wasCalled = true
	output := a.walkStatement(definition.body, s)
	definition.isRunning = false
	a.variables.setVariable(positionalParameters, callerArguments...)
	return output
}

// walkDescendants walks the statements anywhere below root, each of which may not run.
func (a *analyzer) walkDescendants(root syntax.Node, s scope) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil: // the end of a node's children
			s.depth--
			return true
		case *syntax.Stmt:
			a.walkBranch([]*syntax.Stmt{node}, s)
			return false
		case *syntax.CaseItem:
			for _, pattern := range node.Patterns {
				a.walkDescendants(pattern, s)
			}
			a.walkBranch(node.Stmts, s)
			return false
		case *syntax.CmdSubst:
			e := evaluator{analyzer: a, scope: s}
			e.expandCommandSubstitution(node)
			return false
		}
		s.depth++
		return a.checkDepth(s.depth)
	})
}
