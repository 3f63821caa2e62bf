package doctor

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/internal/strutil"
	"hookify/runner"
)

// newStartError returns the diagnostic of a script at path that cannot start.
func newStartError(path, message, hint string) *diagnostic.Diagnostic {
	return &diagnostic.Diagnostic{Code: codeCannotStart, Path: path, Line: 1, Message: message, Hint: hint}
}

// validateScriptStart returns why hookify cannot start the script hook h, or nil.
func (c *checker) validateScriptStart(h *hook.Hook, root string) *diagnostic.Diagnostic {
	interpreter := runner.SelectInterpreter(h.Path, h.Head)
	switch _, err := runner.NewScriptCommand(h.Path, h.Head); {
	case err != nil:
		d := diagnostic.ConvertErrors(err)[0]
		d.Code = cmp.Or(d.Code, codeCannotStart)
		d.Position = diagnostic.Position{Path: h.Path, Line: 1}
		return d
	case strings.TrimSpace(fsutil.NormalizeText(h.Head)) == "":
		return newStartError(h.Path, "the script is empty", "write the script, or delete the file")
	case interpreter != nil:
		return c.validateInterpreter(h.Path, root, interpreter)
	case !isExecutable(h.Path):
		return newStartError(h.Path, "the file is not executable", "run `chmod +x` on it")
	}
	return nil
}

// validateShebang returns why the kernel cannot start the executable at path, or nil. The kernel is stricter about a
// shebang than hookify is.
func (c *checker) validateShebang(path, root string) *diagnostic.Diagnostic {
	head, _, _ := fsutil.ReadPrefix(path, 256)
	firstLine, _, _ := strings.Cut(head, "\n")
	shebang, hasShebang := strings.CutPrefix(firstLine, "#!")
	words := strings.Fields(shebang)
	switch {
	case !hasShebang || len(words) == 0 || runtime.GOOS == "windows":
		return nil
	case strings.HasSuffix(shebang, "\r"):
		return newStartError(path, "the script cannot start: its shebang line ends in CRLF", "save it with LF line endings")
	}
	isEnv := filepath.Base(words[0]) == "env"
	d := c.validateInterpreter(path, root, words)
	if d == nil && runtime.GOOS == "linux" && len(words) > 2 && (isPOSIXShell(words[0]) || isEnv && !strings.HasPrefix(words[1], "-")) {
		return newStartError(path, fmt.Sprintf("the script cannot start: Linux passes %q to %s as one argument", strings.Join(words[1:], " "), words[0]),
			"use `#!/usr/bin/env -S`, or remove the extra words from the shebang line")
	}
	return d
}

// validateInterpreter returns why words, a program and its arguments, cannot run the script at path, or nil.
func (c *checker) validateInterpreter(path, root string, words []string) *diagnostic.Diagnostic {
	if filepath.Base(words[0]) == "env" {
		words = strings.Fields(strings.Join(words[1:], " "))
		index := slices.IndexFunc(words, func(word string) bool { return word[0] != '-' && !strings.Contains(word, "=") })
		// Options other than -S, a new PATH and quoting change which program env starts.
		if index < 0 || strings.ContainsAny(words[index], `"'$\`) || slices.ContainsFunc(words[:index], func(word string) bool {
			return word[0] == '-' && word != "-S" || strings.HasPrefix(word, "PATH=")
		}) {
			return nil
		}
		words = words[index : index+1]
	}
	program, args := words[0], words[1:]
	newDiagnostic := func(hint, format string, values ...any) *diagnostic.Diagnostic {
		return newStartError(path, "the script cannot start: "+fmt.Sprintf(format, values...), hint)
	}
	switch {
	case !c.isInterpreterInstalled(program, root):
		return newDiagnostic("install it, or correct the shebang line", "the interpreter %s was not found", program)
	case slices.ContainsFunc(args, isComment):
		d := newDiagnostic("move the comment to the next line", "%s receives the comment on the shebang line as a file name", program)
		file := readTextFile(path)
		d.Fix = newEditFix(file.replaceInLine(1, `^#![^#]*?[^#\s]([ \t]+)#`, file.getLineEnding()))
		return d
	case len(args) > 0 && args[0][0] != '-' && args[0][0] != '+' && (isPOSIXShell(program) || isPython(program)):
		return newDiagnostic("remove it from the shebang line", "%s takes %q for the script to run", program, args[0])
	case isPOSIXShell(program) && c.patterns.shellOptions.MatchString(strings.Join(args, " ")):
		result := c.runProbe("", slices.Concat([]string{c.selectProbeProgram(program), "-n"}, args)...)
		if result.ExitCode > 0 {
			reason, _, _ := strings.Cut(result.Stderr, "\n")
			return newDiagnostic("correct the options on the shebang line", "%s", reason)
		}
	}
	return nil
}

// isInterpreterInstalled looks program up on PATH, or relative to root if it contains a slash.
func (c *checker) isInterpreterInstalled(program, root string) bool {
	if !strings.Contains(program, "/") {
		return c.isInstalled(program)
	}
	return runtime.GOOS == "windows" || isExecutable(fsutil.MakeAbsolute(root, program))
}

// selectProbeProgram returns interpreter if it is an executable outside the project, else its base name, so that a probe
// never runs a file of the project.
func (c *checker) selectProbeProgram(interpreter string) string {
	if filepath.IsAbs(interpreter) && !fsutil.ContainsPath(c.workspace.Root.Dir, fsutil.ResolvePath(interpreter)) && isExecutable(interpreter) {
		return interpreter
	}
	return filepath.Base(interpreter)
}

func isPython(program string) bool {
	return strings.TrimRight(filepath.Base(program), "0123456789.") == "python"
}

// pythonSyntaxProbe compiles the file sys.argv[1] without running it, and prints the line and text of a syntax error.
const pythonSyntaxProbe = `import sys
try:
    compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec")
except SyntaxError as error:
    print("%d %s" % (error.lineno or 1, error.msg))`

// checkForeignSyntax has interpreter, if it is Python or Node.js, parse the script s without running it.
func (c *checker) checkForeignSyntax(s *source, interpreter string) {
	var line, message string
	switch {
	case c.selectProbeProgram(interpreter) != interpreter: // another version may accept another syntax
	case isPython(interpreter):
		line, message, _ = strings.Cut(c.runProbe("", interpreter, "-E", "-S", "-I", "-c", pythonSyntaxProbe, s.path).Stdout, " ")
	case filepath.Base(interpreter) == "node" && strings.HasSuffix(s.path, "js"):
		match := c.patterns.nodeSyntaxError.FindStringSubmatch(c.runProbe("", interpreter, "--check", s.path).Stderr)
		// Line 1 may be a byte order mark before the shebang, which hookify removes.
		if match != nil && (match[1] != "1" || !strings.HasPrefix(s.text, "#!")) {
			line, message = match[1], match[2]
		}
	}
	if lineNumber, err := strconv.Atoi(line); err == nil {
		c.addDiagnostic(s.newDiagnostic(codeSyntaxError, lineNumber, "syntax error: "+strutil.TruncateText(strings.TrimSpace(message), 200),
			"fix it; "+filepath.Base(interpreter)+" runs no line of the script"))
	}
}
