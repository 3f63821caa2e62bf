package doctor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookify/internal/action/scriptio"
	"hookify/internal/event"
)

// checkRelativePaths reports files that s names relative to the project root although s runs in the agent's working
// directory, where they are not found after a cd.
func (c *checker) checkRelativePaths(s *source, summary *callSummary) {
	if !s.runsInAgentDirectory || summary.changesDirectory || s.spec.Name == event.CwdChanged {
		return
	}
	for _, call := range summary.calls {
		for index, word := range call.args {
			path := s.expandWord(word.Parts)
			if path == "" || filepath.IsAbs(path) || !c.isFileArgument(s, call, index, path) {
				continue
			}
			if info, err := os.Stat(filepath.Join(s.root, path)); err != nil || !info.Mode().IsRegular() {
				continue
			}
			prefix := `"$` + scriptio.ProjectDirVar + `"/`
			if s.isCommandLine() && s.setCommand == nil { // an argument list, which no shell expands
				prefix = "${" + scriptio.ProjectDirVar + "}/"
			}
			d := s.newDiagnostic(codeRelativePath, int(word.Pos().Line()),
				path+" is relative to the agent's working directory, so it is not found after a cd", "write "+prefix+strings.TrimPrefix(path, "./"))
			if offset := word.Pos().Offset(); s.setCommand != nil {
				d.Fix = newEditFix(s.setCommand(s.text[:offset] + prefix + strings.TrimPrefix(s.text[offset:], "./")))
			}
			c.addDiagnostic(d)
		}
	}
}

// isFileArgument reports whether call opens or runs path, which is the value of call.args[index].
func (c *checker) isFileArgument(s *source, call call, index int, path string) bool {
	program := filepath.Base(s.expandWord(call.args[0].Parts))
	switch {
	case index == 0:
		return strings.Contains(path, "/")
	case program == "source", call.args[0].Lit() == ".":
		return index == 1
	case program == "cat":
		return s.isCommandLine() // in a script it may be a file of the call that is being checked
	}
	launchers := []string{"npx", "bunx", "pnpm", "yarn", "uvx", "poetry", "timeout", "env"}
	return (c.patterns.interpreterName.MatchString(program) || slices.Contains(launchers, program)) && isScriptName(path) ||
		index == 1 && c.patterns.interpreterName.MatchString(program) && strings.Contains(path, "/")
}

// checkQuoting reports an unquoted variable that holds the project root, which the shell splits at spaces. In a script
// it is reported only if this project's root contains a space.
func (c *checker) checkQuoting(s *source, file *syntax.File) {
	if s.quoteSpan == nil && !strings.ContainsAny(s.root, " \t") {
		return
	}
	for node := range syntax.Preorder(file) {
		var words []*syntax.Word
		switch node := node.(type) {
		case *syntax.CallExpr:
			if getProgramName(node) != "echo" {
				words = node.Args
			}
		case *syntax.Redirect:
			if filepath.Base(s.shell) == "bash" && node.Hdoc == nil && node.Op != syntax.WordHdoc { // sh does not split a redirection's target
				words = append(words, node.Word)
			}
		}
		for _, word := range words {
			c.checkWordQuoting(s, word)
		}
	}
}

func (c *checker) checkWordQuoting(s *source, word *syntax.Word) {
	for _, part := range word.Parts {
		expansion, ok := part.(*syntax.ParamExp)
		if !ok || !isRootVariable(expansion) {
			continue
		}
		d := s.newDiagnostic(codeUnquotedVariable, int(part.Pos().Line()),
			"$"+getParameterName(expansion)+" is not quoted, so the hook fails if the project's path contains a space", "put it in double quotes")
		start, end := int(part.Pos().Offset()), int(part.End().Offset())
		if s.quoteSpan != nil && !strings.ContainsAny(s.text[start:end], `"'~`) {
			d.Fix = newEditFix(s.quoteSpan(start, end))
		}
		c.addDiagnostic(d)
	}
}
