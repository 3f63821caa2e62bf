package jsonedit

import (
	"strings"

	"hookify/internal/changeset"
)

const whitespace = " \t\r\n"

// A style is the formatting of a JSON text.
type style struct {
	newline, indent string
	isSingleLine    bool
}

func detectStyle(root *Node) style {
	s := style{newline: changeset.DetectLineEnding(root.file.text), indent: "  "}
	s.isSingleLine = len(root.Raw) > len("{ }") && !strings.Contains(root.Raw, "\n")
	for line := range strings.Lines(root.Raw) {
		if indent := getIndent(line, 0); indent != "" && !IsBlank(line) {
			s.indent = indent
			break
		}
	}
	return s
}

// formatLineBreak returns the white space before an item or a closing bracket at indent.
func (s style) formatLineBreak(indent string) string {
	if s.isSingleLine {
		return " "
	}
	return s.newline + indent
}

// getGapBefore returns the white space that separates the item at offset from the previous one.
func (s style) getGapBefore(text string, offset int) string {
	if startsLine(text, offset) {
		return s.newline + getIndent(text, offset)
	}
	return " "
}

// formatValue formats the outer depth levels of value, or all if depth is negative, for a line with indent.
func (s style) formatValue(value *Node, depth int, indent string) string {
	if depth == 0 || len(value.ListChildren()) == 0 {
		return value.Raw
	}
	var items []string
	for _, child := range value.children {
		label := child.Key.Raw
		if label != "" {
			label += ": "
		}
		items = append(items, s.formatLineBreak(indent+s.indent)+label+s.formatValue(child, depth-1, indent+s.indent))
	}
	return value.Raw[:1] + strings.Join(items, ",") + s.formatLineBreak(indent) + value.Raw[len(value.Raw)-1:]
}

// getIndent returns the indentation of the line that contains offset.
func getIndent(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// skipSpaceBackward returns the start of the white space that ends at offset.
func skipSpaceBackward(text string, offset int) int {
	return len(strings.TrimRight(text[:offset], whitespace))
}

func startsLine(text string, offset int) bool {
	return strings.Contains(text[skipSpaceBackward(text, offset):offset], "\n")
}

func startsWithNewline(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, " \t\r"), "\n")
}
