// Package rules converts the rule files of Anthropic's hookify plugin to declarative hooks.
package rules

import (
	"cmp"
	"strings"
	"unicode"

	"hookify/internal/diagnostic"
	"hookify/internal/fsutil"
)

// CodeInvalidRule reports a rule file that the plugin cannot load.
const CodeInvalidRule diagnostic.Code = "invalid_plugin_rule"

// A Rule is one parsed rule file. Its front matter is not YAML: the plugin processes no escapes, and drops lines that
// it does not recognize.
type Rule struct {
	fields         map[string]value // as the plugin parses them
	intendedFields map[string]value // as a lenient parser does, for a rule that the plugin misparses
	message        string
	hasPrefix      bool // a byte order mark or white space precedes the front matter, so the plugin skips the file
	hasInlineFence bool // a value contains "---", where the plugin ends the front matter
}

// A value is a string or, if nothing follows its key's colon, a list.
type value struct {
	text           string
	isDoubleQuoted bool
	items          []listItem
}

// A listItem is an element of a list. fields is nil for a plain string.
type listItem struct {
	line   int
	fields map[string]value
}

const fence = "---"

// ParseRule parses content, the text of the rule file at path. Its error is a *diagnostic.Diagnostic.
func ParseRule(path, content string) (*Rule, error) {
	newError := func(line int, message, hint string) error {
		return &diagnostic.Diagnostic{Code: CodeInvalidRule, Path: path, Line: line, Message: message, Hint: hint}
	}
	text := strings.ReplaceAll(strings.ToValidUTF8(fsutil.NormalizeText(content), "\ufffd"), "\r", "\n")
	rest, isOpened := strings.CutPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), fence)
	firstLine := 1 + strings.Count(text[:len(text)-len(rest)], "\n")
	end := findClosingFence(rest)
	switch {
	case !isOpened:
		return nil, newError(firstLine, "the rule has no front matter", "start the file with a --- line")
	case end < 0:
		return nil, newError(firstLine, "the front matter is not terminated", "add a --- line after it")
	}
	header := rest[:end]
	rule := &Rule{
		fields: parseHeader(header, firstLine, false), intendedFields: parseHeader(header, firstLine, true),
		message:   strings.TrimSpace(rest[end+len(fence):]),
		hasPrefix: !strings.HasPrefix(content, fence), hasInlineFence: strings.Contains(header, fence),
	}
	if len(rule.fields) == 0 {
		return nil, newError(firstLine, "the front matter has no keys", "add event and pattern")
	}
	for _, condition := range rule.fields["conditions"].items {
		if condition.fields == nil {
			return nil, newError(condition.line, "a condition must have a field, an operator and a pattern", "write each as key: value")
		}
	}
	return rule, nil
}

// findClosingFence returns the offset of the first "---" that starts a line of text or, if there is none, of the first
// one anywhere, which the plugin accepts. It returns -1 if text has neither.
func findClosingFence(text string) int {
	offset := 0
	for line := range strings.Lines(text) {
		if indent := measureIndent(line); strings.HasPrefix(line[indent:], fence) {
			return offset + indent
		}
		offset += len(line)
	}
	return strings.Index(text, fence)
}

// parseHeader parses front matter that starts at firstLine as the plugin does. If isLenient, it also accepts block
// scalars, and the keys of a list item at any indentation.
func parseHeader(header string, firstLine int, isLenient bool) map[string]value {
	fields := map[string]value{}
	listKey, inList := "", false
	var openItem map[string]value // the list item to which further lines add keys
	lines := strings.Split(header, "\n")
	for i := 0; i < len(lines); i++ {
		line, indent := strings.TrimSpace(lines[i]), measureIndent(lines[i])
		key, text, hasColon := strings.Cut(line, ":")
		key, text = strings.TrimSpace(key), strings.TrimSpace(text)
		if isLenient && isBlockScalarIndicator(text) && line[0] != '-' {
			var block []string
			for ; i+1 < len(lines) && measureIndent(lines[i+1]) > indent; i++ {
				block = append(block, strings.TrimSpace(lines[i+1]))
			}
			text = cmp.Or(strings.Join(block, " "), text)
		}
		switch {
		case line == "" || line[0] == '#':
		case indent == 0 && hasColon && line[0] != '-':
			fields[key] = parseValue(text)
			listKey, inList = key, text == ""
			openItem = nil
		case line[0] == '-' && inList:
			item := parseListItem(line[1:], firstLine+i)
			fields[listKey] = value{items: append(fields[listKey].items, item)}
			openItem = item.fields
			if strings.Contains(line, ",") { // the plugin takes an item with a comma for complete
				openItem = nil
			}
		case (indent >= 3 || isLenient) && openItem != nil && hasColon:
			openItem[key] = parseValue(text)
		}
	}
	return fields
}

// parseListItem parses text, the comma-separated pairs after the dash on line.
func parseListItem(text string, line int) listItem {
	item := listItem{line: line}
	for pair := range strings.SplitSeq(text, ",") {
		if key, rest, ok := strings.Cut(pair, ":"); ok {
			if item.fields == nil {
				item.fields = map[string]value{}
			}
			item.fields[strings.TrimSpace(key)] = parseValue(rest)
		}
	}
	return item
}

func measureIndent(line string) int {
	return len(line) - len(strings.TrimLeftFunc(line, unicode.IsSpace))
}

func isBlockScalarIndicator(text string) bool {
	indicator := strings.TrimRight(text, "+-")
	return indicator == "|" || indicator == ">"
}

// parseValue removes all quotes at both ends of text, paired or not.
func parseValue(text string) value {
	text = strings.TrimSpace(text)
	return value{text: strings.Trim(strings.Trim(text, `"`), "'"), isDoubleQuoted: strings.HasPrefix(text, `"`)}
}

func (v value) equalsFold(word string) bool { return strings.EqualFold(v.text, word) }

// getString returns the value of key, or defaultValue if the rule does not have key.
func (r *Rule) getString(key, defaultValue string) string {
	if v, ok := r.fields[key]; ok {
		return v.text
	}
	return defaultValue
}

// isEnabled is false only if enabled is "false" or empty: for the plugin, "no" and "false # off" are true.
func (r *Rule) isEnabled() bool {
	v, ok := r.fields["enabled"]
	return !ok || len(v.items) > 0 || v.text != "" && !v.equalsFold("false")
}
