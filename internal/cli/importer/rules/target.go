package rules

import (
	"slices"
	"strings"

	"hookify/internal/event"
)

// A target is one event and filter at which a rule applies. Each becomes a hook.
type target struct {
	event         event.Name
	nameSuffix    string      // distinguishes it from the rule's other hooks at event
	when          []predicate // on hookify's fields
	excludedTools string      // a matcher
	onlyWarns     bool
}

const (
	editTools    = "Edit|Write|MultiEdit"
	commandField = "tool_input.command" // of any tool that has one, as in the plugin
	pathField    = "tool_input.file_path"
)

func (c *converter) listTargets(predicates []predicate) []target {
	switch c.event {
	case "stop", "prompt":
		targets := c.listSessionTargets(c.getEventName(), predicates)
		if len(targets) > 0 && c.neverMatchedReason == "" {
			c.addNote("the rule no longer matches Read and other tools, which was a bug of the plugin")
		}
		return targets
	case "all":
		targets := c.listToolTargets(predicates)
		if !usesField(predicates, shorthandField) {
			if !usesField(predicates, "user_prompt", "prompt") {
				targets = append(targets, c.listSessionTargets(event.PostRequest, predicates)...)
			}
			targets = append(targets, c.listSessionTargets(event.UserPromptSubmit, predicates)...)
		}
		return targets
	}
	return c.listToolTargets(predicates)
}

func usesField(predicates []predicate, fields ...string) bool {
	return slices.ContainsFunc(predicates, func(p predicate) bool { return slices.Contains(fields, p.field) })
}

// listToolTargets returns the targets at pre_tool_use. As in the plugin, a rule applies to every tool except those of
// another event, so a file rule also matches Read, and a bash rule PowerShell.
func (c *converter) listToolTargets(predicates []predicate) []target {
	if usesField(predicates, "user_prompt", "prompt") && c.event == "all" {
		return nil
	}
	defaultField := map[string]string{"bash": "command", "file": "new_text"}[c.event]
	primary := target{event: event.PreToolUse}
	for _, p := range predicates {
		if p.field == shorthandField && defaultField != "" {
			p.field = defaultField
		}
		if (p.field == "reason" || p.field == "user_prompt") && p.matchesText("") {
			continue
		}
		p.field = c.convertToolField(p.field)
		primary.when = append(primary.when, p)
	}
	switch {
	case c.event == "all", c.event == "bash" && usesField(primary.when, commandField):
	case c.event == "bash":
		primary.excludedTools = editTools
	case c.event != "file":
		primary.excludedTools = "Bash|" + editTools
	case usesField(primary.when, "content", "old_content"):
	case usesField(primary.when, pathField) && c.matcher == "":
		c.addNote(`the rule also matches Read, as in the plugin; to prevent that, add match = "` + editTools + `"`)
	default:
		primary.excludedTools = "Bash"
	}
	targets := []target{primary}
	if usesField(predicates, "content") || usesField(predicates, shorthandField) && defaultField == "" {
		otherTools := primary.copyWithContentField("tool_input.content", "-other-tools")
		otherTools.excludedTools = strings.Join(append(slices.Clone(event.EditTools), "Bash"), "|")
		if c.matcher == "" && !usesField(primary.when, pathField, "old_content") || strings.Contains(c.matcher, "mcp__") {
			targets = append(targets, otherTools)
		}
	}
	if usesField(predicates, shorthandField) && c.event == "all" {
		c.addNote("the rule now also tests commands, which the plugin missed")
		targets = append(targets, primary.copyWithContentField(commandField, "-command"))
	}
	return targets
}

// copyWithContentField returns a copy of t, named by nameSuffix, that tests field instead of "content".
func (t target) copyWithContentField(field, nameSuffix string) target {
	t.nameSuffix = nameSuffix
	t.when = slices.Clone(t.when)
	for i := range t.when {
		if t.when[i].field == "content" {
			t.when[i].field = field
		}
	}
	return t
}

// convertToolField returns hookify's name for the plugin's field of a tool call.
func (c *converter) convertToolField(field string) string {
	switch field {
	case "new_text", "new_string":
		c.addNote("the rule now also tests the content of Write, which the plugin missed")
		return "content"
	case "content", shorthandField:
		return "content"
	case "old_text", "old_string":
		return "old_content"
	case "transcript":
		return field
	case "tool_name", "cwd":
		c.markNeverMatched("the plugin has no field " + field)
		return field
	}
	return "tool_input." + field
}

// listSessionTargets returns the target at eventName, which is post_request or user_prompt_submit, or none if predicates
// cannot match there.
func (c *converter) listSessionTargets(eventName event.Name, predicates []predicate) []target {
	result := target{event: eventName}
	isPrompt := eventName == event.UserPromptSubmit
	pluginBug := ""
	for _, p := range predicates {
		switch {
		case p.field == "transcript":
		case p.field == "reason" || p.field == "user_prompt" && !isPrompt: // always empty
			if !p.matchesText("") {
				return nil
			}
			continue
		case p.field == "user_prompt" && p.matchesText(""):
			p.field = "prompt"
			c.addNote("the rule now tests the prompt, which was always empty in the plugin")
		case isPrompt && (p.field == shorthandField || p.field == "user_prompt" || p.field == "prompt"):
			p.field = "prompt"
			pluginBug = "the plugin reads the prompt from the wrong key"
		case p.field == shorthandField:
			p.field = "transcript"
			pluginBug = "the plugin has no field for the pattern of a stop rule"
		case p.field == "last_assistant_message" && c.event == "stop":
			p.field = "message"
			pluginBug = "the plugin has no field last_assistant_message"
		default:
			return nil
		}
		if p.regex != ".*" || p.isNegated {
			result.when = append(result.when, p)
		}
	}
	switch {
	case c.matcher != "":
		return nil
	case pluginBug != "":
		c.markNeverMatched(pluginBug)
	case isPrompt && c.blocks:
		result.onlyWarns = true
		c.addNote("on a prompt the rule only warns, as in the plugin; to block the prompt, use deny")
	}
	return []target{result}
}
