package runner

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"hookify/internal/fsutil"
)

// maxVariableSize is below the size limit of one environment variable: 128 KiB on Linux, 32,767 characters on Windows.
const maxVariableSize = 30_000

// nodeLoader removes the byte order mark, after which node rejects the shebang of a CommonJS file as a syntax error.
const nodeLoader = `{
	const m = require("module"), compile = m.prototype._compile;
	m.prototype._compile = function (s, ...rest) { return compile.call(this, s.replace(/^\uFEFF/, ""), ...rest) };
	m.runMain();
}`

func needsNormalization(head string) bool {
	return strings.Contains(head, "\r\n") || strings.Contains(head, "\r") && !strings.Contains(head, "\n") ||
		strings.HasPrefix(head, "\uFEFF") || isUTF16(head)
}

func isUTF16(head string) bool {
	return strings.HasPrefix(head, "\xff\xfe") || strings.HasPrefix(head, "\xfe\xff")
}

// newNormalizedShellCommand passes the normalized source of file in variables, which the shell unsets before the first
// line. Line numbers and $0 are those of file. BASH_SOURCE is read-only, so the source reads another variable instead.
func newNormalizedShellCommand(interpreter []string, file string) (Command, error) {
	source, err := fsutil.ReadText(file)
	if err != nil {
		return Command{}, err
	}
	var command Command
	var names, values string
	source = strings.ReplaceAll(wrapSourceOperands(source), "BASH_SOURCE", "HOOKIFY_SOURCE")
	for source != "" {
		size := min(len(source), maxVariableSize)
		for size < len(source) && size > maxVariableSize-utf8.UTFMax && !utf8.RuneStart(source[size]) {
			size--
		}
		name := "HOOKIFY_SCRIPT_" + strconv.Itoa(len(command.Env))
		command.Env = append(command.Env, name+"="+source[:size])
		source = source[size:]
		names += " " + name
		values += "$" + name
	}
	interpreter = slices.DeleteFunc(interpreter, func(word string) bool { return word == "-" || word == "--" })
	loader := `eval "unset` + names + ` HOOKIFY_SOURCE; HOOKIFY_SOURCE=\$0; ` + values + `"`
	command.Argv = slices.Concat(interpreter, []string{"-c", loader, file})
	return command, nil
}
