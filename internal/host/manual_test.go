package host_test

import (
	"cmp"
	"strings"
	"testing"

	"hookify/internal/host"
	"hookify/internal/host/registry"

	"hookify/internal/event"
)

func TestManualListsTheCapabilities(t *testing.T) {
	table := ""
	for _, name := range []event.Name{
		event.Startup, event.UserPromptSubmit, event.PreToolUse, event.PermissionRequest, event.PostToolUse,
		event.PostRequest, event.SessionEnd, event.PostToolFailure, "subagent_start", event.SubagentStop, "pre_compact",
		"post_compact", "notification",
	} {
		table += "| `" + string(name) + "` |"
		for _, h := range registry.ListHosts() {
			table += " " + formatCell(h, name.GetSpec()) + " |"
		}
		table += "\n"
	}
	if !strings.Contains(readFile("../../docs/hosts.md"), "|\n"+table+"\n") {
		t.Errorf("the table in docs/hosts.md should be:\n%s", table)
	}
}

func formatCell(h host.Host, spec *event.Spec) string {
	// Gemini has no event for a failed call, but reports the failure at AfterTool.
	if !h.SupportsEvent(spec) && (h.GetName() != "gemini" || spec.Name != event.PostToolFailure) {
		return "-"
	}
	ev := newEvent(spec.ClaudeName)
	if spec.MatcherField == "agent_type" {
		ev = ev.CopyWithField("agent_id", `"a"`)
	}
	capabilities := h.GetCapabilities(ev)
	var words []string
	for i, isSupported := range []bool{capabilities.Block, capabilities.Ask, capabilities.Allow, capabilities.Rewrite, capabilities.ReplaceOutput, capabilities.Halt, capabilities.Context, capabilities.Message} {
		if isSupported {
			words = append(words, []string{"block", "ask", "allow", "rewrite", "replace", "halt", "context", "message"}[i])
		}
	}
	return cmp.Or(strings.Join(words, ", "), "fires")
}
