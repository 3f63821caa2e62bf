package analysis

import (
	"cmp"
	"encoding/base64"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/analysis/program"
	"hookify/internal/worktree"
)

// A stream is what is known about the output of a command or about standard input.
type stream struct {
	content  field       // the known text
	search   *fileSearch // the files whose names it lists
	file     string      // the absolute path of the file whose content it has
	exact    bool        // content is all of it
	nonEmpty bool
	// connected is set for standard input that is a pipe, a file or a here-document, and for a process substitution.
	connected bool
}

// concatenateStreams returns first followed by second. It skips the work if s does not capture the output.
func (a *analyzer) concatenateStreams(first, second stream, s scope) stream {
	switch {
	case !s.captured:
		return stream{}
	case first.exact && len(first.content) == 0:
		second.content = slices.Clip(second.content)
		return second
	case second.exact && len(second.content) == 0:
		return first
	}
	a.spendBytes(len(second.content) * bytesPerWord)
	return stream{content: append(first.content, second.content...), exact: first.exact && second.exact, search: cmp.Or(second.search, first.search)}
}

// walkStages calls walkStage for each of the count stages of a pipeline, with the output of one as the input of the next.
func walkStages(count int, pipefail bool, s scope, walkStage func(index int, inner scope) stream) (output stream) {
	for index := range count {
		inner := s
		inner.proven = s.proven && (pipefail || index == count-1)
		inner.captured = s.captured || index < count-1
		if index > 0 {
			inner.stdin = output
			inner.stdin.connected = true
		}
		output = walkStage(index, inner)
	}
	return output
}

func (w Word) isProcessSubstitution() bool { return w.origin != nil && w.origin.connected }

// openStream returns the content of the file that word names in directory, as far as the command line determines it.
func (a *analyzer) openStream(word Word, directory location, s scope) stream {
	switch {
	case word.isProcessSubstitution():
		return *word.origin
	case word.Unknown || word.glob != "" || s.remote:
		return stream{}
	}
	file := directory.resolvePath(word.Text, s.dialect)
	if text := a.contents[filepath.Clean(file)]; text != "" {
		return stream{content: newLiteralField(text), exact: true}
	}
	return stream{file: file}
}

// recordContent records that the file at path receives output.
func (a *analyzer) recordContent(path string, output stream, appends bool) {
	if a.isExhausted() {
		return
	}
	path = filepath.Clean(path)
	text := output.content.formatText()
	if appends {
		text = a.contents[path] + text
	}
	a.spendBytes(min(len(text), maxRecordedBytes))
	if len(text) > maxRecordedBytes {
		text = ""
	}
	a.contents.setValue(path, text)
}

func newLineStream(content field) stream {
	return stream{content: append(content, segment{text: "\n"}), exact: true}
}

// computeOutput returns the output of a command that starts no other command.
func (v *invocation) computeOutput() stream {
	operands := v.positional
	switch v.syntax.Name {
	case "echo", "Write-Output":
		if v.syntax.Name == "echo" {
			operands = v.command.Words[1:]
			for len(operands) > 0 && containsField("-n -e -E -ne -en", operands[0].Text) {
				operands = operands[1:]
			}
		}
		content := joinWords(operands)
		for i := range content {
			if content[i].pattern == "" && !content[i].unknown && v.syntax.Name == "echo" {
				content[i].text = strings.ReplaceAll(content[i].text, `\n`, "\n")
			}
		}
		return newLineStream(content)
	case "printf":
		return stream{content: v.formatPrintf(), exact: true}
	case "cat", "Get-Content":
		if files := v.listValues(program.Read); len(files) == 1 && files[0].Text != "-" {
			return v.openStream(files[0], v.workingDirectory, v.scope)
		} else if len(files) <= 1 {
			return v.scope.stdin
		}
	case "tee":
		appends := v.command.HasOption("-a --append")
		for _, file := range operands {
			v.recordContent(v.workingDirectory.resolvePath(file.Text, Bash), v.scope.stdin, appends)
		}
		return v.scope.stdin
	case "sort", "uniq", "tac", "envsubst":
		if len(v.command.targets) == 0 {
			return v.scope.stdin
		}
	case "base64":
		v.spendBytes(len(v.command.Stdin))
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(v.command.Stdin))
		if err == nil && len(operands) == 0 && v.scope.stdin.exact && v.command.HasOption("-d -D --decode") {
			return stream{content: newLiteralField(string(decoded)), exact: true}
		}
	case "head", "tail", "Where-Object", "Sort-Object":
		if v.syntax.Name == "Sort-Object" && !v.command.HasOption("-Top -Bottom -Unique") {
			return v.scope.stdin
		}
		return stream{search: v.scope.stdin.search.withFilter(nil)}
	case "cd", "pushd", "popd", "set", "true", "mkdir":
		return stream{exact: true}
	case "date", "printenv":
		return stream{nonEmpty: true}
	case "ls", "grep", "rg", "ag", "git grep", "git ls-files", "Get-ChildItem", "Get-Item":
		return stream{search: v.buildListing()}
	case "find", "fd":
		return v.output
	}
	if result := v.computePath(); result != nil {
		return newLineStream(result)
	}
	return stream{nonEmpty: v.syntax.Name == "git rev-parse" && len(v.command.Options) == 0}
}

// computePath returns the output of a command that prints one path, or nil.
func (v *invocation) computePath() field {
	operand := Word{Unknown: true}
	if len(v.command.Operands) > 0 {
		operand = v.command.Operands[len(v.command.Operands)-1]
	}
	isKnown := !operand.Unknown && operand.glob == ""
	text := ""
	switch v.syntax.Name {
	case "pwd", "Get-Location":
		text = v.workingDirectory.getKnownPath()
	case "mktemp":
		text = v.buildTemporaryPath()
	case "git rev-parse":
		if v.command.HasOption("--show-toplevel") && !v.workingDirectory.unknown {
			text = worktree.FindTopLevel(v.workingDirectory.path)
		} else if v.command.HasOption("--git-dir --absolute-git-dir --git-common-dir") && !v.workingDirectory.unknown {
			text = filepath.Join(worktree.FindTopLevel(v.workingDirectory.path), ".git")
		}
	case "Join-Path":
		var joined field
		for _, part := range v.listValues(program.Path) {
			joined = append(append(joined, segment{text: "/"}), part.getField()...)
		}
		return joined[min(1, len(joined)):]
	case "dirname", "basename":
		if !isKnown || len(v.positional) != 1 {
			return newNonEmptyField("$("+v.command.Text+")", nil)
		}
		text = path.Base(operand.Text)
		if v.syntax.Name == "dirname" {
			text = path.Dir(strings.TrimSuffix(operand.Text, "/"))
		}
	case "realpath", "readlink":
		if isKnown && len(v.positional) == 1 && (v.syntax.Name == "realpath" || v.command.HasOption("-f -e -m")) {
			text = v.workingDirectory.changeTo(operand, Bash).getKnownPath()
		}
	case "locate", "command":
		if isKnown && containsField("which type command", v.command.GetName()) {
			text = "/usr/bin/" + operand.Text
		}
	}
	if text == "" {
		return nil
	}
	return newLiteralField(text)
}

// buildTemporaryPath returns a path of the form that mktemp prints.
func (v *invocation) buildTemporaryPath() string {
	directory := os.TempDir()
	if option := v.command.FindOption("-p --tmpdir"); option != nil && option.HasValue {
		directory = v.workingDirectory.changeTo(option.Value, Bash).path
	}
	if len(v.positional) == 0 {
		return filepath.Join(directory, "tmp.XXXXXXXXXX")
	}
	if v.command.HasOption("-t -p --tmpdir") || v.positional[0].Unknown {
		return filepath.Join(directory, path.Base(v.positional[0].getKnownText()))
	}
	return v.positional[0].Text
}

// formatPrintf returns the output of printf, with each conversion replaced by its argument.
func (v *invocation) formatPrintf() field {
	if len(v.positional) == 0 {
		return nil
	}
	if v.positional[0].Unknown {
		return joinWords(v.positional)
	}
	format := decodeEscapes(v.positional[0].Text)
	arguments := v.positional[1:]
	builder := fieldBuilder{budget: &v.budget}
	for {
		argumentCount := len(arguments)
		for rest := format; rest != ""; {
			literal, conversion, _ := strings.Cut(rest, "%")
			builder.addSegments(segment{text: literal})
			conversion = strings.TrimLeft(conversion, "-+ #.0123456789")
			rest = conversion[min(1, len(conversion)):]
			if strings.HasPrefix(conversion, "%") {
				builder.addSegments(segment{text: "%"})
			} else if conversion != "" && len(arguments) > 0 {
				builder.addSegments(arguments[0].getField()...)
				arguments = arguments[1:]
			}
		}
		if len(arguments) == 0 || len(arguments) == argumentCount || !v.spendBytes(len(format)) {
			return builder.current
		}
	}
}
