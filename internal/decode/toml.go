package decode

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"hookify/internal/diagnostic"
)

// ParseTOML parses the TOML document text. path is used in diagnostics. If text is invalid, ParseTOML returns the first
// error together with a table of the statements that are valid.
func ParseTOML(path, text string) (*Node, error) {
	file := &sourceFile{path, strings.TrimPrefix(text, "\ufeff")}
	builder := newTreeBuilder(file)
	err := builder.addStatements(0, len(file.text))
	if err == nil {
		return builder.root, nil
	}
	builder = newTreeBuilder(file)
	return builder.root, cmp.Or(builder.addValidStatements(), err)
}

// A treeBuilder combines the values and the key order from the TOML library with the offsets from scanStatement.
type treeBuilder struct {
	file     *sourceFile
	root     *Node
	table    *Node // the table of the last header
	children map[childKey]*Node
	declared map[*Node]bool // the tables that have a header or are inline

	keys    []toml.Key // the keys not yet consumed
	offsets []int      // the offsets not yet consumed
}

type childKey struct {
	table *Node
	key   string
}

func newTreeBuilder(file *sourceFile) *treeBuilder {
	root := &Node{file: file}
	return &treeBuilder{file: file, root: root, table: root, children: map[childKey]*Node{}, declared: map[*Node]bool{}}
}

// addStatements parses file.text[start:end] and adds its statements to the tree.
func (b *treeBuilder) addStatements(start, end int) error {
	text := b.file.text[:end]
	b.offsets = make([]int, 0, 16)
	for next := start; next < end; {
		b.offsets, next = scanStatement(text, next, b.offsets)
		if next < 0 {
			return b.newNode("", b.offsets[len(b.offsets)-1]).NewDiagnostic(CodeSyntaxError, "values are nested more than %d levels deep", maxDepth)
		}
	}
	var document any
	metadata, err := toml.Decode(blankPlainStrings(text, start, b.offsets), &document)
	if err != nil { // for its position in text
		metadata, err = toml.Decode(text[start:], &document)
	}
	if syntaxError, ok := errors.AsType[toml.ParseError](err); ok {
		return b.convertSyntaxError(syntaxError, start)
	}
	b.keys = metadata.Keys()
	values, headerLength := document, 0
	for err == nil && len(b.keys) > 0 {
		if text[b.offsets[0]] != '[' {
			err = b.addPair(b.table, values, headerLength)
			continue
		}
		headerLength = len(b.keys[0])
		values, err = b.addHeader(document)
	}
	return err
}

// addValidStatements parses each statement separately, adds the valid ones, and returns the first error.
func (b *treeBuilder) addValidStatements() (firstErr error) {
	const maxErrorCount = 100
	text := b.file.text
	for start, errorCount := 0, 0; start < len(text) && errorCount < maxErrorCount; {
		offsets, end := scanStatement(text, start, nil)
		if end < 0 {
			end = len(text)
		}
		if len(offsets) > 0 && text[offsets[0]] == '[' {
			b.table = b.newNode("", offsets[0]) // receives, and so discards, the keys below an invalid header
		}
		if err := b.addStatements(start, end); err != nil {
			firstErr = cmp.Or(firstErr, err)
			errorCount++
			if len(offsets) > 0 && end == len(text) { // an unclosed bracket or string may extend over valid statements
				line, _, _ := strings.Cut(text[offsets[0]:], "\n")
				end = offsets[0] + len(line)
			}
		}
		start = end
	}
	return firstErr
}

func (b *treeBuilder) newNode(key string, offset int) *Node {
	return &Node{Key: key, file: b.file, offset: offset}
}

func (b *treeBuilder) consumeOffset() int {
	offset := b.offsets[0]
	b.offsets = b.offsets[1:]
	return offset
}

// consumeKey resolves the next key, without its first prefixLength parts, in table and in values, which is the library's
// representation of table. It creates missing nodes as empty tables. An array of tables resolves to its last element.
func (b *treeBuilder) consumeKey(table *Node, values any, prefixLength int) (node *Node, value any, existed bool, err error) {
	parts, offset := b.keys[0][prefixLength:], b.consumeOffset()
	b.keys = b.keys[1:]
	node, value = table, values
	for _, part := range parts {
		if node.Kind == List && b.declared[node] {
			value = getElement(value, len(node.Items)-1)
			node = node.Items[len(node.Items)-1]
		}
		if node.Kind != Table {
			return nil, nil, true, b.newDuplicateError(node, offset)
		}
		members, _ := value.(map[string]any)
		child := b.children[childKey{node, part}]
		existed = child != nil
		if !existed {
			child = b.newNode(part, offset)
			b.children[childKey{node, part}] = child
			node.Items = append(node.Items, child)
		}
		node, value = child, members[part]
	}
	return node, value, existed, nil
}

// getElement returns the element of an array from the TOML library, or nil if index is out of range.
func getElement(array any, index int) any {
	if elements, ok := array.([]any); ok && index < len(elements) {
		return elements[index]
	}
	if tables, ok := array.([]map[string]any); ok && index < len(tables) {
		return tables[index]
	}
	return nil
}

// addHeader consumes a [table] or [[array]] header, makes its table the current one, and returns the table's values.
func (b *treeBuilder) addHeader(document any) (values any, err error) {
	offset := b.offsets[0]
	node, values, existed, err := b.consumeKey(b.root, document, 0)
	if err != nil {
		return nil, err
	}
	isArray := strings.HasPrefix(b.file.text[offset:], "[[")
	switch {
	case isArray && (!existed || node.Kind == List && b.declared[node]):
		b.table = b.newNode(node.Key, offset)
		node.Kind = List
		node.Items = append(node.Items, b.table)
		values = getElement(values, len(node.Items)-1)
	case isArray || node.Kind != Table:
		return nil, b.newDuplicateError(node, offset)
	default:
		b.table = node
		if b.declared[node] {
			return nil, b.newDuplicateError(node, offset)
		}
	}
	b.declared[node] = true
	return values, nil
}

// addPair consumes a key and its value. The parameters are those of consumeKey.
func (b *treeBuilder) addPair(table *Node, values any, prefixLength int) error {
	keyLength, offset := len(b.keys[0]), b.offsets[0]
	node, value, existed, err := b.consumeKey(table, values, prefixLength)
	if err != nil {
		return err
	}
	if existed {
		return b.newDuplicateError(node, offset)
	}
	return b.setValue(node, value, keyLength)
}

// setValue consumes a value and stores it in node, whose full key has keyLength parts.
func (b *treeBuilder) setValue(node *Node, value any, keyLength int) (err error) {
	source := b.file.text[b.consumeOffset():]
	switch source[0] {
	case '{':
		b.declared[node] = true
		for err == nil && b.file.text[b.offsets[0]] != '}' {
			err = b.addPair(node, value, keyLength)
		}
		b.consumeOffset()
	case '[':
		node.Kind = List
		for err == nil && b.file.text[b.offsets[0]] != ']' {
			element := b.newNode(node.Key, b.offsets[0])
			node.Items = append(node.Items, element)
			err = b.setValue(element, getElement(value, len(node.Items)-1), keyLength)
		}
		b.consumeOffset()
	default:
		node.Kind, node.Text = convertScalar(value, source)
	}
	return err
}

// convertScalar returns the kind and text of value, whose literal is at the start of source. A float keeps its digits as
// written. A date, inf and nan are strings, since JSON has no such values.
func convertScalar(value any, source string) (Kind, string) {
	switch value := value.(type) {
	case string:
		if value == "" { // see blankPlainStrings
			value, _, _ = strings.Cut(source[1:], source[:1])
		}
		return String, value
	case bool:
		return Bool, strconv.FormatBool(value)
	case int64:
		return Number, strconv.FormatInt(value, 10)
	}
	if end := strings.IndexAny(source, ",]}#\n"); end >= 0 {
		source = source[:end]
	}
	literal := strings.TrimSpace(source)
	if _, isFloat := value.(float64); isFloat && !strings.Contains(literal, "n") {
		return Number, strings.ReplaceAll(strings.TrimPrefix(literal, "+"), "_", "")
	}
	return String, literal
}

func (b *treeBuilder) newDuplicateError(first *Node, offset int) error {
	return b.newNode(first.Key, offset).NewDiagnostic(CodeDuplicateKey, "%s is set twice, first on line %d", first.Key, first.GetLine())
}

// convertSyntaxError converts an error in the text that begins at the offset start.
func (b *treeBuilder) convertSyntaxError(syntaxError toml.ParseError, start int) *diagnostic.Diagnostic {
	text := b.file.text
	offset := max(start, min(start+syntaxError.Position.Start, len(strings.TrimRight(text, "\n"))-1))
	converted := b.newNode("", offset).NewDiagnostic(CodeSyntaxError, "not valid TOML: %s", syntaxError.Message)
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:offset], '\n')+1:], "\n")
	key, value, isPair := strings.Cut(line, "=")
	value, _, _ = strings.Cut(value, " #")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	switch {
	case strings.ContainsAny(line, "“”‘’"):
		converted.Hint = "use straight quotes, not curly ones"
	case strings.HasPrefix(line, "```"):
		converted.Hint = "remove the Markdown fence"
	case strings.Contains(line, "\u00a0"):
		converted.Hint = "replace the no-break space in this line"
	case strings.Contains(line, `\`) && !strings.HasPrefix(value, "'"):
		converted.Hint = "put text with backslashes in 'single quotes'"
	case !isPair && strings.Contains(key, ":"):
		converted.Hint = "write key = value, not key: value"
	case value != "" && !strings.ContainsAny(value, `"'[{`):
		converted.Key, converted.Actual, converted.Suggestion = key, value, QuoteTOML(value)
		if lower := strings.ToLower(value); lower == "true" || lower == "false" {
			converted.Suggestion = lower
		}
		converted.Hint = fmt.Sprintf("did you mean %s = %s?", key, converted.Suggestion)
	}
	return converted
}
