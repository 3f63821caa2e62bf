package claudesettings

import (
	"path/filepath"
	"strings"

	"hookify/internal/host"
	"hookify/internal/host/claude"
	"hookify/internal/host/registration"
)

// SkillFile is the name of the file that defines a skill in its directory.
const SkillFile = "SKILL.md"

// GetRulesDir returns the directory in which Anthropic's hookify plugin finds the rule files of the project at root.
func GetRulesDir(root string) string { return filepath.Join(root, filepath.Dir(claude.SharedFile)) }

// GetSkillHome returns the parent of the skills directory of location. It is relative if the home directory is unknown.
func GetSkillHome(location host.SettingsLocation) string {
	if location.Scope == host.User {
		return claude.GetConfigDir()
	}
	return GetRulesDir(location.Root)
}

// ListSkillDirs returns the directories whose subdirectories Claude Code loads as skills for the project at root.
func ListSkillDirs(root string) []string {
	dirs := []string{filepath.Join(GetRulesDir(root), "skills")}
	if userDir := filepath.Join(claude.GetConfigDir(), "skills"); filepath.IsAbs(userDir) && !registration.ContainsPath(userDir, dirs[0]) {
		dirs = append(dirs, userDir)
	}
	return dirs
}

// LookupUnsetVariable reports whether hooks commonly read variable although no host sets it. field is the event field
// with the intended value, or "".
func LookupUnsetVariable(variable string) (field string, ok bool) {
	name, hasPrefix := strings.CutPrefix(variable, "CLAUDE_")
	if input, ok := strings.CutPrefix(name, "TOOL_INPUT_"); ok {
		return "tool_input." + strings.ToLower(input), true
	}
	switch name {
	case "TOOL_INPUT", "TOOL_NAME", "TOOL_RESPONSE":
		return strings.ToLower(name), true
	case "TOOL_OUTPUT", "TOOL_RESULT":
		return "tool_response", true
	case "FILE_PATH", "FILE_PATHS", "TOOL_FILE_PATH", "FILE", "FILES", "EDITED_FILE":
		return "tool_input.file_path", hasPrefix || name == "FILE_PATH"
	case "COMMAND", "BASH_COMMAND", "TOOL_COMMAND":
		return "tool_input.command", hasPrefix
	case "PROMPT", "USER_PROMPT":
		return "prompt", hasPrefix
	case "NOTIFICATION":
		return "message", hasPrefix
	case "SESSION_ID", "TRANSCRIPT_PATH", "HOOK_EVENT_NAME":
		return strings.ToLower(name), hasPrefix
	}
	return "", hasPrefix && (strings.HasPrefix(name, "TOOL_") || strings.HasPrefix(name, "PLUGIN_"))
}
