// Package tomledit changes single keys and tables of a TOML file and preserves all other lines. Each edit is verified
// by parsing its result, and is refused if the file's layout does not allow it.
package tomledit

import (
	"fmt"
	"slices"
	"strings"

	"hookify/internal/changeset"
	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
)

// CodeUnsupportedLayout reports an edit that would change more than the requested key, as in an inline table.
const CodeUnsupportedLayout diagnostic.Code = "unsupported_toml_layout"

// A Document is a TOML file with pending edits. Change.New is its current text.
type Document struct {
	changeset.Change
	Root *decode.Node // the parsed Change.New; every edit replaces it
}

// OpenDocument reads the file at path. A missing file is an empty document.
func OpenDocument(path string) (*Document, error) {
	change, err := changeset.PlanEdit(path)
	if err != nil {
		return nil, err
	}
	root, err := decode.ParseTOML(path, fsutil.NormalizeText(change.Old))
	return &Document{Change: change, Root: root}, err
}

// FindNode returns the value at the key path keys, or nil.
func (d *Document) FindNode(keys ...string) *decode.Node {
	node := d.Root
	for _, key := range keys {
		node = node.GetChild(key)
	}
	return node
}

// SetValue sets key in the table at the key path table to literal: a boolean, or a quoted string without escapes.
func (d *Document) SetValue(table []string, key, literal string) error {
	newline := changeset.DetectLineEnding(d.New)
	lines := slices.Collect(strings.Lines(d.New))
	if last := len(lines) - 1; last >= 0 && !strings.HasSuffix(lines[last], "\n") {
		lines[last] += newline
	}
	text, assignment := strings.Trim(literal, `"`), key+" = "+literal+newline
	switch parent := d.FindNode(table...); {
	case parent.GetChild(key) != nil:
		existing := parent.GetChild(key)
		line := lines[existing.GetLine()-1]
		start := max(0, strings.LastIndex(strings.SplitN(line, "#", 2)[0], existing.Key))
		lines[existing.GetLine()-1] = line[:start] + strings.Replace(line[start:], existing.Text, text, 1)
	case parent != nil:
		lines = slices.Insert(lines, parent.GetLine(), assignment)
	case len(lines) > 0 && strings.TrimSpace(lines[len(lines)-1]) != "":
		lines = append(lines, newline)
		fallthrough
	default:
		lines = append(lines, "["+formatKeyPath(table)+"]"+newline, assignment)
	}
	ok := d.commitLines(lines, func(edited *Document) bool {
		value := edited.FindNode(table...).GetChild(key)
		return value != nil && value.Text == text
	})
	if !ok {
		return d.newLayoutError(fmt.Sprintf("set %s = %s in [%s] manually", key, literal, formatKeyPath(table)))
	}
	return nil
}

// DeleteNode deletes the lines of target, a key or table in d.Root, and the comment lines directly above a table. It does
// nothing if target is nil.
func (d *Document) DeleteNode(target *decode.Node) error {
	if target == nil {
		return nil
	}
	lines := slices.Collect(strings.Lines(d.New))
	start, end := target.GetLine()-1, len(lines)
	expected := listValues(d.Root, "", target, func(other *decode.Node) {
		if index := other.GetLine() - 1; index > start {
			end = min(end, index)
		}
	})
	hasPrefix := func(index int, prefix string) bool {
		return strings.HasPrefix(strings.TrimSpace(lines[index]), prefix)
	}
	isBlank := func(index int) bool { return strings.TrimSpace(lines[index]) == "" }
	for end > start+1 && (hasPrefix(end-1, "#") || isBlank(end-1)) {
		end--
	}
	if target.Kind == decode.Table {
		for start > 0 && hasPrefix(start-1, "#") && !hasPrefix(start-1, "#:schema") {
			start--
		}
		for end < len(lines) && isBlank(end) {
			end++
		}
	}
	ok := d.commitLines(slices.Delete(lines, start, end), func(edited *Document) bool {
		return slices.Equal(expected, listValues(edited.Root, "", nil, func(*decode.Node) {}))
	})
	if !ok {
		return d.newLayoutError(fmt.Sprintf("delete %s at line %d manually", target.Key, target.GetLine()))
	}
	return nil
}

// listValues returns "path=value" for each scalar below node, and calls visit for each node. It skips the subtree excluded.
func listValues(node *decode.Node, path string, excluded *decode.Node, visit func(*decode.Node)) (values []string) {
	for _, item := range node.Items {
		if item == excluded {
			continue
		}
		visit(item)
		if item.Kind == decode.Table || item.Kind == decode.List {
			values = append(values, listValues(item, path+"."+item.Key, excluded, visit)...)
		} else {
			values = append(values, path+"."+item.Key+"="+item.Text)
		}
	}
	return values
}

// commitLines replaces the text of d with lines if they are valid TOML and verify accepts the result.
func (d *Document) commitLines(lines []string, verify func(edited *Document) bool) bool {
	edited := *d
	edited.New = strings.Join(lines, "")
	var err error
	edited.Root, err = decode.ParseTOML(d.Path, fsutil.NormalizeText(edited.New))
	if err != nil || !verify(&edited) {
		return false
	}
	*d = edited
	return true
}

func (d *Document) newLayoutError(hint string) error {
	return &diagnostic.Diagnostic{Code: CodeUnsupportedLayout, Path: d.Path, Message: "the file's layout cannot be edited safely", Hint: hint}
}

func formatKeyPath(keys []string) string {
	quoted := slices.Clone(keys)
	for i, key := range keys {
		if strings.Trim(key, "abcdefghijklmnopqrstuvwxyz_") != "" {
			quoted[i] = decode.QuoteTOML(key)
		}
	}
	return strings.Join(quoted, ".")
}
