package jsonedit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/changeset"
	"hookify/internal/rawjson"
)

// A Node is a JSON value with its position in a file. Index is its byte offset, and Raw has spaces in place of comments.
type Node struct {
	gjson.Result
	Key gjson.Result // the name of a member of an object; it has no Raw for any other value

	file     *file
	children []*Node // caches ListChildren
}

type file struct {
	path, text string
	lineEnds   []int // the offset after each line, computed by the first GetLine
}

// ParseFile returns the top level of text, the content of the file at path. It does not validate text.
func ParseFile(path, text string) *Node {
	return &Node{Result: gjson.Parse(strings.TrimRight(StripComments(text), whitespace)), file: &file{path: path, text: text}}
}

// ListChildren returns the members of an object or the elements of an array, and nil for any other value.
func (n *Node) ListChildren() []*Node {
	if n.children == nil && n.Type == gjson.JSON {
		for key, child := range n.ForEach {
			n.children = append(n.children, &Node{Result: child, Key: key, file: n.file})
		}
	}
	return n.children
}

// findChild returns the index of the child that step of a Path addresses, or -1.
func (n *Node) findChild(step string) int {
	children := n.ListChildren()
	if index, err := strconv.Atoi(step); err == nil && n.IsArray() && index < len(children) {
		return max(index, -1)
	}
	for index, child := range slices.Backward(children) {
		if child.Key.Raw != "" && child.Key.Str == step {
			return index
		}
	}
	return -1
}

// GetChild returns the value at path, or a Node whose Exists is false.
func (n *Node) GetChild(path ...string) *Node {
	for _, step := range path {
		index := n.findChild(step)
		if index < 0 {
			return &Node{file: n.file}
		}
		n = n.children[index]
	}
	return n
}

// GetStart returns the offset of the node, or of its key if it has one.
func (n *Node) GetStart() int {
	if n.Key.Raw != "" {
		return n.Key.Index
	}
	return n.Index
}

// GetEnd returns the offset after the node.
func (n *Node) GetEnd() int { return n.Index + len(n.Raw) }

// GetLine returns the line number, starting at 1.
func (n *Node) GetLine() int {
	if n.file.lineEnds == nil {
		offset := 0
		for line := range strings.Lines(n.file.text) {
			offset += len(line)
			n.file.lineEnds = append(n.file.lineEnds, offset)
		}
	}
	previousLineCount, _ := slices.BinarySearch(n.file.lineEnds, n.Index+1)
	return previousLineCount + 1
}

// PlanReplacement returns the change that replaces the bytes of the node's file from start to end.
func (n *Node) PlanReplacement(start, end int, replacement string) *changeset.Change {
	text := n.file.text
	return &changeset.Change{Path: n.file.path, Old: text, New: text[:start] + replacement + text[end:], Exists: true}
}

// PlanSet returns the change that replaces the value by the string content.
func (n *Node) PlanSet(content string) *changeset.Change {
	return n.PlanReplacement(n.Index, n.GetEnd(), rawjson.QuoteString(content))
}

// PlanQuote returns the change that puts double quotes around Str[start:end]. It preserves the escape sequences.
func (n *Node) PlanQuote(start, end int) *changeset.Change {
	findRawOffset := func(textOffset int) int {
		offset := len(n.Raw) - 1
		for offset > 1 && (!gjson.Valid(n.Raw[:offset]+`"`) || rawjson.UnquoteString(n.Raw[:offset]+`"`) != n.Str[:textOffset]) {
			offset--
		}
		return offset
	}
	start, end = findRawOffset(start), findRawOffset(end)
	return n.PlanReplacement(n.Index+start, n.Index+end, `\"`+n.Raw[start:end]+`\"`)
}
