package agent

import (
	"fmt"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/e2e/scratch"
)

// codex is the driver for Codex CLI and the Responses API.
type codex struct{}

const (
	codexConfigFile = "~/.codex/config.toml"
	codexAdditions  = "\n# Preserved across sessions:\n"
)

const codexConfig = `model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_auto_start = false }

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = %q
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`

// formatCodexConfig returns config.toml for the model at url, with the tables that ConfigureCodex has added.
func formatCodexConfig(p *scratch.Project, url string) string {
	existing, _ := os.ReadFile(p.ResolvePath(codexConfigFile))
	_, added, _ := strings.Cut(string(existing), codexAdditions)
	return fmt.Sprintf(codexConfig, url, providerKeyVariable, p.Root) + codexAdditions + added
}

func (codex) buildLaunch(p *scratch.Project, s Session, url string) launchConfig {
	sandbox := "danger-full-access"
	if s.RequireApproval {
		sandbox = "read-only"
	}
	config, args := formatCodexConfig(p, url), []string{"exec", "--sandbox", sandbox}
	if !strings.Contains(config, "trusted_hash") { // the flag replaces the user's approval of each entry
		args = append(args, "--dangerously-bypass-hook-trust")
	}
	args = append(args, s.Args...)
	if s.Continue {
		args = append(args, "resume", "--last")
	}
	return launchConfig{args: append(args, s.Prompts...), files: scratch.Files{codexConfigFile: config}}
}

func (codex) listMessages(request apiRequest) ([]gjson.Result, bool) {
	return request.body.Get("input").Array(), true
}

func (c codex) encodeTurn(_ apiRequest, turn Turn) apiResponse {
	id := newID("resp")
	return newStreamResponse(
		object{"type": "response.created", "response": object{"id": id}},
		object{"type": "response.output_item.done", "item": c.buildItem(turn)},
		object{"type": "response.completed", "response": object{
			"id": id, "usage": object{"input_tokens": 10, "output_tokens": 1, "total_tokens": 11},
		}},
	)
}

func (c codex) buildItem(turn Turn) object {
	switch turn.kind {
	case say, judgement:
		content := []object{{"type": "output_text", "text": turn.text}}
		return object{"type": "message", "role": "assistant", "id": newID("msg"), "content": content}
	case shell:
		return c.buildItem(CallTool("exec_command", Input{"cmd": turn.text}))
	case read:
		return c.buildItem(RunShell(fmt.Sprintf("cat %q", turn.getFile().Path)))
	case delegation:
		item := c.buildItem(CallTool("spawn_agent", turn.extendInput(Input{"message": subagentTask})))
		item["namespace"] = "multi_agent_v1"
		return item
	case write, edit, patch:
		return object{"type": "custom_tool_call", "call_id": newID("call"), "name": "apply_patch", "input": turn.formatPatch()}
	default:
		return object{"type": "function_call", "call_id": newID("call"), "name": turn.text, "arguments": formatJSON(turn.input)}
	}
}
