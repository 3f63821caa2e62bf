package analysis

import (
	"slices"
	"strings"
)

// A Replacement replaces the leading words From of a command with the text To. Each word of From may be a glob or have
// a|b alternatives.
type Replacement struct{ From, To string }

type edit struct {
	start, end int
	text       string
}

// RewriteCommands returns Call.Text with replacements applied to commands; all other bytes are unchanged. If several
// replacements match a command, the longest applies. It also returns the commands that match but whose words have no
// position in Call.Text.
func (c *Call) RewriteCommands(commands []*Command, replacements []Replacement) (text string, skipped []*Command) {
	var edits []edit
	for _, command := range commands {
		wordCount, replacement := findLongestReplacement(command, replacements)
		switch {
		case wordCount == 0:
		case c.isEditable(command.Words[:wordCount], replacement):
			edits = append(edits, c.buildEdit(command.Words[:wordCount], replacement))
		default:
			skipped = append(skipped, command)
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	var rewritten strings.Builder
	offset := 0
	for _, edit := range edits {
		if edit.start >= offset {
			rewritten.WriteString(c.Text[offset:edit.start] + edit.text)
			offset = edit.end
		}
	}
	return rewritten.String() + c.Text[offset:], skipped
}

// buildEdit returns the edit that replaces words with text. A redirection between the words is preserved.
func (c *Call) buildEdit(words []Word, text string) edit {
	for i, word := range words[1:] {
		if between := c.Text[words[i].source.end:word.source.start]; strings.Trim(between, " \t\\\n") != "" {
			text += strings.TrimRight(between, " ")
		}
	}
	return edit{int(words[0].source.start), int(words[len(words)-1].source.end), text}
}

// isEditable reports whether words appear literally and in order in Call.Text, and text needs no escaping there.
func (c *Call) isEditable(words []Word, text string) bool {
	offset := int32(0)
	for _, word := range words {
		source := word.source
		if source.end <= source.start || source.start < offset || strings.Contains(word.Written, "$") ||
			source.nested && strings.ContainsAny(text, "'\"\\$`") {
			return false
		}
		offset = source.end
	}
	return int(offset) <= len(c.Text)
}

// findLongestReplacement returns the text of the replacement that matches most leading words of command, and their count.
func findLongestReplacement(command *Command, replacements []Replacement) (wordCount int, text string) {
	if command.Remote || command.Managed || command.fixed {
		return 0, ""
	}
	for _, replacement := range replacements {
		from, to := strings.Fields(replacement.From), strings.Fields(replacement.To)
		if len(from) > wordCount && hasLeadingWords(command, from) && !isAlreadyReplaced(command, from, to) {
			wordCount = len(from)
			text = replacement.To
		}
	}
	return wordCount, text
}

// isAlreadyReplaced reports whether command has the form that replacing from with to produces: it starts with the longer
// to ("ls" = "ls -la"), or the wrapper that to starts with already runs it ("git" = "rtk git").
func isAlreadyReplaced(command *Command, from, to []string) bool {
	if len(to) <= len(from) {
		return false
	}
	for wrapper := command.Parent; wrapper != nil; wrapper = wrapper.Parent {
		if wrapper.GetName() == GetProgramName(to[0]) {
			return true
		}
	}
	return hasLeadingWords(command, to)
}

func hasLeadingWords(command *Command, patterns []string) bool {
	if len(patterns) > len(command.Words) {
		return false
	}
	for i, pattern := range patterns {
		word := command.Words[i]
		matches := func(alternative string) bool {
			return matchText(alternative, word.Text) || alternative == word.Written || i == 0 && matchText(alternative, command.GetName())
		}
		if word.Unknown || !slices.ContainsFunc(strings.Split(pattern, "|"), matches) {
			return false
		}
	}
	return true
}
