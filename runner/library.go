package runner

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookify/internal/fsutil"
	"hookify/internal/strutil"
)

// LibraryCommand is the internal subcommand that prints the result of NormalizeLibrary for its argument.
const LibraryCommand = "normalize-library"

// wrapSourceOperands rewrites each `. FILE` and `source FILE` in source so that FILE passes through LibraryCommand. The
// shell still executes the builtin itself, so scope, arguments, `return` and line numbers are unaffected.
func wrapSourceOperands(source string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	executable, executableErr := os.Executable()
	if err != nil || executableErr != nil {
		return source // the shell reports the syntax error
	}
	var operands []*syntax.Word
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			return true
		}
		words := slices.DeleteFunc(slices.Clone(call.Args), func(word *syntax.Word) bool {
			return slices.Contains([]string{"builtin", "command", "--"}, word.Lit())
		})
		if len(words) < 2 || words[0].Lit() != "." && words[0].Lit() != "source" {
			return true
		}
		if _, isPipe := words[1].Parts[0].(*syntax.ProcSubst); !isPipe {
			operands = append(operands, words[1])
		}
		return false
	})
	slices.SortFunc(operands, func(a, b *syntax.Word) int { return int(b.Pos().Offset()) - int(a.Pos().Offset()) })
	prefix := `"$(` + QuoteShellWord(filepath.ToSlash(executable)) + " " + LibraryCommand + " "
	for _, operand := range operands {
		start, end := operand.Pos().Offset(), operand.End().Offset()
		source = source[:start] + prefix + source[start:end] + `)"` + source[end:]
	}
	return source
}

// NormalizeLibrary returns the file that a shell must source instead of name. If name has CRLF or a byte order mark, that
// is a normalized temporary copy that deletes itself. Otherwise it is name.
func NormalizeLibrary(name string) (string, error) {
	path := findLibrary(name)
	content, err := fsutil.ReadFile(path, fsutil.MaxConfigSize)
	if err != nil || !needsNormalization(content) {
		return name, nil // the shell reports an unreadable file
	}
	pathVar := "HOOKIFY_SOURCE_" + strutil.ComputeDigest(path)
	source := strings.ReplaceAll(wrapSourceOperands(fsutil.NormalizeText(content)), "BASH_SOURCE", pathVar)
	file, err := CreateHandoffFile()
	if err != nil {
		return name, err
	}
	copyPath := filepath.ToSlash(file.Name())
	prologue := "command -p rm -f -- " + QuoteShellWord(copyPath) + "; " + pathVar + "=" + QuoteShellWord(path) + "; "
	return copyPath, errors.Join(WriteChunks(file, []string{prologue, source}), file.Close())
}

// findLibrary resolves name as the `.` builtin does: a name without a slash is searched on PATH first.
func findLibrary(name string) string {
	if filepath.Base(name) == name {
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() {
				return filepath.Join(dir, name)
			}
		}
	}
	return name
}

// QuoteShellWord returns text as a single-quoted word. Unlike syntax.Quote, it accepts any byte except NUL in POSIX mode.
func QuoteShellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
