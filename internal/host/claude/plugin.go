package claude

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"hookify/internal/diagnostic"
	"hookify/internal/event"
	"hookify/internal/fsutil"
	"hookify/internal/host"
	"hookify/internal/host/registration"
)

// PluginID is the plugin's name and marketplace. The marketplace distinguishes it from Anthropic's plugin "hookify".
const PluginID = "hookify@" + marketplace

const (
	marketplace   = "hookify"
	pluginSetting = `enabledPlugins.hookify\@` + marketplace // the gjson path that enables PluginID
)

// GeneratePluginHooks returns the content of the plugin's hooks/hooks.json.
func GeneratePluginHooks() (string, error) {
	text, err := settings.RegisterInDocument(registration.Document{Scope: host.Plugin}, nil)
	return text + "\n", err
}

// hasPluginEntry checks Claude Code's installation records first, because a repository's settings can enable a plugin
// that is not installed.
func (h Host) hasPluginEntry(dir string, ev *event.Event) bool {
	hooksFile, isInstalled := findInstalledPlugin(dir)
	if !isInstalled || findEnablingFile(dir) == "" {
		return false
	}
	_, hasEntry := h.FindLoadedEntry(hooksFile, ev)
	return hasEntry
}

func (h Host) inspectPlugin(dir string) (status host.RegistrationStatus) {
	hooksFile, isInstalled := findInstalledPlugin(dir)
	path := findEnablingFile(dir)
	if !isInstalled || path == "" {
		return status
	}
	document, err := h.ReadDocument(hooksFile)
	status.Diagnostics = diagnostic.ConvertErrors(err)
	for _, entry := range h.ListEntries(document) {
		status.Events = append(status.Events, entry.Event)
	}
	if status.Events != nil {
		status.Files = []string{path}
	}
	return status
}

// findInstalledPlugin returns the hooks file that Claude Code, started in dir, loads if the plugin is enabled.
func findInstalledPlugin(dir string) (hooksFile registration.File, isInstalled bool) {
	recordsDir := filepath.Join(GetConfigDir(), "plugins")
	marketplaces, _ := fsutil.ReadFile(filepath.Join(recordsDir, "known_marketplaces.json"), registration.MaxFileSize)
	if !filepath.IsAbs(recordsDir) || !strings.Contains(marketplaces, `"`+marketplace+`"`) {
		return hooksFile, false
	}
	getHooksFile := func(pluginDir string) registration.File {
		return registration.File{Path: filepath.Join(pluginDir, "hooks", "hooks.json"), Scope: host.Plugin}
	}
	if source := gjson.Get(marketplaces, marketplace+".source"); source.Get("source").Str == "directory" {
		// A directory source runs in place without installation. A repository can declare one, so only the user's counts.
		sourceDir := source.Get("path").Str
		declaredDir := registration.ReadSetting(getUserFile(), "extraKnownMarketplaces."+marketplace+".source.path").Str
		return getHooksFile(filepath.Join(sourceDir, "plugin")), sourceDir != "" && sourceDir == declaredDir
	}
	installations := registration.ReadSetting(filepath.Join(recordsDir, "installed_plugins.json"), "plugins."+gjson.Escape(PluginID))
	for _, installation := range installations.Array() {
		if project := installation.Get("projectPath").Str; project == "" || registration.ContainsPath(project, dir) {
			return getHooksFile(installation.Get("installPath").Str), true
		}
	}
	return hooksFile, false
}

// findEnablingFile returns the settings file that enables the plugin in dir, or "" if none does or one with higher
// precedence disables it. A file that Claude Code ignores enables nothing.
func findEnablingFile(dir string) string {
	switch value, path := readManagedSettings().findValue(pluginSetting); {
	case value.Bool():
		return path
	case value.Exists():
		return ""
	}
	for _, path := range listLoadedFiles(dir) {
		text, _ := fsutil.ReadFile(path, registration.MaxFileSize)
		document := registration.Document{Text: fsutil.NormalizeText(text)}
		if !strings.Contains(document.Text, "enabledPlugins") {
			continue
		}
		switch value := registration.ParseObject(document.GetMembers().GetRaw("enabledPlugins")).GetRaw(PluginID); {
		case value == "true" && gjson.Valid(document.Text) && CheckDocument(document) == nil:
			return path
		case value != "true" && value != "":
			return ""
		}
	}
	return ""
}
