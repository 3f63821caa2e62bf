package agent

import (
	"path/filepath"

	"hookify/e2e/scratch"
)

// copilot is the driver for Copilot CLI with a custom provider and the Chat Completions API.
type copilot struct{ chatCompletions }

var copilotTools = toolset{
	shell:      {"bash", "command", Input{"description": "Run a command"}},
	read:       {"view", "path", nil},
	write:      {"create", "path file_text", nil},
	edit:       {"edit", "path new_str old_str", nil},
	patch:      {"apply_patch", customInputKey, nil},
	delegation: {"task", "prompt", Input{"description": "Help", "name": "help", "agent_type": "general-purpose"}},
}

func (copilot) buildLaunch(p *scratch.Project, s Session, url string) launchConfig {
	args := []string{"-p", s.Prompts[0]}
	if !s.RequireApproval {
		args = append(args, "--allow-all-tools")
	}
	if s.Continue {
		args = append(args, "--continue")
	}
	model := "claude-sonnet-4.5"
	if s.usesPatch() {
		model = "gpt-5.4" // the client offers apply_patch only to GPT models
	}
	provider := []string{"COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_OFFLINE=true"}
	return launchConfig{
		args:  append(args, s.Args...),
		files: scratch.Files{"~/.copilot/config.json": formatJSON(object{"trustedFolders": []string{p.Root}})},
		env: append(provider,
			"COPILOT_MODEL="+model,
			"COPILOT_AUTO_UPDATE=false",
			"XDG_CACHE_HOME="+filepath.Join(getInstallDir("copilot"), "cache"), // it unpacks itself there, once
		),
		login: append(provider, "COPILOT_PROVIDER_API_KEY="+nestedKey), // it hides its provider from hooks
	}
}
