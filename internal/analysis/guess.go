package analysis

import "strings"

// guessCommands adds a command that starts at each word of s.source, which could not be analyzed.
func (a *analyzer) guessCommands(s scope) {
	const maxGuessLength = 64
	a.markPartial()
	a.call.readOnly = false
	s = scope{source: s.source, dialect: s.dialect, remote: s.remote, parent: s.parent, guessed: true, isolated: true}
	backslash := ""
	if s.dialect == PowerShell {
		backslash = `\`
	}
	text := strings.NewReplacer("\\\n", "", `"`, "", "'", "", `\`, backslash, "<", " < ", ">", " > ").Replace(s.source)
	isSeparator := func(r rune) bool { return strings.ContainsRune(";&|()`\n", r) }
	for part := range strings.FieldsFuncSeq(text, isSeparator) {
		var words, outputs []Word
		previous := ""
		for field := range strings.FieldsSeq(part) {
			if previous == ">" && field != ">" {
				outputs = append(outputs, Word{Text: field})
			} else if field != ">" && field != "<" {
				words = append(words, Word{Text: field})
			}
			previous = field
			a.guessedWordCount += 1 + min(len(words), maxGuessLength)
			if a.guessedWordCount > maxGuessedWords {
				a.addArbitraryCommand()
				return
			}
		}
		part = strings.TrimSpace(part)
		for i := range words {
			a.runCommand(&Command{Words: words[i:min(len(words), i+maxGuessLength)], Text: part}, s)
		}
		a.addRedirections(part, redirections{outputs: outputs}, s)
	}
}

// addArbitraryCommand adds the command that represents a command line beyond the limits. It may write any file in the
// working directory.
func (a *analyzer) addArbitraryCommand() {
	unknown := Word{Text: "*", Unknown: true}
	a.call.Commands = append(a.call.Commands, &Command{
		Text:  "a command line that exceeds the limits of the analysis (200,000 words, fewer if it has a syntax error)",
		Words: []Word{unknown}, Outputs: []Word{unknown}, Directory: a.origin, Guessed: true, Arbitrary: true,
		targets:  []Target{{Path: a.origin, lexicalPath: a.origin, Operation: Write, Recursive: true, Uncertain: true}},
		expander: a.call.expander,
	})
}
