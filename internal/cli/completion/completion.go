// Package completion completes a command line from the command table: subcommands, flags and the values of placeholders.
package completion

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"hookify/internal/cli/cmdline"
)

// RunCommand prints the completion script for shell or, if line is set, the completions of line.
func RunCommand(root *cmdline.Command, shell, line string) error {
	if line == "" {
		return printScript(shell)
	}
	for _, match := range completeLine(root, line) {
		fmt.Printf("%s\t%s\n", match.word, match.description)
	}
	return nil
}

// A candidate is a possible completion of the word at the cursor.
type candidate struct{ word, description string }

// completeLine returns the candidates for the last word of line, which ends at the cursor. If there are none, the shell
// completes file names.
func completeLine(root *cmdline.Command, line string) (matches []candidate) {
	words := splitWords(line)
	if len(words) < 2 {
		return nil
	}
	prefix := words[len(words)-1]
	for _, c := range listCandidates(root.ParseLine(words[1:len(words)-1]), prefix) {
		// A control character in a hook's name would break the line-based output.
		printable := !strings.ContainsFunc(c.word, unicode.IsControl)
		if printable && strings.HasPrefix(c.word, prefix) && !slices.Contains(matches, c) {
			matches = append(matches, c)
		}
	}
	return matches
}

func listCandidates(line *cmdline.ParsedLine, prefix string) (candidates []candidate) {
	addValues := func(wordPrefix, placeholder string) {
		for _, value := range listValues(placeholder) {
			candidates = append(candidates, candidate{word: wordPrefix + value})
		}
	}
	command := line.Path.GetCommand()
	name, _, hasValue := strings.Cut(prefix, "=")
	switch {
	case line.PendingFlag != nil:
		addValues("", line.PendingFlag.GetPlaceholder())
	case strings.HasPrefix(prefix, "-") && hasValue:
		if flag := line.Path.FindFlag(name); flag != nil {
			addValues(name+"=", flag.GetPlaceholder())
		}
	case strings.HasPrefix(prefix, "-"):
		for _, flag := range line.Path.ListVisibleFlags() {
			candidates = append(candidates, candidate{"--" + flag.Name, flag.FormatUsage()})
		}
		candidates = append(candidates, candidate{"--help", "show help"})
	default:
		for _, sub := range command.Subcommands {
			if len(line.Args) == 0 {
				candidates = append(candidates, candidate{sub.Name, sub.Summary})
			}
		}
		for _, choice := range command.GetArgumentChoices(len(line.Args)) {
			if choice == strings.ToLower(choice) {
				candidates = append(candidates, candidate{word: choice})
			} else {
				addValues("", choice)
			}
		}
	}
	return candidates
}

// splitWords splits line into shell words without expansion. Unlike the shell parser it accepts an unterminated last word.
func splitWords(line string) []string {
	words, started, escaped := []string{""}, false, false
	var quote rune
	for _, r := range line {
		switch {
		case escaped:
			escaped = false
			words[len(words)-1] += string(r)
		case r == '\\' && quote != '\'':
			escaped = true
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote == 0 && unicode.IsSpace(r):
			if started {
				words, started = append(words, ""), false
			}
			continue
		default:
			words[len(words)-1] += string(r)
		}
		started = true
	}
	return words
}
