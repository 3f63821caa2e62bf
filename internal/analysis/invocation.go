package analysis

import (
	"slices"
	"strings"

	"hookify/internal/analysis/program"
)

// An invocation is the state of the analysis of one Command.
type invocation struct {
	*analyzer
	arguments
	command *Command

	scope            scope      // of the commands that it starts
	workingDirectory location   // after options such as git -C
	filter           nameFilter // for the contents of directory operands
	output           stream
	isLiteralPath    bool // a cmdlet does not expand wildcards
	mayWrite         bool // it writes a file, which Command.targets may lack because its name is unknown
	isImpure         bool // it runs code that is not analyzed
	startedCommand   bool
}

// runCommand records command, applies it to the state of the shell, walks the commands that it starts, and returns
// its output.
func (a *analyzer) runCommand(command *Command, s scope) stream {
	definition := a.functions[command.GetName()]
	if s.isolated || s.parent != nil && !s.nested {
		definition = nil // a wrapper starts a program, not a function
	}
	a.initializeCommand(command, s)
	command.Guessed = s.guessed || definition != nil
	if len(command.Words) == 0 {
		command.readOnly = len(command.Outputs) == 0
		command.complete = true
		return stream{}
	}
	s.depth++
	if !s.isolated && (!a.spendWords(len(command.Words)+len(s.variables)) || !a.checkDepth(s.depth)) {
		return stream{}
	}
	v := &invocation{analyzer: a, command: command, scope: s, workingDirectory: a.directory}
	v.scope.parent = command
	v.scope.fixed = false
	v.arguments = a.parseArguments(command, a.lookupSyntax(command, s))
	if definition != nil {
		return a.callFunction(definition, command.Words[1:], s)
	}
	v.applyArguments()
	v.finishCommand(s)
	return v.output
}

// initializeCommand appends command to the call, with the properties that it inherits from s.
func (a *analyzer) initializeCommand(command *Command, s scope) {
	command.Directory = a.directory.getKnownPath()
	command.Variables = s.variables
	if a.variables.alternatives["PATH"] != nil && !slices.Contains(s.variables, "PATH") {
		command.Variables = append(slices.Clip(s.variables), "PATH")
	}
	command.Parent = s.parent
	command.Proven = s.proven && !a.mayExit
	command.Remote = s.remote
	command.fixed = s.fixed
	command.ephemeral = s.ephemeral
	command.repository = a.directory.path
	command.switches = a.switches
	command.expander = a.call.expander
	if len(s.stdin.content) > 0 {
		command.Stdin = s.stdin.content.formatText()
		if len(s.stdin.content) > 1 {
			a.spendBytes(len(command.Stdin))
		}
	}
	if s.noGlob {
		for i := range command.Words {
			command.Words[i].glob = ""
		}
	}
	a.call.Commands = append(a.call.Commands, command)
}

// lookupSyntax returns the table entry of command. In PowerShell it replaces an alias with the name of the cmdlet.
func (a *analyzer) lookupSyntax(command *Command, s scope) program.Syntax {
	first := &command.Words[0]
	name := command.GetName()
	if s.dialect == PowerShell && (s.parent == nil || s.nested) {
		if syntax, ok := program.LookupCmdlet(first.Text); ok {
			renameProgram(first, program.GetCmdletName(syntax, first.Text))
			return syntax
		}
		if !first.Unknown && !strings.ContainsAny(first.Text, `/\-`) {
			name = strings.ToLower(name)
		}
	}
	if containsField("$SHELL ${SHELL} $BASH ${BASH}", first.Text) || strings.HasPrefix(first.Text, "${SHELL:-") {
		name = "sh"
	}
	syntax, _ := a.lookupProgram(name)
	return syntax
}

func renameProgram(word *Word, name string) {
	if word.Text != name {
		word.Written = word.Text
		word.Text = name
	}
}

// applyArguments determines the effects of the command from the roles of its arguments.
func (v *invocation) applyArguments() {
	for _, word := range v.listValues(program.Directory) {
		v.workingDirectory = v.workingDirectory.changeTo(word, v.scope.dialect)
	}
	v.command.Directory = v.workingDirectory.getKnownPath()
	v.command.repository = v.workingDirectory.path
	v.command.Managed = v.scope.managed && (!v.syntax.IsKnown() || v.syntax.Has(program.Packaged))
	if v.syntax.Has(program.ReadsQueries) {
		v.addQueryInputs()
	}
	if v.hasHelpOption() {
		v.effects |= program.Inert
		return
	}
	v.applyFileProgram()
	v.addFileTargets()
	if v.scope.isolated {
		return
	}
	v.applyGitSwitch()
	v.startCommands()
	v.applyBuiltin()
	if v.scope.captured && !v.startedCommand {
		v.output = v.computeOutput()
	}
}

// addQueryInputs adds standard input, and each input file whose content the command line determines, to the queries.
func (v *invocation) addQueryInputs() {
	if v.command.Stdin != "" {
		v.command.queries = append(v.command.queries, v.command.Stdin)
	}
	for _, file := range v.listValues(program.Read) {
		if text := v.openStream(file, v.workingDirectory, v.scope).content.formatText(); text != "" && v.spendBytes(len(text)) {
			v.command.queries = append(v.command.queries, text)
		}
	}
}

// usesMemoryDatabase reports whether the command opens an in-memory database, so that its queries change no stored data.
func (v *invocation) usesMemoryDatabase() bool {
	if v.syntax.Language == program.Python {
		code := v.command.Text + v.command.Stdin
		return strings.Count(code, ":memory:") >= max(1, strings.Count(code, "connect("))
	}
	return len(v.positional) > 0 && v.positional[0].Text == ":memory:" && !strings.Contains(strings.ToLower(strings.Join(v.command.queries, "")), "attach")
}

// hasHelpOption reports whether the command only prints its usage or version.
func (v *invocation) hasHelpOption() bool {
	isHelp := func(option Option) bool { return option.Name == "--help" || option.Name == "--version" }
	return len(v.positional)+len(v.rest)+len(v.values) == 0 && slices.ContainsFunc(v.command.Options, isHelp)
}

// finishCommand sets the properties that depend on all effects of the command, which runs in the scope s.
func (v *invocation) finishCommand(s scope) {
	command := v.command
	if len(command.queries) > 0 && v.usesMemoryDatabase() {
		command.queries = nil
	}
	first := command.Words[0].Text
	isSystemProgram := !strings.ContainsAny(first, `/\`) || strings.HasPrefix(first, "/bin/") || strings.HasPrefix(first, "/usr/bin/")
	isPure := v.syntax.Has(program.Pure) && isSystemProgram && !v.isImpure && !v.hasEffect(program.Impure) && !command.Interactive
	command.readOnly = isPure && !v.mayWrite && len(command.Outputs) == 0
	isRelevant := len(command.targets) > 0 || s.stdin.connected || containsField("echo printf cd true", v.syntax.Name)
	command.complete = isPure && isRelevant && !command.Wrapper && !command.Guessed && !command.Remote &&
		!v.workingDirectory.unknown && !HasUnknownWord(command.Words)
}
