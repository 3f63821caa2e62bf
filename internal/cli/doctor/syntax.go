package doctor

import (
	"errors"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookify/internal/analysis"
	"hookify/internal/fsutil"
)

// parseShell returns the syntax tree of s. On a syntax error it reports the error and returns nil.
func (c *checker) parseShell(s *source) *syntax.File {
	if err := analysis.CheckSyntax(s.text); err != nil { // which also rejects nesting that would overflow the parser's stack
		c.reportSyntaxError(s, err, "fix it; the shell exits at this line")
		return nil
	}
	file, _ := syntax.NewParser().Parse(strings.NewReader(s.text), "")
	if filepath.Base(s.shell) != "bash" && !strings.Contains(s.text, "BASH") {
		c.checkBashisms(s, file)
	}
	return file
}

// reportSyntaxError reports the parser's err if the real shell rejects s too. With -n the shell executes nothing.
func (c *checker) reportSyntaxError(s *source, err error, hint string) {
	var position syntax.Pos
	var message string
	if parseError, ok := errors.AsType[syntax.ParseError](err); ok {
		position, message = parseError.Pos, parseError.Text
	} else if languageError, ok := errors.AsType[syntax.LangError](err); ok {
		position, message = languageError.Pos, filepath.Base(s.shell)+" does not support "+languageError.Feature
	}
	argv := []string{s.shell, "-n"}
	if strings.Contains(s.text, "extglob") && filepath.Base(s.shell) == "bash" {
		argv = append(argv, "-O", "extglob")
	}
	// Text after a top-level exit or exec need not be shell code.
	isReachable := !c.patterns.endOfShellCode.MatchString(s.text[:min(int(position.Offset()), len(s.text))])
	if message != "" && isReachable && c.runProbe(s.text, argv...).ExitCode > 0 {
		c.addDiagnostic(s.newDiagnostic(codeSyntaxError, int(position.Line()), "syntax error: "+message, hint))
	}
}

// checkBashisms reports bash syntax in s, which runs under sh, if sh is not bash on this machine.
func (c *checker) checkBashisms(s *source, file *syntax.File) {
	hint := "start the script with #!/usr/bin/env bash"
	if s.isCommandLine() {
		hint = "move the command into a bash script"
	}
	if _, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(s.text), ""); err != nil {
		c.reportSyntaxError(s, err, hint)
	}
	for node := range syntax.Preorder(file) {
		if _, ok := node.(*syntax.TestClause); ok && filepath.Base(fsutil.ResolvePath(findProgram(s.shell))) == "dash" {
			c.addDiagnostic(s.newDiagnostic(codeSyntaxError, int(node.Pos().Line()), "sh is dash, which does not support [[ ]], so the test always fails", hint))
			return
		}
	}
}
