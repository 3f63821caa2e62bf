package program

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A Syntax is a table entry together with what it inherits. The zero Syntax describes an unknown program.
type Syntax struct {
	Program

	// Name identifies the entry by the first alias of each word: "git clean".
	Name           string
	HasSubcommands bool

	words       []string   // the program and subcommands as the command spells them
	inherited   string     // Options of the parent entries, nearest first
	descendants []*Program // the entries of its subcommands, at any depth
}

// An OptionSyntax is one parsed element of Program.Options.
type OptionSyntax struct {
	Name       string // the first alias
	ValueCount int
	IsOptional bool // the value must be attached
	Role       Role
	Effects    Effect
	Operands   string // replaces Program.Operands if not empty
}

func iterateTable() iter.Seq[*Program] {
	return func(yield func(*Program) bool) {
		for _, group := range [...][]Program{
			filePrograms[:], textPrograms[:], gitPrograms[:], wrapperPrograms[:], interpreterPrograms[:], packagePrograms[:],
			formatterPrograms[:], networkPrograms[:], containerPrograms[:], infrastructurePrograms[:],
		} {
			for i := range group {
				if !yield(&group[i]) {
					return
				}
			}
		}
	}
}

// Lookup returns the syntax of the program name, and whether the table has it.
func Lookup(name string) (Syntax, bool) { return Syntax{}.LookupSubcommand(name) }

// LookupCmdlet returns the syntax of the PowerShell cmdlet that has name as its name or alias.
func LookupCmdlet(name string) (Syntax, bool) {
	for _, entry := range &cmdlets {
		for alias := range strings.SplitSeq(entry.Names, "|") {
			if strings.EqualFold(alias, name) {
				entry.Traits |= Cmdlet | WordOptions
				return Syntax{Program: entry, Name: getCanonicalName(entry.Names), inherited: commonParameters}, true
			}
		}
	}
	return Syntax{}, false
}

// GetCmdletName returns the full name of the cmdlet that syntax describes under the name or alias written. In
// Program.Names each full name, which contains a hyphen, precedes its aliases.
func GetCmdletName(syntax Syntax, written string) string {
	name := written
	for alias := range strings.SplitSeq(syntax.Names, "|") {
		if strings.Contains(alias, "-") {
			name = alias
		}
		if strings.EqualFold(alias, written) {
			break
		}
	}
	return name
}

// LookupSubcommand returns the syntax of the subcommand name, and whether the table has it.
func (s Syntax) LookupSubcommand(name string) (Syntax, bool) {
	stem := cmp.Or(strings.TrimRight(name, "0123456789."), name)
	found := Syntax{words: append(slices.Clip(s.words), name)}
	candidates := iterateTable()
	if s.IsKnown() {
		candidates = slices.Values(s.descendants)
	}
	for entry := range candidates {
		if !strings.Contains(entry.Names, stem) {
			continue
		}
		rest, ok := cutNames(entry.Names, found.words)
		if ok && rest != "" {
			found.HasSubcommands = true
			found.descendants = append(found.descendants, entry)
		} else if ok && found.Names == "" {
			found.Program = *entry
		}
	}
	if found.Names == "" {
		return Syntax{}, false
	}
	found.Name = getCanonicalName(found.Names)
	found.Traits |= s.Traits & inheritedTraits
	found.inherited = s.inherited
	if !s.Has(LocalOptions) && s.Options != "" {
		found.inherited = s.Options + " " + s.inherited
	}
	return found, true
}

// A Cache stores the results of lookups, each of which scans the table. The zero Cache is empty.
type Cache struct{ results map[string]Syntax }

// LookupSubcommand returns parent.LookupSubcommand(name). With the zero Syntax as parent, it looks up a program.
func (c *Cache) LookupSubcommand(parent Syntax, name string) (Syntax, bool) {
	const maxNameLength = 64
	if len(name) > maxNameLength {
		return Syntax{}, false
	}
	key := strings.Join(parent.words, " ") + "\x00" + name
	result, isCached := c.results[key]
	if !isCached {
		if c.results == nil {
			c.results = map[string]Syntax{}
		}
		result, _ = parent.LookupSubcommand(name)
		c.results[key] = result
	}
	return result, result.IsKnown()
}

// cutNames returns names without its leading elements, if each has the corresponding element of words as an alias.
func cutNames(names string, words []string) (rest string, ok bool) {
	for _, word := range words {
		var aliases string
		aliases, names, _ = strings.Cut(names, " ")
		if !hasAlias(aliases, word) {
			return "", false
		}
	}
	return names, true
}

func hasAlias(aliases, word string) bool {
	for alias := range strings.SplitSeq(aliases, "|") {
		stem, isVersioned := strings.CutSuffix(alias, "#")
		if alias == word || isVersioned && stem == strings.TrimRight(word, "0123456789.") {
			return word != ""
		}
	}
	return false
}

func getCanonicalName(names string) string {
	words := strings.Fields(names)
	for i, aliases := range words {
		first, _, _ := strings.Cut(aliases, "|")
		words[i] = strings.TrimSuffix(first, "#")
	}
	return strings.Join(words, " ")
}

// IsKnown reports whether the syntax comes from the table.
func (s *Syntax) IsKnown() bool { return s.Names != "" }

// Has reports whether the program has any of traits.
func (s *Syntax) Has(traits Trait) bool { return s.Traits&traits != 0 }

// LookupOption returns the syntax of the option name, which may be an abbreviation, and whether the entry lists it.
func (s *Syntax) LookupOption(name string) (OptionSyntax, bool) {
	if s.Has(Cmdlet) {
		if option, ok := s.findOption("", func(alias string) bool { return strings.EqualFold(alias, name) }); ok {
			return option, true
		}
		return s.findOption("", func(alias string) bool { return len(alias) > len(name) && strings.EqualFold(alias[:len(name)], name) })
	}
	option, ok := s.findOption(name, func(alias string) bool { return alias == name })
	if ok || s.Has(PartialOptions|WordOptions) || !strings.HasPrefix(name, "--") {
		return option, ok
	}
	return s.findOption(name, func(alias string) bool { return IsAbbreviation(name, alias) })
}

// findOption returns the first option that has an alias for which matches is true. Such an alias must contain substring.
func (s *Syntax) findOption(substring string, matches func(alias string) bool) (OptionSyntax, bool) {
	for _, options := range [...]string{s.Options, s.inherited} {
		if !strings.Contains(options, substring) {
			continue
		}
		for element := range strings.SplitSeq(options, " ") {
			if !strings.Contains(element, substring) {
				continue
			}
			for alias := range strings.SplitSeq(getAliases(element), "|") {
				if matches(alias) {
					return parseOption(element), true
				}
			}
		}
	}
	return OptionSyntax{}, false
}

// getAliases returns the names at the start of an element of Program.Options.
func getAliases(element string) string {
	if end := strings.IndexAny(element, "?=:"); end >= 0 {
		return element[:end]
	}
	return element
}

func parseOption(element string) OptionSyntax {
	aliases := getAliases(element)
	value, effects, _ := strings.Cut(element[len(aliases):], ":")
	option := OptionSyntax{
		ValueCount: strings.Count(value, "="), IsOptional: strings.HasPrefix(value, "?"), Role: Role(strings.TrimLeft(value, "?=")),
	}
	option.Name, _, _ = strings.Cut(aliases, "|")
	for name := range strings.SplitSeq(effects, "+") {
		if strings.HasPrefix(name, "(") {
			option.Operands = strings.ReplaceAll(strings.Trim(name, "()"), ",", " ")
		} else if name != "" {
			option.Effects |= parseEffect(name)
		}
	}
	return option
}

// parseEffect returns the Effect that has name, or 0.
func parseEffect(name string) Effect {
	if index := slices.Index(effectNames[:], name); index >= 0 {
		return 1 << index
	}
	return 0
}

// OperandRoles is a parsed Program.Operands.
type OperandRoles struct {
	Leading  []Role
	Repeated Role // "" if no role repeats
	Trailing []Role
}

// ParseOperands parses the value of Program.Operands. If effects has Skip, the first role that does not repeat is omitted.
func ParseOperands(operands string, effects Effect) OperandRoles {
	if operands == "" {
		return OperandRoles{Repeated: Auto}
	}
	var roles OperandRoles
	for field := range strings.FieldsSeq(operands) {
		name, repeats := strings.CutSuffix(field, "...")
		switch {
		case repeats:
			roles.Repeated = Role(name)
		case roles.Repeated == "":
			roles.Leading = append(roles.Leading, Role(name))
		default:
			roles.Trailing = append(roles.Trailing, Role(name))
		}
	}
	if effects&Skip != 0 && len(roles.Leading) > 0 {
		roles.Leading = roles.Leading[1:]
	}
	return roles
}

// GetRole returns the role of the operand at index, of count operands. Trailing roles apply only after at least one
// operand with the repeated role, and not if they consume the remaining arguments.
func (r OperandRoles) GetRole(index, count int) Role {
	trailingStart := count - len(r.Trailing)
	switch {
	case index < len(r.Leading):
		return r.Leading[index]
	case r.Repeated == "":
		return Text
	case index >= trailingStart && trailingStart > len(r.Leading) && !r.Trailing[index-trailingStart].ConsumesRest():
		return r.Trailing[index-trailingStart]
	}
	return r.Repeated
}

// GetRestRole returns the role that consumes the arguments from the operand at index on, or "". afterSeparator
// reports whether "--" precedes that operand.
func (r OperandRoles) GetRestRole(index int, afterSeparator bool) Role {
	switch {
	case index < len(r.Leading) && r.Leading[index].ConsumesRest():
		return r.Leading[index]
	case afterSeparator && len(r.Trailing) == 1 && r.Trailing[0].ConsumesRest():
		return r.Trailing[0]
	}
	return ""
}
