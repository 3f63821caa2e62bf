package analysis

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirections has the files that the redirections of one statement open.
type redirections struct {
	inputs, outputs []Word

	redirectsStdout bool
	stdoutPath      string // the absolute path that receives standard output, if it is known
	appends         bool
}

// walkRedirections evaluates the redirections of a statement, and stores its standard input in s.
func (a *analyzer) walkRedirections(nodes []*syntax.Redirect, s *scope) (result redirections) {
	for _, node := range nodes {
		e := evaluator{analyzer: a, scope: *s}
		switch node.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			s.stdin = stream{connected: true, exact: true, content: e.expandHereDocument(node)}
			continue
		case syntax.WordHdoc:
			s.stdin = stream{connected: true, exact: true, content: e.expandScalar(node.Word, unsplit)}
			continue
		}
		var words []Word
		e.iterateChoices(func() { words = append(words, e.expandWords([]*syntax.Word{node.Word})...) })
		for _, word := range words {
			isDescriptor := (node.Op == syntax.DplIn || node.Op == syntax.DplOut) && strings.Trim(word.Text, "0123456789-") == ""
			switch {
			case node.Op == syntax.RdrIn:
				a.redirectInput(&result, word, s)
			case node.Op == syntax.DplIn || isDescriptor:
			default:
				isAppend := strings.Contains(node.Op.String(), ">>")
				a.redirectToFile(&result, word, node.N == nil || node.N.Value == "1", isAppend, s)
			}
			if node.Op == syntax.RdrInOut {
				result.inputs = append(result.inputs, word)
			}
		}
	}
	return result
}

func (a *analyzer) redirectInput(result *redirections, word Word, s *scope) {
	s.stdin = a.openStream(word, a.directory, *s)
	s.stdin.connected = true
	result.inputs = append(result.inputs, word)
	if word.Unknown || strings.HasPrefix(word.Text, "/dev/tcp") || strings.HasPrefix(word.Text, "/dev/udp") {
		a.markPartial()
	}
}

func (a *analyzer) redirectToFile(result *redirections, word Word, isStdout, isAppend bool, s *scope) {
	result.redirectsStdout = result.redirectsStdout || isStdout
	if containsField("/dev/null /dev/stdout /dev/stderr", word.Text) {
		return
	}
	a.call.Opaque = true
	a.call.partial = a.call.partial || word.Unknown
	result.outputs = append(result.outputs, word)
	if isStdout && !word.Unknown && !s.remote {
		s.captured = true
		result.stdoutPath = a.directory.resolvePath(word.Text, s.dialect)
		result.appends = isAppend
	}
}

// redirectOutput returns what remains of output after the redirections, and records the text that a file receives.
func (a *analyzer) redirectOutput(output stream, redirected redirections) stream {
	if !redirected.redirectsStdout {
		return output
	}
	if redirected.stdoutPath != "" {
		a.recordContent(redirected.stdoutPath, output, redirected.appends)
	}
	return stream{exact: true}
}

func (e *evaluator) expandHereDocument(node *syntax.Redirect) field {
	switch {
	case node.Hdoc == nil:
		return nil
	case strings.ContainsAny(e.scope.getText(node.Word), `'"\`):
		return newLiteralField(node.Hdoc.Lit())
	}
	return e.expandScalar(node.Hdoc, hereDocument)
}

func (a *analyzer) buildRedirectionTargets(redirected redirections, s scope) (targets []Target) {
	for _, word := range redirected.inputs {
		targets = append(targets, a.directory.buildTargets(word, s.dialect, Target{Operation: Read})...)
	}
	for _, word := range redirected.outputs {
		targets = append(targets, a.directory.buildTargets(word, s.dialect, Target{Operation: Write})...)
	}
	return slices.Clip(targets)
}

// addRedirections adds a command without words for the redirections of a compound or empty statement.
func (a *analyzer) addRedirections(text string, redirected redirections, s scope) {
	targets := a.buildRedirectionTargets(redirected, s)
	if len(targets)+len(redirected.outputs) > 0 {
		a.runCommand(&Command{Text: text, Outputs: redirected.outputs, targets: targets}, s.withoutProof())
	}
}
