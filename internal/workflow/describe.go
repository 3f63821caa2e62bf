package workflow

import (
	"fmt"
	"slices"
	"strings"

	"hookify/internal/decode"
	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/filter"
)

// FormatStatus returns the text for the model in state current: its restrictions and its transitions.
func (w *Workflow) FormatStatus(current *State) string {
	if current.IsEnd() && current.index > 0 {
		return strings.TrimSpace(fmt.Sprintf("Workflow %s has reached %q and is finished. %s", w.Name, current.Name, current.About))
	}
	lines := []string{strings.TrimSpace(fmt.Sprintf("Workflow %s is in state %q. %s", w.Name, current.Name, current.About))}
	if limits := current.DescribeLimits(); limits != "" {
		lines = append(lines, "Restrictions: "+limits+".")
	}
	for _, next := range current.next {
		line := fmt.Sprintf("- To enter %q: %s.", next.Name, next.describeEntry())
		if next.SkipIf.IsSet() {
			line += fmt.Sprintf(" It may be skipped if `%s` succeeds.", next.SkipIf)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// describeEntry returns the instruction for entering s.
func (s *State) describeEntry() (instruction string) {
	switch {
	case s.Enter == nil:
		instruction = "run `" + s.FormatManualCommand() + "`"
	case s.Enter.Failed:
		instruction = "make a call fail whose " + s.Enter.DescribeConditions(event.PreToolUse)
	case s.Enter.matchesPrompts() && s.Enter.When[0].Name == "prompt":
		instruction = "stop and wait until the user's " + s.Enter.DescribeConditions(event.UserPromptSubmit)
	default:
		instruction = "succeed with a call whose " + s.Enter.DescribeConditions(event.PreToolUse)
	}
	if s.Check.IsSet() {
		instruction += fmt.Sprintf(", and `%s` must pass", s.Check)
	}
	if s.Approval {
		instruction += "; the user is asked for approval"
	}
	return instruction
}

// FormatManualCommand returns the command that enters s if it has no enter.
func (s *State) FormatManualCommand() string {
	if strings.ContainsAny(s.Name, " \t") {
		return "hookify flow next " + decode.QuoteTOML(s.Name)
	}
	return "hookify flow next " + s.Name
}

// DescribeTrigger returns a short description of what enters s.
func (s *State) DescribeTrigger() string {
	if s.Enter == nil {
		return s.FormatManualCommand()
	}
	if s.Enter.Failed {
		return s.Enter.DescribeConditions(event.PreToolUse) + " and fails"
	}
	return s.Enter.DescribeConditions(event.PreToolUse)
}

// DescribeLimits returns a description of the only and never filters of s, or "".
func (s *State) DescribeLimits() string {
	var parts []string
	addPart := func(prefix string, filters []filter.Filter) {
		var descriptions []string
		for i := range filters {
			descriptions = append(descriptions, filters[i].DescribeConditions(event.PreToolUse))
		}
		if descriptions != nil {
			parts = append(parts, prefix+strings.Join(descriptions, ", or whose "))
		}
	}
	addPart("only calls whose ", s.Only)
	addPart("no calls whose ", s.Never)
	return strings.Join(parts, "; ")
}

// ListDiagnostics returns a warning for each filter that cannot match what its author intended.
func (w *Workflow) ListDiagnostics() (diagnostics []*diagnostic.Diagnostic) {
	for _, state := range w.States {
		filters := slices.Concat(state.Only, state.Never)
		if state.Enter != nil {
			filters = append(filters, state.Enter.Filter)
		}
		for _, condition := range filters {
			for _, warning := range condition.ListDiagnostics(event.PreToolUse) {
				warning.Message = fmt.Sprintf("state %q: %s", state.Name, warning.Message)
				diagnostics = append(diagnostics, warning)
			}
		}
	}
	return diagnostics
}

// FormatMermaid returns the workflow as a Mermaid state diagram.
func (w *Workflow) FormatMermaid() string {
	escapeLabel := strings.NewReplacer("#", "#35;", ";", "#59;", ":", "#58;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "`", "", "\n", " ").Replace
	var graph strings.Builder
	graph.WriteString("stateDiagram-v2\n")
	for _, state := range w.States {
		fmt.Fprintf(&graph, "    state \"%s\" as s%d\n", escapeLabel(state.Name), state.index)
	}
	graph.WriteString("    [*] --> s0\n")
	for _, state := range w.States {
		for _, next := range state.next {
			fmt.Fprintf(&graph, "    s%d --> s%d: %s\n", state.index, next.index, escapeLabel(next.DescribeTrigger()))
		}
		if state.IsEnd() {
			fmt.Fprintf(&graph, "    s%d --> [*]\n", state.index)
		}
	}
	return graph.String()
}
