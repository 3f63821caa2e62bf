package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hookify/internal/cli/hookdraft"
	"hookify/internal/decode"
	"hookify/internal/event"
	"hookify/internal/filter"
)

// A Conversion holds the hooks that replace a rule.
type Conversion struct {
	Hooks          []hookdraft.Draft // the primary hook first
	DisabledReason string            // "" if Hooks are enabled
	Notes          []string          // differences from the plugin, and behaviour that the author may not expect
}

type converter struct {
	Conversion
	*Rule
	event              string // the plugin's name
	blocks             bool
	matcher            string
	neverMatchedReason string // why the rule has never matched under the plugin
	isUnconvertible    bool   // the intended conditions cannot be determined
}

// ConvertToHooks returns hooks that match wherever the rule did, and wherever only a bug of the plugin prevented it.
// defaultName names them if the rule has no name.
func (r *Rule) ConvertToHooks(defaultName string) Conversion {
	c := &converter{Rule: r, event: r.getString("event", "all"), blocks: r.getString("action", "") == "block"}
	c.checkOptions()
	c.convertToolMatcher()
	var predicates []predicate
	for _, condition := range c.selectConditions() {
		predicates = append(predicates, c.convertCondition(condition))
	}
	targets := c.listTargets(predicates)
	if len(targets) == 0 {
		c.markUnconvertible("its event has no field that its conditions could match")
	}
	if c.isUnconvertible {
		targets = []target{{event: c.getEventName(), when: []predicate{{field: "host", regex: "(?!)"}}}}
	}
	switch {
	case !r.isEnabled():
		c.DisabledReason = "the rule was disabled"
	case c.DisabledReason != "":
	case c.isUnconvertible || c.neverMatchedReason != "" && c.blocks:
		c.DisabledReason = "the rule has never been able to match: " + c.neverMatchedReason
	case c.neverMatchedReason != "":
		c.addNote("the rule now matches, which it never did: " + c.neverMatchedReason)
	}
	for _, t := range targets {
		c.Hooks = append(c.Hooks, c.buildDraft(t, hookdraft.FormatSlug(cmp.Or(r.getString("name", ""), defaultName))))
	}
	return c.Conversion
}

func (c *converter) addNote(text string) {
	if !slices.Contains(c.Notes, text) {
		c.Notes = append(c.Notes, text)
	}
}

// markNeverMatched records reason, why the plugin missed the events that the hooks will match. The first reason is kept.
func (c *converter) markNeverMatched(reason string) {
	c.neverMatchedReason = cmp.Or(c.neverMatchedReason, reason)
}

// markUnconvertible records reason, an error that only the rule's author can fix. The first reason is kept.
func (c *converter) markUnconvertible(reason string) {
	if !c.isUnconvertible {
		c.isUnconvertible = true
		c.neverMatchedReason = reason
	}
}

// checkOptions examines the layout of the file, and the keys action, enabled and event.
func (c *converter) checkOptions() {
	if c.hasPrefix {
		c.markNeverMatched("the plugin skips a file with a byte order mark or white space before its first ---")
	}
	if c.hasInlineFence {
		c.addNote("the whole front matter now applies; the plugin ended it at the --- inside a value")
	}
	if action := c.getString("action", "warn"); action != "warn" && !c.blocks {
		c.addNote(fmt.Sprintf("action %q only warns, as in the plugin", action))
	}
	if enabled := c.fields["enabled"]; c.isEnabled() && enabled.text != "" && !enabled.equalsFold("true") {
		c.addNote(fmt.Sprintf("enabled: %s leaves the rule enabled, as in the plugin", enabled.text))
	}
	if lower := strings.ToLower(c.event); lower != c.event && slices.Contains([]string{"bash", "file", "stop", "prompt", "all"}, lower) {
		c.markNeverMatched(fmt.Sprintf("the plugin has the event %q, not %q", lower, c.event))
		c.event = lower
	}
}

// convertToolMatcher sets c.matcher from the key tool_matcher.
func (c *converter) convertToolMatcher() {
	text := c.getString("tool_matcher", "")
	if text == "*" || text == "" {
		return
	}
	names := slices.DeleteFunc(strings.Split(text, "|"), func(name string) bool { return !isIdentifier(name) })
	c.matcher = cmp.Or(strings.Join(names, "|"), text)
	if len(names) > 0 {
		return
	}
	if _, err := filter.CompileMatcher(text); err != nil {
		c.markUnconvertible(fmt.Sprintf("no tool is called %q", text))
	} else {
		c.markNeverMatched("the plugin's tool_matcher takes exact names, without spaces or a regex")
	}
}

// selectConditions returns the conditions that the plugin evaluates or, if it misparses all of them, the intended ones.
func (c *converter) selectConditions() []condition {
	parsed, intended := listConditions(c.fields, false), listConditions(c.intendedFields, true)
	if len(parsed) == 0 {
		c.markUnconvertible("it has neither a pattern nor conditions")
		return nil
	}
	if first := parsed[0]; first.field == shorthandField && (first.pattern.equalsFold("true") || first.pattern.equalsFold("false")) {
		c.markNeverMatched("the plugin parses the pattern " + first.pattern.text + " as a boolean")
	}
	misparsedCount := 0
	for i, condition := range parsed {
		if condition.isVacuous() ||
			isBlockScalarIndicator(condition.pattern.text) && i < len(intended) && intended[i].pattern.text != condition.pattern.text {
			misparsedCount++
		}
	}
	if misparsedCount == len(parsed) {
		c.DisabledReason = "the rule matches everything unintentionally: the plugin parses its pattern as " + decode.QuoteTOML(parsed[0].pattern.text)
		return intended
	}
	if misparsedCount > 0 {
		c.addNote("one condition matches nearly anything, as in the plugin, which misparses it")
	}
	return parsed
}

func (c *converter) getEventName() event.Name {
	switch c.event {
	case "stop":
		return event.PostRequest
	case "prompt":
		return event.UserPromptSubmit
	}
	return event.PreToolUse
}

func (c *converter) buildDraft(t target, name string) hookdraft.Draft {
	draft := hookdraft.Draft{Event: t.event, Name: name + t.nameSuffix}
	if c.DisabledReason != "" {
		draft.AddComment("Disabled because " + c.DisabledReason + ".")
		draft.SetRaw("enabled", "false")
	}
	if c.isUnconvertible {
		draft.AddComment("The filter below matches nothing; replace it with the rule's conditions.")
	}
	if c.matcher != "" && t.event == event.PreToolUse && !c.isUnconvertible {
		draft.SetString("match", c.matcher)
	}
	addPredicates(&draft, t.when)
	if t.excludedTools != "" {
		draft.SetString("unless.match", t.excludedTools)
	}
	text := strings.ReplaceAll(cmp.Or(c.message, c.getString("name", ""), name), "{{", `\{{`)
	switch {
	case c.blocks && !t.onlyWarns:
		draft.SetString("deny", text)
	case t.event == event.PostRequest: // context would block the stop
		draft.SetString("message", text)
	default:
		draft.SetString("context", text)
		draft.SetString("message", text)
	}
	return draft
}

// addPredicates writes one key for each field of predicates. A negated predicate goes under unless if its field is always
// present, but for one field only, because unless excludes an event only if all of its fields match.
func addPredicates(draft *hookdraft.Draft, predicates []predicate) {
	var fields, exclusions []string
	regexes := map[string][]string{}
	excludedField := ""
	for _, p := range predicates {
		if p.isNegated && (p.field == "transcript" || p.field == "prompt") && cmp.Or(excludedField, p.field) == p.field &&
			p.regex != "" && !strings.Contains(p.regex, "(?") {
			excludedField = p.field
			exclusions = append(exclusions, p.regex)
			continue
		}
		if regexes[p.field] == nil {
			fields = append(fields, p.field)
		}
		if p.isNegated {
			p.regex = `^(?![\s\S]*?(?:` + p.regex + "))"
		}
		regexes[p.field] = append(regexes[p.field], hookdraft.QuoteString(p.regex))
	}
	for _, field := range fields {
		if list := regexes[field]; len(list) > 1 {
			draft.SetRaw("when."+field, "["+strings.Join(list, ", ")+"]")
		} else {
			draft.SetRaw("when."+field, list[0])
		}
	}
	if excludedField != "" {
		draft.SetString("unless.when."+excludedField, strings.Join(exclusions, "|"))
	}
}

// isIdentifier reports whether text can be the name of a tool, or of a key of its input.
func isIdentifier(text string) bool {
	return text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") == ""
}
