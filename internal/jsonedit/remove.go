package jsonedit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A span is a half-open range of byte offsets.
type span struct{ start, end int }

// RemoveValues deletes the values at paths, and the containers that AddValue would have created for them alone. If that
// includes the top level, the result is blank. Comments remain. The time is linear in the length of text.
func RemoveValues(text string, paths ...Path) (string, error) {
	if err := CheckSyntax("", text, true); err != nil {
		return "", err
	}
	root := ParseFile("", text)
	spans, isEmptied, err := root.planRemoval(paths, 0)
	if err != nil {
		return "", err
	}
	if isEmptied {
		spans = []span{{root.Index, root.GetEnd()}}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var result strings.Builder
	offset := 0
	for _, removed := range spans {
		result.WriteString(text[offset:removed.start])
		offset = removed.end
	}
	return result.String() + text[offset:], nil
}

// planRemoval returns the spans to delete for paths, whose steps before depth lead to n. isEmptied reports that n loses
// all items and has the formatting of a created container, so that its parent removes it instead.
func (n *Node) planRemoval(paths []Path, depth int) (spans []span, isEmptied bool, err error) {
	isRemoved := make([]bool, len(n.ListChildren()))
	nestedPaths := make([][]Path, len(n.children))
	for _, path := range paths {
		switch index := n.findChild(path[depth]); {
		case index < 0:
			return nil, false, fmt.Errorf("%s does not exist", path[:depth+1])
		case len(path) == depth+1:
			isRemoved[index] = true
		default:
			nestedPaths[index] = append(nestedPaths[index], path)
		}
	}
	for index, nested := range nestedPaths {
		if nested == nil || isRemoved[index] {
			continue
		}
		nestedSpans, isChildEmptied, err := n.children[index].planRemoval(nested, depth+1)
		if err != nil {
			return nil, false, err
		}
		spans = append(spans, nestedSpans...)
		isRemoved[index] = isChildEmptied
	}
	if len(n.children) > 0 && !slices.Contains(isRemoved, false) && n.hasCreatedFormat() {
		return nil, true, nil
	}
	return append(spans, n.listItemSpans(isRemoved)...), false, nil
}

// hasCreatedFormat reports whether white space precedes the first item and no comment is between the items.
func (n *Node) hasCreatedFormat() bool {
	text, offset := n.file.text, n.Index+1
	for _, item := range n.children {
		if strings.Trim(text[offset:item.GetStart()], ","+whitespace) != "" {
			return false
		}
		offset = item.GetEnd()
	}
	return n.children[0].GetStart() > n.Index+1 && IsBlank(text[offset:n.GetEnd()-1])
}

// listItemSpans returns the spans of the items marked in isRemoved, each with one comma and the adjacent white space.
func (n *Node) listItemSpans(isRemoved []bool) (spans []span) {
	const maxLookahead = 256
	text := n.file.text
	findComma := func(item *Node) int { return item.GetEnd() + strings.IndexByte(n.Raw[item.GetEnd()-n.Index:], ',') }
	isLast := true
	following := "" // while isLast, the text that remains between the item and the closing bracket
	gapEnd := n.GetEnd() - 1
	for index, item := range slices.Backward(n.children) {
		switch {
		case !isRemoved[index]:
			isLast = false
		case !isLast:
			comma := span{findComma(item), findComma(item) + 1}
			if next := n.children[index+1].GetStart(); IsBlank(text[comma.end:next]) {
				comma.end = next
			}
			if IsBlank(text[item.GetEnd():comma.start]) {
				comma.start = item.GetEnd()
			}
			spans = append(spans, span{item.GetStart(), item.GetEnd()}, comma)
		default:
			following = text[item.GetEnd():gapEnd] + following
			delimiter := n.Index
			if index > 0 {
				delimiter = findComma(n.children[index-1])
				spans = append(spans, span{delimiter, delimiter + 1})
			}
			start := skipSpaceBackward(text, item.GetStart())
			if start > delimiter+1 && !startsWithNewline(following) {
				start = item.GetStart() // the preceding newline may terminate a comment
			}
			spans = append(spans, span{start, item.GetEnd()})
			following = text[delimiter+1:start] + following
			following = following[:min(len(following), maxLookahead)]
			gapEnd = delimiter
		}
	}
	return spans
}
