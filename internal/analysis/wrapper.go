package analysis

import (
	"cmp"
	"slices"
	"strings"

	"hookify/internal/analysis/program"
)

// startCommands walks the commands and the code that the command starts.
func (v *invocation) startCommands() {
	if v.hasEffect(program.Inert) {
		return
	}
	if !v.syntax.Has(program.InShell) {
		defer v.enterSubshell()()
		v.directory = v.workingDirectory
	}
	v.prepareScope()
	switch v.syntax.Name {
	case "find":
		v.applyFind()
	case "fd":
		v.applyFd()
	case "xargs", "parallel":
		v.applyXargs()
	case "cmd":
		v.applyCmd()
	case "Start-Process":
		v.applyStartProcess()
	case "git":
		v.applyGitAlias()
	case "hub":
		v.startCommand(append([]Word{{Text: "git"}}, v.command.Words[1:]...))
	case "psql", "sqlite3":
		v.runShellEscapes()
	case "pwsh":
		v.decodePowerShellCommand()
		v.startArguments()
	case "trap":
		if len(v.positional) > 1 {
			v.runScript(v.positional[0], Bash)
		}
	case "alias":
		for _, definition := range v.positional {
			_, text, _ := strings.Cut(definition.Text, "=")
			v.scope.proven = false
			v.runScript(Word{Text: text}, Bash)
		}
	default:
		v.startArguments()
	}
}

// prepareScope applies the traits of the program to the scope of the commands that it starts.
func (v *invocation) prepareScope() {
	s := &v.scope
	s.proven = s.proven && !v.syntax.Has(program.IgnoresStatus) && !v.hasEffect(program.Detach)
	s.managed = s.managed || v.syntax.Has(program.Runner)
	s.noGlob = v.syntax.Name == "noglob"
	if v.syntax.Has(program.Remote) {
		s.remote = true
		v.directory = location{unknown: true}
		isNewContainer := v.syntax.Name == "docker run" || v.syntax.Name == "docker container run"
		s.ephemeral = isNewContainer && v.findOwnOption("-v --volume --mount --volumes-from --device --privileged") == nil
	}
	isDetached := v.hasEffect(program.Detach) || containsField("setsid systemd-run screen Start-Process", v.syntax.Name)
	v.call.Detaches = v.call.Detaches || isDetached && !s.remote
	if v.syntax.Name == "git submodule foreach" || v.syntax.Name == "lerna exec" {
		v.directory = v.directory.changeTo(Word{Text: nonEmptyText}, Bash)
		v.directory.unknown = true
	}
	s.variables = slices.Clip(s.variables)
	for _, assignment := range v.listValues(assignmentRole) {
		name, _, _ := strings.Cut(assignment.Text, "=")
		s.variables = append(s.variables, name)
		v.variables.setVariable(name, value{assignment.cutPrefix(len(name) + 1).getField()})
	}
}

// startArguments walks the commands and the code that the roles of the arguments describe.
func (v *invocation) startArguments() {
	for _, script := range v.listValues(program.Script) {
		leave := v.enterSubshell()
		v.runScript(script, Bash)
		leave()
	}
	v.runInlineCode()
	switch first := v.command.Words[0]; {
	case v.restRole != "":
		v.startRest()
	case v.startedCommand:
	case v.startConfiguredWrapper():
	case strings.HasPrefix(v.command.GetName(), "git-") && !first.Unknown:
		v.startCommand(append([]Word{{Text: "git"}, {Text: v.command.GetName()[len("git-"):]}}, v.command.Words[1:]...))
	case first.optional && first.KnownText == "" && len(v.command.Words) > 1 && !strings.HasPrefix(v.command.Words[1].Text, "-"):
		v.guessCommand(v.command.Words[1:]) // $SUDO rm
	case v.syntax.Has(program.DefaultsToShell) || v.hasEffect(program.StartShell):
		v.runStandardInput(program.Shell)
	}
}

// runShellEscapes walks the lines of the queries that the database client passes to a shell.
func (v *invocation) runShellEscapes() {
	v.scope.proven = false
	for _, query := range v.command.queries {
		for line := range strings.Lines(query) {
			name, script, _ := strings.Cut(strings.TrimSpace(line), " ")
			if containsField(`\! .shell .system`, name) {
				v.runScript(Word{Text: script}, Bash)
			}
		}
	}
	v.command.Wrapper = false
}

func (v *invocation) startRest() {
	words := v.rest
	switch v.restRole {
	case program.Joined:
		dialect := Bash
		if v.syntax.Language == program.PowerShell {
			dialect = PowerShell
		}
		switch {
		case len(words) > 1:
			v.runScript(joinWords(words).buildWord(), dialect)
		case words[0].Text == "-":
			v.runStandardInput(v.syntax.Language)
		default:
			v.runScript(words[0], dialect)
		}
		return
	case program.Command:
		if v.syntax.Name == "repeat" && len(words) > 1 && words[0].Text == "{" {
			words = words[1:]
		}
	case program.Subcommand:
		words = append([]Word{{Text: v.command.Words[0].Text}}, words...)
	case program.Package:
		if version := strings.LastIndexAny(words[0].Text, "@="); version > 0 && !words[0].Unknown {
			renameProgram(&words[0], strings.TrimRight(words[0].Text[:version], "=<>~"))
		}
	}
	v.scope.fixed = v.restRole != program.Command || v.syntax.Has(program.Runner)
	_, isKnown := v.lookupProgram(words[0].Text)
	if words[0].MaybeValue && !isKnown && len(words) > 1 {
		v.guessCommand(words[1:])
	}
	v.startCommand(words)
}

// startConfiguredWrapper starts the command in the arguments if Environment.Wrappers names the program, and reports
// whether it does. The syntax of such a wrapper is unknown: without "--", its first operands may be its own.
func (v *invocation) startConfiguredWrapper() bool {
	const maxOwnOperands = 4
	words := v.cutConfiguredWrapper()
	if len(words) == 0 {
		return false
	}
	var starts []int
	for i, word := range words {
		if word.Text == "--" && i+1 < len(words) {
			starts = []int{i + 1}
			break
		}
		if len(starts) > maxOwnOperands || strings.HasPrefix(word.Text, "-") || strings.Contains(word.getKnownPrefix(), "=") {
			continue
		}
		if _, isKnown := v.lookupProgram(word.Text); isKnown {
			starts = append([]int{i}, starts...)
			break
		}
		starts = append(starts, i)
	}
	for i, start := range starts {
		switch {
		case i > 0:
			v.guessCommand(words[start:])
		case start == len(words)-1 && strings.ContainsAny(words[start].Text, whitespace):
			v.runScript(words[start], Bash)
		default:
			v.startCommand(words[start:])
		}
	}
	return true
}

// cutConfiguredWrapper returns the words after the element of Environment.Wrappers that the command starts with, or nil.
func (v *invocation) cutConfiguredWrapper() []Word {
	words := v.command.Words
	for _, wrapper := range v.wrappers {
		names := strings.Fields(wrapper)
		if len(names) == 0 || len(names) > len(words) || GetProgramName(names[0]) != v.command.GetName() {
			continue
		}
		if slices.Equal(names[1:], listTexts(words[1:len(names)])) {
			return words[len(names):]
		}
	}
	return nil
}

// startCommand runs words as a command that this one starts.
func (v *invocation) startCommand(words []Word) {
	v.startCommandWithText(words, v.formatWords(words))
}

func (v *invocation) startCommandWithText(words []Word, text string) {
	if len(words) == 0 {
		return
	}
	v.command.Wrapper = true
	v.startedCommand = true
	command := &Command{Words: make([]Word, len(words)), Text: text, Module: v.restRole == program.Module}
	for i, word := range words {
		word.MaybeValue = false
		command.Words[i] = v.replacePlaceholder(word, v.scope.placeholder)
	}
	s := v.scope
	s.nested = false
	v.output = v.runCommand(command, s)
}

// guessCommand runs words as a command that this one may start.
func (v *invocation) guessCommand(words []Word) {
	saved := v.scope
	defer v.enterSubshell()()
	v.scope.guessed = true
	v.scope.proven = false
	v.startCommand(words)
	v.scope = saved
}

// formatWords returns the source text of words.
func (a *analyzer) formatWords(words []Word) string {
	if len(words) == 0 {
		return ""
	}
	first, last := words[0].source, words[len(words)-1].source
	if first.end > 0 && first.start < last.end && int(last.end) <= len(a.call.Text) {
		return a.call.Text[first.start:last.end]
	}
	text := strings.Join(listTexts(words), " ")
	a.spendBytes(len(text))
	return text
}

// runScript walks the value of word as code in dialect.
func (v *invocation) runScript(word Word, dialect Dialect) {
	v.command.Wrapper = true
	v.startedCommand = true
	s := v.scope
	s.source = word.Text
	s.dialect = dialect
	s.offset = -1
	s.nested = true
	s.guessed = s.guessed || word.Unknown
	if word.source.end > 0 && int(word.source.end) <= len(v.call.Text) {
		written := v.call.Text[word.source.start:word.source.end]
		if len(written) == len(word.Text)+2 && (written[0] == '\'' || written[0] == '"') && written[1:len(written)-1] == word.Text {
			s.offset = int(word.source.start) + 1
		}
	}
	if word.Unknown && word.origin != nil && s.placeholder == nil {
		s.placeholder = &placeholder{text: word.Text[len(word.Prefix) : len(word.Text)-len(word.Suffix)], value: word.getField()[1:2]}
	}
	v.output = v.walkSource(s)
}

// applyXargs starts the command of xargs or parallel with the items of its input.
func (v *invocation) applyXargs() {
	words := v.rest
	input := v.scope.stdin
	if files := v.listValues(program.Read); len(files) > 0 {
		input = v.openStream(files[0], v.workingDirectory, v.scope)
	}
	v.scope.stdin = stream{connected: true}
	marker := ""
	if option := v.findOwnOption("-I -J -i --replace"); option != nil {
		marker = "{}"
		if option.HasValue {
			marker = option.Value.Text
		}
	}
	var items []field
	isParallel := v.syntax.Name == "parallel"
	switch end := slices.IndexFunc(words, func(word Word) bool { return word.Text == ":::" }); {
	case isParallel && end >= 0:
		items = mapSlice(words[end+1:], Word.getField)
		words = words[:end]
	case isParallel || marker != "" || v.findOwnOption("-0 --null -d --delimiter") != nil:
		items = v.listItems(input, "\n", marker)
	default:
		items = v.listItems(input, whitespace, marker)
	}
	if isParallel && len(words) == 0 { // each item is a command line
		words = []Word{{Text: "{}"}}
	}
	if isParallel && slices.ContainsFunc(words, func(word Word) bool { return strings.Contains(word.Text, "{}") }) {
		marker = "{}"
	}
	if len(words) == 0 {
		return
	}
	startItemCommand := func(arguments []Word) {
		if isParallel && strings.ContainsAny(arguments[0].Text, whitespace) {
			v.runScript(joinWords(arguments).buildWord(), Bash)
		} else {
			v.startCommandWithText(arguments, v.formatWords(words))
		}
	}
	if marker == "" {
		startItemCommand(slices.Concat(words, mapSlice(items, field.buildWord)))
		return
	}
	for _, item := range items {
		if isParallel && len(words) == 1 && words[0].Text == marker {
			v.runScript(item.buildWord(), Bash)
			continue
		}
		v.scope.placeholder = &placeholder{text: marker, value: item}
		startItemCommand(words)
	}
}

// listItems returns the items of input. If they are not all known, one unknown item, written as marker, stands for them.
func (a *analyzer) listItems(input stream, separators, marker string) []field {
	items := a.splitField(input.content, separators)
	if !input.exact || len(items) == 0 {
		items = append(items, newNonEmptyField(cmp.Or(marker, "{}"), &stream{search: input.search}))
	}
	return items
}

// findOwnOption returns the first option with one of names that precedes the operands, other than subcommands, or nil.
func (v *invocation) findOwnOption(names string) *Option {
	for i, option := range v.command.Options {
		if option.OperandIndex <= strings.Count(v.syntax.Name, " ") && containsField(names, option.Name) {
			return &v.command.Options[i]
		}
	}
	return nil
}
