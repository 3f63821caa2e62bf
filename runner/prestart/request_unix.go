//go:build unix

package prestart

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/unix"
	"mvdan.cc/sh/v3/syntax"

	"hookify/internal/fsutil"
	"hookify/runner"
)

// A request describes the process that a command needs. An idle process serves only a request equal to its own.
type request struct {
	Command     runner.Command // without Stdin and the event's variables
	Program     string         // the path of Command.Argv[0]
	Language    language
	Interpreter []string // the path of the interpreter, and its flags
	Files       []string // the script, and the files that determine the interpreter
	Stamp       string   // identifies the versions of Command.Dir and Files
}

func (r *request) isUpToDate() bool { return computeStamp(r.Command.Dir, r.Files) == r.Stamp }

// newRequest returns the request for command and the entries that its loader must apply, or nil if command cannot be
// prestarted with certainty.
func newRequest(command runner.Command, eventVars []string) (result *request, entries []string) {
	program, err := command.FindProgram()
	if err != nil || !filepath.IsAbs(command.Dir) {
		return nil, nil
	}
	words, expandedVars := command.Argv, []string(nil)
	if name := filepath.Base(program); len(words) == 3 && words[1] == "-c" && (name == "sh" || name == "bash") {
		words, expandedVars = splitSimpleCommand(words[2], command)
	}
	result = resolveInterpreter(words, command)
	if result == nil {
		return nil, nil
	}
	result.Program = program
	result.Stamp = computeStamp(command.Dir, result.Files)
	result.Command = runner.Command{Argv: command.Argv, Dir: command.Dir}
	loaderVar := result.Language.getLoader().variable
	entries = []string{loaderVar}
	for _, entry := range command.Env {
		name, _, _ := strings.Cut(entry, "=")
		switch {
		case !utf8.ValidString(entry) || strings.Contains(entry, "\x00"):
			return nil, nil
		case slices.Contains(eventVars, name) && !slices.Contains(expandedVars, name):
			entries = append(entries, entry)
			continue
		case name == loaderVar:
			entries[0] = entry
		}
		result.Command.Env = append(result.Command.Env, entry)
	}
	return result, entries
}

// resolveInterpreter returns a request with the Language, Interpreter and Files for words. It returns nil unless
// words are an interpreter and a script, or the path of a script with a shebang.
func resolveInterpreter(words []string, command runner.Command) *request {
	program, head := readProgram(words, command)
	if strings.HasPrefix(head, "#!") && strings.Contains(words[0], "/") && !isPyenvShim(program, head) {
		words = append(runner.SelectInterpreter(program, head), program)
		program, head = readProgram(words, command)
	}
	scriptIndex := slices.IndexFunc(words[min(1, len(words)):], func(word string) bool { return !strings.HasPrefix(word, "-") }) + 1
	// A version manager's shim selects the interpreter by rules of its own: it is a script, or a link to another program.
	family := detectLanguage(fsutil.ResolvePath(program))
	isShim := strings.HasPrefix(head, "#!")
	if head == "" || scriptIndex == 0 || family == "" || isShim && !isPyenvShim(program, head) ||
		!family.supportsInvocation(words[1:scriptIndex], command) {
		return nil
	}
	script := fsutil.MakeAbsolute(command.Dir, words[scriptIndex])
	if info, err := os.Stat(script); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	files := []string{script, program}
	if isShim {
		files = append(files, listPyenvVersionFiles(program, command.Dir, filepath.Dir(script))...)
	}
	return &request{Language: family, Interpreter: append([]string{program}, words[1:scriptIndex]...), Files: files}
}

// readProgram returns the path and the first bytes of the program words[0]. Both are empty if it is not found.
func readProgram(words []string, command runner.Command) (path, head string) {
	command.Argv = words
	path, _ = command.FindProgram()
	head, _, _ = fsutil.ReadPrefix(path, 512)
	return path, head
}

func isPyenvShim(path, head string) bool {
	return filepath.Base(filepath.Dir(path)) == "shims" && strings.Contains(head, "PYENV_ROOT")
}

// listPyenvVersionFiles returns the files, existing or not, by which the pyenv shim selects a version in one of dirs.
func listPyenvVersionFiles(shim string, dirs ...string) []string {
	root := filepath.Dir(filepath.Dir(shim))
	files := []string{filepath.Join(root, "version"), filepath.Join(root, "versions")}
	for _, dir := range dirs {
		for previous := ""; dir != previous; previous, dir = dir, filepath.Dir(dir) {
			files = append(files, filepath.Join(dir, ".python-version"))
		}
	}
	return files
}

// splitSimpleCommand returns the words of line and the variables that they expand. It returns nil unless line is one
// command of literals, quotes and variables that name a directory, which the shell can evaluate early without effect.
func splitSimpleCommand(line string, command runner.Command) (words, expandedVars []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil, nil
	}
	statement := file.Stmts[0]
	call, isSimple := statement.Cmd.(*syntax.CallExpr)
	if !isSimple || len(call.Assigns) > 0 || statement.Redirs != nil || statement.Negated || statement.Background {
		return nil, nil
	}
	const special = "\\*?[{~ \t\n"
	for _, word := range call.Args {
		var text strings.Builder
		var quotedEnd syntax.Pos // of the latest double-quoted part
		syntax.Walk(word, func(node syntax.Node) bool {
			switch part := node.(type) {
			case nil, *syntax.Word:
			case *syntax.DblQuoted:
				quotedEnd = part.End()
			case *syntax.SglQuoted:
				isSimple = isSimple && !part.Dollar
				text.WriteString(part.Value)
			case *syntax.Lit:
				isSimple = isSimple && !strings.ContainsAny(part.Value, special)
				text.WriteString(part.Value)
			case *syntax.ParamExp:
				name := strings.Trim(line[part.Pos().Offset():part.End().Offset()], "${}")
				value := command.GetEnv(name)
				isDirectory := name == "HOME" || strings.HasSuffix(name, "_DIR") || strings.HasSuffix(name, "_ROOT")
				isSimple = isSimple && isDirectory && value != "" && (quotedEnd.After(part.Pos()) || !strings.ContainsAny(value, special))
				expandedVars = append(expandedVars, name)
				text.WriteString(value)
				return false
			default:
				isSimple = false
			}
			return true
		})
		words = append(words, text.String())
	}
	if !isSimple {
		return nil, nil
	}
	return words, expandedVars
}

// computeStamp returns a value that changes when dir is replaced, or one of files is created, modified or replaced.
func computeStamp(dir string, files []string) string {
	var stat unix.Stat_t
	_ = unix.Stat(dir, &stat)
	stamp := fmt.Appendln(nil, stat.Dev, stat.Ino)
	for _, file := range files {
		if unix.Stat(file, &stat) == nil {
			stamp = fmt.Appendln(stamp, file, stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano())
		}
	}
	return string(stamp)
}
