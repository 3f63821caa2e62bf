package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hookify/internal/filter/regex"
)

// A condition tests one of the plugin's fields.
type condition struct {
	field, operator string
	pattern         value
}

// shorthandField is the field of a rule's top-level pattern, whose meaning depends on the event.
const shorthandField = "\x00"

// listConditions returns the conditions in fields. If isLenient, "value" is an alias of "pattern", as in a fork.
func listConditions(fields map[string]value, isLenient bool) (conditions []condition) {
	for _, item := range fields["conditions"].items {
		c := condition{item.fields["field"].text, "regex_match", item.fields["pattern"]}
		if operator, ok := item.fields["operator"]; ok {
			c.operator = operator.text
		}
		if isLenient && c.pattern.text == "" {
			c.pattern = item.fields["value"]
		}
		conditions = append(conditions, c)
	}
	if pattern := fields["pattern"]; conditions == nil && pattern.text != "" {
		return []condition{{shorthandField, "regex_match", pattern}}
	}
	return conditions
}

// isVacuous reports whether c matches any text because its pattern is empty or has an empty alternative.
func (c condition) isVacuous() bool {
	pattern := c.pattern.text
	if c.operator != "regex_match" || pattern == "" {
		return pattern == "" && slices.Contains([]string{"regex_match", "contains", "starts_with", "ends_with"}, c.operator)
	}
	regex, _ := translateRegex(pattern)
	return (pattern[0] == '|' || strings.HasSuffix(pattern, "|") || strings.Contains(pattern, "||")) &&
		predicate{regex: regex}.matchesText("") && predicate{regex: regex}.matchesText("\x01")
}

// A predicate is a condition in the regex dialect of a filter.
type predicate struct {
	field     string // the plugin's name until the predicate is part of a target, then hookify's
	regex     string
	isNegated bool
}

func (p predicate) matchesText(text string) bool {
	compiled, err := regex.Compile(p.regex)
	if err != nil {
		return false
	}
	matched, _ := compiled.MatchesText(text)
	return matched != p.isNegated
}

// convertCondition returns the predicate for source, and records how the plugin treated it.
func (c *converter) convertCondition(source condition) predicate {
	p := predicate{field: source.field, isNegated: strings.HasPrefix(source.operator, "not_")}
	literal := quoteLiteral(source.pattern.text)
	if literal == "True" || literal == "False" { // the plugin formats a boolean of the tool input as Python does
		literal = "(?:" + literal + "|" + strings.ToLower(literal) + ")"
	}
	switch source.operator {
	case "regex_match":
		p.regex = c.convertRegex(source.pattern)
	case "not_regex_match":
		p.regex = c.convertRegex(source.pattern)
		c.markNeverMatched("the plugin has no operator not_regex_match")
	case "contains", "not_contains":
		p.regex = literal
		if p.isNegated && strings.Contains(literal, "|") {
			c.addNote("not_contains treats | literally, as in the plugin; for alternatives, remove the \\ before each |")
		}
	case "equals":
		p.regex = "^" + literal + `\z`
	case "starts_with":
		p.regex = "^" + literal
	case "ends_with":
		p.regex = literal + `\z`
	default:
		c.markUnconvertible(fmt.Sprintf("there is no operator %q", source.operator))
	}
	if _, err := regex.Compile(p.regex); err != nil {
		c.markUnconvertible("its pattern is not a valid regex: " + source.pattern.text)
	}
	if p.field != shorthandField && !isIdentifier(p.field) {
		c.markUnconvertible(fmt.Sprintf("there is no field %q", p.field))
	}
	return p
}

// convertRegex translates pattern. In double quotes, authors double a backslash as YAML requires; the plugin keeps both.
func (c *converter) convertRegex(pattern value) string {
	text := pattern.text
	if pattern.isDoubleQuoted && regexp.MustCompile(`\\\\([sdwSDW][]+*?{]|[.( ]|b$)`).MatchString(text) {
		if strings.ContainsAny(text, "|[") { // part of the pattern may have matched
			c.addNote(`\\ matches a literal backslash, as in the plugin; did you mean \?`)
		} else {
			text = strings.ReplaceAll(text, `\\`, `\`)
			c.markNeverMatched(`the plugin parses \\ in double quotes as a literal backslash`)
		}
	}
	regex, pythonError := translateRegex(text)
	if pythonError != "" {
		c.markNeverMatched(pythonError)
	}
	return regex
}
