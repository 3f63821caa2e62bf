// Package pattern matches analyzed commands against command patterns such as "git push -f|--force !--dry-run".
package pattern

import (
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"hookify/internal/analysis"
)

// A Level is the certainty with which a command matches a pattern. A greater Level is more certain.
type Level uint8

// The match levels.
const (
	NoMatch         Level = iota
	PossibleMatch         // it may be that command
	EquivalentMatch       // it is that command, but with another path, its own variables or options before the subcommand
	ExactMatch            // it is that command and nothing else
)

// anyOperands is the pattern word that matches any number of operands.
const anyOperands = "..."

// A Pattern is a program followed by operands and options. Each word is a list of |-separated globs. It is safe for
// concurrent use.
type Pattern struct {
	Text    string
	Negated bool // Text starts with "!"; in a List, the pattern removes the matches of earlier ones

	hasProgramGlob bool // program has a wildcard or a path, so it may match a name that it does not contain
	program        string
	terms          atomic.Pointer[terms] // parsed when a command with that program is first matched
}

// terms are the words of a pattern after the program.
type terms struct {
	operands, options []string
	exclusions        []string // the words that start with "!", without it
}

// Compile validates text. Its error is a *diagnostic.Diagnostic with CodeInvalid.
func Compile(text string) (*Pattern, error) {
	body, negated := strings.CutPrefix(strings.TrimSpace(text), "!")
	if invalid := findMistake(body); invalid != nil {
		invalid.Code = CodeInvalid
		invalid.Actual = text
		return nil, invalid
	}
	program := strings.TrimSpace(body)
	if end := strings.IndexFunc(program, unicode.IsSpace); end >= 0 {
		program = program[:end]
	} else {
		program = addPrefixAlternatives(program)
	}
	isUnusual := func(char rune) bool { return (char < 'a' || char > 'z') && char != '|' && char != '-' && char != '_' }
	return &Pattern{Text: text, Negated: negated, program: program, hasProgramGlob: strings.ContainsFunc(program, isUnusual)}, nil
}

func (p *Pattern) getTerms() *terms {
	parsed := p.terms.Load()
	if parsed != nil {
		return parsed
	}
	parsed = new(terms)
	words := strings.Fields(norm.NFC.String(strings.TrimPrefix(strings.TrimSpace(p.Text), "!")))[1:]
	last := len(words) - 1
	if last >= 0 && words[last] == "*" && !slices.Contains(words, anyOperands) {
		words = words[:last]
	} else if last >= 0 {
		words[last] = addPrefixAlternatives(words[last])
	}
	for _, word := range words {
		word = strings.Trim(word, `"'`)
		switch {
		case len(word) > 1 && word[0] == '!':
			parsed.exclusions = append(parsed.exclusions, word[1:])
		case isOption(word):
			parsed.options = append(parsed.options, word)
		default:
			parsed.operands = append(parsed.operands, word)
		}
	}
	p.terms.Store(parsed)
	return parsed
}

func (t *terms) isEmpty() bool { return len(t.operands)+len(t.options)+len(t.exclusions) == 0 }

// addPrefixAlternatives gives a final "push:*" the meaning that it has in Claude Code's permission rules, where it also
// matches "push".
func addPrefixAlternatives(word string) string {
	for alternative := range strings.SplitSeq(word, "|") {
		if prefix, ok := strings.CutSuffix(alternative, ":*"); ok && strings.Trim(prefix, "*?") != "" {
			word += "|" + prefix
		}
	}
	return word
}

// MatchCommand matches the pattern's operands against the command's leading operands, in order, and its options at any
// position. It ignores Negated.
func (p *Pattern) MatchCommand(command *analysis.Command) Level {
	if command.Arbitrary {
		return PossibleMatch
	}
	return min(p.matchWords(command, false), getMaxLevel(command))
}

// getMaxLevel returns the highest level at which command can match any pattern.
func getMaxLevel(command *analysis.Command) Level {
	switch {
	case command.Guessed:
		return PossibleMatch
	case len(command.Variables) > 0:
		return EquivalentMatch
	}
	return ExactMatch
}

// matchWords matches the words of command. If excluding is set, a match prevents a hook from running, so an option
// counts only if it is known to be in effect.
func (p *Pattern) matchWords(command *analysis.Command, excluding bool) Level {
	level := p.matchProgram(command)
	if level == NoMatch {
		return NoMatch
	}
	expected := p.getTerms()
	if expected.isEmpty() {
		return level
	}
	arguments := newArguments(command)
	level = min(level, expected.matchOperands(&arguments))
	for _, option := range expected.options {
		if level != NoMatch {
			level = min(level, arguments.matchOption(option, excluding))
		}
	}
	for _, exclusion := range expected.exclusions {
		if level == NoMatch || arguments.matchOption(exclusion, true) != NoMatch {
			return NoMatch
		}
		if analysis.HasUnknownWord(arguments.words) {
			level = min(level, EquivalentMatch)
		}
	}
	return level
}

func (p *Pattern) matchProgram(command *analysis.Command) Level {
	if len(command.Words) == 0 {
		return NoMatch
	}
	program, name := &command.Words[0], command.GetName()
	if program.Unknown && !strings.ContainsAny(program.Suffix, `/\`) {
		return matchWord(p.program, program)
	}
	if name == "" || !p.hasProgramGlob && !strings.Contains(p.program, strings.ToLower(name)) {
		return NoMatch
	}
	level := NoMatch
	for alternative := range strings.SplitSeq(p.program, "|") {
		if alternative[0] != name[0] && alternative[0] != program.Text[0] && isAlphanumeric(rune(alternative[0])) &&
			!strings.EqualFold(alternative, name) && !strings.ContainsAny(alternative, `/\.`) {
			continue
		}
		if !program.Unknown && matchGlob(alternative, program.Text) && strings.Count(alternative, "/") == strings.Count(program.Text, "/") {
			return ExactMatch
		}
		expectedName := analysis.GetProgramName(alternative)
		hasSamePath := expectedName == alternative || alternative == program.Written ||
			strings.HasSuffix("/"+program.Text, "/"+strings.TrimPrefix(alternative, "./"))
		switch {
		case matchGlob(expectedName, name) && hasSamePath:
			level = EquivalentMatch
		case matchGlob(expectedName, name) || strings.EqualFold(alternative, name):
			level = max(level, PossibleMatch)
		}
	}
	return level
}

// matchOperands aligns the pattern's operands with those of the command. The value of an option that the pattern
// names can match an operand too, as in "python -m pytest".
func (t *terms) matchOperands(arguments *arguments) Level {
	// levels[count] is the best level at which the first count operands of the pattern match the arguments so far.
	levels := make([]Level, len(t.operands)+1)
	levels[0] = ExactMatch
	t.skipEllipses(levels)
	options := arguments.options
	for index := 0; levels[len(t.operands)] < slices.Max(levels); index++ {
		for ; len(options) > 0 && options[0].OperandIndex <= index; options = options[1:] {
			option := &options[0]
			if !t.namesOption(option.Name) {
				t.advanceLevels(levels, nil, EquivalentMatch)
			} else if option.HasValue {
				t.advanceLevels(levels, &option.Value, ExactMatch)
			}
		}
		if index == len(arguments.operands) {
			break
		}
		operand := &arguments.operands[index]
		skipLevel := NoMatch
		if operand.MaybeValue || operand.Unknown && operand.KnownText == "" || strings.HasPrefix(operand.Text, "+") {
			skipLevel = PossibleMatch // it may be an option's value, empty, or a toolchain as in cargo +stable
		}
		t.advanceLevels(levels, operand, skipLevel)
	}
	return levels[len(t.operands)]
}

// advanceLevels updates levels for one argument. word, if not nil, may match the next operand of the pattern; skipLevel
// is the highest level that remains if the argument is skipped instead.
func (t *terms) advanceLevels(levels []Level, word *analysis.Word, skipLevel Level) {
	for count, operand := range slices.Backward(t.operands) {
		if operand == anyOperands || levels[count] == NoMatch {
			continue
		}
		if word != nil {
			levels[count+1] = max(levels[count+1], min(levels[count], matchWord(operand, word)))
		}
		levels[count] = min(levels[count], skipLevel)
	}
	t.skipEllipses(levels)
}

func (t *terms) skipEllipses(levels []Level) {
	for count, operand := range t.operands {
		if operand == anyOperands {
			levels[count+1] = max(levels[count+1], levels[count])
		}
	}
}

// namesOption reports whether one of the pattern's options matches the option with that name.
func (t *terms) namesOption(name string) bool {
	for _, option := range t.options {
		for alternative := range strings.SplitSeq(option, "|") {
			expectedName, _, _ := strings.Cut(alternative, "=")
			if matchGlob(expectedName, name) || len(name) == 2 && isCluster(alternative) && strings.Contains(alternative[1:], name[1:]) {
				return true
			}
		}
	}
	return false
}

// namesProgram reports whether an operand of the pattern spells out the program of command.
func (p *Pattern) namesProgram(command *analysis.Command) bool {
	return slices.ContainsFunc(p.getTerms().operands, func(operand string) bool {
		return strings.Trim(operand, "*?.") != "" && matchWord(operand, &command.Words[0]) == ExactMatch
	})
}
