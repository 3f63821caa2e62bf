package agent

import (
	"os"

	"hookify/e2e/scratch"
)

// openCode is the driver for OpenCode with a custom provider and the Chat Completions API.
type openCode struct{ chatCompletions }

var openCodeTools = toolset{
	shell:      {"bash", "command", Input{"description": "Run a command"}},
	read:       {"read", "filePath", nil},
	write:      {"write", "filePath content", nil},
	edit:       {"edit", "filePath newString oldString", nil},
	patch:      {"apply_patch", "patchText", nil},
	delegation: {"task", "prompt", Input{"description": "Help", "subagent_type": "general"}},
}

func (openCode) buildLaunch(p *scratch.Project, s Session, url string) launchConfig {
	model := "scripted"
	if s.usesPatch() {
		model = "gpt-5.4" // the client offers apply_patch only to GPT models
	}
	config := object{
		"autoupdate": false, "share": "disabled", "snapshot": false, "formatter": false, "lsp": false, "model": "scripted/" + model,
		"provider": object{"scripted": object{
			"npm":     "@ai-sdk/openai-compatible",
			"options": object{"baseURL": url + "/v1", "apiKey": "{env:" + providerKeyVariable + "}"},
			"models":  object{model: object{}},
		}},
	}
	args := []string{"run", "--title", "test"}
	if s.RequireApproval {
		config["permission"] = object{"bash": "ask", "edit": "ask"}
	} else {
		args = append(args, "--auto")
	}
	if s.Continue {
		args = append(args, "--continue")
	}
	// OpenCode runs npm in each configuration directory, unless its plugin package appears to be installed there.
	files := scratch.Files{"~/.config/opencode/opencode.json": formatJSON(config)}
	for _, dir := range []string{"~/.config/opencode", ".opencode"} {
		if _, err := os.Stat(p.ResolvePath(dir)); err == nil || dir[0] == '~' {
			files[dir+"/node_modules/.keep"] = ""
			files[dir+"/package-lock.json"] = `{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`
		}
	}
	return launchConfig{
		args:  append(append(args, s.Args...), s.Prompts[0]),
		files: files,
		env:   []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true"},
	}
}
