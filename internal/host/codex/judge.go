package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookify/internal/host"
	"hookify/internal/rawjson"
)

// BuildJudgeCommand provides a read-only shell in place of the tools that read, because Codex has no others.
func (Host) BuildJudgeCommand(request host.JudgeRequest) host.JudgeCommand {
	argv := []string{
		"codex", "exec", "--model", cmp.Or(request.Model, "gpt-6-luna"), "--ephemeral", "--skip-git-repo-check",
		"--sandbox", "read-only", "--color", "never", "--config", `approval_policy="never"`,
		"--config", formatDisabledServers(), "--config", "agents.enabled=false",
	}
	disabledFeatures := []string{"multi_agent", "view_image", "apps", "plugins", "goals", "image_generation", "sleep_tool"}
	needsShell := func(tool string) bool { return slices.Contains([]string{"Bash", "Read", "Grep", "Glob"}, tool) }
	if !slices.ContainsFunc(request.Tools, needsShell) {
		disabledFeatures = append(disabledFeatures, "shell_tool")
	}
	for _, feature := range disabledFeatures {
		argv = append(argv, "--config", "features."+feature+"=false") // --disable fails on an unknown name
	}
	if !slices.Contains(request.Tools, "WebSearch") {
		argv = append(argv, "--config", `web_search="disabled"`)
	}
	return host.JudgeCommand{Argv: append(argv, "-"), Stdin: request.Prompt, ParseAnswer: host.ParsePlainAnswer}
}

// formatDisabledServers returns the setting that disables the user's and the project's MCP servers. Each keeps a
// transport key, because Codex rejects a server without one if it does not load the file that defines it.
func formatDisabledServers() string {
	dirs := []string{getHomeDir()}
	cwd, _ := os.Getwd()
	for _, dir := range listProjectDirs(cwd) {
		dirs = append(dirs, filepath.Join(dir, ".codex"))
	}
	var names, servers []string
	for _, dir := range dirs {
		config, _ := readConfig(filepath.Join(dir, configFile))
		for _, server := range listChildren(config.GetChild("mcp_servers")) {
			transport := "command"
			if server.GetChild("url") != nil {
				transport = "url"
			}
			if server.GetChild(transport) != nil && !slices.Contains(names, server.Key) {
				names = append(names, server.Key)
				servers = append(servers, rawjson.QuoteString(server.Key)+"={enabled=false,"+transport+`="none"}`)
			}
		}
	}
	return "mcp_servers={" + strings.Join(servers, ",") + "}"
}
