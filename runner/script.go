package runner

import (
	"errors"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
)

// NewBashCommand returns the command that runs line with bash. On Windows that is the bash of Git.
func NewBashCommand(line string) Command { return Command{Argv: []string{"bash", "-c", line}} }

// NewSystemShellCommand returns the command that runs line with the shell that hosts use.
func NewSystemShellCommand(line string) Command {
	return Command{Argv: []string{systemShell, "-c", line}}
}

// IsScript reports whether a file has a shebang, a known extension or an execute bit. In this file, head is the
// unmodified prefix of the file's content.
func IsScript(name, head string, isExecutable func() bool) bool {
	return listInterpreters(getExtension(name)) != nil || parseShebang(head) != nil || hasProgramExtension(name) || isExecutable()
}

// SelectInterpreter returns the program and flags that a script's shebang names or its extension implies. It returns
// bash for any other text file and nil for a binary.
func SelectInterpreter(path, head string) []string {
	if words := parseShebang(head); words != nil {
		return words
	}
	if hasProgramExtension(path) || strings.Contains(head, "\x00") && !isUTF16(head) {
		return nil
	}
	choices := listInterpreters(getExtension(path))
	if choices == nil {
		return []string{"bash"}
	}
	for _, choice := range choices {
		if words := strings.Fields(choice); len(choices) == 1 || isInstalled(words[0]) {
			return words
		}
	}
	return strings.Fields(choices[0])
}

// NewScriptCommand returns the Argv that runs file, and any additional Env. Only a binary needs an execute bit. The error
// is a *diagnostic.Diagnostic if the interpreter is not installed.
func NewScriptCommand(file, head string) (Command, error) {
	interpreter := SelectInterpreter(file, head)
	if interpreter == nil {
		return Command{Argv: []string{file}}, nil
	}
	if program := interpreter[0]; !isRelativePath(program) && !isInstalled(program) {
		interpreter[0] = path.Base(filepath.ToSlash(program))
		_, err := LookPath(interpreter[0])
		if failure, ok := errors.AsType[*diagnostic.Diagnostic](err); ok {
			failure.Message = "the interpreter " + failure.Message
			return Command{}, failure
		}
	}
	// A normalized copy would resolve sibling files in the wrong directory. Python, Perl and Ruby need no normalization.
	if needsNormalization(head) && invokesProgram(interpreter, "bash", "sh", "dash", "ash", "ksh", "zsh") {
		return newNormalizedShellCommand(interpreter, file)
	}
	if strings.HasPrefix(head, "\uFEFF#!") && invokesProgram(interpreter, "node") {
		interpreter = append(interpreter, "-e", nodeLoader)
	}
	return Command{Argv: append(interpreter, file)}, nil
}

// listInterpreters returns the interpreters for files with extension, in order of preference.
func listInterpreters(extension string) []string {
	switch extension {
	case ".sh", ".bash":
		return []string{"bash"}
	case ".py":
		if runtime.GOOS == "windows" { // where python3 may only open the app store
			return []string{"py -3", "python"}
		}
		return []string{"python3", "python"}
	case ".js", ".mjs", ".cjs":
		return []string{"node"}
	case ".ts":
		return []string{"tsx", "bun", "deno run --allow-all", "node"}
	case ".rb":
		return []string{"ruby"}
	case ".ps1":
		const flags = " -NoProfile -NonInteractive -ExecutionPolicy Bypass -File"
		return []string{"pwsh" + flags, "powershell" + flags}
	}
	return nil
}

// parseShebang returns the words of the #! line in head, or nil. It omits an env that only searches PATH.
func parseShebang(head string) []string {
	line, _, _ := strings.Cut(head, "\n")
	line, _, _ = strings.Cut(fsutil.NormalizeText(line), "\n")
	line, ok := strings.CutPrefix(line, "#!")
	words := strings.Fields(strings.TrimSuffix(line, "\uFFFD")) // a UTF-16 line is cut inside its line terminator
	if !ok || len(words) == 0 {
		return nil
	}
	if path.Base(words[0]) != "env" || len(words) == 1 {
		return words
	}
	command := strings.TrimSpace(strings.TrimSpace(line)[len(words[0]):])
	for _, split := range []string{"-S", "--split-string="} {
		command = strings.TrimPrefix(command, split)
	}
	inner := strings.Fields(strings.TrimSuffix(command, "\uFFFD"))
	if len(inner) == 0 {
		return nil
	}
	if inner[0][0] == '-' || strings.Contains(inner[0], "=") || strings.ContainsAny(command, `"'\$#`) {
		return []string{words[0], "-S", strings.TrimSpace(command)}
	}
	return inner
}

// invokesProgram reports whether interpreter names one of programs, directly or as an argument of env or busybox.
func invokesProgram(interpreter []string, programs ...string) bool {
	return slices.ContainsFunc(strings.Fields(strings.Join(interpreter, " ")), func(word string) bool {
		return slices.Contains(programs, path.Base(word))
	})
}

func isInstalled(program string) bool {
	_, err := LookPath(program)
	return err == nil
}

// isRelativePath reports whether program is a path such as .venv/bin/python, which depends on Command.Dir.
func isRelativePath(program string) bool {
	return strings.Index(program, "/") > 0 && !filepath.IsAbs(program)
}

func getExtension(name string) string { return strings.ToLower(filepath.Ext(name)) }
