package analysis

import (
	"slices"
	"strings"

	"hookify/internal/analysis/inline"
	"hookify/internal/analysis/program"
)

// runInlineCode analyzes the code of an interpreter: its arguments with the role Code, a script that the command line
// has written, or standard input.
func (v *invocation) runInlineCode() {
	language := v.syntax.Language
	if language == "" || v.restRole != "" {
		return
	}
	if code := v.listValues(program.Code); len(code) > 0 {
		word := code[0]
		if len(code) > 1 {
			word = Word{Text: strings.Join(listTexts(code), "\n")}
		}
		v.runCode(language, word)
		return
	}
	sources := v.listValues(program.Source)
	readsStdin := len(sources) == 0 && slices.Contains(v.roles.Leading, program.Source) && !v.command.HasOption("--version")
	switch {
	case readsStdin, v.syntax.Name == "sh" && v.command.HasOption("-s"), v.syntax.Name == "Invoke-Expression",
		len(sources) > 0 && containsField("- /dev/stdin /dev/fd/0", sources[0].Text):
		v.runStandardInput(language)
	case len(sources) > 0:
		v.runStream(language, v.openStream(sources[0], v.workingDirectory, v.scope))
	default:
		v.isImpure = true
	}
}

// runStandardInput analyzes standard input as code. Without a pipe or a redirection, the interpreter is interactive.
func (v *invocation) runStandardInput(language program.Language) {
	input := v.scope.stdin
	v.command.Interactive = !input.connected
	v.scope.stdin = stream{connected: true}
	v.runStream(language, input)
}

func (v *invocation) runStream(language program.Language, input stream) {
	v.isImpure = v.isImpure || !input.exact
	if len(input.content) > 0 {
		v.scope.proven = false
		v.runCode(language, input.content.buildWord())
	}
}

func (v *invocation) runCode(language program.Language, code Word) {
	var arguments []Word
	for _, value := range v.values {
		if !value.isOption && value.role != program.Code && value.role != program.Source {
			arguments = append(arguments, value.Word)
		}
	}
	switch language {
	case program.Shell:
		if !v.syntax.Has(program.InShell) {
			v.pipefail = false
			v.applyShellOptions()
			if v.syntax.Name == "sh" && v.command.HasOption("-c") && len(arguments) > 0 {
				v.variables.setVariable("0", value{arguments[0].getField()})
				arguments = arguments[1:]
			}
			v.variables.setArguments(arguments)
		}
		v.runScript(code, Bash)
	case program.PowerShell:
		v.runScript(code, PowerShell)
	default:
		v.isImpure = v.isImpure || code.Unknown
		if !v.spendBytes(len(code.Text)) {
			return
		}
		v.scope.proven = false
		v.scope.stdin = stream{connected: true}
		v.filter = nameFilter{}
		for _, operation := range inline.ListOperations(language, code.Text, listTexts(arguments)) {
			v.applyOperation(operation)
		}
		v.command.Wrapper = false
	}
}

// applyOperation adds the targets of one operation of inline code, or walks the command that it starts.
func (v *invocation) applyOperation(operation inline.Operation) {
	v.effects = 0
	if operation.Recursive {
		v.effects = program.Recurse
	}
	directory := v.workingDirectory
	var scripts, command []Word
	var sources []Target
	for _, value := range operation.Arguments {
		if !v.spendWords(1) || !v.spendBytes(len(value.Text)) {
			return
		}
		word := convertInlineText(value.Text)
		if value.IsGlob {
			word = word.withActiveWildcards(Bash)
		}
		switch value.Role {
		case program.Directory:
			directory = directory.changeTo(word, Bash)
		case program.Script:
			scripts = append(scripts, word)
		case program.Command:
			command = append(command, word)
		case program.Target:
			v.addDestination(argument{Word: word, role: value.Role}, sources)
		default:
			sources = append(sources, v.addRoleTargets(argument{Word: word, role: value.Role})...)
		}
	}
	if len(scripts)+len(command) == 0 {
		v.workingDirectory = directory
		return
	}
	defer v.enterSubshell()()
	v.isImpure = true
	v.directory = directory
	v.scope.managed = false
	v.variables.setVariable(inlineUnknownName, value{newNonEmptyField("$"+inlineUnknownName, nil)})
	for _, script := range scripts {
		if script.KnownText != nonEmptyText {
			v.runScript(script, Bash)
		}
	}
	v.startCommand(command)
}

// inlineUnknownName is the shell variable that represents inline.UnknownText.
const inlineUnknownName = "unknown"

func convertInlineText(text string) Word {
	var converted field
	for i, part := range strings.Split(text, inline.UnknownText) {
		if i > 0 {
			converted = append(converted, newNonEmptyField("${"+inlineUnknownName+"}", nil)...)
		}
		converted = append(converted, segment{text: part})
	}
	return converted.buildWord()
}
