package pattern

import (
	"slices"
	"strings"

	"hookify/internal/analysis"
	"hookify/internal/analysis/program"
)

// arguments are the options and operands of a command as a pattern sees them. They differ from the command's own in
// that the options of a script or wrapped command are options too, so that "sudo rm -r" matches "sudo rm -fr x".
type arguments struct {
	words    []analysis.Word // all arguments, without the program
	options  []analysis.Option
	operands []analysis.Word
}

func newArguments(command *analysis.Command) arguments {
	a := arguments{words: command.Words[1:], options: command.Options, operands: command.Operands}
	literalStart := len(command.Operands) // index of the first operand after "--"
	if end := slices.IndexFunc(a.words, isEndOfOptions); end >= 0 && !command.Wrapper {
		literalStart = max(0, len(command.Operands)-len(a.words[end+1:]))
	}
	if !slices.ContainsFunc(command.Operands[:literalStart], isOptionWord) {
		return a
	}
	a.options, a.operands = nil, nil
	remaining := command.Options
	followsOption := false
	for index := 0; ; index++ {
		for ; len(remaining) > 0 && remaining[0].OperandIndex <= index; remaining = remaining[1:] {
			a.appendOption(remaining[0])
		}
		if index == len(command.Operands) {
			return a
		}
		operand := command.Operands[index]
		if index < literalStart && isOptionWord(operand) {
			followsOption = a.appendOptionWord(operand.Text)
			continue
		}
		operand.MaybeValue = operand.MaybeValue || followsOption
		followsOption = false
		a.operands = append(a.operands, operand)
	}
}

func (a *arguments) appendOption(option analysis.Option) {
	option.OperandIndex = len(a.operands)
	a.options = append(a.options, option)
}

// appendOptionWord appends the options in text, and reports whether the next word may be their value.
func (a *arguments) appendOptionWord(text string) bool {
	name, value, hasValue := strings.Cut(text, "=")
	if !isCluster(text) {
		a.appendOption(analysis.Option{Name: name, Value: analysis.Word{Text: value}, HasValue: hasValue})
		return !hasValue
	}
	for _, letter := range text[1:] {
		a.appendOption(analysis.Option{Name: "-" + string(letter)})
	}
	return true
}

// matchOption returns the best level of the alternatives of expected at any position. An alternative that is not an
// option matches any operand. A later --no-NAME cancels --NAME. If excluding is set, the result is ExactMatch for an
// option that is in effect, and otherwise NoMatch.
func (a *arguments) matchOption(expected string, excluding bool) Level {
	options := a.options
	for index, option := range slices.Backward(a.options) {
		if name, negated := strings.CutPrefix(option.Name, "--no-"); negated && slices.Contains(strings.Split(expected, "|"), "--"+name) {
			options = a.options[index+1:]
			break
		}
	}
	level := NoMatch
	for alternative := range strings.SplitSeq(expected, "|") {
		if !isOption(alternative) {
			for index := range a.operands {
				level = max(level, matchWord(alternative, &a.operands[index]))
			}
			continue
		}
		if a.hasWholeWord(alternative, options) {
			return ExactMatch
		}
		for index := range options {
			level = max(level, a.matchParsedOption(alternative, &options[index], excluding))
		}
	}
	if excluding && level < ExactMatch {
		return NoMatch
	}
	return level
}

// hasWholeWord matches the alternatives that are not one parsed option: "--", a cluster such as -rf, whose letters may
// be separate, and a word option such as -delete of a program that the analysis reads as clusters.
func (a *arguments) hasWholeWord(alternative string, options []analysis.Option) bool {
	if alternative == "--" {
		return slices.ContainsFunc(a.words[:max(0, len(a.words)-1)], isEndOfOptions) // a final -- has no effect
	}
	if len(alternative) == 2 || alternative[1] == '-' {
		return false
	}
	isMissing := func(letter rune) bool {
		return !slices.ContainsFunc(options, func(option analysis.Option) bool { return len(option.Name) == 2 && rune(option.Name[1]) == letter })
	}
	if isCluster(alternative) && !strings.ContainsFunc(alternative[1:], isMissing) {
		return true
	}
	for _, word := range a.words {
		if isEndOfOptions(word) {
			break
		}
		if !word.Unknown && matchGlob(alternative, word.Text) {
			return !slices.ContainsFunc(options, func(option analysis.Option) bool { return option.Value.Text == word.Text })
		}
	}
	return false
}

// matchParsedOption matches one option against expected, which is NAME or NAME=VALUE.
func (a *arguments) matchParsedOption(expected string, option *analysis.Option, excluding bool) Level {
	expectedName, expectedValue, hasExpectedValue := strings.Cut(expected, "=")
	level := ExactMatch
	switch {
	case matchGlob(expectedName, option.Name):
	case !program.IsAbbreviation(option.Name, expectedName):
		return NoMatch
	case !excluding:
		level = PossibleMatch
	}
	switch {
	case hasExpectedValue && option.HasValue:
		return min(level, matchWord(expectedValue, &option.Value))
	case hasExpectedValue && option.OperandIndex < len(a.operands) && a.operands[option.OperandIndex].MaybeValue:
		return min(level, matchWord(expectedValue, &a.operands[option.OperandIndex]))
	case hasExpectedValue:
		return NoMatch
	case option.HasValue && isDisabled(option, excluding):
		return PossibleMatch
	}
	return level
}

// isDisabled reports whether the value of option may turn it off, as in --dry-run=false.
func isDisabled(option *analysis.Option, excluding bool) bool {
	value := strings.ToLower(option.Value.Text)
	return value == "false" || value == "$false" || excluding && (value == "none" || value == "0")
}

func isOption(word string) bool              { return len(word) > 1 && word[0] == '-' }
func isEndOfOptions(word analysis.Word) bool { return word.Text == "--" }
func isOptionWord(word analysis.Word) bool {
	return isOption(word.Text) && !strings.ContainsAny(word.Text, " \n")
}

func isCluster(word string) bool {
	return isOption(word) && strings.TrimLeftFunc(word[1:], isAlphanumeric) == ""
}

func isAlphanumeric(char rune) bool {
	return 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' || '0' <= char && char <= '9'
}
