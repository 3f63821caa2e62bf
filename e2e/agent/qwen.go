package agent

import (
	"github.com/tidwall/gjson"

	"hookify/e2e/scratch"
)

// qwen is the driver for Qwen Code and the Chat Completions API.
type qwen struct{ chatCompletions }

var qwenTools = toolset{
	shell:      {"run_shell_command", "command", Input{"is_background": false}},
	read:       {"read_file", "file_path", nil},
	write:      {"write_file", "file_path content", nil},
	edit:       {"edit", "file_path new_string old_string", nil},
	delegation: {"agent", "prompt", Input{"description": "Help", "subagent_type": "general-purpose", "run_in_background": false}},
}

func (qwen) buildLaunch(p *scratch.Project, s Session, url string) launchConfig {
	const settingsFile = "~/.qwen/settings.json"
	settings := object{
		"security": object{"auth": object{"selectedType": "openai"}, "folderTrust": object{"enabled": true}},
		"general":  object{"enableAutoUpdate": false},
		"privacy":  object{"usageStatisticsEnabled": false},
		"memory":   object{"enableManagedAutoMemory": false, "enableManagedAutoDream": false, "enableAutoSkill": false},
	}
	args := []string{"--approval-mode", "yolo"}
	if s.RequireApproval {
		// A headless session offers the shell only if a rule allows some command.
		args = []string{"--allowed-tools", "run_shell_command(pwd)", "--approval-mode", "default"}
	}
	if s.Continue {
		args = append(args, "--continue")
	}
	return launchConfig{
		args:  append(append(args, s.Args...), "-p", s.Prompts[0]),
		files: scratch.Files{settingsFile: mergeSettings(p, settingsFile, settings), "~/.qwen/trustedFolders.json": formatJSON(object{p.Root: "TRUST_FOLDER"})},
		env:   []string{"OPENAI_BASE_URL=" + url + "/v1", "OPENAI_MODEL=scripted", "QWEN_CODE_NO_RELAUNCH=true"},
	}
}

func (qwen) listMessages(request apiRequest) ([]gjson.Result, bool) {
	return request.body.Get("messages").Array(), request.body.Get("tools.#").Int() > 0 || request.nested
}
