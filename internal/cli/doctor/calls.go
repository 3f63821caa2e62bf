package doctor

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookify/internal/analysis"
)

// A callSummary lists the commands that shell code runs, as far as static analysis determines them.
type callSummary struct {
	calls            []call
	functions        map[string]*syntax.Stmt // the value is nil once the body has been visited
	probedPrograms   map[string]bool         // programs whose existence the code tests, such as jq in `command -v jq`
	changesDirectory bool
	hasUnknownNames  bool // the code may define programs or functions that are not visible, by source, eval or PATH
}

// A call is one simple command. A wrapper and the command that it starts are separate calls.
type call struct {
	args       []*syntax.Word
	isOptional bool // it depends on a test of the environment, or its failure has a fallback
}

func summarizeCalls(file *syntax.File) *callSummary {
	s := &callSummary{functions: map[string]*syntax.Stmt{}, probedPrograms: map[string]bool{}}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				s.functions[node.Name.Value] = node.Body
			}
		case *syntax.Assign:
			s.hasUnknownNames = s.hasUnknownNames || node.Name != nil && node.Name.Value == "PATH"
		case *syntax.CallExpr:
			s.recordEffects(node)
		}
	}
	s.visitStatements(file.Stmts, false)
	return s
}

// recordEffects updates probedPrograms, changesDirectory and hasUnknownNames for command.
func (s *callSummary) recordEffects(command *syntax.CallExpr) {
	switch getProgramName(command) {
	case ".", "source", "eval", "alias":
		s.hasUnknownNames = true
	case "cd", "pushd":
		s.changesDirectory = true
	}
	// A function may probe for the program that its argument names.
	for i, word := range command.Args {
		if i > 0 && (isProgramProbe(command) || s.functions[getProgramName(command)] != nil) {
			s.probedPrograms[word.Lit()] = true
			s.hasUnknownNames = s.hasUnknownNames || isProgramProbe(command) && word.Lit() == "" && len(s.functions) == 0
		}
	}
}

func getProgramName(command *syntax.CallExpr) string {
	if len(command.Args) == 0 {
		return ""
	}
	return command.Args[0].Lit()
}

func isProgramProbe(command *syntax.CallExpr) bool {
	return slices.Contains([]string{"command", "which", "type", "hash"}, getProgramName(command))
}

func (s *callSummary) visitStatements(statements []*syntax.Stmt, isOptional bool) {
	for _, statement := range statements {
		s.visitNode(statement, isOptional)
		// Everything after `[ -f Cargo.toml ] || exit 0` is optional.
		isOptional = isOptional || testsEnvironment(statement) && callsProgram(statement, "exit", "return")
	}
}

func (s *callSummary) visitNode(root syntax.Node, isOptional bool) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
		case *syntax.Block:
			s.visitStatements(node.Stmts, isOptional)
		case *syntax.IfClause:
			s.visitStatements(node.Cond, isOptional)
			isConditional := isOptional || slices.ContainsFunc(node.Cond, testsEnvironment)
			s.visitStatements(node.Then, isConditional)
			if node.Else != nil {
				s.visitNode(node.Else, isConditional)
			}
		case *syntax.CaseItem:
			s.visitStatements(node.Stmts, true)
		case *syntax.BinaryCmd:
			isOr := node.Op == syntax.OrStmt
			s.visitNode(node.X, isOptional || isOr && !callsProgram(node.Y, "exit"))
			s.visitNode(node.Y, isOptional || isOr || node.Op == syntax.AndStmt && testsEnvironment(node.X))
		case *syntax.CallExpr:
			s.visitCall(node, isOptional)
			return true
		default:
			return true
		}
		return false
	})
}

func (s *callSummary) visitCall(command *syntax.CallExpr, isOptional bool) {
	name := getProgramName(command)
	if body, isFunction := s.functions[name]; isFunction {
		s.functions[name] = nil // terminates recursion
		if body != nil {
			s.visitNode(body, isOptional)
		}
		return
	}
	for args := command.Args; len(args) > 0; args = unwrapCommand(args) {
		s.calls = append(s.calls, call{args, isOptional})
	}
}

// unwrapCommand returns the words of the command that the wrapper args[0] starts with the same PATH, or nil. A wrapper
// with a subcommand, such as `mise exec`, is assumed to change PATH.
func unwrapCommand(args []*syntax.Word) []*syntax.Word {
	words := make([]string, len(args))
	for i, arg := range args {
		var text strings.Builder
		_ = syntax.NewPrinter().Print(&text, arg)
		words[i] = text.String()
	}
	commands := analysis.AnalyzeCommandLine(strings.Join(words, " "), analysis.Environment{}).Commands
	for _, wrapped := range commands {
		wrapper := wrapped.Parent
		if wrapper == nil || wrapper.Parent != nil || len(wrapper.Operands) == 0 || len(wrapped.Words) == 0 || analysis.IsShell(wrapper.GetName()) {
			continue
		}
		index := slices.IndexFunc(words[1:], func(word string) bool { return strings.HasPrefix(wrapped.Text+" ", word+" ") })
		if index >= 0 && wrapper.Operands[0].Text == wrapped.Words[0].Text && !wrapped.Remote && !wrapped.Managed && !wrapped.Guessed {
			return args[1+index:]
		}
	}
	return nil
}

// testsEnvironment reports whether statement tests for a file, a program or the operating system.
func testsEnvironment(statement *syntax.Stmt) bool {
	fileTests := []string{"-f", "-x", "-d", "-e", "-r", "-s"}
	for node := range syntax.Preorder(statement) {
		switch node := node.(type) {
		case *syntax.UnaryTest:
			if slices.Contains(fileTests, node.Op.String()) {
				return true
			}
		case *syntax.ParamExp:
			if slices.Contains([]string{"OS", "OSTYPE", "PLATFORM", "UNAME", "WSL_DISTRO_NAME"}, strings.ToUpper(getParameterName(node))) {
				return true
			}
		case *syntax.CallExpr:
			name := getProgramName(node)
			if isProgramProbe(node) || name == "uname" || (name == "[" || name == "test") &&
				slices.ContainsFunc(node.Args, func(word *syntax.Word) bool { return slices.Contains(fileTests, word.Lit()) }) {
				return true
			}
		}
	}
	return false
}

// callsProgram reports whether statement contains a call of one of programs.
func callsProgram(statement *syntax.Stmt, programs ...string) bool {
	for node := range syntax.Preorder(statement) {
		if command, ok := node.(*syntax.CallExpr); ok && slices.Contains(programs, getProgramName(command)) {
			return true
		}
	}
	return false
}

func getParameterName(expansion *syntax.ParamExp) string {
	if expansion.Param == nil {
		return ""
	}
	return expansion.Param.Value
}
