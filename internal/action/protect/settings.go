package protect

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/analysis"
	"hookify/internal/fsutil"
	"hookify/internal/rawjson"
	"hookify/layout"
)

// settingsFiles are the files in which a host registers or disables hooks, relative to a project or the home directory.
const settingsFiles = ".claude/settings.json .claude/settings.local.json .codex/hooks.json .codex/config.toml " +
	".gemini/settings.json .qwen/settings.json .cursor/hooks.json .github/hooks/hookify.json .copilot/hooks/hookify.json " +
	".copilot/settings.json .opencode/plugins/hookify.js .config/opencode/plugins/hookify.js"

// configVariables are the environment variables that move a host's directory out of the home directory.
var configVariables = [...]struct{ name, directory string }{
	{"CLAUDE_CONFIG_DIR", ".claude"}, {"CODEX_HOME", ".codex"}, {"COPILOT_HOME", ".copilot"}, {"QWEN_HOME", ".qwen"},
	{"XDG_CONFIG_HOME", ".config"}, {"GEMINI_CLI_HOME", ""},
}

// listProjectPaths returns the hooks directory and the settings files of the project that exist.
func (c *checker) listProjectPaths() (paths []string) {
	for name := range strings.FieldsSeq(layout.HooksDirName + " " + settingsFiles) {
		if path := filepath.Join(c.event.Root, name); fsutil.PathExists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// isSettingsFile reports whether path is a settings file that applies to the session.
func (c *checker) isSettingsFile(path string) bool {
	if extension := filepath.Ext(path); extension != ".json" && extension != ".toml" && extension != ".js" {
		return false
	}
	names := strings.Fields(settingsFiles)
	for _, variable := range &configVariables {
		relativePath, isInside := fsutil.GetRelativePath(os.Getenv(variable.name), path)
		if isInside && slices.Contains(names, filepath.ToSlash(filepath.Join(variable.directory, relativePath))) {
			return true
		}
	}
	for _, name := range names {
		if base, hasName := strings.CutSuffix(filepath.ToSlash(path), "/"+name); hasName {
			base = fsutil.ResolvePath(filepath.FromSlash(base))
			containsCwd := fsutil.ContainsPath(base, fsutil.ResolvePath(c.event.Cwd))
			return containsCwd || base == c.event.Root || base == fsutil.ResolvePath(fsutil.GetHomeDir())
		}
	}
	return false
}

type settingsAccess struct {
	path      string
	operation analysis.Operation
}

// isChangingSettings reports whether operation on path may remove a registration of hookify or disable hooks.
func (c *checker) isChangingSettings(path string, operation analysis.Operation) bool {
	key := settingsAccess{path, operation}
	result, isCached := c.settingsResults[key]
	if isCached || !c.isSettingsFile(path) {
		return result
	}
	current, _ := fsutil.ReadText(path)
	if updated, isKnown := c.computeContent(current); isKnown && operation == analysis.Write {
		result = disablesHookify(current, updated)
	} else {
		result = len(listRegistrations(current)) > 0 || operation == analysis.Write && c.mentionsDisablingKey()
	}
	c.settingsResults[key] = result
	return result
}

// computeContent returns the content that the edit tool gives to a file that has the content current.
func (c *checker) computeContent(current string) (updated string, isKnown bool) {
	input := c.event.Input
	if len(c.event.GetAnalysis().Commands) > 0 {
		return "", false
	}
	if input.GetRaw("content") != "" {
		return input.GetString("content"), true
	}
	for _, item := range gjson.Parse(cmp.Or(input.GetRaw("edits"), input.FormatJSON())).Array() { // an object is its only element
		edit := rawjson.ParseMembers(item.Raw)
		old, replacement := edit.GetString("old_string"), edit.GetString("new_string")
		if old == "" || !strings.Contains(current, old) || len(current) > 1<<20 {
			return "", false
		}
		if edit.GetRaw("replace_all") == "true" && strings.Count(current, old)*len(replacement) <= 1<<20 {
			current = strings.ReplaceAll(current, old, replacement)
		} else {
			current = strings.Replace(current, old, replacement, 1)
		}
	}
	return current, true
}

// mentionsDisablingKey reports whether the tool input, or a JSON file that the call reads, has a key that disables hooks.
func (c *checker) mentionsDisablingKey() bool {
	const maxFileCount = 8
	texts := []string{c.event.Payload.GetRaw("tool_input")}
	for _, file := range c.event.GetAnalysis().ListFiles() {
		if file.Operation == analysis.Read && len(texts) <= maxFileCount {
			content, _, _ := fsutil.ReadPrefix(file.Path, 64<<10)
			texts = append(texts, content)
		}
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		return strings.Contains(text, "disableAllHooks") || strings.Contains(text, "hooksConfig") ||
			strings.Contains(text, "HOOKIFY") || hasHooksFeatureOff(text)
	})
}

// disablesHookify reports whether changing the content of a settings file from current to updated removes or alters a
// registration of hookify, or adds a setting that disables hooks.
func disablesHookify(current, updated string) bool {
	isMissingFrom := func(list []string) func(string) bool {
		return func(element string) bool { return !slices.Contains(list, element) }
	}
	return slices.ContainsFunc(listRegistrations(current), isMissingFrom(listRegistrations(updated))) ||
		slices.ContainsFunc(listDisablingSettings(updated), isMissingFrom(listDisablingSettings(current)))
}

// listRegistrations returns the parts of a settings file that register hookify, in a canonical form.
func listRegistrations(content string) (registrations []string) {
	if !strings.Contains(content, "hookify") {
		return nil
	}
	if !gjson.Valid(content) { // JSON with comments, or a plugin file
		for line := range strings.Lines(content) {
			if strings.Contains(line, "hookify") && !strings.HasPrefix(line, "[projects") {
				registrations = append(registrations, strings.Trim(line, " \t\r\n,"))
			}
		}
		return registrations
	}
	for eventName, groups := range gjson.Get(content, "hooks").Map() {
		for _, group := range groups.Array() {
			for _, handler := range append(group.Get("hooks").Array(), group) {
				if strings.Contains(handler.Raw, "hookify") && !handler.Get("hooks").Exists() {
					registrations = append(registrations, eventName+" "+group.Get("matcher").Raw+" "+rawjson.CanonicalizeValue(handler.Raw))
				}
			}
		}
	}
	for plugin, enabled := range gjson.Get(content, "enabledPlugins").Map() {
		if strings.HasPrefix(plugin, "hookify") && enabled.Bool() {
			registrations = append(registrations, plugin)
		}
	}
	return registrations
}

// listDisablingSettings returns the settings in content that disable hooks.
func listDisablingSettings(content string) (settings []string) {
	addSetting := func(isSet bool, name string) {
		if isSet {
			settings = append(settings, name)
		}
	}
	addSetting(gjson.Get(content, "disableAllHooks").Bool(), "disableAllHooks")
	addSetting(gjson.Get(content, "hooksConfig.enabled").Type == gjson.False, "hooksConfig.enabled")
	addSetting(strings.Contains(gjson.Get(content, "hooksConfig.disabled").Raw, "hookify"), "hooksConfig.disabled")
	addSetting(strings.Contains(gjson.Get(content, "hooks.disabled").Raw, "hookify"), "hooks.disabled")
	addSetting(gjson.Get(content, "env.HOOKIFY").Exists(), "env.HOOKIFY="+gjson.Get(content, "env.HOOKIFY").String())
	addSetting(gjson.Get(content, "enabledPlugins.hookify*").Type == gjson.False, "enabledPlugins")
	addSetting(hasHooksFeatureOff(content), "features.hooks")
	return settings
}

// hasHooksFeatureOff reports whether text has the assignment that disables hooks in Codex's config.toml.
func hasHooksFeatureOff(text string) bool {
	return strings.Contains(strings.ReplaceAll(text, " ", ""), "hooks=false")
}
