package agent

import (
	"strings"

	"github.com/tidwall/gjson"

	"hookify/e2e/scratch"
)

// gemini is the driver for Gemini CLI and the generateContent API.
type gemini struct{}

var geminiTools = toolset{
	shell:      {"run_shell_command", "command", nil},
	read:       {"read_file", "file_path", nil},
	write:      {"write_file", "file_path content", nil},
	edit:       {"replace", "file_path new_string old_string", Input{"instruction": "Change the file"}},
	delegation: {"invoke_agent", "prompt", Input{"agent_name": "generalist"}},
}

func (gemini) buildLaunch(p *scratch.Project, s Session, url string) launchConfig {
	approval := "yolo"
	if s.RequireApproval {
		approval = "default"
	}
	const file = "~/.gemini/settings.json"
	settings := object{
		"security":  object{"auth": object{"selectedType": "gemini-api-key"}},
		"general":   object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		"privacy":   object{"usageStatisticsEnabled": false},
		"telemetry": object{"enabled": false},
	}
	args := []string{"-m", "gemini-2.5-flash", "--approval-mode", approval, "-p", s.Prompts[0]}
	if s.Continue {
		args = append(args, "--resume", "latest")
	}
	return launchConfig{
		args:  append(args, s.Args...),
		files: scratch.Files{file: mergeSettings(p, file, settings)},
		env: []string{
			"GOOGLE_GEMINI_BASE_URL=" + url,
			"GEMINI_CLI_TRUST_WORKSPACE=true",
			"GEMINI_CLI_NO_RELAUNCH=true",
		},
	}
}

func (gemini) listMessages(request apiRequest) ([]gjson.Result, bool) {
	return request.body.Get("contents").Array(), strings.HasSuffix(request.path, ":streamGenerateContent")
}

func (gemini) encodeTurn(request apiRequest, turn Turn) apiResponse {
	part := object{"text": turn.text}
	if !turn.isText() {
		tool, input := geminiTools.buildCall(turn)
		part = object{"functionCall": object{"name": tool, "args": input}}
	}
	response := object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 10, "candidatesTokenCount": 1, "totalTokenCount": 11},
	}
	switch _, method, _ := strings.Cut(request.path, ":"); method {
	case "streamGenerateContent":
		return newStreamResponse(response)
	case "countTokens":
		return newJSONResponse(object{"totalTokens": 10})
	default:
		return newJSONResponse(response)
	}
}
