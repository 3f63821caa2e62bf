package analysis

import (
	"slices"
	"strings"

	"hookify/internal/analysis/program"
)

// arguments is the result of parsing the words of a command by its entry in the program table.
type arguments struct {
	syntax  program.Syntax
	effects program.Effect
	roles   program.OperandRoles

	values     []argument // option values that have a role, followed by positional
	positional []Word     // operands, except subcommands and rest
	// separatorIndex is the number of positional operands before "--", or -1 if there is none.
	separatorIndex int

	rest     []Word // the arguments of a role that consumes all remaining ones
	restRole program.Role
}

// An argument is an operand or an option value, with its role.
type argument struct {
	Word
	role     program.Role
	isOption bool
}

// An argumentParser fills in Command.Options, Command.Operands and arguments.
type argumentParser struct {
	arguments
	programs *program.Cache
	command  *Command
	words    []Word // not yet consumed

	operandRoles   string // Program.Operands, or its replacement by an option
	optionsEnded   bool
	afterAmbiguous bool // the previous word is an option that may take a value
	isForeign      bool // the remaining words belong to another program
}

func (a *analyzer) parseArguments(command *Command, syntax program.Syntax) arguments {
	p := argumentParser{programs: &a.programs, command: command, words: command.Words[1:]}
	p.separatorIndex = -1
	command.Operands = make([]Word, 0, len(p.words))
	p.setSyntax(syntax)
	for len(p.words) > 0 {
		p.parseWord()
	}
	slotCount := 0
	for i, word := range p.positional {
		if !word.continuesList || i == 0 {
			slotCount++
		}
	}
	slot := -1
	p.values = slices.Grow(p.values, len(p.positional))
	for _, word := range p.positional {
		if !word.continuesList || slot < 0 {
			slot++
		}
		p.values = append(p.values, argument{Word: word, role: p.roles.GetRole(slot, slotCount)})
	}
	return p.arguments
}

func (p *argumentParser) setSyntax(syntax program.Syntax) {
	p.syntax = syntax
	p.operandRoles = syntax.Operands
	p.roles = program.ParseOperands(p.operandRoles, p.effects)
}

func (p *argumentParser) takeWord() Word {
	word := p.words[0]
	p.words = p.words[1:]
	return word
}

func (p *argumentParser) parseWord() {
	remaining := p.words
	word := p.takeWord()
	isAmbiguous := p.afterAmbiguous
	p.afterAmbiguous = false
	switch {
	case !p.optionsEnded && word.Text == "--":
		p.optionsEnded = true
		if !p.isForeign {
			p.separatorIndex = len(p.positional)
		}
	case !p.optionsEnded && p.isOption(word):
		p.parseOption(word)
	default:
		word.MaybeValue = isAmbiguous || len(p.positional) == 0 && strings.HasPrefix(word.Text, "+") && p.syntax.Has(program.PartialOptions)
		p.command.Operands = append(p.command.Operands, word)
		if !p.isForeign {
			p.parseOperand(word, remaining)
		} else if p.restRole == "" {
			p.positional = append(p.positional, word)
		}
	}
}

// isOption reports whether word is an option. Text such as "-n is bad" is an operand.
func (p *argumentParser) isOption(word Word) bool {
	text := word.getKnownPrefix()
	if strings.HasPrefix(text, "+") && p.syntax.Language == program.Shell && !p.isForeign {
		return true
	}
	if len(word.Text) < 2 || !strings.HasPrefix(text, "-") {
		return false
	}
	name, _, _ := strings.Cut(text, "=")
	space := strings.IndexAny(name, whitespace)
	return space < 0 || space > 2 && name[1] != '-'
}

// parseOperand processes word, which is the first element of remaining.
func (p *argumentParser) parseOperand(word Word, remaining []Word) {
	if p.syntax.HasSubcommands && p.hasOnlyAmbiguousOperands() && p.separatorIndex < 0 {
		if subcommand, ok := p.programs.LookupSubcommand(p.syntax, word.Text); ok {
			p.positional = nil
			p.setSyntax(subcommand)
			return
		}
	}
	name, _, hasValue := strings.Cut(word.getKnownPrefix(), "=")
	if hasValue && name != "" && !strings.HasPrefix(name, "-") {
		if p.syntax.Has(program.Assigns) {
			p.values = append(p.values, argument{Word: word, role: assignmentRole})
			return
		}
		if option, ok := p.syntax.LookupOption(name); ok {
			p.values = append(p.values, argument{Word: word.cutPrefix(len(name) + 1), role: option.Role, isOption: true})
			return
		}
	}
	role := p.roles.GetRestRole(len(p.positional), p.separatorIndex >= 0)
	if role != "" && word.Text == "-" && p.syntax.Has(program.Assigns) {
		return // env -
	}
	if role != "" {
		p.startRest(role, remaining)
		p.rest[0].MaybeValue = word.MaybeValue
		return
	}
	if word.Text != "" || p.effects&program.InPlace == 0 { // the empty suffix of BSD sed -i ''
		p.positional = append(slices.Grow(p.positional, len(remaining)), word)
	}
	if p.syntax.Has(program.OptionsFirst) {
		p.isForeign = p.syntax.Language != "" && p.syntax.Language != program.Shell && p.syntax.Language != program.Awk
		p.optionsEnded = p.optionsEnded || !p.isForeign
	}
}

// assignmentRole is the role of a NAME=VALUE operand of a program with the trait Assigns.
const assignmentRole program.Role = "assignment"

func (p *argumentParser) hasOnlyAmbiguousOperands() bool {
	const maxAmbiguousCount = 8
	isCertain := func(word Word) bool { return !word.MaybeValue && !word.optional }
	return len(p.positional) <= maxAmbiguousCount && !slices.ContainsFunc(p.positional, isCertain)
}

// startRest gives words to role. They are still parsed, without the table, so that a pattern can name their options.
func (p *argumentParser) startRest(role program.Role, words []Word) {
	p.restRole = role
	p.rest = slices.Clone(words)
	p.isForeign = true
	p.optionsEnded = false
}

func (p *argumentParser) parseOption(word Word) {
	text := word.getKnownPrefix()
	if strings.HasPrefix(text, "+") {
		text = "-" + text[1:]
	}
	separator := "="
	if p.syntax.Has(program.Cmdlet) {
		separator = ":"
	}
	name, _, hasValue := strings.Cut(text, separator)
	isWord := strings.HasPrefix(text, "--") || !p.isForeign && p.syntax.Has(program.WordOptions)
	if !p.syntax.IsKnown() || p.isForeign {
		isWord = isWord || len(name) > 2 && strings.Contains(name[2:], "-") && !strings.ContainsAny(name, "/. ")
	}
	if isWord && hasValue {
		p.addOption(name, new(word.cutPrefix(len(name)+1)))
		return
	}
	if isWord || len(text) < 2 {
		p.addOption(name, nil)
		return
	}
	for i := 1; i < len(text); i++ {
		name = "-" + text[i:i+1]
		option, _ := p.lookupOption(name)
		hasRest := i+1 < len(word.Text)
		endsCluster := i+1 == len(text) || !isAlphanumeric(text[i+1]) && !p.listsOption("-"+text[i+1:i+2])
		if hasRest && (option.ValueCount > 0 || endsCluster) {
			if option.ValueCount == 0 && strings.HasPrefix(text[i+1:], "=") {
				i++
			}
			p.addOption(name, new(word.cutPrefix(i+1)))
			return
		}
		p.addOption(name, nil)
	}
}

func isAlphanumeric(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}

func (p *argumentParser) lookupOption(name string) (program.OptionSyntax, bool) {
	if p.isForeign || p.syntax.Has(program.LocalOptions) && !p.hasOnlyAmbiguousOperands() {
		return program.OptionSyntax{}, false
	}
	return p.syntax.LookupOption(name)
}

func (p *argumentParser) listsOption(name string) bool {
	_, ok := p.lookupOption(name)
	return ok
}

// addOption records the option name. If attached is nil, it consumes the values that the option requires.
func (p *argumentParser) addOption(name string, attached *Word) {
	syntax, isListed := p.lookupOption(name)
	if isListed && p.syntax.Has(program.Cmdlet) {
		name = syntax.Name
	}
	option := Option{Name: name, OperandIndex: len(p.command.Operands)}
	remaining := p.words
	switch {
	case attached != nil:
		option.Value = *attached
		option.HasValue = true
		if syntax.Role.ConsumesRest() {
			remaining = append([]Word{*attached}, p.words...)
		}
	case !syntax.IsOptional:
		for range min(syntax.ValueCount, len(p.words)) {
			option.Value = p.takeWord()
			option.HasValue = true
		}
	}
	p.command.Options = append(p.command.Options, option)
	isPartial := !p.syntax.IsKnown() || p.isForeign || p.syntax.Has(program.PartialOptions) ||
		p.syntax.Has(program.LocalOptions) && len(p.positional) > 0
	p.afterAmbiguous = isPartial && !isListed && !option.HasValue
	p.applyEffects(syntax)
	switch {
	case !option.HasValue:
	case syntax.Role.ConsumesRest():
		p.startRest(syntax.Role, remaining)
	case !isListed && p.roles.Repeated == program.Auto && p.restRole == "":
		p.values = append(p.values, argument{Word: option.Value, role: program.Auto, isOption: true})
	case syntax.Role != "":
		p.values = append(p.values, argument{Word: option.Value, role: syntax.Role, isOption: true})
	}
	for option.HasValue && len(p.words) > 0 && p.words[0].continuesList {
		p.values = append(p.values, argument{Word: p.takeWord(), role: syntax.Role, isOption: true})
	}
}

func (p *argumentParser) applyEffects(option program.OptionSyntax) {
	if option.Effects == 0 && option.Operands == "" {
		return
	}
	p.effects |= option.Effects
	if option.Operands != "" {
		p.operandRoles = option.Operands
	}
	p.roles = program.ParseOperands(p.operandRoles, p.effects)
}

func (a *arguments) hasEffect(effects program.Effect) bool { return a.effects&effects != 0 }

// listValues returns the arguments that have role.
func (a *arguments) listValues(role program.Role) (words []Word) {
	for _, value := range a.values {
		if value.role == role {
			words = append(words, value.Word)
		}
	}
	return words
}
