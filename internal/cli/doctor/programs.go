package doctor

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookify/internal/action/scriptio"
	"hookify/internal/fsutil"
	"hookify/internal/hook"
	"hookify/runner"
)

// builtins lists, between spaces, the commands that need no executable. hookify is always on a hook's PATH.
const builtins = " . : [ alias bg bind break builtin caller cd command compgen complete compopt continue declare dirs disown " +
	"echo enable eval exec exit export false fc fg getopts hash help history jobs kill let local logout mapfile popd printf " +
	"pushd pwd read readarray readonly return set shift shopt source suspend test times trap true type typeset ulimit umask " +
	"unalias unset wait hookify "

// checkPrograms reports the programs and scripts that s calls and that do not exist.
func (c *checker) checkPrograms(s *source, summary *callSummary) {
	for _, call := range summary.calls {
		name := s.expandWord(call.args[0].Parts)
		switch {
		case strings.Contains(name, "/"):
			c.checkCalledFile(s, summary, call, name, "")
		case name == "" || strings.Contains(builtins, " "+name+" "):
		case c.isInstalled(name):
			if script := c.findScriptOperand(s, name, call.args[1:]); script != "" {
				c.checkCalledFile(s, summary, call, script, name)
			}
		// Without jq, a guard that parses its input with it allows everything, so even an optional call is reported.
		case !summary.probedPrograms[name] && (name == "jq" || !call.isOptional && !summary.hasUnknownNames):
			summary.probedPrograms[name] = true
			hint := "install it, or test for it with `command -v` first"
			if name == "jq" && s.runByHookify {
				hint = "install it, or read the event with `hookify get`"
			}
			c.addDiagnostic(s.newDiagnostic(codeProgramNotFound, int(call.args[0].Pos().Line()), name+" is not installed, or not on PATH", hint))
		}
	}
}

// findScriptOperand returns the script that program runs when it is called with args, or "" if program is no interpreter.
func (c *checker) findScriptOperand(s *source, program string, args []*syntax.Word) string {
	if !c.patterns.interpreterName.MatchString(program) {
		return ""
	}
	for _, arg := range args {
		word := s.expandWord(arg.Parts)
		if isScriptName(word) {
			return word
		}
		if !slices.Contains([]string{"run", "-u", "-e", "--frozen", "--script", "--quiet"}, word) {
			break
		}
	}
	return ""
}

func isScriptName(word string) bool {
	return slices.Contains(strings.Fields(".sh .bash .py .js .mjs .cjs .ts .rb .pl"), filepath.Ext(word)) && !strings.ContainsAny(word, "=;:(\n")
}

// checkCalledFile checks path, which call runs with interpreter or, if that is "", directly.
func (c *checker) checkCalledFile(s *source, summary *callSummary, call call, path, interpreter string) {
	mayBeGenerated := !s.isCommandLine() && len(summary.calls) > 1 && !strings.HasPrefix(path, ".")
	if !filepath.IsAbs(path) && (summary.changesDirectory || mayBeGenerated) {
		return
	}
	absolutePath := filepath.Clean(fsutil.MakeAbsolute(s.root, path))
	displayPath, isInProject := fsutil.GetRelativePath(s.root, absolutePath)
	if !isInProject {
		displayPath = absolutePath
	}
	line := int(call.args[0].Pos().Line())
	info, err := os.Stat(absolutePath)
	switch {
	// A second occurrence of the name probably creates the file or tests for it.
	case fsutil.IsNotExist(err) && !call.isOptional && (!isInProject || !s.runsInEveryProject) && strings.Count(s.text, filepath.Base(path)) == 1:
		c.addDiagnostic(s.newDiagnostic(codeFileNotFound, line, displayPath+" does not exist", "correct the path, or remove the call"))
	case err != nil || !info.Mode().IsRegular():
	case interpreter == "" && !isExecutable(absolutePath):
		d := s.newDiagnostic(codeNotExecutable, line, displayPath+" is not executable", "run `chmod +x` on it")
		if head, _, _ := fsutil.ReadPrefix(absolutePath, 2); head == "#!" {
			d.Fix = func() error { return os.Chmod(absolutePath, info.Mode()|0o100|info.Mode()&0o044>>2) }
		}
		c.addDiagnostic(d)
	case s.isCommandLine() && !s.runByHookify && c.isEnabledHook(absolutePath):
		c.addDiagnostic(s.newDiagnostic(codeDuplicateHandler, line, displayPath+" is also in a hooks directory, so it runs twice", "remove this handler"))
	default:
		c.checkCalledScript(s, summary, absolutePath, interpreter)
	}
}

// checkCalledScript checks the shebang of the script at path unless interpreter runs it, and its content if s is a command line.
func (c *checker) checkCalledScript(s *source, summary *callSummary, path, interpreter string) {
	if interpreter == "" {
		if d := c.validateShebang(path, s.root); d != nil {
			c.addDiagnostic(*d)
			return
		}
	}
	if s.isCommandLine() {
		context := s.callContext
		context.callerCommand = s.text
		context.runsInAgentDirectory = s.runsInAgentDirectory && !summary.changesDirectory
		c.checkScript(path, interpreter, context)
	}
}

func (c *checker) isEnabledHook(path string) bool {
	path = fsutil.ResolvePath(path)
	return slices.ContainsFunc(c.inventory.Hooks, func(h *hook.Hook) bool { return h.SkipReason == "" && h.Path == path })
}

// expandWord returns the value of the word that consists of parts, or "" if it is known only at run time.
func (s *source) expandWord(parts []syntax.WordPart) string {
	var word strings.Builder
	for i, part := range parts {
		value := ""
		switch part := part.(type) {
		case *syntax.Lit:
			if rest, ok := strings.CutPrefix(part.Value, "~/"); ok && i == 0 {
				value = fsutil.GetHomeDir() + "/" + rest
			} else if !strings.ContainsAny(part.Value, `*?[{\~`) {
				value = part.Value
			}
		case *syntax.SglQuoted:
			if part.Value == "" {
				continue
			}
			value = part.Value
		case *syntax.DblQuoted:
			value = s.expandWord(part.Parts)
		case *syntax.ParamExp:
			isPlain := part.Repl == nil && part.Slice == nil && (part.Exp == nil || part.Exp.Op == syntax.DefaultUnsetOrNull)
			if isPlain && isRootVariable(part) {
				value = s.root
			} else if isPlain && getParameterName(part) == "HOME" {
				value = fsutil.GetHomeDir()
			}
		}
		if value == "" {
			return ""
		}
		word.WriteString(value)
	}
	return word.String()
}

// isRootVariable reports whether expansion reads a variable that holds the project root.
func isRootVariable(expansion *syntax.ParamExp) bool {
	name := getParameterName(expansion)
	return name == scriptio.ProjectDirVar || name == scriptio.RootVar
}

func (c *checker) isInstalled(program string) bool {
	if _, isCached := c.installed[program]; !isCached {
		// On Windows, Git's shell provides programs that are not on this process's PATH.
		c.installed[program] = runtime.GOOS == "windows" || findProgram(program) != ""
	}
	return c.installed[program]
}

// findProgram returns the path of program on PATH, or "".
func findProgram(program string) string {
	path, _ := runner.LookPath(program)
	return path
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows")
}
