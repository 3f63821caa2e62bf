package filter

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"hookify/internal/analysis"
	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
)

// Accesses is the value of the access key. analysis.Write stands for every kind of write. An empty list includes every
// operation.
type Accesses []analysis.Operation

// ListAccessNames returns the values of the access key, in the order of the analysis.Operation constants.
func ListAccessNames() []string { return []string{"read", "write", "delete", "move", "chmod"} }

// UnmarshalNode implements decode.Unmarshaler.
func (a *Accesses) UnmarshalNode(node *decode.Node) (err error) {
	*a, err = compileChoices(node, ListAccessNames(), func(index int) analysis.Operation { return analysis.Operation(index) })
	return err
}

// compileChoices returns getValue of the index in choices of each item of node, ignoring case.
func compileChoices[T any](node *decode.Node, choices []string, getValue func(index int) T) ([]T, error) {
	return compileItems(node, func(text string) (value T, err error) {
		if index := slices.Index(choices, strings.ToLower(text)); index >= 0 {
			return getValue(index), nil
		}
		return value, &diagnostic.Diagnostic{
			Code: CodeInvalidValue, Message: fmt.Sprintf("%s cannot be %q", node.Key, text), Hint: "expected one of " + strings.Join(choices, ", "),
			Actual: text, Suggestion: diagnostic.FindNearest(text, choices),
		}
	})
}

func (a Accesses) includesOperation(operation analysis.Operation) bool {
	return len(a) == 0 || slices.Contains(a, operation) || operation.IsWrite() && slices.Contains(a, analysis.Write)
}

func (a Accesses) includesWrite() bool {
	return len(a) == 0 || slices.ContainsFunc(a, analysis.Operation.IsWrite)
}

// A file is a path that the event concerns, with what is done to it.
type file struct {
	analysis.Target
	remote      bool // the path is on another machine or in a container
	unknownBase bool // the path starts with an unknown part, which Path evaluates as empty
}

func newWrittenFile(path string) file { return file{Path: path, Operation: analysis.Write} }

// isWholeDirectory reports whether the operation applies to a directory with its contents. The source of a move that
// cannot be inspected counts as a directory if its name has no extension.
func (f file) isWholeDirectory() bool {
	if f.Contents || f.Operation != analysis.Move {
		return f.Recursive || f.Contents && f.Operation != analysis.ChangeMode
	}
	if info, err := os.Lstat(f.Path); err == nil && !f.remote {
		return info.IsDir()
	}
	return !strings.Contains(strings.TrimPrefix(filepath.Base(f.Path), "."), ".")
}

func convertAccesses(accesses []analysis.FileAccess) []file {
	files := make([]file, len(accesses))
	for index, access := range accesses {
		files[index] = file{Path: access.Path, Operation: access.Operation, Recursive: access.Recursive, Uncertain: !access.Certain}
	}
	return files
}

// listCommandFiles returns the files of command. The location and recursive keys are about a path as the command names
// it, so with them globs and directories are not expanded.
func (e *evaluation) listCommandFiles(command *analysis.Command) []file {
	targets := command.ListTargets()
	if len(e.Location) == 0 && !e.Recursive {
		if command.IsReadOnly() && !e.Access.includesOperation(analysis.Read) {
			return nil
		}
		return convertAccesses(command.ListFiles())
	}
	files := make([]file, len(targets))
	for index, target := range targets {
		hasKnownBase := func(word analysis.Word) bool {
			return len(word.Prefix) > 1 && strings.HasPrefix(filepath.ToSlash(target.Path)+"/", word.Prefix)
		}
		files[index] = file{Target: target, remote: command.Remote, unknownBase: target.Uncertain && !slices.ContainsFunc(command.Words, hasKnownBase)}
	}
	return files
}

// listToolFiles returns the files of an event that has no command line.
func (e *evaluation) listToolFiles() []file {
	ev := e.event
	if ev.Spec.Name == event.UserPromptSubmit {
		return listAttachments(ev.GetPrompt(), ev.Cwd)
	}
	files := convertAccesses(ev.GetAnalysis().ListFiles())
	if path := ev.GetPath(); len(files) == 0 && path != "" && len(e.Access) == 0 {
		return []file{{Path: path}} // Glob, LS and file events neither read nor write
	}
	return files
}

// listResultFiles returns the files of a finished call: those that it wrote, and those that it read if access says so
// or match selects a tool other than a shell.
func (e *evaluation) listResultFiles() (files []file) {
	ev := e.event
	includesReads := slices.Contains(e.Access, analysis.Read) || len(e.Access) == 0 && e.Match.Text != "" && !ev.IsShell()
	observed := ev.Changes != nil && e.Access.includesWrite()
	if observed {
		files = e.listChangedFiles()
	}
	for _, named := range e.listToolFiles() {
		isUnobservedWrite := named.Operation == analysis.Write && (!observed && !named.Recursive || ev.IsEdit())
		isRequestedKind := named.Operation > analysis.Write && slices.Contains(e.Access, named.Operation)
		if named.Operation == analysis.Read && includesReads || isUnobservedWrite || isRequestedKind {
			files = append(files, named)
		}
	}
	return files
}

func (e *evaluation) listChangedFiles() (files []file) {
	for _, change := range e.event.Changes() {
		if !change.Deleted {
			files = append(files, newWrittenFile(change.Path))
		}
	}
	return files
}

// listAttachments returns the files that prompt attaches as @path, @"path" or @path#L1-2, relative to directory.
func listAttachments(prompt, directory string) (files []file) {
	isTrailer := func(char rune) bool {
		return unicode.IsPunct(char) && char != '/' && char != '_' || unicode.IsSymbol(char)
	}
	const maxPathLength = 4096
	for offset := range len(prompt) {
		if prompt[offset] != '@' || offset > 0 && (isASCIIAlphanumeric(prompt[offset-1]) || strings.IndexByte("\\`@", prompt[offset-1]) >= 0) {
			continue
		}
		path := prompt[offset+1 : min(len(prompt), offset+maxPathLength)]
		if quoted, ok := strings.CutPrefix(path, `"`); ok {
			path, _, _ = strings.Cut(quoted, `"`)
		} else if end := strings.IndexFunc(path, unicode.IsSpace); end >= 0 {
			path = path[:end]
		}
		path, _, _ = strings.Cut(path, "#")
		if trimmed := strings.TrimRightFunc(path, isTrailer); trimmed != "" {
			files = append(files, file{Path: fsutil.MakeAbsolute(directory, trimmed)})
		}
	}
	return files
}

func isASCIIAlphanumeric(char byte) bool {
	return char < unicode.MaxASCII && (unicode.IsLetter(rune(char)) || unicode.IsDigit(rune(char)))
}
