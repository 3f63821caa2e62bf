package analysis

import (
	"slices"
	"strconv"

	"hookify/internal/analysis/program"
	"hookify/internal/fsutil"
)

// applyBuiltin applies a builtin command to the state of the shell.
func (v *invocation) applyBuiltin() {
	switch v.syntax.Name {
	case "cd", "Set-Location":
		v.changeDirectory()
	case "pushd", "Push-Location":
		v.pushed = new(v.shellState)
		v.changeDirectory()
	case "popd", "Pop-Location":
		if v.pushed != nil {
			v.directory = v.pushed.directory
			v.pushed = v.pushed.pushed
		} else {
			v.directory.unknown = true
		}
	case "set":
		v.applyShellOptions()
		if v.separatorIndex >= 0 || len(v.positional) > 0 && v.positional[0].Text != "pipefail" {
			v.variables.setArguments(v.positional)
		}
	case "wait":
		v.hasBackgroundJob = v.hasBackgroundJob && len(v.command.Words) > 1
	case "disown":
		v.call.Detaches = v.call.Detaches || v.hasBackgroundJob
	case "shift":
		v.shiftArguments()
	case "unset":
		for _, name := range v.positional {
			v.variables.setVariable(name.Text)
		}
	case "read":
		v.readVariables()
	case "printf":
		if option := v.command.FindOption("-v"); option != nil {
			v.variables.setVariable(option.Value.Text, value{v.formatPrintf()})
		}
	case "exit", "exec", "trap", "alias":
		v.mayExit = true
	}
}

func (v *invocation) changeDirectory() {
	previous := v.directory
	switch paths := v.listValues(program.Path); {
	case len(paths) == 0 && v.syntax.Name == "cd":
		v.directory = location{path: fsutil.GetHomeDir()}
	case len(paths) == 1 && paths[0].Text == "-" && v.previousDirectory.path != "":
		v.directory = v.previousDirectory
	case len(paths) == 1 && paths[0].Text != "-":
		v.directory = v.directory.changeTo(paths[0], v.scope.dialect)
	default:
		v.directory.unknown = true
	}
	v.previousDirectory = previous
}

// applyShellOptions applies -o pipefail and +o pipefail, as arguments of set or of a shell.
func (v *invocation) applyShellOptions() {
	words := v.command.Words
	for i, word := range words[1:] {
		if word.Text == "pipefail" && words[i].Text != "" {
			v.pipefail = words[i].Text[0] == '-'
		}
	}
}

func (v *invocation) shiftArguments() {
	count := 1
	if len(v.positional) > 0 {
		count, _ = strconv.Atoi(v.positional[0].Text)
	}
	alternatives := slices.Clone(v.lookupVariable(positionalParameters))
	for i, arguments := range alternatives {
		alternatives[i] = arguments[min(max(count, 0), len(arguments)):]
	}
	v.variables.setVariable(positionalParameters, alternatives...)
}

// readVariables assigns the lines of standard input to the variable of read, as alternatives.
func (v *invocation) readVariables() {
	for _, name := range v.positional {
		input := v.scope.stdin
		if len(v.positional) > 1 {
			input = stream{}
		}
		alternatives := mapSlice(v.listItems(input, "\n", "$"+name.Text), func(item field) value { return value{item} })
		v.variables.setVariable(name.Text, alternatives...)
	}
}
