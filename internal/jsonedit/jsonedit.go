// Package jsonedit locates values in a JSON text, adds them and removes them, and preserves every other byte.
//
// RemoveValues undoes AddValue exactly, without stored state. It must therefore distinguish a container that AddValue
// created from one that existed and was empty: the first item of a created container follows white space, while an item
// added to an existing empty container directly follows the bracket.
package jsonedit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hookify/internal/rawjson"
)

// A Path addresses a value by keys and decimal indexes. A repeated key addresses the last member, as in JavaScript.
type Path []string

// End is the index after the last element of an array.
const End = "-"

func (p Path) String() string {
	if len(p) == 0 {
		return "the top level"
	}
	return strconv.Quote(strings.Join(p, "."))
}

// AddValue inserts a JSON value at path, formatted like the rest of text: as the last member of an object, or into an
// array. It creates missing containers, including the top level of a blank text. If path ends in End, values may have
// several elements.
func AddValue(text string, path Path, values ...string) (string, error) {
	return insertValues(text, path, values, false)
}

// AddVerbatim is AddValue for a value that keeps its own formatting.
func AddVerbatim(text string, path Path, value string) (string, error) {
	return insertValues(text, path, []string{value}, true)
}

func insertValues(text string, path Path, values []string, isVerbatim bool) (string, error) {
	if err := cmp.Or(CheckSyntax("", text, true), CheckSyntax("", rawjson.JoinArray(values...), false)); err != nil {
		return "", err
	}
	current := ParseFile("", text)
	style := detectStyle(current)
	// createRenderer returns the function that formats the items for the part of path that is still missing.
	createRenderer := func(missing Path) itemRenderer {
		depth := -1
		if isVerbatim {
			depth = len(missing)
		}
		return func(indent, separator string) string {
			var items []string
			for _, value := range nestValues(missing, values) {
				items = append(items, style.formatValue(ParseFile("", value), depth, indent))
			}
			return strings.Join(items, separator)
		}
	}
	if IsBlank(text) {
		return text + createRenderer(path)("", ""), nil
	}
	for depth, step := range path {
		index := current.findChild(step)
		switch {
		case index >= 0 && depth < len(path)-1:
			current = current.children[index]
		case current.IsArray() && (index >= 0 || step == End || step == strconv.Itoa(len(current.children))):
			return current.insertItems(style, index, "", createRenderer(path[depth+1:])), nil
		case current.IsObject() && index >= 0:
			return "", fmt.Errorf("%s already exists", path)
		case current.IsObject() && step != End:
			return current.insertItems(style, -1, rawjson.QuoteString(step)+": ", createRenderer(path[depth+1:])), nil
		case step == End:
			return "", fmt.Errorf("%s must be an array", path[:depth])
		default:
			return "", fmt.Errorf("%s must be an object", path[:depth])
		}
	}
	return "", fmt.Errorf("%s already exists", path)
}

// nestValues wraps values in the containers of path.
func nestValues(path Path, values []string) []string {
	for _, step := range slices.Backward(path) {
		if step == End {
			values = []string{rawjson.JoinArray(values...)}
		} else {
			values = []string{"{" + rawjson.QuoteString(step) + ":" + values[0] + "}"}
		}
	}
	return values
}

// An itemRenderer formats new items that start on a line with indent, joined by separator.
type itemRenderer func(indent, separator string) string

// insertItems inserts label and the rendered items before the child at index, or at the end if index is negative.
func (n *Node) insertItems(style style, index int, label string, renderItems itemRenderer) string {
	text := n.file.text
	if len(n.children) == 0 {
		return text[:n.Index+1] + label + renderItems(getIndent(text, n.Index), ", ") + text[n.Index+1:]
	}
	if index >= 0 {
		offset := n.children[index].GetStart()
		separator := "," + style.getGapBefore(text, offset)
		return text[:offset] + renderItems(getIndent(text, offset), separator) + separator + text[offset:]
	}
	last := n.children[len(n.children)-1]
	indent := getIndent(text, last.GetStart())
	gap := style.getGapBefore(text, last.GetStart())
	offset := last.GetEnd()
	// A comment after the last item stays on that item's line.
	if commentEnd := skipSpaceBackward(text, n.GetEnd()-1); commentEnd > offset && startsLine(text, n.GetEnd()-1) {
		offset = commentEnd
		gap = style.newline + indent
	}
	return text[:last.GetEnd()] + "," + text[last.GetEnd():offset] + gap + label + renderItems(indent, ","+gap) + text[offset:]
}
