package pattern

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"hookify/internal/diagnostic"
)

// The codes of diagnostics about command patterns.
const (
	CodeInvalid    diagnostic.Code = "invalid_command_pattern"
	CodeSuspicious diagnostic.Code = "suspicious_command_pattern"
)

// findMistake returns a diagnostic if text cannot match what its author meant, and otherwise nil.
func findMistake(text string) *diagnostic.Diagnostic {
	var buffer [16]string
	words := slices.AppendSeq(buffer[:0], strings.FieldsSeq(text))
	if len(words) == 0 {
		return &diagnostic.Diagnostic{Message: "a command pattern cannot be empty"}
	}
	if strings.Contains(text, "\n") {
		return newListMistake(text, strings.Split(text, "\n"))
	}
	for index, word := range words {
		if mayContainMistake(word, index) {
			if mistake := findWordMistake(text, words, index); mistake != nil {
				return mistake
			}
		}
		if index == 0 || index == len(words)-1 {
			continue
		}
		isCommandStart := func(name string) bool { return name == words[0] || isUnambiguousProgram(name) }
		if commands := splitAtProgram(words, index, isCommandStart); commands != nil {
			return newListMistake(text, commands)
		}
	}
	return nil
}

// mayContainMistake is a fast test that is true for every word at wordIndex for which findWordMistake returns a diagnostic.
func mayContainMistake(word string, wordIndex int) bool {
	for index := range len(word) {
		var isSuspicious bool
		switch char, rest := word[index], word[index+1:]; char {
		case '-', '_', ':', '/', '!', '?':
		case '|':
			isSuspicious = index == 0 || rest == "" || rest[0] == '|'
		case '.':
			isSuspicious = strings.HasPrefix(rest, "*")
		case '*':
			isSuspicious = strings.HasPrefix(rest, "--")
		case '=':
			isSuspicious = wordIndex == 0
		default:
			isSuspicious = !isAlphanumeric(rune(char))
		}
		if isSuspicious {
			return true
		}
	}
	return false
}

func findWordMistake(text string, words []string, index int) *diagnostic.Diagnostic {
	word := words[index]
	isLast := index == len(words)-1
	switch {
	case strings.HasPrefix(word, "Bash("):
		command := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(text, "Bash("), ")"), ":*")
		return newMistake(text, "is a permission rule, but a pattern is the command alone", command)
	case strings.Trim(word, "|&;<>") == "", strings.Contains(word, "&&"), word[0] == '>', strings.HasSuffix(word, ";") && word != `\;`:
		return newMistakeWithHint(text, fmt.Sprintf("must be one command, so it cannot contain %q", word),
			"write a list of patterns, a|b for alternative words, or use when.command")
	case word[0] == '^', word[0] == '(', strings.Contains(word, `\s`), strings.Contains(word, `\b`), isLast && strings.HasSuffix(word, "$"):
		return newMistakeWithHint(text, "is not a regex", "write the words of the command, or use when.command for a regex")
	case hasRegexWildcard(words, index):
		replaced := strings.NewReplacer(".*", " ", ".+", " ", "*--", " --").Replace(text)
		return newMistake(text, "is not a regex: a wildcard stays within one word, and options match at any position", replaced)
	case word[0] == '|', word[len(word)-1] == '|', strings.Contains(word, "||"):
		return newMistakeWithHint(text, fmt.Sprintf("has an empty alternative in %q", word), "")
	case strings.LastIndexByte(word, '[') > strings.LastIndexByte(word, ']'):
		return newMistakeWithHint(text, fmt.Sprintf("has a [ that is not closed in %q", word), "")
	case index == 0 && (word == "$" || strings.Contains(word, "=")):
		return newMistake(text, "must start with the program", strings.Join(words[1:], " "))
	}
	return findPunctuationMistake(text, words, index)
}

func findPunctuationMistake(text string, words []string, index int) *diagnostic.Diagnostic {
	word := words[index]
	_, afterComma, hasComma := strings.Cut(word, ",")
	prefix, rest, _ := strings.Cut(word, "{")
	braced, suffix, hasBraces := strings.Cut(rest, "}")
	switch {
	case hasBraces && strings.Contains(braced, ","):
		alternatives := prefix + strings.ReplaceAll(braced, ",", suffix+"|"+prefix) + suffix
		return newMistake(text, "separates alternatives with |, not with braces", strings.Replace(text, word, alternatives, 1))
	case hasComma && (index == 0 || strings.HasSuffix(word, ",") || afterComma == words[0] || isUnambiguousProgram(afterComma) ||
		word[0] == ',' || index < len(words)-1 && isAmbiguousProgram(afterComma)):
		return newListMistake(text, strings.Split(text, ","))
	case strings.Count(word, `"`)%2 == 1 && word[0] == '"', strings.Count(word, "'")%2 == 1 && word[0] == '\'':
		return newMistakeWithHint(text, "cannot quote a space", "write ? or * for the space inside an argument")
	case utf8.RuneCountInString(word) != len(word) && hasTypographicCharacter(word):
		replaced := strings.NewReplacer("–", "--", "—", "--", "−", "-", "‑", "-", "“", "", "”", "", "‘", "", "’", "", "…", "...", "\u200b", "").Replace(text)
		return newMistake(text, "contains a typographic dash, quote or other character in place of an ASCII one", replaced)
	}
	return nil
}

func hasTypographicCharacter(word string) bool {
	for alternative := range strings.SplitSeq(word, "|") {
		if strings.IndexAny(strings.TrimLeft(alternative, "!-"), "–—−‑“‘…") == 0 {
			return true
		}
	}
	return strings.ContainsAny(word, "‑\u200b")
}

// hasRegexWildcard reports whether words[index] uses .* to span words. Globs such as mkfs.*, .env.* and .*rc do not.
func hasRegexWildcard(words []string, index int) bool {
	word := words[index]
	start := max(strings.Index(word, ".*"), strings.Index(word, ".+"))
	if start < 0 || strings.ContainsAny(word, "/=") {
		return strings.Contains(word, "*--") && word[0] != '*'
	}
	rest := word[start+2:]
	switch {
	case isOption(word), strings.HasPrefix(rest, "-"):
		return true
	case rest != "":
		return start > 0 && isAlphanumeric(rune(rest[0])) && isAlphanumeric(rune(word[start-1])) && word[0] != '.'
	case index == 0:
		return isUnambiguousProgram(word[:start])
	}
	return isUnambiguousProgram(words[0]) && (index == 1 || start == 0 && index < len(words)-1)
}

// splitAtProgram splits words into two commands if words[index] is "last|program", and otherwise returns nil.
func splitAtProgram(words []string, index int, isProgram func(string) bool) []string {
	separator := strings.LastIndexByte(words[index], '|')
	if separator < 0 {
		return nil
	}
	before, after := words[index][:separator], words[index][separator+1:]
	if !isProgram(after) {
		return nil
	}
	first, _, _ := strings.Cut(before, "|")
	if isUnambiguousProgram(first) || isAmbiguousProgram(first) { // a choice of programs, as in "sudo npm|yarn install"
		return nil
	}
	second := append([]string{after}, words[index+1:]...)
	commands := []string{strings.Join(words[:index], " ") + " " + before}
	for next := 1; next < len(second); next++ {
		if more := splitAtProgram(second, next, isProgram); more != nil {
			return append(commands, more...)
		}
	}
	return append(commands, strings.Join(second, " "))
}

// isUnambiguousProgram reports whether name is a common program that is not also a subcommand of another.
func isUnambiguousProgram(name string) bool {
	switch name {
	case "git", "gh", "npm", "npx", "pnpm", "yarn", "bun", "cargo", "docker", "podman", "kubectl", "helm", "terraform", "tofu", "pulumi",
		"aws", "gcloud", "az", "poetry", "uv", "twine", "mvn", "gradle", "dotnet", "brew", "apt", "apt-get", "systemctl":
		return true
	}
	return false
}

// isAmbiguousProgram reports whether name is a common program that can also be a subcommand or an operand.
func isAmbiguousProgram(name string) bool {
	switch name {
	case "rm", "mv", "cp", "dd", "cat", "sed", "find", "chmod", "chown", "sudo", "curl", "wget", "ssh", "make", "go", "node", "python", "python3",
		"pip", "pip3", "pytest", "psql", "mysql", "rsync", "shred", "dropdb", "bash", "sh":
		return true
	}
	return false
}

// FindProbableMistake returns a warning if the pattern is valid but is probably two commands joined by |, or a
// program in the wrong letter case.
func (p *Pattern) FindProbableMistake() *diagnostic.Diagnostic {
	words := strings.Fields(p.Text)
	warning := cmp.Or(findCapitalizedProgram(p.Text, words), findJoinedCommands(p.Text, words))
	if warning != nil {
		warning.Code, warning.Severity, warning.Actual = CodeSuspicious, diagnostic.Warning, p.Text
	}
	return warning
}

// findJoinedCommands returns a diagnostic if one of words, the fields of text, has a program as its last alternative.
func findJoinedCommands(text string, words []string) *diagnostic.Diagnostic {
	for index := 1; index < len(words); index++ {
		isProgram := func(name string) bool {
			switch name {
			case "rm": // also a common subcommand, like the next names
				return slices.Contains(words[index+1:], "-rf")
			case "mv", "cp", "cat", "find", "ssh", "node", "python", "pip", "make", "go", "sh", "bash", "mysql", "psql", "rsync", "chmod", "chown":
				return false
			}
			isLastOperand := index == len(words)-1 && index > 1 && !isOption(words[index])
			return !isLastOperand && (isUnambiguousProgram(name) || isAmbiguousProgram(name))
		}
		if commands := splitAtProgram(words, index, isProgram); commands != nil {
			return newListMistake(text, commands)
		}
	}
	return nil
}

// findCapitalizedProgram returns a warning if the first of words, the fields of text, is a known program in another letter
// case. The suggestion also has the second word in lower case, unless that is an option.
func findCapitalizedProgram(text string, words []string) *diagnostic.Diagnostic {
	program := strings.ToLower(words[0])
	if program == words[0] || !isUnambiguousProgram(program) && !isAmbiguousProgram(program) {
		return nil
	}
	corrected := append([]string{program}, words[1:]...)
	if len(words) > 1 && !isOption(words[1]) {
		corrected[1] = strings.ToLower(words[1])
	}
	return newMistake(text, "has upper-case letters in the name of "+program, strings.Join(corrected, " "))
}

func newMistakeWithHint(text, cause, hint string) *diagnostic.Diagnostic {
	return &diagnostic.Diagnostic{Message: fmt.Sprintf("command pattern %q %s", text, cause), Hint: hint}
}

func newMistake(text, cause, suggestion string) *diagnostic.Diagnostic {
	mistake := newMistakeWithHint(text, cause, "")
	if suggestion != "" {
		mistake.Suggestion = strings.Join(strings.Fields(suggestion), " ")
		mistake.Hint = fmt.Sprintf("write %q", mistake.Suggestion)
	}
	return mistake
}

func newListMistake(text string, commands []string) *diagnostic.Diagnostic {
	return SuggestList(fmt.Sprintf("command pattern %q is read as one command", text), commands)
}

// SuggestList returns a diagnostic with message whose suggestion is the non-blank items as a TOML array.
func SuggestList(message string, items []string) *diagnostic.Diagnostic {
	var quoted []string
	for _, item := range items {
		if strings.TrimSpace(item) != "" {
			quoted = append(quoted, fmt.Sprintf("%q", strings.TrimSpace(item)))
		}
	}
	suggestion := "[" + strings.Join(quoted, ", ") + "]"
	return &diagnostic.Diagnostic{Message: message, Hint: "write a list: " + suggestion, Suggestion: suggestion}
}
